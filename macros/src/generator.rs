//! Lets the generator make tokens while the compiler waits for the macro.
//!
//! The generator works on a thread of its own, for its deep stack, and the compiler's tokens exist only on the macro's.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The right to use tokens. Which kind `proc_macro2` makes is a setting of the whole process, and an editor may expand
/// several calls at once.
pub struct Turn {
    _guard: MutexGuard<'static, ()>,
}

impl Turn {
    pub fn wait() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        Self { _guard: TURN.lock().unwrap_or_else(PoisonError::into_inner) }
    }

    /// Runs `work` with the tokens that `proc_macro2` has outside the compiler.
    pub fn generate<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore;
        impl Drop for Restore {
            fn drop(&mut self) {
                proc_macro2::fallback::unforce();
            }
        }
        proc_macro2::fallback::force();
        let _restore = Restore;
        work()
    }
}
