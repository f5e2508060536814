//! The C functions that compiled code calls.
//!
//! Stand-alone executables are linked with this file too, which is why it imports only `std` and
//! the language's runtime.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed, Ordering::SeqCst, compiler_fence};

use crate::runtime::{Kind, Math, Position, Routine, Runtime, Trap, Value};

/// A routine starts only with this much stack left, so that it never overflows while it holds a
/// lock or a half-written buffer.
const ROUTINE_STACK_BYTES: usize = 1 << 20;

/// A call into compiled code that has not ended yet.
pub struct Activation<'a, 'host> {
    runtime: RefCell<&'a mut Runtime<'host>>,
    stack_floor: usize,
    interrupted: &'a AtomicBool,
    leave: &'a dyn Fn(Trap),
    /// Whether the thread is in code that can be abandoned at any instruction.
    in_compiled_code: AtomicBool,
    outer: *const Activation<'static, 'static>,
}

thread_local! {
    static CURRENT: Cell<*const Activation<'static, 'static>> = const { Cell::new(ptr::null()) };
}

impl<'a, 'host> Activation<'a, 'host> {
    /// `stack_floor` is the lowest address of the stack. `leave` must not return.
    pub fn new(
        runtime: &'a mut Runtime<'host>,
        stack_floor: usize,
        interrupted: &'a AtomicBool,
        leave: &'a dyn Fn(Trap),
    ) -> Self {
        let (runtime, in_compiled_code) = (RefCell::new(runtime), AtomicBool::new(false));
        let outer = CURRENT.get();
        Activation { runtime, stack_floor, interrupted, leave, in_compiled_code, outer }
    }

    pub fn run(&self, function: extern "C" fn()) {
        CURRENT.set(ptr::from_ref(self).cast());
        self.resume();
        function();
        self.pause();
        CURRENT.set(self.outer);
    }

    /// For signal handlers. If this thread is in compiled code, and `verdict`, told whether an
    /// interrupt is asked for, names a trap, the code ends with it. Otherwise this returns.
    pub fn stop_if(verdict: impl FnOnce(bool) -> Option<Trap>) {
        if let Some(activation) = Self::current()
            && activation.in_compiled_code.load(Relaxed)
            && let Some(trap) = verdict(activation.interrupted.load(SeqCst))
        {
            activation.stop(trap);
        }
    }

    fn current() -> Option<&'a Activation<'static, 'static>> {
        // SAFETY: the pointer is set only while `run` borrows the activation, and is reset on both
        // ways out of it.
        unsafe { CURRENT.get().as_ref() }
    }

    fn pause(&self) {
        self.in_compiled_code.store(false, Relaxed);
        compiler_fence(SeqCst);
    }

    /// An interrupt that came during the pause takes effect now.
    fn resume(&self) {
        compiler_fence(SeqCst);
        self.in_compiled_code.store(true, Relaxed);
        compiler_fence(SeqCst);
        if self.interrupted.load(SeqCst) {
            self.stop(Trap::Interrupted);
        }
    }

    fn stop(&self, trap: Trap) -> ! {
        self.pause();
        CURRENT.set(self.outer);
        (self.leave)(trap);
        unreachable!("stopped code is never resumed")
    }
}

fn running<'a>() -> &'a Activation<'static, 'static> {
    Activation::current().expect("compiled code runs inside an activation")
}

fn perform(routine: Routine, args: &[Value]) -> f64 {
    let activation = running();
    if (&raw const activation).addr() < activation.stack_floor + ROUTINE_STACK_BYTES {
        activation.stop(Trap::StackOverflow);
    }
    activation.pause();
    let result = activation.runtime.borrow_mut().call(routine, args);
    let value = result.unwrap_or_else(|trap| activation.stop(trap));
    activation.resume();
    value.float()
}

macro_rules! c_functions {
    ($(fn $symbol:ident($($param:ident: $type:ty),+) = $body:expr;)+) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $symbol($($param: $type),+) -> f64 {
                $body
            }
        )+

        /// Every run-time symbol, with its address in this process.
        pub fn symbols() -> impl Iterator<Item = (&'static str, usize)> {
            [$((stringify!($symbol), $symbol as *const () as usize)),+].into_iter()
        }
    };
}

use Value::{Float, Int};

// The mathematical functions keep no state, so they may be abandoned like compiled code.
c_functions! {
    fn rt_sin(x: f64) = Math::Sin.apply(x, 0.0);
    fn rt_cos(x: f64) = Math::Cos.apply(x, 0.0);
    fn rt_tan(x: f64) = Math::Tan.apply(x, 0.0);
    fn rt_atan(x: f64) = Math::Atan.apply(x, 0.0);
    fn rt_atan2(x: f64, y: f64) = Math::Atan2.apply(x, y);
    fn rt_exp(x: f64) = Math::Exp.apply(x, 0.0);
    fn rt_log(x: f64) = Math::Log.apply(x, 0.0);
    fn rt_pow(x: f64, y: f64) = Math::Pow.apply(x, y);
    fn rt_sqrt(x: f64) = Math::Sqrt.apply(x, 0.0);
    fn rt_fabs(x: f64) = Math::Fabs.apply(x, 0.0);
    fn rt_floor(x: f64) = Math::Floor.apply(x, 0.0);
    fn rt_ceil(x: f64) = Math::Ceil.apply(x, 0.0);
    fn rt_fmod(x: f64, y: f64) = Math::Fmod.apply(x, y);
    fn rt_putchard(code: f64) = perform(Routine::PutChar, &[Float(code)]);
    fn rt_printd(x: f64) = perform(Routine::PrintFixed, &[Float(x)]);
    fn rt_put_float(x: f64) = perform(Routine::Put(Kind::Float), &[Float(x)]);
    fn rt_put_int(n: i64) = perform(Routine::Put(Kind::Int), &[Int(n)]);
    fn rt_put_bool(n: i64) = perform(Routine::Put(Kind::Bool), &[Int(n)]);
    fn rt_put_variant(n: i64) = perform(Routine::Put(Kind::Variant), &[Int(n)]);
    fn rt_show_float(x: f64) = perform(Routine::Show(Kind::Float), &[Float(x)]);
    fn rt_show_int(n: i64) = perform(Routine::Show(Kind::Int), &[Int(n)]);
    fn rt_show_bool(n: i64) = perform(Routine::Show(Kind::Bool), &[Int(n)]);
    fn rt_show_variant(n: i64) = perform(Routine::Show(Kind::Variant), &[Int(n)]);
    fn rt_assert(condition: i64, at: i64) = perform(Routine::Assert, &[Int(condition), Int(at)]);
    fn rt_assert_eq_float(a: f64, b: f64, at: i64) = assert_eq(Kind::Float, Float(a), Float(b), at);
    fn rt_assert_eq_int(a: i64, b: i64, at: i64) = assert_eq(Kind::Int, Int(a), Int(b), at);
    fn rt_assert_eq_bool(a: i64, b: i64, at: i64) = assert_eq(Kind::Bool, Int(a), Int(b), at);
    fn rt_assert_eq_variant(a: i64, b: i64, at: i64) = assert_eq(Kind::Variant, Int(a), Int(b), at);
    fn rt_division_by_zero(at: i64) = running().stop(Trap::DivisionByZero(Position::unpack(at)));
}

fn assert_eq(kind: Kind, left: Value, right: Value, at: i64) -> f64 {
    perform(Routine::AssertEq(kind), &[left, right, Int(at)])
}
