//! Runs a program in SSA form, and counts what it does.
//!
//! This is the measuring instrument, not an engine: it is plain and slow. Entering a block takes
//! one step for each parameter, each instruction and the exit.

use phasebook_core::middle::ssa::{
    Block, ENTRY, Edge, Exit, Label, Operand, Operation, Program, Var,
};
use phasebook_core::prim::{FunctionId, Value};
use phasebook_core::runtime::{Runtime, Trap};
use phasebook_core::support::{Id, Table};

/// The variables of all active calls together. More is a stack overflow.
const MAX_STACK_VALUES: usize = 1 << 24;
const MAX_CALL_DEPTH: usize = 100_000;

/// How often each block of each function was entered.
pub type Profile = Table<FunctionId, Table<Label, u64>>;

/// Runs a function without parameters of a verified program.
pub fn evaluate(
    program: &Program,
    entry: FunctionId,
    runtime: &mut Runtime,
) -> (Result<Value, Trap>, Profile) {
    let mut evaluator = Evaluator {
        program,
        runtime,
        profile: program.functions.map(|function| function.blocks.map(|_| 0)),
        stack: Vec::new(),
        frame: Frame { function: entry, label: ENTRY, next: 0, base: 0 },
        callers: Vec::new(),
    };
    (evaluator.run(), evaluator.profile)
}

struct Evaluator<'a, 'host> {
    program: &'a Program,
    runtime: &'a mut Runtime<'host>,
    profile: Profile,
    stack: Vec<Value>,
    frame: Frame,
    /// Each with the variable that waits for the result.
    callers: Vec<(Frame, Var)>,
}

#[derive(Clone, Copy)]
struct Frame {
    function: FunctionId,
    label: Label,
    /// The index of the next instruction.
    next: usize,
    /// Where its variables start on the stack.
    base: usize,
}

impl<'a> Evaluator<'a, '_> {
    fn run(&mut self) -> Result<Value, Trap> {
        self.start(self.frame.function, 0, Vec::new())?;
        loop {
            self.runtime.step()?;
            let block = self.block();
            if let Some((var, operation)) = block.instructions.get(self.frame.next) {
                self.frame.next += 1;
                self.execute(*var, operation)?;
                continue;
            }
            match &block.exit {
                Exit::Jump(edge) => self.follow(edge)?,
                Exit::Branch { condition, then, otherwise } => {
                    self.follow(if self.get(*condition).int() != 0 { then } else { otherwise })?
                }
                Exit::Return(operand) => {
                    let value = self.get(*operand);
                    let Some((caller, var)) = self.callers.pop() else { return Ok(value) };
                    self.frame = caller;
                    self.set(var, value);
                }
            }
        }
    }

    fn execute(&mut self, var: Var, operation: &Operation) -> Result<(), Trap> {
        let value = match *operation {
            Operation::Copy(source) => self.get(source),
            Operation::Unary(op, operand) => op.apply(self.get(operand)),
            Operation::Binary(op, left, right) => op.apply(self.get(left), self.get(right)),
            Operation::Divide(op, left, right, at) => {
                let result = op.apply(self.get(left).int(), self.get(right).int());
                Value::Int(result.ok_or(Trap::DivisionByZero(at))?)
            }
            Operation::Routine(routine, ref args) => {
                let args = self.values(args);
                self.runtime.call(routine, &args)?
            }
            Operation::Call(callee, ref args) => {
                self.callers.push((self.frame, var));
                let size = self.program.functions[self.frame.function].vars.len();
                return self.start(callee, self.frame.base + size, self.values(args));
            }
        };
        self.set(var, value);
        Ok(())
    }

    fn start(&mut self, function: FunctionId, base: usize, args: Vec<Value>) -> Result<(), Trap> {
        let top = base + self.program.functions[function].vars.len();
        if top > MAX_STACK_VALUES || self.callers.len() > MAX_CALL_DEPTH {
            return Err(Trap::StackOverflow);
        }
        // Stale values may stay, since a variable is defined before it is used.
        self.stack.resize(self.stack.len().max(top), Value::Int(0));
        self.frame = Frame { function, base, ..self.frame };
        self.enter(ENTRY, args)
    }

    fn follow(&mut self, edge: &Edge) -> Result<(), Trap> {
        self.enter(edge.target, self.values(&edge.args))
    }

    fn enter(&mut self, label: Label, args: Vec<Value>) -> Result<(), Trap> {
        self.frame = Frame { label, next: 0, ..self.frame };
        self.profile[self.frame.function][label] += 1;
        for (&param, value) in self.block().params.iter().zip(args) {
            self.runtime.step()?;
            self.set(param, value);
        }
        Ok(())
    }

    fn block(&self) -> &'a Block {
        &self.program.functions[self.frame.function].blocks[self.frame.label]
    }

    fn values(&self, operands: &[Operand]) -> Vec<Value> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    fn get(&self, operand: Operand) -> Value {
        match operand {
            Operand::Var(var) => self.stack[self.frame.base + var.index()],
            Operand::Const(value) => value,
        }
    }

    fn set(&mut self, var: Var, value: Value) {
        self.stack[self.frame.base + var.index()] = value;
    }
}
