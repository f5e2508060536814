//! An emulator that is stricter than the CPU: where real code would go on with rubbish, and
//! perhaps be lucky, it stops and names the instruction and the rule. It checks that:
//!
//! - nothing is computed from a register, a flag or memory that was never set or has been lost,
//!   as the [calling convention](super::convention) defines. Merely moving such a value is fine;
//! - the stack is aligned at calls, and `rsp` and the callee-saved registers are given back;
//! - memory is touched in aligned 8-byte words, and only in the function's own frame, its red zone
//!   and its arguments;
//! - `idiv` does not fault.
//!
//! It runs code of every [`Stage`](super::Stage), supplying the frames that early code lacks.

mod arithmetic;
mod calls;
mod state;

use std::fmt;

use super::reg::{RAX, RDX, RSP};
use super::{Function, Inst, Op, Operand, Program, cost};
use crate::prim::FunctionId;
use crate::recorder::{Behaviour, End, record};
use crate::runtime::{Runtime, Trap};
use crate::support::Table;
use state::Machine;

/// The emulated stack. A program that needs more has a stack overflow.
pub const MAX_STACK_BYTES: u64 = 32 << 20;

/// A run that kept the rules.
#[derive(Clone, Debug)]
pub struct Run {
    pub behaviour: Behaviour,
    pub profile: Profile,
}

/// How often each instruction of each function ran.
#[derive(Clone, Debug)]
pub struct Profile(pub Table<FunctionId, Vec<u64>>);

/// An instruction that broke a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub function: FunctionId,
    /// Its index in the function's code.
    pub index: usize,
    /// A sentence that names the function, the instruction and the rule.
    pub message: String,
}

impl Program {
    /// Emulates the top level of a verified program, for at most about `max_steps` instructions.
    /// `variants` names the program's enum variants.
    pub fn run(&self, variants: &[String], max_steps: u64) -> Result<Run, Violation> {
        self.run_on_stack(variants, max_steps, MAX_STACK_BYTES)
    }

    /// As [`run`](Self::run), with a stack of this size, or of [`MAX_STACK_BYTES`] if that is less.
    pub fn run_on_stack(
        &self,
        variants: &[String],
        max_steps: u64,
        stack_bytes: u64,
    ) -> Result<Run, Violation> {
        let mut outcome = None;
        let (behaviour, _) = record(variants, max_steps, |runtime| {
            let mut machine = Machine::new(self, self.main(), runtime);
            machine.stack_bytes = stack_bytes.min(MAX_STACK_BYTES);
            let outcome = outcome.insert(machine.finish());
            outcome.as_ref().map_or(Ok(()), |(end, _)| end.clone())
        });
        outcome.expect("`record` runs its closure").map(|(_, profile)| Run { behaviour, profile })
    }
}

/// Calls a function without parameters of a verified program.
pub fn emulate(
    program: &Program,
    entry: FunctionId,
    runtime: &mut Runtime,
) -> Result<(End, Profile), Violation> {
    Machine::new(program, entry, runtime).finish()
}

enum Stop {
    Trap(Trap),
    /// The end of a sentence whose subject is the instruction.
    Broke(String),
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Stop {
        Stop::Trap(trap)
    }
}

impl Machine<'_, '_> {
    fn finish(mut self) -> Result<(End, Profile), Violation> {
        let end = match self.run() {
            Ok(()) => Ok(()),
            Err(Stop::Trap(trap)) => Err(trap),
            Err(Stop::Broke(rule)) => {
                let (function, index) = self.current;
                let Function { name, code, .. } = &self.program.functions[function];
                let line = self.program.line(function, &code[index]);
                let message = format!("in `{name}`, `{}` {rule}", line.trim());
                return Err(Violation { function, index, message });
            }
        };
        Ok((end, self.profile))
    }

    fn run(&mut self) -> Result<(), Stop> {
        self.enter(self.frame.function)?;
        while !self.callers.is_empty() {
            self.runtime.step()?;
            let (function, index) = (self.frame.function, self.frame.next);
            self.current = (function, index);
            self.profile.0[function][index] += 1;
            self.frame.next += 1;
            self.execute(self.program.functions[function].code[index])?;
        }
        Ok(())
    }

    fn execute(&mut self, inst: Inst) -> Result<(), Stop> {
        match inst {
            Inst::Binary(Op::Mov | Op::Movsd | Op::Movq, to, from) => {
                self.put(to, self.get(from)?)?
            }
            Inst::Binary(Op::Lea, to, Operand::Mem(from)) => self.set(to, self.address(from)?)?,
            Inst::Binary(op, to, _) if inst.is_zeroing() => self.compute(op, to, 0, 0)?,
            Inst::Binary(op, first, second) => {
                let old = if op.reads_first() { self.value(first)? } else { 0 };
                self.compute(op, first, old, self.value(second)?)?;
            }
            Inst::Neg(operand) => self.compute(Op::Sub, operand, 0, self.value(operand)?)?,
            Inst::Cqo => self.set(RDX, (self.value(RAX)? as i64 >> 63) as u64)?,
            Inst::Idiv(divisor) => self.divide(self.value(divisor)? as i64)?,
            Inst::WideMul(factor) => self.multiply(self.value(factor)? as i64)?,
            Inst::Set(cond, to) => self.set(to, self.holds(cond)?.into())?,
            Inst::Cmov(cond, to, from) => {
                let word = self.get(if self.holds(cond)? { from } else { to.into() })?;
                self.put(to, word)?;
            }
            Inst::Push(from) => {
                let word = self.get(from)?;
                self.set(RSP, self.value(RSP)?.wrapping_sub(8))?;
                self.put(super::asm::at(RSP, 0), word)?;
            }
            Inst::Pop(to) => {
                let word = self.get(super::asm::at(RSP, 0))?;
                self.set(RSP, self.value(RSP)?.wrapping_add(8))?;
                self.put(to, word)?;
            }
            Inst::J(cond, _) if !self.holds(cond)? => {}
            Inst::Jmp(label) | Inst::J(_, label) => {
                let labels = &self.layouts[self.frame.function].labels;
                self.frame.next = labels.find(label).expect("the program is verified");
            }
            Inst::Call(callee) => self.call(callee)?,
            Inst::TailCall(function) => self.tail_call(function)?,
            Inst::Ret => self.ret()?,
            Inst::Label(_) | Inst::Align => {}
        }
        Ok(())
    }
}

impl Profile {
    /// The sum of `cost` over every instruction that ran, as often as it ran.
    pub fn total(&self, program: &Program, cost: impl Fn(&Inst) -> u64) -> u64 {
        let functions = program.functions.values().zip(self.0.values());
        let counted = functions.flat_map(|(function, counts)| function.code.iter().zip(counts));
        counted.map(|(inst, count)| cost(inst) * count).sum()
    }

    /// How many instructions ran.
    pub fn steps(&self, program: &Program) -> u64 {
        self.total(program, |inst| inst.is_executed().into())
    }

    /// How long the run took in the [model](cost). An instruction outside any region takes a cycle.
    pub fn cycles(&self, program: &Program) -> u64 {
        let mut stalls = 0;
        for (function, counts) in program.functions.values().zip(self.0.values()) {
            for region in cost::regions(&function.code).filter(|region| counts[region.start] > 0) {
                let cycles = cost::cycles(&function.code[region.clone()]);
                stalls += counts[region.start] * (u64::from(cycles) - region.len() as u64);
            }
        }
        self.steps(program) + stalls
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Violation {}
