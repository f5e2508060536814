//! Instruction selection: from SSA form to x86-64 in virtual registers.
//!
//! A function is walked *backwards*, so that every use of a variable is seen before its definition.
//! A use may then absorb the definition, as a branch does a comparison and `lea` a multiplication,
//! and a definition whose register nobody has asked for is left out.
//!
//! Copies are made freely, for two-address instructions and for block parameters. It is the
//! allocator's job to remove them.

mod arithmetic;
mod condition;
mod control;
mod division;
mod widths;

use std::cell::OnceCell;

use phasebook_core::machine::asm::*;
use phasebook_core::machine::convention::{Location, locations, result_reg};
use phasebook_core::machine::{Callee, Function, Inst, Label, Operand, Program, Reg, Slot, Stage};
use phasebook_core::middle::ssa::{self, Operation, Var};
use phasebook_core::prim::{Scalar, Value};
use phasebook_core::support::Table;

use control::Layout;

pub fn select(program: &ssa::Program) -> Program {
    let functions = program.functions.map(|source| Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        params: source.param_types().collect(),
        result: source.result,
        code: Selector::new(source).function(&Layout::new(source)),
    });
    Program { stage: Stage::Selected, functions }
}

struct Selector<'a> {
    source: &'a ssa::Function,
    /// A parameter has none.
    definitions: Table<Var, Option<&'a Operation>>,
    defining_blocks: Table<Var, ssa::Label>,
    use_counts: Table<Var, u32>,
    /// Worked out when a division first asks.
    widths: OnceCell<Table<Var, u32>>,
    /// Remainders that should leave their quotient in a register on the way.
    wanted_quotients: Vec<(Var, Reg)>,
    /// The register of each variable that has been asked for.
    regs: Table<Var, Option<Reg>>,
    reg_count: u32,
    label_count: u32,
    /// In reverse, but for the piece that is being emitted.
    code: Vec<Inst>,
    /// What seldom runs and does not come back, which goes after everything else.
    cold: Vec<Inst>,
}

impl<'a> Selector<'a> {
    fn new(source: &'a ssa::Function) -> Self {
        let mut definitions = source.vars.map(|_| None);
        for (var, operation) in source.instructions() {
            definitions[*var] = Some(operation);
        }
        Selector {
            source,
            definitions,
            defining_blocks: source.defining_blocks(),
            use_counts: source.use_counts(),
            widths: OnceCell::new(),
            wanted_quotients: Vec::new(),
            regs: source.vars.map(|_| None),
            reg_count: 0,
            label_count: source.blocks.len() as u32,
            code: Vec::with_capacity(3 * source.size()),
            cold: Vec::new(),
        }
    }

    fn function(mut self, layout: &Layout) -> Vec<Inst> {
        for (position, &block) in layout.order.iter().enumerate().rev() {
            let next = layout.order.get(position + 1).copied();
            self.piece(|selector| selector.exit(block, next, layout));
            for part in layout.parts(block).rev() {
                let mut instructions = self.source.blocks[part].instructions.as_slice();
                while let Some((var, operation)) = instructions.split_off_last() {
                    if self.regs[*var].is_some() || !operation.is_pure() {
                        self.piece(|selector| selector.operation(*var, operation, instructions));
                    }
                }
            }
            match block {
                ssa::ENTRY => self.piece(Self::receive_params),
                _ => self.code.push(Inst::Label(Label(block.0))),
            }
        }
        self.code.reverse();
        self.code.append(&mut self.cold);
        self.code
    }

    /// Lets `emit` write forwards, although the code as a whole grows backwards.
    fn piece(&mut self, emit: impl FnOnce(&mut Self)) {
        let start = self.code.len();
        emit(self);
        self.code[start..].reverse();
    }

    fn receive_params(&mut self) {
        let source = self.source;
        for (&param, location) in source.params().iter().zip(locations(source.param_types())) {
            match (self.regs[param], location) {
                (Some(to), Location::Reg(from)) => self.emit([copy(to, from)]),
                (Some(to), Location::Stack(n)) => self.emit([copy(to, Slot::Incoming(n))]),
                (None, _) => {}
            }
        }
    }

    /// `before` is what comes before it in its block.
    fn operation(&mut self, var: Var, operation: &Operation, before: &[(Var, Operation)]) {
        let (is_used, to) = (self.regs[var].is_some(), self.reg_of(var));
        let callee = match *operation {
            Operation::Copy(from) => return self.move_to(to, from),
            Operation::Unary(op, operand) => return self.unary(var, op, operand),
            Operation::Binary(op, left, right) => return self.binary(var, op, left, right),
            Operation::Divide(op, left, right, at) => {
                return self.divide(var, op, [left, right], at, before);
            }
            Operation::Routine(routine, ref args) if self.inline(to, routine, args) => return,
            Operation::Routine(routine, _) => Callee::Routine(routine),
            Operation::Call(id, _) => Callee::Function(id),
        };
        let source = self.source;
        let places = locations(operation.operands().map(|arg| source.type_of(arg)));
        for (arg, place) in operation.operands().zip(places) {
            match place {
                Location::Reg(reg) => self.move_to(reg, arg),
                Location::Stack(n) => {
                    let from = self.reg(arg);
                    self.emit([copy(Slot::Outgoing(n), from)]);
                }
            }
        }
        self.emit([Inst::Call(callee)]);
        if is_used {
            self.emit([copy(to, result_reg(to.scalar()))]);
        }
    }

    fn move_to(&mut self, to: Reg, from: ssa::Operand) {
        let inst = match from {
            ssa::Operand::Var(var) => copy(to, self.reg_of(var)),
            ssa::Operand::Const(Value::Float(x)) if x.to_bits() == 0 => xorpd(to, to),
            ssa::Operand::Const(value) => copy(to, value),
        };
        self.emit([inst]);
    }

    /// The operand in a register.
    fn reg(&mut self, operand: ssa::Operand) -> Reg {
        match operand {
            ssa::Operand::Var(var) => self.reg_of(var),
            ssa::Operand::Const(_) => self.copy_of(operand),
        }
    }

    /// The operand in a new register, which may be overwritten.
    fn copy_of(&mut self, operand: ssa::Operand) -> Reg {
        let reg = self.new_reg(self.source.type_of(operand));
        self.move_to(reg, operand);
        reg
    }

    /// The operand as the second of an instruction: a register, a small immediate or a constant.
    fn second(&mut self, operand: ssa::Operand) -> Operand {
        match operand {
            ssa::Operand::Const(Value::Float(x)) => x.into(),
            _ => small(operand).map_or_else(|| self.reg(operand).into(), |n| i64::from(n).into()),
        }
    }

    fn reg_of(&mut self, var: Var) -> Reg {
        let reg = self.regs[var].unwrap_or_else(|| self.new_reg(self.source.vars[var]));
        *self.regs[var].insert(reg)
    }

    fn definition(&self, operand: ssa::Operand) -> Option<&'a Operation> {
        self.definitions[operand.var()?]
    }

    fn new_reg(&mut self, scalar: Scalar) -> Reg {
        self.reg_count += 1;
        Reg::new_virtual(self.reg_count - 1, scalar)
    }

    fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    fn emit<const N: usize>(&mut self, insts: [Inst; N]) {
        self.code.extend(insts);
    }
}

fn integer(operand: ssa::Operand) -> Option<i64> {
    match operand {
        ssa::Operand::Const(Value::Int(n)) => Some(n),
        _ => None,
    }
}

/// An integer constant that fits in an instruction.
fn small(operand: ssa::Operand) -> Option<i32> {
    integer(operand)?.try_into().ok()
}

const fn constant(n: i64) -> ssa::Operand {
    ssa::Operand::Const(Value::Int(n))
}
