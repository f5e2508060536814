//! Packs verified bytecode into ops.

use phasebook_core::middle::bytecode::{
    Address, Function, Instruction, Operand, Program, Register, Test,
};
use phasebook_core::prim::{BinaryOp, Division, FunctionId, Position, Routine};
use phasebook_core::support::Table;
use phasebook_core::text::Malformed;

use super::arithmetic::Divisor;
use super::dispatch::{MAX_RUN, Op};
use super::opcode::{Opcode, Right};
use super::{Entry, Executable, MAX_STACK_REGISTERS};

/// A jump's distance in bytes must fit in 32 bits.
const MAX_OPS: usize = i32::MAX as usize / size_of::<Op>();

impl Executable {
    /// Verifies the program. That is what makes running it safe.
    pub fn load(program: &Program) -> Result<Executable, Malformed> {
        program.verify()?;
        let mut loader = Loader {
            code: Vec::with_capacity(program.size()),
            routines: Routine::all().collect(),
            calls: Vec::new(),
            frame_size: 0,
            run_start: 0,
        };
        let starts = program.functions.map(|function| loader.function(function));
        let Loader { mut code, routines, calls, .. } = loader;

        let largest = |size: fn(&Function) -> usize| program.functions.values().map(size).max();
        // Past a frame come the callee's link and arguments, which are written up to four at once.
        let beyond = largest(|function| 1 + function.arity + 4);
        let frame = largest(|function| function.registers.len());
        let frame_reach = frame.into_iter().chain(beyond).sum();
        if code.len() > MAX_OPS || frame_reach > MAX_STACK_REGISTERS {
            return Err(Malformed("the program is too large for the virtual machine".into()));
        }
        for (call, callee) in calls {
            code[call].fields[1] = distance(call, starts[callee]);
        }
        let entries = program.functions.iter().map(|(id, function)| {
            function.is_entry.then_some(Entry { start: starts[id], result: function.result })
        });
        Ok(Executable { code, entries: entries.collect(), routines, frame_reach })
    }
}

struct Loader {
    code: Vec<Op>,
    routines: Vec<Routine>,
    /// The calls to patch, each with its callee.
    calls: Vec<(usize, FunctionId)>,
    /// Of the function being loaded: its registers, and one slot for a callee's link.
    frame_size: u32,
    /// The op after the last one that is sure to jump, call or return.
    run_start: usize,
}

impl Loader {
    /// Returns where the function starts.
    fn function(&mut self, function: &Function) -> usize {
        self.frame_size = function.registers.len() as u32 + 1;
        let starts: Table<Address, usize> = function.code.map(|instruction| {
            self.end_long_run();
            let start = self.code.len();
            let op = self.instruction(instruction);
            self.code.push(op);
            if !instruction.falls_through() || matches!(instruction, Instruction::Call { .. }) {
                self.run_start = self.code.len();
            }
            start
        });
        for (instruction, &start) in function.code.values().zip(starts.values()) {
            if let Some(target) = instruction.target() {
                self.code[start].fields[0] = distance(start, starts[target]);
            }
        }
        starts[Address(0)]
    }

    /// Puts in a jump to the next op, if too many have gone by that need not jump.
    fn end_long_run(&mut self) {
        if self.code.len() - self.run_start >= MAX_RUN {
            self.code.push(Op::new(Opcode::Jump, &[distance(0, 1)]));
            self.run_start = self.code.len();
        }
    }

    /// Returns the instruction's last op. Most have no other.
    fn instruction(&mut self, instruction: &Instruction) -> Op {
        const TARGET: u32 = 0;
        match *instruction {
            Instruction::Move { to, from } => with_operand(Opcode::Move, &[to.0], from),
            Instruction::Unary { op, to, operand } => {
                Op::new(Opcode::Unary(op), &[to.0, operand.0])
            }
            Instruction::Binary { op, to, left, right } => {
                with_operand(|kind| Opcode::Binary(op, kind), &[to.0, left.0], right)
            }
            Instruction::Chain { ops, to, operands: [a, b, c] } => {
                Op::new(Opcode::Chain(ops), &[to.0, a.0, b.0, c.0])
            }
            Instruction::Divide { op, to, left, right, at } => self.divide(op, to, left, right, at),
            Instruction::Routine { routine: Routine::Math(function), to, ref args } => {
                let [x, y] = padded(args);
                Op::new(Opcode::Math(function), &[to.0, x, y])
            }
            Instruction::Routine { routine, to, ref args } => {
                let index = self.routines.iter().take_while(|&&other| other != routine).count();
                let [a, b, c] = padded(args);
                Op::new(Opcode::Routine, &[to.0, index as u32, a, b, c])
            }
            Instruction::Call { callee, to, ref args } => {
                for first in (2..args.len()).step_by(4) {
                    let ([a, b, c, d], slot) =
                        (padded(&args[first..]), self.frame_size + first as u32);
                    self.code.push(Op::new(Opcode::Arguments, &[slot, a, b, c, d]));
                    self.end_long_run();
                }
                self.calls.push((self.code.len(), callee));
                let [a, b] = padded(args);
                Op::new(Opcode::Call, &[to.0, TARGET, self.frame_size, a, b])
            }
            Instruction::Return(value) => with_operand(Opcode::Return, &[], value),
            Instruction::Jump { .. } => Op::new(Opcode::Jump, &[TARGET]),
            Instruction::JumpIfZero { condition, .. } => {
                let test = Test { comparison: BinaryOp::IntEq, outcome: true };
                Op::new(Opcode::Branch(test, Right::Constant), &[TARGET, condition.0])
            }
            Instruction::Branch { test, left, right, .. } => {
                with_operand(|kind| Opcode::Branch(test, kind), &[TARGET, left.0], right)
            }
            Instruction::Count { test, tested, to, counter, step, bound, .. } => {
                Op::new(Opcode::Count(test, tested), &[TARGET, to.0, counter.0, step.0, bound.0])
            }
        }
    }

    fn divide(
        &mut self,
        op: Division,
        to: Register,
        left: Register,
        right: Operand,
        at: Position,
    ) -> Op {
        if let Operand::Const(value) = right
            && let Some(Divisor { value, shift, reciprocal }) = Divisor::new(value.int())
        {
            let opcode = match value.is_power_of_two() {
                true => Opcode::DivideByPowerOfTwo(op),
                false => Opcode::DivideByConstant(op),
            };
            return Op::new(opcode, &[to.0, left.0, value, shift]).with_constant(reciprocal);
        }
        let right = match right {
            Operand::Const(_) => {
                let link_slot = self.frame_size - 1;
                self.code.push(with_operand(Opcode::Move, &[link_slot], right));
                link_slot
            }
            Operand::Register(register) => register.0,
        };
        Op::new(Opcode::Divide(op), &[to.0, left.0, right]).with_constant(at.pack() as u64)
    }
}

fn with_operand(opcode: impl FnOnce(Right) -> Opcode, fields: &[u32], last: Operand) -> Op {
    match last {
        Operand::Const(value) => {
            Op::new(opcode(Right::Constant), fields).with_constant(value.bits())
        }
        Operand::Register(register) => {
            let mut op = Op::new(opcode(Right::Register), fields);
            op.fields[fields.len()] = register.0;
            op
        }
    }
}

/// The first `N` registers. Copying slot 0 for those that are missing is quicker than counting.
fn padded<const N: usize>(registers: &[Register]) -> [u32; N] {
    std::array::from_fn(|index| registers.get(index).map_or(0, |register| register.0))
}

fn distance(from: usize, to: usize) -> u32 {
    to.wrapping_sub(from).wrapping_mul(size_of::<Op>()) as u32
}
