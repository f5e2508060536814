//! The printer and reader of A-normal form.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Atom, Block, Computation, Function, Program, Temp};
use crate::middle::text::{
    Declarations, FunctionIds, Heading, after_comma, heading_text, name_or_constant_text,
    read_callee, read_functions, read_heading, read_next_declaration,
};
use crate::support::{Id, Table};
use crate::text::{ReadError, Reader, commas};

/// Past this depth lines are indented no further, so that a dump stays linear in size.
const MAX_INDENT: usize = 40;

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (id, function) in self.functions.iter() {
            if id.index() > 0 {
                writeln!(f)?;
            }
            Printer { program: self, function }.function(f)?;
        }
        Ok(())
    }
}

/// Prints malformed programs too, as they are the ones that need looking at.
struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Printer<'_> {
    fn function(&self, f: &mut Formatter) -> fmt::Result {
        let Function { name, is_entry, params, result, cells, body, .. } = self.function;
        let params = commas(params.iter().map(|&param| self.declaration(param)));
        writeln!(f, "{} {{", heading_text(*is_entry, name, &params, *result))?;
        for (cell, scalar) in cells.iter() {
            writeln!(f, "  cell {cell}: {scalar}")?;
        }
        self.block(f, body, 1)?;
        writeln!(f)
    }

    /// Prints the inside of a block, and its closing brace.
    fn block(&self, f: &mut Formatter, block: &Block, depth: usize) -> fmt::Result {
        let indent = "  ".repeat(depth.min(MAX_INDENT));
        for (temp, computation) in &block.bindings {
            write!(f, "{indent}let {} = ", self.declaration(*temp))?;
            self.computation(f, computation, depth)?;
            writeln!(f)?;
        }
        write!(f, "{indent}yield {}\n{}}}", block.result, &indent[2..])
    }

    fn computation(
        &self,
        f: &mut Formatter,
        computation: &Computation,
        depth: usize,
    ) -> fmt::Result {
        match computation {
            Computation::Unary(op, operand) => write!(f, "{op} {operand}"),
            Computation::Binary(op, left, right) => write!(f, "{op} {left}, {right}"),
            Computation::Divide(op, left, right, at) => write!(f, "{op} {left}, {right} at {at}"),
            Computation::Load(cell) => write!(f, "load {cell}"),
            Computation::Store(cell, value) => write!(f, "store {cell}, {value}"),
            Computation::Call(id, args) => {
                let name = self.program.functions.get(*id).map_or("?", |callee| &callee.name);
                write!(f, "call @{name}({})", commas(args))
            }
            Computation::Routine(routine, args) => write!(f, "{routine}({})", commas(args)),
            Computation::If { condition, then, otherwise } => {
                writeln!(f, "if {condition} {{")?;
                self.block(f, then, depth + 1)?;
                writeln!(f, " else {{")?;
                self.block(f, otherwise, depth + 1)
            }
            Computation::While { test, body } => {
                writeln!(f, "while {{")?;
                self.block(f, test, depth + 1)?;
                writeln!(f, " do {{")?;
                self.block(f, body, depth + 1)
            }
        }
    }

    fn declaration(&self, temp: Temp) -> String {
        format!("{temp}: {}", self.function.temps.get(temp).map_or("?", |scalar| scalar.word()))
    }
}

name_or_constant_text!(Atom::Temp);

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let reader = Reader::new(dump)?;
        let (max_index, nouns) = (reader.word_count(), ["a temporary", "temporaries"]);
        let functions = read_functions(reader, |reader, ids| {
            let temps = Declarations { types: Vec::new(), max_index, nouns };
            FunctionReader { ids, temps }.function(reader)
        })?;
        Ok(Program { functions })
    }
}

struct FunctionReader<'a> {
    ids: &'a FunctionIds<'a>,
    temps: Declarations,
}

impl FunctionReader<'_> {
    // function := heading ("cell" declaration)* block
    fn function(mut self, reader: &mut Reader) -> Result<Function, ReadError> {
        let Heading { is_entry, name, params, result } =
            read_heading(reader, |reader| self.temps.read(reader))?;
        let mut cells = Table::new();
        while reader.eat("cell") {
            read_next_declaration(reader, &mut cells)?;
        }
        let body = self.block(reader)?;
        Ok(Function { name, is_entry, params, result, temps: self.temps.types.into(), cells, body })
    }

    // block := ("let" declaration "=" computation)* "yield" atom "}"
    fn block(&mut self, reader: &mut Reader) -> Result<Block, ReadError> {
        let mut bindings = Vec::new();
        while reader.eat("let") {
            let temp = self.temps.read(reader)?;
            reader.expect("=")?;
            bindings.push((temp, self.computation(reader)?));
        }
        reader.expect("yield")?;
        let result = atom(reader)?;
        reader.expect("}")?;
        Ok(Block { bindings, result })
    }

    fn inner_block(&mut self, reader: &mut Reader) -> Result<Box<Block>, ReadError> {
        reader.expect("{")?;
        self.block(reader).map(Box::new)
    }

    fn computation(&mut self, reader: &mut Reader) -> Result<Computation, ReadError> {
        Ok(if let Some(op) = reader.try_read() {
            Computation::Unary(op, atom(reader)?)
        } else if let Some(op) = reader.try_read() {
            Computation::Binary(op, atom(reader)?, after_comma(reader, atom)?)
        } else if let Some(op) = reader.try_read() {
            Computation::Divide(op, atom(reader)?, after_comma(reader, atom)?, reader.position()?)
        } else if reader.eat("load") {
            Computation::Load(reader.read("a cell")?)
        } else if reader.eat("store") {
            Computation::Store(reader.read("a cell")?, after_comma(reader, atom)?)
        } else if reader.eat("call") {
            Computation::Call(read_callee(reader, self.ids)?, reader.list(atom)?)
        } else if reader.eat("if") {
            let (condition, then) = (atom(reader)?, self.inner_block(reader)?);
            reader.expect("else")?;
            Computation::If { condition, then, otherwise: self.inner_block(reader)? }
        } else if reader.eat("while") {
            let test = self.inner_block(reader)?;
            reader.expect("do")?;
            Computation::While { test, body: self.inner_block(reader)? }
        } else {
            Computation::Routine(reader.read("a computation")?, reader.list(atom)?)
        })
    }
}

fn atom(reader: &mut Reader) -> Result<Atom, ReadError> {
    reader.read("a temporary or a constant")
}
