//! The dispatch loop, as threaded code on stable Rust.
//!
//! Each op points to its handler, and a handler ends by calling the next op's. The compiler makes
//! such a last call a jump, so getting from one op to the next takes two machine instructions.
//! Rust does not promise that, so a chain of handlers is kept short: after a *burst* of jumps it
//! returns to the loop in [`Executable::run`], which also counts the steps.
//!
//! [`execute`] says once what each kind of op does. There is a copy of it for each opcode, in which
//! the operator is a constant, so that `iadd` compiles to one addition.
//!
//! Frames lie end to end on one stack of untyped slots. The slot before a frame is its *link*: the
//! address of the op that made the call.
//!
//! ```text
//! | caller's registers | link | arguments, other registers | link | ...
//!                             ^ frame
//! ```
//!
//! # Safety
//!
//! Nothing is checked here, because an [`Executable`] is only ever made from verified bytecode:
//!
//! - `op` points into the code: jumps and calls have targets, and no function runs off its end;
//! - each slot that an op names is less than `frame_reach`, and a call keeps that many slots of
//!   the stack after `frame`;
//! - no op writes to the link of a call that is still running.
#![expect(unsafe_code, reason = "verified code needs no bounds checks, and they are slow")]

use std::sync::LazyLock;

use phasebook_core::middle::bytecode::Tested;
use phasebook_core::prim::{FunctionId, Position, Value};
use phasebook_core::runtime::{Runtime, Trap};
use phasebook_core::support::FxHashMap;

use super::arithmetic::{Divisor, add, apply, chain, passes};
use super::opcode::{OPCODES, Opcode, Right};
use super::{Executable, MAX_CALL_DEPTH, MAX_STACK_REGISTERS};

/// The jumps, calls and returns in a burst. Fewer where last calls are likely to take stack.
const BURST: u64 = if cfg!(any(debug_assertions, target_family = "wasm")) { 16 } else { 512 };

/// The loader puts in a jump after this many ops without one, so that every burst ends.
pub(super) const MAX_RUN: usize = 64;

impl Executable {
    /// Runs a test or the top level. Each jump, call and return takes a step of the runtime's; they
    /// are reported in bursts. Panics if the function is no entry.
    pub fn run(&self, function: FunctionId, runtime: &mut Runtime) -> Result<Value, Trap> {
        let entry = self.entries[function].expect("only an entry can be run");
        let mut stack = vec![0; self.frame_reach];
        let (op, frame) = (self.code.as_ptr().wrapping_add(entry.start), stack.as_mut_ptr());
        let mut machine = Machine {
            executable: self,
            runtime,
            stack,
            last_frame: frame,
            depth: 0,
            paused: Cursor { op, frame, fuel: 0 },
            end: None,
        };
        loop {
            Cursor { fuel: BURST, ..machine.paused }.dispatch(&mut machine);
            let steps = machine.runtime.steps(BURST - machine.paused.fuel);
            if let Some(end) = machine.end {
                return end.map(|bits| entry.result.from_bits(bits));
            }
            steps?;
        }
    }
}

/// An instruction as the machine holds it. Its [`Opcode`] says what the fields are.
#[derive(Clone, Copy)]
pub(super) struct Op {
    handler: Handler,
    pub fields: [u32; 6],
}

/// Takes a [`Cursor`] in pieces, so that it stays in the processor's registers.
type Handler = fn(*const Op, *mut u64, &mut Machine, u64);

/// What changes from one op to the next.
#[derive(Clone, Copy)]
struct Cursor {
    op: *const Op,
    frame: *mut u64,
    /// What is left of this burst.
    fuel: u64,
}

struct Machine<'a, 'host> {
    executable: &'a Executable,
    runtime: &'a mut Runtime<'host>,
    stack: Vec<u64>,
    /// The last place on the stack where a frame fits.
    last_frame: *mut u64,
    depth: usize,
    /// Where the last burst stopped.
    paused: Cursor,
    end: Option<Result<u64, Trap>>,
}

#[inline(always)]
fn execute(opcode: Opcode, at: Cursor, machine: &mut Machine) {
    let [a, b, c, d, e, _] = &at.op().fields;
    let result = match opcode {
        Opcode::Move(right) => at.right(right, *b),
        Opcode::Unary(op) => op.apply(op.operand().from_bits(at.get(*b))).bits(),
        Opcode::Binary(op, right) => apply(op, at.get(*b), at.right(right, *c)),
        Opcode::Chain(ops) => chain(ops, [at.get(*b), at.get(*c), at.get(*d)]),
        Opcode::Divide(op) => match op.apply(at.int(*b), at.int(*c)) {
            Some(result) => result as u64,
            None => {
                let position = Position::unpack(at.op().constant() as i64);
                return machine.stop(move || Err(Trap::DivisionByZero(position)), at.fuel);
            }
        },
        Opcode::DivideByConstant(op) => at.op().divisor().by_multiplying(op, at.int(*b)) as u64,
        Opcode::DivideByPowerOfTwo(op) => at.op().divisor().by_shifting(op, at.int(*b)) as u64,
        Opcode::Math(function) => function.apply(at.float(*b), at.float(*c)).to_bits(),
        Opcode::Routine => match machine.call_routine(*b, at.get(*c), at.get(*d), at.get(*e)) {
            Some(result) => result,
            None => return machine.paused = at,
        },
        Opcode::Arguments => {
            (1..).zip([c, d, e]).for_each(|(index, arg)| at.set(a + index, at.get(*arg)));
            at.get(*b)
        }
        Opcode::Call => return call(at, machine),
        Opcode::Return(right) => return leave(at, at.right(right, *a), machine),
        Opcode::Jump => return at.branch(true, machine),
        Opcode::Branch(test, right) => {
            return at.branch(passes(test, at.get(*b), at.right(right, *c)), machine);
        }
        Opcode::Count(test, tested) => {
            let (old, bound) = (at.get(*c), at.get(*e));
            let new = add(test.comparison.operand(), old, at.get(*d));
            at.set(*b, new);
            let compared = if tested == Tested::Old { old } else { new };
            return at.branch(passes(test, compared, bound), machine);
        }
    };
    at.set(*a, result);
    at.next().dispatch(machine);
}

#[inline(always)]
fn call(at: Cursor, machine: &mut Machine) {
    let [_, distance, frame_size, first, second, _] = at.op().fields;
    at.set(frame_size - 1, at.op.expose_provenance() as u64);
    at.set(frame_size, at.get(first));
    at.set(frame_size + 1, at.get(second));
    let callee =
        Cursor { frame: at.frame.wrapping_add(frame_size as usize), ..at.offset(distance) };
    machine.depth += 1;
    if callee.frame > machine.last_frame || machine.depth > MAX_CALL_DEPTH {
        machine.paused = Cursor { fuel: at.fuel - 1, ..callee };
        return machine.grow_stack();
    }
    callee.land(machine);
}

#[inline(always)]
fn leave(at: Cursor, result: u64, machine: &mut Machine) {
    if machine.depth == 0 {
        return machine.stop(move || Ok(result), at.fuel);
    }
    machine.depth -= 1;
    // SAFETY: this frame was made by `call`, which put the link in the slot before it.
    let link = unsafe { *at.frame.sub(1) };
    let mut caller = Cursor { op: std::ptr::with_exposed_provenance(link as usize), ..at };
    let [to, _, frame_size, ..] = caller.op().fields;
    caller.frame = at.frame.wrapping_sub(frame_size as usize);
    caller.set(to, result);
    caller.next().land(machine);
}

impl Cursor {
    #[inline(always)]
    fn dispatch(self, machine: &mut Machine) {
        (self.op().handler)(self.op, self.frame, machine, self.fuel);
    }

    /// Goes on after a jump, unless that ends the burst.
    #[inline(always)]
    fn land(mut self, machine: &mut Machine) {
        self.fuel -= 1;
        if self.fuel == 0 {
            std::hint::cold_path();
            return machine.paused = self;
        }
        self.dispatch(machine);
    }

    #[inline(always)]
    fn branch(self, is_taken: bool, machine: &mut Machine) {
        match is_taken {
            true => self.offset(self.op().fields[0]).land(machine),
            false => self.next().dispatch(machine),
        }
    }

    #[inline(always)]
    fn next(self) -> Cursor {
        Cursor { op: self.op.wrapping_add(1), ..self }
    }

    #[inline(always)]
    fn offset(self, distance: u32) -> Cursor {
        Cursor { op: self.op.wrapping_byte_offset(distance as i32 as isize), ..self }
    }

    #[inline(always)]
    fn op(&self) -> &Op {
        // SAFETY: `op` points into the executable's code; see the module's comment.
        unsafe { &*self.op }
    }

    #[inline(always)]
    fn get(self, slot: u32) -> u64 {
        // SAFETY: the slot is within reach of the frame; see the module's comment.
        unsafe { *self.frame.add(slot as usize) }
    }

    #[inline(always)]
    fn set(self, slot: u32, bits: u64) {
        // SAFETY: as for `get`.
        unsafe { *self.frame.add(slot as usize) = bits }
    }

    #[inline(always)]
    fn right(self, right: Right, slot: u32) -> u64 {
        if right == Right::Register { self.get(slot) } else { self.op().constant() }
    }

    #[inline(always)]
    fn int(self, slot: u32) -> i64 {
        self.get(slot) as i64
    }

    #[inline(always)]
    fn float(self, slot: u32) -> f64 {
        f64::from_bits(self.get(slot))
    }
}

/// The slow paths. They are kept out of line, so that the handlers need no stack frame.
impl Machine<'_, '_> {
    /// `None` if the routine has ended the run.
    #[inline(never)]
    fn call_routine(&mut self, index: u32, a: u64, b: u64, c: u64) -> Option<u64> {
        let routine = self.executable.routines[index as usize];
        let mut args = [Value::Int(0); 3];
        for ((arg, scalar), bits) in args.iter_mut().zip(routine.params()).zip([a, b, c]) {
            *arg = scalar.from_bits(bits);
        }
        let result = self.runtime.call(routine, &args[..routine.params().len()]);
        result.map(Value::bits).map_err(|trap| self.end = Some(Err(trap))).ok()
    }

    /// Makes room for the frame of the call that has paused, or ends the run.
    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self) {
        let reach = self.executable.frame_reach;
        let start = (self.paused.frame.addr() - self.stack.as_ptr().addr()) / size_of::<u64>();
        let len = (2 * (start + reach)).min(MAX_STACK_REGISTERS);
        if self.depth > MAX_CALL_DEPTH
            || start + reach > len
            || self.stack.try_reserve_exact(len - self.stack.len()).is_err()
        {
            return self.end = Some(Err(Trap::StackOverflow));
        }
        self.stack.resize(len, 0);
        let base = self.stack.as_mut_ptr();
        (self.paused.frame, self.last_frame) =
            (base.wrapping_add(start), base.wrapping_add(len - reach));
    }

    #[cold]
    #[inline(never)]
    fn stop(&mut self, end: impl FnOnce() -> Result<u64, Trap>, fuel: u64) {
        self.end = Some(end());
        self.paused.fuel = fuel;
    }
}

impl Op {
    pub fn new(opcode: Opcode, given: &[u32]) -> Op {
        static HANDLERS: LazyLock<FxHashMap<Opcode, Handler>> =
            LazyLock::new(|| OPCODES.into_iter().zip(handlers()).collect());
        let mut fields = [0; 6];
        fields[..given.len()].copy_from_slice(given);
        Op { handler: HANDLERS[&opcode], fields }
    }

    pub fn with_constant(mut self, bits: u64) -> Op {
        self.fields[4..].copy_from_slice(&[bits as u32, (bits >> 32) as u32]);
        self
    }

    #[inline(always)]
    fn constant(&self) -> u64 {
        u64::from(self.fields[4]) | u64::from(self.fields[5]) << 32
    }

    #[inline(always)]
    fn divisor(&self) -> Divisor {
        Divisor { value: self.fields[2], shift: self.fields[3], reciprocal: self.constant() }
    }
}

/// The handler of each of the 16 × 16 [`OPCODES`].
fn handlers() -> impl Iterator<Item = Handler> {
    macro_rules! sixteen {
        ($index:ident => $item:expr) => {
            sixteen!($index => $item; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
        };
        ($index:ident => $item:expr; $($n:literal)*) => {
            [$({ const $index: usize = $n; $item }),*]
        };
    }
    fn handler<const ROW: usize, const COLUMN: usize>(
        op: *const Op,
        frame: *mut u64,
        machine: &mut Machine,
        fuel: u64,
    ) {
        execute(const { OPCODES[16 * ROW + COLUMN] }, Cursor { op, frame, fuel }, machine);
    }
    sixteen!(ROW => sixteen!(COLUMN => handler::<ROW, COLUMN> as Handler)).into_iter().flatten()
}
