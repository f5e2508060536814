//! An evaluator of A-normal form, which takes one step per binding.

use phasebook_core::anf::{Atom, Block, Cell, Computation, Program, Temp};
use phasebook_core::prim::{FunctionId, Value};
use phasebook_core::runtime::{Runtime, Trap};
use phasebook_core::support::Table;

/// Frames are on the heap, where the check of the stack does not see them.
const MAX_LIVE_VALUES: usize = 1 << 22;

/// Why evaluation stopped.
#[derive(Debug, PartialEq)]
pub enum Stuck {
    Trap(Trap),
    /// The one rule that the verifier cannot check was broken.
    LoadBeforeStore(FunctionId, Cell),
}

/// Runs `entry` of a verified program.
pub fn evaluate(program: &Program, entry: FunctionId, runtime: &mut Runtime) -> Result<(), Stuck> {
    Evaluator { program, runtime, live_values: 0 }.call(entry, Vec::new()).map(drop)
}

struct Evaluator<'a, 'host> {
    program: &'a Program,
    runtime: &'a mut Runtime<'host>,
    /// The temporaries and cells of all active calls.
    live_values: usize,
}

struct Frame {
    function: FunctionId,
    temps: Table<Temp, Value>,
    cells: Table<Cell, Option<Value>>,
}

impl Evaluator<'_, '_> {
    fn call(&mut self, id: FunctionId, args: Vec<Value>) -> Result<Value, Stuck> {
        let function = &self.program.functions[id];
        let size = function.temps.len() + function.cells.len();
        self.live_values += size;
        if self.live_values > MAX_LIVE_VALUES {
            return Err(Trap::StackOverflow.into());
        }
        let temps = function.temps.map(|scalar| scalar.zero());
        let mut frame = Frame { function: id, temps, cells: function.cells.map(|_| None) };
        for (&param, arg) in function.params.iter().zip(args) {
            frame.temps[param] = arg;
        }
        self.block(&mut frame, &function.body).inspect(|_| self.live_values -= size)
    }

    fn block(&mut self, frame: &mut Frame, block: &Block) -> Result<Value, Stuck> {
        // An empty block counts too, or `while { yield 1 }` would never be stopped.
        self.runtime.step()?;
        self.runtime.check_stack()?;
        for (temp, computation) in &block.bindings {
            self.runtime.step()?;
            frame.temps[*temp] = self.computation(frame, computation)?;
        }
        Ok(frame.value(block.result))
    }

    fn computation(
        &mut self,
        frame: &mut Frame,
        computation: &Computation,
    ) -> Result<Value, Stuck> {
        Ok(match *computation {
            Computation::Unary(op, operand) => op.apply(frame.value(operand)),
            Computation::Binary(op, left, right) => op.apply(frame.value(left), frame.value(right)),
            Computation::Divide(op, left, right, at) => {
                let result = op.apply(frame.value(left).int(), frame.value(right).int());
                Value::Int(result.ok_or(Trap::DivisionByZero(at))?)
            }
            Computation::Load(cell) => {
                frame.cells[cell].ok_or(Stuck::LoadBeforeStore(frame.function, cell))?
            }
            Computation::Store(cell, value) => {
                let value = frame.value(value);
                *frame.cells[cell].insert(value)
            }
            Computation::Call(callee, ref args) => self.call(callee, frame.values(args))?,
            Computation::Routine(routine, ref args) => {
                self.runtime.call(routine, &frame.values(args))?
            }
            Computation::If { condition, ref then, ref otherwise } => {
                let arm = if frame.value(condition).int() != 0 { then } else { otherwise };
                self.block(frame, arm)?
            }
            Computation::While { ref test, ref body } => {
                while self.block(frame, test)?.int() != 0 {
                    self.block(frame, body)?;
                }
                Value::Float(0.0)
            }
        })
    }
}

impl Frame {
    fn value(&self, atom: Atom) -> Value {
        match atom {
            Atom::Temp(temp) => self.temps[temp],
            Atom::Const(value) => value,
        }
    }

    fn values(&self, atoms: &[Atom]) -> Vec<Value> {
        atoms.iter().map(|&atom| self.value(atom)).collect()
    }
}

impl From<Trap> for Stuck {
    fn from(trap: Trap) -> Stuck {
        Stuck::Trap(trap)
    }
}
