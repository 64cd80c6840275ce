//! The showcase's art, painted by code from one palette.

pub mod buildings;
pub mod ground;
pub mod nature;
pub mod paint;
pub mod people;
pub mod props;
