//! The printer and reader of SSA form.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Block, ENTRY, Edge, Exit, Function, Label, Operand, Operation, Program, Var};
use crate::middle::text::{
    Declarations, FunctionIds, Heading, after_comma, heading_text, name_or_constant_text,
    read_callee, read_functions, read_heading,
};
use crate::support::{Id, Table};
use crate::text::{ReadError, Reader, commas};

/// Prints malformed programs too, as they are the ones that need looking at.
impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (id, function) in self.functions.iter() {
            let gap = if id.index() > 0 { "\n" } else { "" };
            writeln!(f, "{gap}{} {{", function.heading())?;
            for label in function.blocks.ids() {
                f.write_str(&self.block_text(function, label))?;
            }
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

impl Program {
    /// The lines of one block of `function`, as the program prints them.
    pub fn block_text(&self, function: &Function, label: Label) -> String {
        let Block { params, instructions, exit } = &function.blocks[label];
        let mut text = match label == ENTRY || params.is_empty() {
            true => format!("{label}:\n"),
            false => format!("{label}({}):\n", function.declarations(params)),
        };
        for (var, operation) in instructions {
            text += &format!("  {}\n", self.instruction_text(function, *var, operation));
        }
        text + &format!("  {exit}\n")
    }

    /// One instruction of `function`, as the program prints it.
    pub fn instruction_text(&self, function: &Function, var: Var, operation: &Operation) -> String {
        let operation = match operation {
            Operation::Copy(operand) => format!("copy {operand}"),
            Operation::Unary(op, operand) => format!("{op} {operand}"),
            Operation::Binary(op, left, right) => format!("{op} {left}, {right}"),
            Operation::Divide(op, left, right, at) => format!("{op} {left}, {right} at {at}"),
            Operation::Call(id, args) => {
                let name = self.functions.get(*id).map_or("?", |callee| &callee.name);
                format!("call @{name}({})", commas(args))
            }
            Operation::Routine(routine, args) => format!("{routine}({})", commas(args)),
        };
        format!("{} = {operation}", function.declarations(&[var]))
    }
}

impl Function {
    /// Its first line, such as `fn @half(v0: float) -> float`.
    pub fn heading(&self) -> String {
        let params = self.blocks.get(ENTRY).map(|entry| self.declarations(&entry.params));
        heading_text(self.is_entry, &self.name, &params.unwrap_or_default(), self.result)
    }

    fn declarations(&self, vars: &[Var]) -> String {
        let scalar = |var| self.vars.get(var).map_or("?", |scalar| scalar.word());
        commas(vars.iter().map(|&var| format!("{var}: {}", scalar(var))))
    }
}

impl Display for Exit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Exit::Jump(edge) => write!(f, "jump {edge}"),
            Exit::Branch { condition, then, otherwise } => {
                write!(f, "branch {condition}, {then}, {otherwise}")
            }
            Exit::Return(value) => write!(f, "return {value}"),
        }
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.args[..] {
            [] => self.target.fmt(f),
            _ => write!(f, "{}({})", self.target, commas(&self.args)),
        }
    }
}

name_or_constant_text!(Operand::Var);

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let reader = Reader::new(dump)?;
        let mut max_index = reader.word_count() + MAX_UNDEFINED_VARS;
        let functions = read_functions(reader, |reader, ids| {
            let vars =
                Declarations { types: Vec::new(), max_index, nouns: ["a variable", "variables"] };
            let function = FunctionReader { ids, vars }.function(reader)?;
            max_index = max_index.saturating_sub(function.vars.len());
            Ok(function)
        })?;
        Ok(Program { functions })
    }
}

/// Passes leave gaps in the numbering of variables. A dump's gaps may add up to this much.
const MAX_UNDEFINED_VARS: usize = 1 << 24;

struct FunctionReader<'a> {
    ids: &'a FunctionIds<'a>,
    vars: Declarations,
}

impl FunctionReader<'_> {
    // function := heading block+ "}"
    fn function(mut self, reader: &mut Reader) -> Result<Function, ReadError> {
        let Heading { is_entry, name, params, result } =
            read_heading(reader, |reader| self.vars.read(reader))?;
        let mut blocks = Table::from(vec![Block { params, ..self.block(reader, ENTRY)? }]);
        while !reader.eat("}") {
            blocks.push(self.block(reader, blocks.next_id())?);
        }
        Ok(Function { name, is_entry, result, vars: self.vars.types.into(), blocks })
    }

    // block := label ("(" declarations ")")? ":" (declaration "=" operation)* exit
    fn block(&mut self, reader: &mut Reader, label: Label) -> Result<Block, ReadError> {
        reader.expect(&label.to_string())?;
        let mut block = Block::new(Vec::new());
        if label != ENTRY && reader.peek() == "(" {
            block.params = reader.list(|reader| self.vars.read(reader))?;
        }
        reader.expect(":")?;
        while reader.peek().parse::<Var>().is_ok() {
            let var = self.vars.read(reader)?;
            reader.expect("=")?;
            block.instructions.push((var, self.operation(reader)?));
        }
        Ok(Block { exit: exit(reader)?, ..block })
    }

    fn operation(&mut self, reader: &mut Reader) -> Result<Operation, ReadError> {
        Ok(if reader.eat("copy") {
            Operation::Copy(operand(reader)?)
        } else if let Some(op) = reader.try_read() {
            Operation::Unary(op, operand(reader)?)
        } else if let Some(op) = reader.try_read() {
            Operation::Binary(op, operand(reader)?, after_comma(reader, operand)?)
        } else if let Some(op) = reader.try_read() {
            let (dividend, divisor) = (operand(reader)?, after_comma(reader, operand)?);
            Operation::Divide(op, dividend, divisor, reader.position()?)
        } else if reader.eat("call") {
            Operation::Call(read_callee(reader, self.ids)?, reader.list(operand)?)
        } else {
            Operation::Routine(reader.read("an operation")?, reader.list(operand)?)
        })
    }
}

// exit := "jump" edge | "branch" operand "," edge "," edge | "return" operand
fn exit(reader: &mut Reader) -> Result<Exit, ReadError> {
    if reader.eat("jump") {
        edge(reader).map(Exit::Jump)
    } else if reader.eat("branch") {
        let (condition, then) = (operand(reader)?, after_comma(reader, edge)?);
        Ok(Exit::Branch { condition, then, otherwise: after_comma(reader, edge)? })
    } else if reader.eat("return") {
        operand(reader).map(Exit::Return)
    } else {
        Err(reader.expected("an instruction, `jump`, `branch` or `return`"))
    }
}

// edge := label ("(" operands ")")?
fn edge(reader: &mut Reader) -> Result<Edge, ReadError> {
    let target = reader.read("a label")?;
    Ok(Edge { target, args: if reader.peek() == "(" { reader.list(operand)? } else { Vec::new() } })
}

fn operand(reader: &mut Reader) -> Result<Operand, ReadError> {
    reader.read("a variable or a constant")
}
