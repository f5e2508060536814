//! Runs machine code, and turns its faults into run-time errors.
//!
//! Compiled code checks neither its stack nor whether it should stop. Instead it runs as a
//! coroutine, on a stack of its own with a guard region below. Whatever ends it early (a routine
//! that traps, a fault in the guard, an [`Interrupt`]) suspends the coroutine, and the stack is
//! thrown away. That is sound because compiled code owns nothing and holds no lock.

#![cfg(unix)]
#![allow(unsafe_code)]

mod image;
mod interrupt;
mod memory;
mod routines;
mod signals;

use std::cell::Cell;

use corosensei::{Coroutine, CoroutineResult, Yielder};
use phasebook_core::runtime::{self, Runtime, Trap};

pub use image::{Image, LoadError, x86_is_available};
pub use interrupt::Interrupt;
use memory::Stack;
use routines::Activation;
pub use routines::symbols;

/// The address of a run-time symbol, such as `rt_sin`.
pub fn symbol_address(symbol: &str) -> Option<usize> {
    symbols().find(|&(name, _)| name == symbol).map(|(_, address)| address)
}

/// Calls the compiled function at `address`, and drops its result. It needs little of the calling
/// thread's stack.
///
/// # Safety
///
/// The function must follow the C calling convention, take no parameters, write only to its stack,
/// and call only functions like itself and the run-time [`symbols`].
///
/// # Panics
///
/// If the system has no address space left for a stack.
pub unsafe fn call(
    address: usize,
    runtime: &mut Runtime,
    interrupt: &Interrupt,
) -> Result<(), Trap> {
    thread_local!(static SPARE_STACK: Cell<Option<Stack>> = const { Cell::new(None) });

    // SAFETY: the caller promises that there is such a function.
    let function = unsafe { std::mem::transmute::<usize, extern "C" fn()>(address) };
    let mut stack = SPARE_STACK.take().unwrap_or_else(|| Stack::new().expect("a stack is mapped"));
    let end = {
        let _handlers = signals::Handlers::enter(&stack);
        let _target = interrupt.aim_at_this_thread();
        run_on(&mut stack, function, runtime, interrupt)
    };
    // An overflow has touched every page: unmapping gives them back.
    if end != Err(Trap::StackOverflow) {
        SPARE_STACK.set(Some(stack));
    }
    end
}

fn run_on(
    stack: &mut Stack,
    function: extern "C" fn(),
    runtime: &mut Runtime,
    interrupt: &Interrupt,
) -> Result<(), Trap> {
    let stack_floor = stack.guard().end;
    let body = |yielder: &Yielder<(), Trap>, ()| {
        let leave = |trap| yielder.suspend(trap);
        Activation::new(runtime, stack_floor, interrupt.flag(), &leave).run(function);
    };
    // SAFETY: the coroutine ends within this function, before anything that it borrows.
    let mut coroutine = unsafe { Coroutine::with_stack_unchecked(stack, body) };
    match coroutine.resume(()) {
        CoroutineResult::Return(()) => Ok(()),
        CoroutineResult::Yield(trap) => {
            // SAFETY: an activation leaves only from frames that have nothing to drop.
            unsafe { coroutine.force_reset() };
            Err(trap)
        }
    }
}
