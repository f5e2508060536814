//! A tree-walking interpreter: one `match`, with an arm for each kind of expression.
//!
//! Every other engine is tested against this one, so it does nothing clever. The locals of all
//! active calls share one vector, and the program's recursion is Rust's own.

use phasebook_core::front::Interpret;
use phasebook_core::front::typed::{End, Expr, For, Function, Local, NodeId, Program};
use phasebook_core::prim::{FunctionId, Value};
use phasebook_core::runtime::{Runtime, Trap};
use phasebook_core::support::Id;

pub struct Interp;

impl Interpret for Interp {
    fn run(&self, program: &Program, entry: FunctionId, runtime: &mut Runtime) -> Result<(), Trap> {
        let mut machine = Machine { program, runtime, stack: Vec::new() };
        machine.call(entry, 0).map(drop).map_err(|trap| *trap)
    }
}

/// The trap is boxed to keep the usual result small.
type Evaluated<T = Value> = Result<T, Box<Trap>>;

const ZERO: Value = Value::Float(0.0);

/// Endless recursion with many locals would fill the memory before it filled the call stack.
const MAX_LOCALS: usize = 1 << 24;

struct Machine<'a, 'host> {
    program: &'a Program,
    runtime: &'a mut Runtime<'host>,
    stack: Vec<Value>,
}

/// An active call: its function, and where its locals start on the stack.
struct Frame<'a> {
    function: &'a Function,
    base: usize,
}

impl Machine<'_, '_> {
    fn eval(&mut self, frame: &Frame, id: NodeId) -> Evaluated {
        Ok(match frame.function[id] {
            Expr::Const(value) => value,
            Expr::Get(local) => *self.local(frame, local),
            Expr::Set(local, value) => {
                let value = self.eval(frame, value)?;
                *self.local(frame, local) = value;
                value
            }
            Expr::Unary(op, operand) => op.apply(self.eval(frame, operand)?),
            Expr::Binary(op, left, right) => {
                op.apply(self.eval(frame, left)?, self.eval(frame, right)?)
            }
            Expr::Divide(op, left, right, at) => {
                let (left, right) = (self.eval(frame, left)?, self.eval(frame, right)?);
                Value::Int(op.apply(left.int(), right.int()).ok_or(Trap::DivisionByZero(at))?)
            }
            Expr::Call(callee, ref args) => {
                let base = self.push_arguments(frame, args)?;
                self.call(callee, base)?
            }
            Expr::Routine(routine, ref args) => {
                let base = self.push_arguments(frame, args)?;
                let result = self.runtime.call(routine, &self.stack[base..])?;
                self.stack.truncate(base);
                result
            }
            Expr::Sequence(ref effects, last) => {
                for &effect in effects {
                    self.eval(frame, effect)?;
                }
                self.eval(frame, last)?
            }
            Expr::If { condition, then, otherwise } => {
                let branch = if self.holds(frame, condition)? { then } else { otherwise };
                self.eval(frame, branch)?
            }
            Expr::While { condition, body } => {
                while self.holds(frame, condition)? {
                    self.runtime.step()?;
                    self.eval(frame, body)?;
                }
                ZERO
            }
            Expr::For(ref parts) => self.for_loop(frame, parts)?,
        })
    }

    fn for_loop(
        &mut self,
        frame: &Frame,
        &For { counter, start, body, step, end }: &For,
    ) -> Evaluated {
        let (add, greater) = For::operators(frame.function.locals[counter]);
        *self.local(frame, counter) = self.eval(frame, start)?;
        loop {
            self.runtime.step()?;
            self.eval(frame, body)?;
            let step = self.eval(frame, step)?;
            let held = matches!(end, End::While(condition) if self.holds(frame, condition)?);
            // Read only now: the body, the step and the end may all assign the counter.
            let next = add.apply(*self.local(frame, counter), step);
            *self.local(frame, counter) = next;
            let within_bound =
                matches!(end, End::UpTo(bound) if greater.apply(next, bound).int() == 0);
            if !held && !within_bound {
                return Ok(ZERO);
            }
        }
    }

    /// Leaves the arguments on top of the stack, and returns where they start.
    fn push_arguments(&mut self, frame: &Frame, args: &[NodeId]) -> Evaluated<usize> {
        let base = self.stack.len();
        for &arg in args {
            let value = self.eval(frame, arg)?;
            self.stack.push(value);
        }
        Ok(base)
    }

    /// The arguments, from `base` up, become the callee's first locals.
    fn call(&mut self, callee: FunctionId, base: usize) -> Evaluated {
        self.runtime.step()?;
        self.runtime.check_stack()?;
        let function = &self.program.functions[callee];
        if base > MAX_LOCALS {
            return Err(Trap::StackOverflow.into());
        }
        self.stack.resize(base + function.locals.len(), ZERO);
        let result = self.eval(&Frame { function, base }, function.body)?;
        self.stack.truncate(base);
        Ok(result)
    }

    fn holds(&mut self, frame: &Frame, condition: NodeId) -> Evaluated<bool> {
        Ok(self.eval(frame, condition)?.int() != 0)
    }

    fn local(&mut self, frame: &Frame, local: Local) -> &mut Value {
        &mut self.stack[frame.base + local.index()]
    }
}
