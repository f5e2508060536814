//! A-normal form, with cells only where they are needed.
//!
//! A local that the function assigns gets a cell. Any other is a parameter, and its temporary is
//! used as it is. Each expression appends its bindings to the list that it is given. A `for` keeps
//! its decision in a cell of its own: the `while` tests that flag, and its body is the whole pass.

use phasebook_core::anf::*;
use phasebook_core::front::typed::{End, Expr, For, Local, NodeId};
use phasebook_core::front::{Normalize, typed};
use phasebook_core::prim::{Scalar, UnaryOp, Value};
use phasebook_core::support::Table;

pub struct Anf;

impl Normalize for Anf {
    fn normalize(&self, program: &typed::Program) -> Program {
        Program { functions: program.functions.map(|source| translate(program, source)) }
    }
}

type Bindings = Vec<(Temp, Computation)>;

fn translate(program: &typed::Program, source: &typed::Function) -> Function {
    let mut cells = Table::new();
    let mut homes = source.locals.map(|_| None);
    for node in source.nodes.values() {
        let local = match node {
            Expr::Set(local, _) => *local,
            Expr::For(repetition) => repetition.counter,
            _ => continue,
        };
        homes[local].get_or_insert_with(|| cells.push(source.locals[local]));
    }

    // Each parameter arrives in the temporary with its own number.
    let temps: Table<Temp, Scalar> = source.locals.values().take(source.arity).copied().collect();
    let params: Vec<Temp> = temps.ids().collect();
    let mut translator = Translator { program, source, homes, temps, cells };
    let mut bindings = Vec::new();
    for (local, &param) in source.locals.ids().zip(&params) {
        if let Some(cell) = translator.homes[local] {
            translator.store(cell, param.into(), &mut bindings);
        }
    }
    let result = translator.atom(source.body, &mut bindings);
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        params,
        result: source.result,
        temps: translator.temps,
        cells: translator.cells,
        body: Block { bindings, result },
    }
}

struct Translator<'a> {
    program: &'a typed::Program,
    source: &'a typed::Function,
    /// The cell of each local that is assigned.
    homes: Table<Local, Option<Cell>>,
    temps: Table<Temp, Scalar>,
    cells: Table<Cell, Scalar>,
}

impl Translator<'_> {
    fn atom(&mut self, id: NodeId, out: &mut Bindings) -> Atom {
        let computation = match self.source[id] {
            Expr::Const(value) => return value.into(),
            Expr::Get(local) => match self.homes[local] {
                Some(cell) => Computation::Load(cell),
                None => return Temp(local.0).into(),
            },
            Expr::Set(local, value) => Computation::Store(self.cell(local), self.atom(value, out)),
            Expr::Unary(op, operand) => Computation::Unary(op, self.atom(operand, out)),
            Expr::Binary(op, left, right) => {
                Computation::Binary(op, self.atom(left, out), self.atom(right, out))
            }
            Expr::Divide(op, left, right, at) => {
                Computation::Divide(op, self.atom(left, out), self.atom(right, out), at)
            }
            Expr::Call(callee, ref args) => Computation::Call(callee, self.atoms(args, out)),
            Expr::Routine(routine, ref args) => {
                Computation::Routine(routine, self.atoms(args, out))
            }
            Expr::Sequence(ref effects, last) => {
                self.atoms(effects, out);
                return self.atom(last, out);
            }
            Expr::If { condition, then, otherwise } => Computation::If {
                condition: self.atom(condition, out),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            Expr::While { condition, body } => {
                Computation::While { test: self.block(condition), body: self.block(body) }
            }
            Expr::For(ref repetition) => self.for_loop(repetition, out),
        };
        self.bind(computation, out)
    }

    fn atoms(&mut self, ids: &[NodeId], out: &mut Bindings) -> Vec<Atom> {
        ids.iter().map(|&id| self.atom(id, out)).collect()
    }

    fn block(&mut self, id: NodeId) -> Box<Block> {
        nested(|out| self.atom(id, out))
    }

    fn for_loop(&mut self, repetition: &For, out: &mut Bindings) -> Computation {
        let start = self.atom(repetition.start, out);
        self.store(self.cell(repetition.counter), start, out);
        let flag = self.cells.push(Scalar::Int);
        self.store(flag, Value::Int(1).into(), out);
        let test = nested(|out| self.bind(Computation::Load(flag), out));
        let body = nested(|out| {
            let again = self.pass(repetition, out);
            self.store(flag, again, out)
        });
        Computation::While { test, body }
    }

    /// One pass of a `for`. Gives whether there is another.
    fn pass(&mut self, repetition: &For, out: &mut Bindings) -> Atom {
        let counter = self.cell(repetition.counter);
        let (add, greater) = For::operators(self.cells[counter]);
        self.atom(repetition.body, out);
        let step = self.atom(repetition.step, out);
        let advance = |this: &mut Self, out: &mut Bindings| {
            let old = this.bind(Computation::Load(counter), out);
            let new = this.bind(Computation::Binary(add, old, step), out);
            this.store(counter, new, out)
        };
        match repetition.end {
            End::While(condition) => {
                let again = self.atom(condition, out);
                advance(self, out);
                again
            }
            End::UpTo(bound) => {
                let new = advance(self, out);
                let is_past = self.bind(Computation::Binary(greater, new, bound.into()), out);
                self.bind(Computation::Unary(UnaryOp::Not, is_past), out)
            }
        }
    }

    fn cell(&self, local: Local) -> Cell {
        self.homes[local].expect("an assigned local has a cell")
    }

    fn store(&mut self, cell: Cell, value: Atom, out: &mut Bindings) -> Atom {
        self.bind(Computation::Store(cell, value), out)
    }

    fn bind(&mut self, computation: Computation, out: &mut Bindings) -> Atom {
        let scalar = match &computation {
            Computation::Unary(op, _) => op.result(),
            Computation::Binary(op, ..) => op.result(),
            Computation::Divide(..) => Scalar::Int,
            Computation::Load(cell) | Computation::Store(cell, _) => self.cells[*cell],
            Computation::Call(callee, _) => self.program.functions[*callee].result,
            Computation::Routine(..) | Computation::While { .. } => Scalar::Float,
            Computation::If { then, .. } => match then.result {
                Atom::Temp(temp) => self.temps[temp],
                Atom::Const(value) => value.scalar(),
            },
        };
        let temp = self.temps.push(scalar);
        out.push((temp, computation));
        temp.into()
    }
}

/// The block of what `fill` appends, which yields what it returns.
fn nested(fill: impl FnOnce(&mut Bindings) -> Atom) -> Box<Block> {
    let mut bindings = Vec::new();
    let result = fill(&mut bindings);
    Box::new(Block { bindings, result })
}
