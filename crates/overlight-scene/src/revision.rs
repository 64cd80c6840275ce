use std::{
    num::NonZeroU64,
    sync::atomic::{AtomicU64, Ordering},
};

/// Names one state of some data, so that a cache can tell whether it is current.
///
/// No two states share a revision, even in different scenes. A renderer can therefore be handed another scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(NonZeroU64);

impl Revision {
    #[inline]
    pub(crate) fn fresh() -> Self {
        static ISSUED: AtomicU64 = AtomicU64::new(0);
        Self(NonZeroU64::MIN.saturating_add(ISSUED.fetch_add(1, Ordering::Relaxed)))
    }
}

impl Default for Revision {
    fn default() -> Self {
        Self::fresh()
    }
}

/// A revision that a clone does not share.
#[derive(Debug, Default)]
pub(crate) struct Identity(pub Revision);

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}
