//! What `browser.rs` does, on a desktop.

use winit::{application::ApplicationHandler, event_loop::EventLoop, window::WindowAttributes};

/// What a game's update must be: in a browser it outlives the call that starts it, and here anything will do.
pub trait Lasting {}
impl<T> Lasting for T {}

pub type AnyGame<'a> = Box<dyn super::game::Game + 'a>;

pub fn start(event_loop: EventLoop<()>, mut app: impl ApplicationHandler) -> crate::Result<()> {
    Ok(event_loop.run_app(&mut app).map_err(super::surface::failed)?)
}

pub fn spawn(work: impl Future<Output = ()>) {
    pollster::block_on(work);
}

pub fn placed(attributes: WindowAttributes) -> WindowAttributes {
    attributes
}

pub fn warn(message: &str) {
    eprintln!("{message}");
}

/// The caller is given it.
pub fn end_with(_: &crate::Error) {}
