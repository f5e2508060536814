//! From A-normal form to bytecode, plainly: a register for each temporary and each cell.
//!
//! A jump forwards is emitted before its target is known, and patched when the target is reached.
//! So one walk is enough, and the code is linear in size.

use phasebook_core::anf::{self, Atom, Cell, Computation, Temp};
use phasebook_core::middle::CompileToBytecode;
use phasebook_core::middle::bytecode::{
    Address, Function, Instruction, Operand, Program, Register,
};
use phasebook_core::prim::{Scalar, Value};
use phasebook_core::support::Table;

pub struct Bytecode;

impl CompileToBytecode for Bytecode {
    fn compile_to_bytecode(&self, program: &anf::Program) -> Program {
        Program { functions: program.functions.map(compile_function) }
    }
}

fn compile_function(source: &anf::Function) -> Function {
    let mut registers = Table::new();
    let temps = registers_for_temps(source, &mut registers);
    let cells = source.cells.map(|&scalar| registers.push(scalar));

    let mut compiler = Compiler { temps, cells, registers, code: Table::new() };
    let result = compiler.block(&source.body);
    compiler.code.push(Instruction::Return(compiler.operand(result)));
    Function {
        name: source.name.clone(),
        is_entry: source.is_entry,
        arity: source.params.len(),
        result: source.result,
        registers: compiler.registers,
        code: compiler.code,
    }
}

/// The arguments arrive in the first registers, whichever temporaries they are.
fn registers_for_temps(
    source: &anf::Function,
    registers: &mut Table<Register, Scalar>,
) -> Table<Temp, Register> {
    let mut arrivals = source.temps.map(|_| None);
    for &param in &source.params {
        arrivals[param] = Some(registers.push(source.temps[param]));
    }
    let register = |(temp, &scalar)| arrivals[temp].unwrap_or_else(|| registers.push(scalar));
    source.temps.iter().map(register).collect()
}

/// The target of a jump that is yet to be patched.
const UNKNOWN: Address = Address(u32::MAX);

struct Compiler {
    temps: Table<Temp, Register>,
    cells: Table<Cell, Register>,
    registers: Table<Register, Scalar>,
    code: Table<Address, Instruction>,
}

impl Compiler {
    fn block(&mut self, block: &anf::Block) -> Atom {
        for (temp, computation) in &block.bindings {
            self.binding(self.temps[*temp], computation);
        }
        block.result
    }

    fn binding(&mut self, to: Register, computation: &Computation) {
        let instruction = match *computation {
            Computation::Unary(op, a) => Instruction::Unary { op, to, operand: self.register(a) },
            Computation::Binary(op, a, b) => {
                Instruction::Binary { op, to, left: self.register(a), right: self.operand(b) }
            }
            Computation::Divide(op, a, b, at) => {
                Instruction::Divide { op, to, left: self.register(a), right: self.operand(b), at }
            }
            // The temporary cannot share the cell's register: a later store would change it.
            Computation::Load(cell) => Instruction::Move { to, from: self.cells[cell].into() },
            Computation::Store(cell, value) => {
                self.move_to(to, value);
                Instruction::Move { to: self.cells[cell], from: to.into() }
            }
            Computation::Call(callee, ref args) => {
                Instruction::Call { callee, to, args: self.arguments(args) }
            }
            Computation::Routine(routine, ref args) => {
                Instruction::Routine { routine, to, args: self.arguments(args) }
            }
            Computation::If { condition, ref then, ref otherwise } => {
                return self.conditional(to, condition, then, otherwise);
            }
            Computation::While { ref test, ref body } => {
                self.repetition(test, body);
                Instruction::Move { to, from: Value::Float(0.0).into() }
            }
        };
        self.code.push(instruction);
    }

    fn conditional(
        &mut self,
        to: Register,
        condition: Atom,
        then: &anf::Block,
        otherwise: &anf::Block,
    ) {
        let to_otherwise = self.jump_unless(condition);
        let then_result = self.block(then);
        self.move_to(to, then_result);
        let to_end = self.code.push(Instruction::Jump { target: UNKNOWN });

        self.patch(to_otherwise);
        let otherwise_result = self.block(otherwise);
        self.move_to(to, otherwise_result);
        self.patch(to_end);
    }

    fn repetition(&mut self, test: &anf::Block, body: &anf::Block) {
        let start = self.code.next_id();
        let condition = self.block(test);
        let to_exit = self.jump_unless(condition);
        self.block(body);
        self.code.push(Instruction::Jump { target: start });
        self.patch(to_exit);
    }

    fn jump_unless(&mut self, condition: Atom) -> Address {
        let condition = self.register(condition);
        self.code.push(Instruction::JumpIfZero { condition, target: UNKNOWN })
    }

    /// Points an earlier jump at the next instruction.
    fn patch(&mut self, jump: Address) {
        let here = self.code.next_id();
        self.code[jump].set_target(here);
    }

    fn arguments(&mut self, atoms: &[Atom]) -> Vec<Register> {
        atoms.iter().map(|&atom| self.register(atom)).collect()
    }

    /// A constant is moved into a new register.
    fn register(&mut self, atom: Atom) -> Register {
        match atom {
            Atom::Temp(temp) => self.temps[temp],
            Atom::Const(value) => {
                let register = self.registers.push(value.scalar());
                self.move_to(register, atom);
                register
            }
        }
    }

    fn operand(&self, atom: Atom) -> Operand {
        match atom {
            Atom::Temp(temp) => self.temps[temp].into(),
            Atom::Const(value) => value.into(),
        }
    }

    fn move_to(&mut self, to: Register, atom: Atom) {
        self.code.push(Instruction::Move { to, from: self.operand(atom) });
    }
}
