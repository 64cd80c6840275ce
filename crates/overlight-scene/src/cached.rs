use std::sync::{Mutex, MutexGuard, PoisonError};

/// What is brought up to date when it is asked for, which a shared scene must allow.
#[derive(Debug, Default)]
pub(crate) struct Cached<T>(Mutex<T>);

impl<T> Cached<T> {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Clone> Clone for Cached<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.lock().clone()))
    }
}
