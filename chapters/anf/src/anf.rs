//! Translation to A-normal form.
//!
//! The textbook passes a continuation: the rest of the program, as an expression with a hole. Here
//! that context is the list of bindings made so far, and its hole is the end of the list. Each arm
//! of an `if` starts a list of its own and the `if` is bound like any other computation, so the
//! context is never copied, and the result is linear in size.

use phasebook_core::anf::{Atom, Block, Cell, Computation, Function, Program, Temp};
use phasebook_core::front::Normalize;
use phasebook_core::front::typed::{self, End, Expr, For, Local, NodeId};
use phasebook_core::prim::{Scalar, UnaryOp, Value};
use phasebook_core::support::Table;

pub struct Anf;

impl Normalize for Anf {
    fn normalize(&self, program: &typed::Program) -> Program {
        Program {
            functions: program.functions.map(|function| normalize_function(program, function)),
        }
    }
}

fn normalize_function(program: &typed::Program, source: &typed::Function) -> Function {
    let mut temps = Table::new();
    let params: Vec<Temp> =
        source.locals.values().take(source.arity).map(|&scalar| temps.push(scalar)).collect();
    let mut normalizer = Normalizer { program, source, temps, bindings: Vec::new() };
    let body = normalizer.block(|normalizer| {
        // A parameter can be assigned, so it moves to a cell like any other variable.
        for (local, &param) in source.locals.ids().zip(&params) {
            normalizer.store(local, param.into());
        }
        normalizer.atom(source.body)
    });
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        params,
        result: source.result,
        temps: normalizer.temps,
        cells: source.locals.values().copied().collect(),
        body,
    }
}

struct Normalizer<'a> {
    program: &'a typed::Program,
    source: &'a typed::Function,
    temps: Table<Temp, Scalar>,
    /// The block being built, up to its hole.
    bindings: Vec<(Temp, Computation)>,
}

impl Normalizer<'_> {
    /// Binds all that the expression computes, in order, and returns the atom that holds its value.
    fn atom(&mut self, id: NodeId) -> Atom {
        let (scalar, computation) = match self.source[id] {
            Expr::Const(value) => return value.into(),
            // A variable is no atom: in `x + (x = 5)` the left operand is the old value.
            Expr::Get(local) => return self.load(local),
            Expr::Set(local, value) => {
                let value = self.atom(value);
                return self.store(local, value);
            }
            Expr::Sequence(ref effects, last) => {
                self.atoms(effects);
                return self.atom(last);
            }
            Expr::Unary(op, operand) => (op.result(), Computation::Unary(op, self.atom(operand))),
            Expr::Binary(op, left, right) => {
                (op.result(), Computation::Binary(op, self.atom(left), self.atom(right)))
            }
            Expr::Divide(op, left, right, at) => {
                (Scalar::Int, Computation::Divide(op, self.atom(left), self.atom(right), at))
            }
            Expr::Call(callee, ref args) => {
                (self.program.functions[callee].result, Computation::Call(callee, self.atoms(args)))
            }
            Expr::Routine(routine, ref args) => {
                (Scalar::Float, Computation::Routine(routine, self.atoms(args)))
            }
            Expr::If { condition, then, otherwise } => {
                let condition = self.atom(condition);
                let (then, otherwise) = (self.arm(then), self.arm(otherwise));
                (self.type_of(then.result), Computation::If { condition, then, otherwise })
            }
            Expr::While { condition, body } => {
                let (test, body) = (self.arm(condition), self.arm(body));
                (Scalar::Float, Computation::While { test, body })
            }
            Expr::For(ref parts) => (Scalar::Float, self.for_loop(parts)),
        };
        self.bind(scalar, computation)
    }

    fn atoms(&mut self, ids: &[NodeId]) -> Vec<Atom> {
        ids.iter().map(|&id| self.atom(id)).collect()
    }

    /// A `for` tests last, so the whole pass is the test of a `while` that has nothing in its body.
    fn for_loop(&mut self, parts: &For) -> Computation {
        let start = self.atom(parts.start);
        self.store(parts.counter, start);
        let test = self.block(|normalizer| normalizer.pass(parts)).into();
        Computation::While { test, body: self.block(|_| Value::Float(0.0).into()).into() }
    }

    /// One pass of a `for`. Returns whether another follows.
    fn pass(&mut self, &For { counter, body, step, end, .. }: &For) -> Atom {
        self.atom(body);
        let step = self.atom(step);
        match end {
            End::While(condition) => {
                let held = self.atom(condition);
                self.increment(counter, step);
                held
            }
            End::UpTo(bound) => {
                let (_, greater) = For::operators(bound.scalar());
                let next = self.increment(counter, step);
                let beyond =
                    self.bind(Scalar::Int, Computation::Binary(greater, next, bound.into()));
                self.bind(Scalar::Int, Computation::Unary(UnaryOp::Not, beyond))
            }
        }
    }

    fn increment(&mut self, counter: Local, step: Atom) -> Atom {
        let (add, _) = For::operators(self.source.locals[counter]);
        let current = self.load(counter);
        let next = self.bind(add.result(), Computation::Binary(add, current, step));
        self.store(counter, next)
    }

    /// An expression that may run any number of times, and so keeps its bindings to itself.
    fn arm(&mut self, id: NodeId) -> Box<Block> {
        self.block(|normalizer| normalizer.atom(id)).into()
    }

    fn block(&mut self, fill: impl FnOnce(&mut Self) -> Atom) -> Block {
        let outer = std::mem::take(&mut self.bindings);
        let result = fill(self);
        Block { bindings: std::mem::replace(&mut self.bindings, outer), result }
    }

    fn load(&mut self, local: Local) -> Atom {
        self.bind(self.source.locals[local], Computation::Load(Cell(local.0)))
    }

    fn store(&mut self, local: Local, value: Atom) -> Atom {
        self.bind(self.source.locals[local], Computation::Store(Cell(local.0), value));
        value
    }

    /// Fills the hole with `let temp = computation`, and leaves a new hole after it.
    fn bind(&mut self, scalar: Scalar, computation: Computation) -> Atom {
        let temp = self.temps.push(scalar);
        self.bindings.push((temp, computation));
        temp.into()
    }

    fn type_of(&self, atom: Atom) -> Scalar {
        match atom {
            Atom::Temp(temp) => self.temps[temp],
            Atom::Const(value) => value.scalar(),
        }
    }
}
