//! The signal handlers that end compiled code.
//!
//! They leave by switching stacks instead of returning, as `longjmp` would. So they are installed
//! with `SA_NODEFER`, which keeps the signal mask as it was.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use phasebook_core::runtime::Trap;

use crate::memory::Stack;
use crate::routines::Activation;

/// Ignored by default, and passed on in silence by debuggers.
pub const INTERRUPT_SIGNAL: c_int = libc::SIGURG;

const FAULT_SIGNAL: c_int =
    if cfg!(target_vendor = "apple") { libc::SIGBUS } else { libc::SIGSEGV };

static EARLIER_FAULT_ACTION: OnceLock<libc::sigaction> = OnceLock::new();

thread_local!(static GUARD: Cell<(usize, usize)> = const { Cell::new((0, 0)) });

/// While this lives, the thread's handlers watch over one stack.
pub struct Handlers {
    outer_guard: (usize, usize),
    outer_signal_stack: libc::stack_t,
}

impl Handlers {
    pub fn enter(stack: &Stack) -> Handlers {
        EARLIER_FAULT_ACTION.get_or_init(|| {
            install(INTERRUPT_SIGNAL, on_interrupt);
            install(FAULT_SIGNAL, on_fault)
        });
        let outer_guard = GUARD.replace((stack.guard().start, stack.guard().end));
        Handlers { outer_guard, outer_signal_stack: swap_signal_stack(stack.for_signals()) }
    }
}

impl Drop for Handlers {
    fn drop(&mut self) {
        GUARD.set(self.outer_guard);
        swap_signal_stack(self.outer_signal_stack);
    }
}

extern "C" fn on_interrupt(_: c_int, _: &libc::siginfo_t, _: *mut c_void) {
    Activation::stop_if(|interrupted| interrupted.then_some(Trap::Interrupted));
}

extern "C" fn on_fault(signal: c_int, info: &libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the information on a fault holds an address.
    let address = unsafe { info.si_addr() }.addr();
    let (start, end) = GUARD.get();
    Activation::stop_if(|_| (start..end).contains(&address).then_some(Trap::StackOverflow));

    // The fault is not ours. The instruction will fault again, and meet the earlier handler.
    if let Some(earlier) = EARLIER_FAULT_ACTION.get() {
        // SAFETY: this is the action that the system gave us.
        unsafe { libc::sigaction(signal, earlier, ptr::null_mut()) };
    }
}

/// Returns the action that the signal had.
fn install(
    signal: c_int,
    handler: extern "C" fn(c_int, &libc::siginfo_t, *mut c_void),
) -> libc::sigaction {
    // SAFETY: zeros are a valid action, and the handler has the type that `SA_SIGINFO` asks for.
    unsafe {
        let [mut action, mut earlier]: [libc::sigaction; 2] = mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER | libc::SA_RESTART;
        libc::sigaction(signal, &action, &mut earlier);
        earlier
    }
}

fn swap_signal_stack(new: libc::stack_t) -> libc::stack_t {
    let mut old = new;
    // SAFETY: each stack stays mapped for as long as it is installed.
    unsafe { libc::sigaltstack(&new, &mut old) };
    old
}
