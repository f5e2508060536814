//! Snapshots of the cells, no copies, a zero for a cell that holds nothing, and parameters on
//! every block of an `if` or `while`: as many as the contract allows.

use std::collections::{BTreeSet, HashMap};

use phasebook_core::anf::{self, Atom, Cell, Computation, Temp};
use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::*;
use phasebook_core::prim::Value;
use phasebook_core::support::Table;

pub struct Ssa;

impl BuildSsa for Ssa {
    fn build_ssa(&self, program: &anf::Program) -> Program {
        Program { functions: program.functions.map(translate) }
    }
}

fn translate(source: &anf::Function) -> Function {
    let vars: Table<Var, _> = source.param_types().collect();
    let temps = source.params.iter().copied().zip(vars.ids().map(Operand::Var)).collect();
    let blocks = vec![Block::new(vars.ids().collect())].into();
    let (name, is_entry, result) = (source.name.clone(), source.is_entry, source.result);
    let out = Function { name, is_entry, result, vars, blocks };
    let cells = source.cells.map(|scalar| scalar.zero().into());
    let mut state = State { source, out, at: ENTRY, temps, cells };
    let value = state.block(&source.body);
    state.out.blocks[state.at].exit = Exit::Return(value);
    state.out
}

struct State<'a> {
    source: &'a anf::Function,
    out: Function,
    at: Label,
    temps: HashMap<Temp, Operand>,
    cells: Table<Cell, Operand>,
}

impl State<'_> {
    fn block(&mut self, block: &anf::Block) -> Operand {
        for (temp, computation) in &block.bindings {
            let value = self.value(*temp, computation);
            self.temps.insert(*temp, value);
        }
        self.atom(block.result)
    }

    fn value(&mut self, temp: Temp, computation: &Computation) -> Operand {
        let all = |args: &[Atom]| args.iter().map(|&arg| self.atom(arg)).collect();
        let operation = match computation {
            Computation::Unary(op, a) => Operation::Unary(*op, self.atom(*a)),
            Computation::Binary(op, a, b) => Operation::Binary(*op, self.atom(*a), self.atom(*b)),
            Computation::Divide(op, a, b, at) => {
                Operation::Divide(*op, self.atom(*a), self.atom(*b), *at)
            }
            Computation::Call(callee, args) => Operation::Call(*callee, all(args)),
            Computation::Routine(routine, args) => Operation::Routine(*routine, all(args)),
            Computation::Load(cell) => return self.cells[*cell],
            Computation::Store(cell, value) => {
                self.cells[*cell] = self.atom(*value);
                return self.cells[*cell];
            }
            Computation::If { condition, then, otherwise } => {
                let cells = stored(computation);
                let [join, no, yes] = [(); 3].map(|()| self.new_block(&cells));
                let result = self.out.vars.push(self.source.temps[temp]);
                self.out.blocks[join].params.push(result);
                self.branch(self.atom(*condition), [yes, no], &cells);
                for (label, arm) in [(no, otherwise), (yes, then)] {
                    self.enter(label, &cells);
                    let value = self.block(arm);
                    let mut edge = self.edge(join, &cells);
                    edge.args.push(value);
                    self.out.blocks[self.at].exit = Exit::Jump(edge);
                }
                self.enter(join, &cells);
                return result.into();
            }
            Computation::While { test, body } => {
                let cells = stored(computation);
                let [after, inside, header] = [(); 3].map(|()| self.new_block(&cells));
                self.out.blocks[self.at].exit = Exit::Jump(self.edge(header, &cells));
                self.enter(header, &cells);
                let condition = self.block(test);
                self.branch(condition, [inside, after], &cells);
                self.enter(inside, &cells);
                self.block(body);
                self.out.blocks[self.at].exit = Exit::Jump(self.edge(header, &cells));
                self.enter(after, &cells);
                return Value::Float(0.0).into();
            }
        };
        let var = self.out.vars.push(self.source.temps[temp]);
        self.out.blocks[self.at].instructions.push((var, operation));
        var.into()
    }

    fn new_block(&mut self, cells: &BTreeSet<Cell>) -> Label {
        let params = cells.iter().map(|&cell| self.out.vars.push(self.source.cells[cell]));
        let block = Block::new(params.collect());
        self.out.blocks.push(block)
    }

    fn enter(&mut self, label: Label, cells: &BTreeSet<Cell>) {
        self.at = label;
        for (&cell, &param) in cells.iter().zip(&self.out.blocks[label].params) {
            self.cells[cell] = param.into();
        }
    }

    fn branch(&mut self, condition: Operand, targets: [Label; 2], cells: &BTreeSet<Cell>) {
        let [then, otherwise] = targets.map(|target| self.edge(target, cells));
        self.out.blocks[self.at].exit = Exit::Branch { condition, then, otherwise };
    }

    fn edge(&self, target: Label, cells: &BTreeSet<Cell>) -> Edge {
        Edge { target, args: cells.iter().map(|&cell| self.cells[cell]).collect() }
    }

    fn atom(&self, atom: Atom) -> Operand {
        match atom {
            Atom::Temp(temp) => self.temps[&temp],
            Atom::Const(value) => value.into(),
        }
    }
}

fn stored(computation: &Computation) -> BTreeSet<Cell> {
    match computation {
        Computation::Store(cell, _) => [*cell].into(),
        Computation::If { then: a, otherwise: b, .. } | Computation::While { test: a, body: b } => {
            a.bindings.iter().chain(&b.bindings).flat_map(|(_, inner)| stored(inner)).collect()
        }
        _ => BTreeSet::new(),
    }
}
