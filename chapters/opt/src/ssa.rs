//! From A-normal form to SSA form, in one walk.
//!
//! The walk keeps the operand that each cell holds. Control flow is structured, so paths meet only
//! after an `if` and at the head of a `while`, and no dominance frontiers are needed to find those
//! places (Brandis and Mössenböck, 1994). The temporary `t7` becomes the variable `v7`.
//!
//! A store is looked at again by each `if` and `while` around it, so the cost is the function's
//! size times the depth to which those nest.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::anf::{self, Atom, Cell, Computation};
use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::{
    Block, ENTRY, Exit, Function, Label, Operand, Operation, Program, Var,
};
use phasebook_core::prim::{Scalar, Value};
use phasebook_core::support::Table;

pub struct Ssa;

impl BuildSsa for Ssa {
    fn build_ssa(&self, program: &anf::Program) -> Program {
        Program { functions: program.functions.map(build_function) }
    }
}

fn build_function(source: &anf::Function) -> Function {
    let params = source.params.iter().map(|param| Var(param.0)).collect();
    let mut builder = Builder {
        cells: &source.cells,
        vars: source.temps.values().copied().collect(),
        blocks: vec![Block::new(params)].into(),
        current: ENTRY,
        contents: source.cells.map(|_| None),
        overwritten: Vec::new(),
    };
    let result = builder.bindings(&source.body);
    builder.close(Exit::Return(result));
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        result: source.result,
        vars: builder.vars,
        blocks: builder.blocks,
    }
}

struct Builder<'a> {
    cells: &'a Table<Cell, Scalar>,
    vars: Table<Var, Scalar>,
    blocks: Table<Label, Block>,
    /// The block that instructions are added to.
    current: Label,
    /// What each cell holds here. `None` if some path has not stored to it.
    contents: Table<Cell, Option<Operand>>,
    /// Each store so far with the cell's contents before it, so that an arm can be undone.
    overwritten: Vec<(Cell, Option<Operand>)>,
}

/// Code that only some paths run, translated but for the exit of its last block.
struct Arm {
    first: Label,
    last: Label,
    result: Operand,
    /// What it left in the cells that it stored to.
    stored: BTreeMap<Cell, Operand>,
}

impl Builder<'_> {
    fn bindings(&mut self, block: &anf::Block) -> Operand {
        for (temp, computation) in &block.bindings {
            self.binding(Var(temp.0), computation);
        }
        operand(block.result)
    }

    fn binding(&mut self, var: Var, computation: &Computation) {
        let operands = |atoms: &[Atom]| atoms.iter().copied().map(operand).collect();
        let operation = match *computation {
            Computation::Unary(op, a) => Operation::Unary(op, operand(a)),
            Computation::Binary(op, a, b) => Operation::Binary(op, operand(a), operand(b)),
            Computation::Divide(op, a, b, at) => Operation::Divide(op, operand(a), operand(b), at),
            Computation::Call(callee, ref args) => Operation::Call(callee, operands(args)),
            Computation::Routine(routine, ref args) => Operation::Routine(routine, operands(args)),
            Computation::Load(cell) => Operation::Copy(self.load(cell)),
            Computation::Store(cell, value) => {
                self.store(cell, var.into());
                Operation::Copy(operand(value))
            }
            Computation::If { condition, ref then, ref otherwise } => {
                return self.conditional(var, operand(condition), [then, otherwise]);
            }
            Computation::While { ref test, ref body } => {
                self.repetition(test, body);
                Operation::Copy(Value::Float(0.0).into())
            }
        };
        self.blocks[self.current].instructions.push((var, operation));
    }

    /// The arms meet in a block that takes their result, and each cell that either has changed.
    fn conditional(&mut self, result: Var, condition: Operand, arms: [&anf::Block; 2]) {
        let arms = arms.map(|arm| self.arm(arm));
        let [then, otherwise] = [arms[0].first.into(), arms[1].first.into()];
        self.close(Exit::Branch { condition, then, otherwise });

        let mut changed: BTreeSet<Cell> =
            arms.iter().flat_map(|arm| arm.stored.keys()).copied().collect();
        // A cell that one arm leaves empty cannot be loaded afterwards.
        changed.retain(|&cell| arms.iter().all(|arm| self.contents_after(arm, cell).is_some()));
        let join = self.blocks.push(Block::new(vec![result]));
        for arm in &arms {
            let cells = changed.iter().filter_map(|&cell| self.contents_after(arm, cell));
            let args = [arm.result].into_iter().chain(cells).collect();
            self.blocks[arm.last].exit = Exit::jump(join, args);
        }
        self.enter(join, &changed);
    }

    /// The header takes each cell that the loop may change, since the back edge meets the way in.
    fn repetition(&mut self, test: &anf::Block, body: &anf::Block) {
        let mut changed = BTreeSet::new();
        self.find_changed_cells(test, &mut changed);
        self.find_changed_cells(body, &mut changed);
        let header = self.blocks.push(Block::new(Vec::new()));
        self.close(Exit::jump(header, changed.iter().map(|&cell| self.load(cell)).collect()));
        self.enter(header, &changed);

        let condition = self.bindings(test);
        let body = self.arm(body);
        let args = changed.iter().filter_map(|&cell| self.contents_after(&body, cell)).collect();
        self.blocks[body.last].exit = Exit::jump(header, args);

        let after = self.blocks.push(Block::new(Vec::new()));
        self.close(Exit::Branch { condition, then: body.first.into(), otherwise: after.into() });
        self.current = after;
    }

    /// Translates `block` apart from the current block, and leaves the cells as they were.
    fn arm(&mut self, block: &anf::Block) -> Arm {
        let first = self.blocks.push(Block::new(Vec::new()));
        let fork = std::mem::replace(&mut self.current, first);
        let stores_before = self.overwritten.len();
        let result = self.bindings(block);
        let mut stored = BTreeMap::new();
        for (cell, old) in self.overwritten.drain(stores_before..).rev() {
            if let Some(new) = std::mem::replace(&mut self.contents[cell], old) {
                stored.entry(cell).or_insert(new);
            }
        }
        Arm { first, last: std::mem::replace(&mut self.current, fork), result, stored }
    }

    /// Goes on in a block where paths meet, which gets a parameter for each of the cells.
    fn enter(&mut self, label: Label, cells: &BTreeSet<Cell>) {
        self.current = label;
        for &cell in cells {
            let param = self.vars.push(self.cells[cell]);
            self.blocks[label].params.push(param);
            self.store(cell, param.into());
        }
    }

    /// Adds the cells that hold something now, and that `block` stores to.
    fn find_changed_cells(&self, block: &anf::Block, changed: &mut BTreeSet<Cell>) {
        for (_, computation) in &block.bindings {
            match computation {
                Computation::Store(cell, _) if self.contents[*cell].is_some() => {
                    changed.insert(*cell);
                }
                Computation::If { then: first, otherwise: second, .. }
                | Computation::While { test: first, body: second } => {
                    self.find_changed_cells(first, changed);
                    self.find_changed_cells(second, changed);
                }
                _ => {}
            }
        }
    }

    fn contents_after(&self, arm: &Arm, cell: Cell) -> Option<Operand> {
        arm.stored.get(&cell).copied().or(self.contents[cell])
    }

    /// A load that finds the cell empty never runs, so any value will do for it.
    fn load(&self, cell: Cell) -> Operand {
        self.contents[cell].unwrap_or(self.cells[cell].zero().into())
    }

    fn store(&mut self, cell: Cell, value: Operand) {
        self.overwritten.push((cell, self.contents[cell].replace(value)));
    }

    fn close(&mut self, exit: Exit) {
        self.blocks[self.current].exit = exit;
    }
}

fn operand(atom: Atom) -> Operand {
    match atom {
        Atom::Temp(temp) => Var(temp.0).into(),
        Atom::Const(value) => value.into(),
    }
}
