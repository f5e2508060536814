//! The printer and reader of SSA form.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Block, ENTRY, Edge, Exit, Function, Label, Operand, Operation, Program, Var};
use crate::middle::text::{FunctionIds, read_callee, read_functions, read_name};
use crate::prim::Scalar;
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
        let visibility = if self.is_entry { "pub " } else { "" };
        let params = self.blocks.get(ENTRY).map(|entry| self.declarations(&entry.params));
        format!("{visibility}fn @{}({}) -> {}", self.name, params.unwrap_or_default(), self.result)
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

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Operand::Var(var) => var.fmt(f),
            Operand::Const(value) => value.fmt(f),
        }
    }
}

impl FromStr for Operand {
    type Err = ();

    fn from_str(word: &str) -> Result<Operand, ()> {
        word.parse().map(Operand::Var).or_else(|()| word.parse().map(Operand::Const))
    }
}

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let reader = Reader::new(dump)?;
        let mut max_var = reader.word_count() + MAX_UNDEFINED_VARS;
        let functions = read_functions(reader, |reader, ids| {
            let function = FunctionReader { ids, vars: Vec::new(), max_var }.function(reader)?;
            max_var = max_var.saturating_sub(function.vars.len());
            Ok(function)
        })?;
        Ok(Program { functions })
    }
}

/// Passes leave gaps in the numbering of variables. A dump's gaps may add up to this much.
const MAX_UNDEFINED_VARS: usize = 1 << 24;

struct FunctionReader<'a> {
    ids: &'a FunctionIds<'a>,
    vars: Vec<Scalar>,
    max_var: usize,
}

impl FunctionReader<'_> {
    // function := "pub"? "fn" @name "(" declarations ")" "->" type "{" block+ "}"
    fn function(mut self, reader: &mut Reader) -> Result<Function, ReadError> {
        let (is_entry, name) = read_name(reader)?;
        let params = reader.list(|reader| self.declaration(reader))?;
        reader.expect("->")?;
        let result = reader.read("a type")?;
        reader.expect("{")?;
        let mut blocks = Table::from(vec![Block { params, ..self.block(reader, ENTRY)? }]);
        while !reader.eat("}") {
            blocks.push(self.block(reader, blocks.next_id())?);
        }
        Ok(Function { name, is_entry, result, vars: self.vars.into(), blocks })
    }

    // block := label ("(" declarations ")")? ":" (declaration "=" operation)* exit
    fn block(&mut self, reader: &mut Reader, label: Label) -> Result<Block, ReadError> {
        reader.expect(&label.to_string())?;
        let mut block = Block::new(Vec::new());
        if label != ENTRY && reader.peek() == "(" {
            block.params = reader.list(|reader| self.declaration(reader))?;
        }
        reader.expect(":")?;
        while reader.peek().parse::<Var>().is_ok() {
            let var = self.declaration(reader)?;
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

    // declaration := var ":" type
    fn declaration(&mut self, reader: &mut Reader) -> Result<Var, ReadError> {
        let var: Var = reader.read("a variable")?;
        if var.index() > self.max_var {
            return Err(reader.error(format!("{var} is too large: variables count up from v0")));
        }
        reader.expect(":")?;
        self.vars.resize(self.vars.len().max(var.index() + 1), Scalar::Int);
        self.vars[var.index()] = reader.read("a type")?;
        Ok(var)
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

fn after_comma<T>(
    reader: &mut Reader,
    item: fn(&mut Reader) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    reader.expect(",")?;
    item(reader)
}
