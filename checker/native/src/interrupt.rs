//! Stopping compiled code from another thread.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::signals::INTERRUPT_SIGNAL;

/// A handle that ends calls with `Trap::Interrupted`. Its clones share one request, which stands
/// until it is cleared, so a request made just before a call begins is not lost.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<Shared>);

#[derive(Default)]
struct Shared {
    requested: AtomicBool,
    /// The threads that are inside a call with this handle.
    threads: Mutex<Vec<usize>>,
}

impl Interrupt {
    /// Takes a lock, so call it from a thread and not from a signal handler.
    pub fn request(&self) {
        self.0.requested.store(true, SeqCst);
        for &thread in self.threads().iter() {
            // SAFETY: the thread is alive, as it cannot end its call while we hold the lock.
            unsafe { libc::pthread_kill(thread as libc::pthread_t, INTERRUPT_SIGNAL) };
        }
    }

    /// For interpreters, which poll.
    pub fn is_requested(&self) -> bool {
        self.0.requested.load(SeqCst)
    }

    pub fn clear(&self) {
        self.0.requested.store(false, SeqCst);
    }

    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.0.requested
    }

    pub(crate) fn aim_at_this_thread(&self) -> Target<'_> {
        // SAFETY: it has no preconditions.
        let thread = unsafe { libc::pthread_self() } as usize;
        self.threads().push(thread);
        Target { interrupt: self, thread }
    }

    fn threads(&self) -> MutexGuard<'_, Vec<usize>> {
        self.0.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// While this lives, a request sends a signal to the thread.
pub(crate) struct Target<'a> {
    interrupt: &'a Interrupt,
    thread: usize,
}

impl Drop for Target<'_> {
    fn drop(&mut self) {
        let mut threads = self.interrupt.threads();
        if let Some(index) = threads.iter().position(|&thread| thread == self.thread) {
            threads.swap_remove(index);
        }
    }
}
