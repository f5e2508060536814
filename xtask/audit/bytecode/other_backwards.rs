//! Bytecode, emitted from the last instruction to the first.
//!
//! Going backwards, a forward jump's target exists before the jump does, so only loops need a
//! patch. Addresses count from the end until the code is turned round. A loop has its test at the
//! bottom. Each constant that must be in a register has one, which is filled on entry.

use std::collections::HashMap;

use phasebook_core::anf::{self, Atom, Block, Cell, Computation, Temp};
use phasebook_core::middle::CompileToBytecode;
use phasebook_core::middle::bytecode::*;
use phasebook_core::prim::{BinaryOp, Scalar, Value};
use phasebook_core::support::Table;

pub struct Bytecode;

impl CompileToBytecode for Bytecode {
    fn compile_to_bytecode(&self, program: &anf::Program) -> Program {
        Program { functions: program.functions.map(compile) }
    }
}

fn compile(source: &anf::Function) -> Function {
    let mut registers: Table<Register, Scalar> = source.param_types().collect();
    let params = source.params.iter().map(|&param| Atom::Temp(param));
    let homes = params.zip(registers.ids()).collect();
    let cells = source.cells.map(|&scalar| registers.push(scalar));
    let mut emitter =
        Emitter { source, registers, homes, cells, prologue: Vec::new(), code: Table::new() };

    let result = emitter.operand(source.body.result);
    emitter.code.push(Instruction::Return(result));
    emitter.block(&source.body);

    let Emitter { registers, prologue, code, .. } = emitter;
    let last = (prologue.len() + code.len() - 1) as u32;
    let turned = code.into_values().rev().map(|mut instruction| {
        if let Some(Address(from_end)) = instruction.target() {
            instruction.set_target(Address(last - from_end));
        }
        instruction
    });
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        arity: source.params.len(),
        result: source.result,
        registers,
        code: prologue.into_iter().chain(turned).collect(),
    }
}

struct Emitter<'a> {
    source: &'a anf::Function,
    registers: Table<Register, Scalar>,
    /// The register of each temporary and constant met so far.
    homes: HashMap<Atom, Register>,
    cells: Table<Cell, Register>,
    /// The moves that fill the constants' registers.
    prologue: Vec<Instruction>,
    /// The last instruction first.
    code: Table<Address, Instruction>,
}

impl Emitter<'_> {
    fn block(&mut self, block: &Block) {
        for (temp, computation) in block.bindings.iter().rev() {
            self.binding(*temp, computation);
        }
    }

    /// Emits the later instructions in the `match`, and the first one after it.
    fn binding(&mut self, temp: Temp, computation: &Computation) {
        let to = self.register(temp.into());
        let first = match *computation {
            Computation::Unary(op, operand) => {
                Instruction::Unary { op, to, operand: self.register(operand) }
            }
            Computation::Binary(op, left, right) => {
                let (left, right) = (self.register(left), self.operand(right));
                Instruction::Binary { op, to, left, right }
            }
            Computation::Divide(op, left, right, at) => {
                let (left, right) = (self.register(left), self.operand(right));
                Instruction::Divide { op, to, left, right, at }
            }
            Computation::Load(cell) => Instruction::Move { to, from: self.cells[cell].into() },
            Computation::Store(cell, value) => {
                self.code.push(Instruction::Move { to: self.cells[cell], from: to.into() });
                Instruction::Move { to, from: self.operand(value) }
            }
            Computation::Call(callee, ref args) => {
                Instruction::Call { callee, to, args: self.arguments(args) }
            }
            Computation::Routine(routine, ref args) => {
                Instruction::Routine { routine, to, args: self.arguments(args) }
            }
            Computation::If { condition, ref then, ref otherwise } => {
                let end = self.front();
                self.arm(then, to);
                let target = self.front();
                self.code.push(Instruction::Jump { target: end });
                self.arm(otherwise, to);
                self.jump_if(condition, target)
            }
            Computation::While { ref test, ref body } => {
                self.code.push(Instruction::Move { to, from: Value::Float(0.0).into() });
                let back = self.jump_if(test.result, self.front());
                let back = self.code.push(back);
                self.block(test);
                let target = self.front();
                self.block(body);
                let top = self.front();
                self.code[back].set_target(top);
                Instruction::Jump { target }
            }
        };
        self.code.push(first);
    }

    fn arm(&mut self, block: &Block, to: Register) {
        let from = self.operand(block.result);
        self.code.push(Instruction::Move { to, from });
        self.block(block);
    }

    /// A jump that is taken if the condition holds.
    fn jump_if(&mut self, condition: Atom, target: Address) -> Instruction {
        let test = Test { comparison: BinaryOp::IntNe, outcome: true };
        let left = self.register(condition);
        Instruction::Branch { test, left, right: Value::Int(0).into(), target }
    }

    /// The instruction that the code so far begins with.
    fn front(&self) -> Address {
        Address(self.code.next_id().0 - 1)
    }

    fn register(&mut self, atom: Atom) -> Register {
        *self.homes.entry(atom).or_insert_with(|| {
            let to = self.registers.push(self.source.type_of(atom));
            if let Atom::Const(value) = atom {
                self.prologue.push(Instruction::Move { to, from: value.into() });
            }
            to
        })
    }

    fn arguments(&mut self, atoms: &[Atom]) -> Vec<Register> {
        atoms.iter().map(|&atom| self.register(atom)).collect()
    }

    fn operand(&mut self, atom: Atom) -> Operand {
        match atom {
            Atom::Temp(_) => self.register(atom).into(),
            Atom::Const(value) => value.into(),
        }
    }
}
