//! Rust functions that own nothing stand in for compiled code, so these tests suit any CPU.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::thread;
use std::time::Duration;

use phasebook_core::prim::{DIVISION_BY_ZERO_SYMBOL, Position, Routine};
use phasebook_core::recorder::{Behaviour, record};
use phasebook_core::runtime::{Host, Runtime, Trap};
use phasebook_native::{Interrupt, call, symbol_address, symbols};

unsafe extern "C" {
    safe fn rt_put_int(n: i64) -> f64;
    safe fn rt_sin(x: f64) -> f64;
    safe fn rt_assert(condition: i64, at: i64) -> f64;
    safe fn rt_division_by_zero(at: i64) -> f64;
}

const AT: Position = Position { line: 3, column: 14 };

fn call_with(
    function: extern "C" fn(),
    runtime: &mut Runtime,
    interrupt: &Interrupt,
) -> Result<(), Trap> {
    // SAFETY: the functions in this file use only their stack and the routines.
    unsafe { call(function as usize, runtime, interrupt) }
}

fn run(function: extern "C" fn()) -> Behaviour {
    record(&[], 1, |runtime| call_with(function, runtime, &Interrupt::default())).0
}

/// A host that allocates and locks, as a real one does.
struct Busy;

impl Host for Busy {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Trap> {
        let _lock = std::io::stderr().lock();
        black_box((bytes.to_vec(), [0_u8; 20_000]));
        Ok(())
    }
}

#[test]
fn every_symbol_has_an_address() {
    for symbol in Routine::all().map(Routine::symbol).chain([DIVISION_BY_ZERO_SYMBOL]) {
        assert!(symbol_address(symbol).is_some(), "{symbol}");
    }
    assert_eq!(symbols().count(), Routine::all().count() + 1);
}

#[test]
fn a_trap_leaves_at_once() {
    extern "C" fn divides() {
        rt_put_int(1);
        rt_division_by_zero(AT.pack());
        rt_put_int(2);
    }
    extern "C" fn asserts() {
        rt_assert(1, 0);
        rt_assert(0, AT.pack());
        rt_put_int(2);
    }
    extern "C" fn returns() {
        rt_put_int(-7);
    }
    let ended = |output: &str, end| Behaviour { output: output.into(), end };
    assert_eq!(run(divides), ended("1\n", Err(Trap::DivisionByZero(AT))));
    assert_eq!(run(asserts), ended("", Err(Trap::AssertionFailed(AT, None))));
    assert_eq!(run(returns), ended("-7\n", Ok(())));
}

extern "C" fn recurses<const FRAME: usize, const PRINTS: bool>() {
    let frame = std::mem::MaybeUninit::<[u8; FRAME]>::uninit();
    if PRINTS {
        rt_put_int(1);
    }
    if black_box(true) {
        recurses::<FRAME, PRINTS>();
    }
    black_box(&frame);
}

#[test]
fn an_overflow_is_a_trap_again_and_again_on_any_thread() {
    let functions = [recurses::<64, false>, recurses::<5_000_000, false>, recurses::<4096, true>];
    thread::scope(|scope| {
        for function in functions {
            scope.spawn(move || {
                for _ in 0..2 {
                    let mut host = Busy;
                    let runtime = &mut Runtime::new(&mut host, &[]);
                    let end = call_with(function, runtime, &Interrupt::default());
                    assert_eq!(end, Err(Trap::StackOverflow));
                }
            });
        }
    });
}

#[test]
fn endless_loops_are_interrupted_wherever_they_are() {
    extern "C" fn spins() {
        loop {
            black_box(rt_sin(black_box(1.0)));
        }
    }
    extern "C" fn prints() {
        loop {
            rt_put_int(1);
        }
    }
    let interrupt = Interrupt::default();
    for delay in 0..200 {
        thread::scope(|scope| {
            for function in [spins, prints] {
                let interrupt = &interrupt;
                scope.spawn(move || {
                    let end = call_with(function, &mut Runtime::new(&mut Busy, &[]), interrupt);
                    assert_eq!(end, Err(Trap::Interrupted));
                });
            }
            thread::sleep(Duration::from_micros(delay * 5));
            interrupt.request();
        });
        interrupt.clear();
    }
}
