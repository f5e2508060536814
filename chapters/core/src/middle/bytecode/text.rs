//! The disassembler and reader of bytecode.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Chain, Function, Instruction, Operand, Program, Register, Test, Tested};
use crate::middle::text::{
    FunctionIds, Heading, heading_text, name_or_constant_text, read_callee, read_functions,
    read_heading, read_next_declaration,
};
use crate::prim::Scalar;
use crate::support::{Id, Table};
use crate::text::{ReadError, Reader, commas};

/// Prints malformed programs too, as they are the ones that need looking at.
impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (id, function) in self.functions.iter() {
            let Function { name, is_entry, arity, result, registers, code } = function;
            let gap = if id.index() > 0 { "\n" } else { "" };
            let mut declarations = registers.iter().map(|(id, scalar)| format!("{id}: {scalar}"));
            let params = commas(declarations.by_ref().take(*arity));
            writeln!(f, "{gap}{} {{", heading_text(*is_entry, name, &params, *result))?;
            for declaration in declarations {
                writeln!(f, "  local {declaration}")?;
            }
            let width = code.next_id().to_string().len();
            for (address, instruction) in code.iter() {
                writeln!(f, "  {address:>width$}: {}", self.instruction_text(instruction))?;
            }
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

impl Program {
    /// One instruction, as the program prints it.
    pub fn instruction_text(&self, instruction: &Instruction) -> String {
        use Instruction::*;
        match instruction {
            Move { to, from } => format!("{to} = move {from}"),
            Unary { op, to, operand } => format!("{to} = {op} {operand}"),
            Binary { op, to, left, right } => format!("{to} = {op} {left}, {right}"),
            Divide { op, to, left, right, at } => format!("{to} = {op} {left}, {right} at {at}"),
            Call { callee, to, args } => {
                let name = self.functions.get(*callee).map_or("?", |callee| &callee.name);
                format!("{to} = call @{name}({})", commas(args))
            }
            Routine { routine, to, args } => format!("{to} = {routine}({})", commas(args)),
            Jump { target } => format!("jump {target}"),
            JumpIfZero { condition, target } => format!("jump_if_zero {condition}, {target}"),
            Return(value) => format!("return {value}"),
            Branch { test, left, right, target } => format!("{test} {left}, {right}, {target}"),
            Count { test, tested, to, counter, step, bound, target } => {
                let tested = if *tested == Tested::Old { "old" } else { "new" };
                format!("{to} = count {counter}, {step}, {test} {tested}, {bound}, {target}")
            }
            Chain { ops, to, operands: [a, b, c] } => match ops.is_swapped {
                false => format!("{to} = chain {} ({} {a}, {b}), {c}", ops.second, ops.first),
                true => format!("{to} = chain {} {c}, ({} {a}, {b})", ops.second, ops.first),
            },
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}", if self.outcome { "jump_if" } else { "jump_unless" }, self.comparison)
    }
}

name_or_constant_text!(Operand::Register);

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        Ok(Program { functions: read_functions(Reader::new(dump)?, function)? })
    }
}

// function := heading ("local" declaration)* (address ":" instruction)* "}"
fn function(reader: &mut Reader, ids: &FunctionIds) -> Result<Function, ReadError> {
    let mut registers: Table<Register, Scalar> = Table::new();
    let Heading { is_entry, name, params, result } =
        read_heading(reader, |reader| read_next_declaration(reader, &mut registers))?;
    while reader.eat("local") {
        read_next_declaration(reader, &mut registers)?;
    }
    let arity = params.len();
    let mut function = Function { name, is_entry, arity, result, registers, code: Table::new() };
    while !reader.eat("}") {
        reader.expect(&function.code.next_id().to_string())?;
        reader.expect(":")?;
        function.code.push(match reader.try_read() {
            Some(to) => reader.expect("=").and_then(|()| assignment(reader, to, ids))?,
            None => transfer(reader)?,
        });
    }
    Ok(function)
}

fn assignment(
    reader: &mut Reader,
    to: Register,
    ids: &FunctionIds,
) -> Result<Instruction, ReadError> {
    const OPERAND: &str = "a register or a constant";
    Ok(if reader.eat("move") {
        Instruction::Move { to, from: reader.read(OPERAND)? }
    } else if let Some(op) = reader.try_read() {
        Instruction::Unary { op, to, operand: register(reader)? }
    } else if let Some(op) = reader.try_read() {
        Instruction::Binary { op, to, left: listed(reader)?, right: reader.read(OPERAND)? }
    } else if let Some(op) = reader.try_read() {
        let (left, right) = (listed(reader)?, reader.read(OPERAND)?);
        Instruction::Divide { op, to, left, right, at: reader.position()? }
    } else if reader.eat("call") {
        Instruction::Call { callee: read_callee(reader, ids)?, to, args: reader.list(register)? }
    } else if reader.eat("count") {
        count(reader, to)?
    } else if reader.eat("chain") {
        chain(reader, to)?
    } else {
        let routine = reader.read("an operation")?;
        Instruction::Routine { routine, to, args: reader.list(register)? }
    })
}

fn transfer(reader: &mut Reader) -> Result<Instruction, ReadError> {
    Ok(if reader.eat("return") {
        Instruction::Return(reader.read("a register or a constant")?)
    } else if reader.eat("jump") {
        Instruction::Jump { target: reader.read("an address")? }
    } else if reader.eat("jump_if_zero") {
        Instruction::JumpIfZero { condition: listed(reader)?, target: reader.read("an address")? }
    } else {
        let (test, left) = (test(reader)?, listed(reader)?);
        let right = reader.read("a register or a constant")?;
        reader.expect(",")?;
        Instruction::Branch { test, left, right, target: reader.read("an address")? }
    })
}

// count := register "," register "," test ("old" | "new") "," register "," address
fn count(reader: &mut Reader, to: Register) -> Result<Instruction, ReadError> {
    let (counter, step, test) = (listed(reader)?, listed(reader)?, test(reader)?);
    let tested =
        if reader.eat("old") { Tested::Old } else { reader.expect("new").map(|()| Tested::New)? };
    reader.expect(",")?;
    let (bound, target) = (listed(reader)?, reader.read("an address")?);
    Ok(Instruction::Count { test, tested, to, counter, step, bound, target })
}

// chain := operator (inner "," register | register "," inner)
// inner := "(" operator register "," register ")"
fn chain(reader: &mut Reader, to: Register) -> Result<Instruction, ReadError> {
    let second = reader.read("an operator")?;
    let leading = if reader.peek() == "(" { None } else { Some(listed(reader)?) };
    reader.expect("(")?;
    let (first, a, b) = (reader.read("an operator")?, listed(reader)?, register(reader)?);
    reader.expect(")")?;
    let c = leading.map_or_else(|| reader.expect(",").and_then(|()| register(reader)), Ok)?;
    let ops = Chain { first, second, is_swapped: leading.is_some() };
    Ok(Instruction::Chain { ops, to, operands: [a, b, c] })
}

// test := ("jump_if" | "jump_unless") comparison
fn test(reader: &mut Reader) -> Result<Test, ReadError> {
    let outcome = reader.eat("jump_if");
    if !outcome && !reader.eat("jump_unless") {
        return Err(reader.expected("a register, a jump or `return`"));
    }
    Ok(Test { comparison: reader.read("a comparison")?, outcome })
}

fn register(reader: &mut Reader) -> Result<Register, ReadError> {
    reader.read("a register")
}

/// A register, and the comma after it.
fn listed(reader: &mut Reader) -> Result<Register, ReadError> {
    let register = register(reader)?;
    reader.expect(",").map(|()| register)
}
