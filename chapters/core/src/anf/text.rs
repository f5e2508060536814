//! The printer and reader of A-normal form.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Atom, Block, Cell, Computation, Function, Program, Temp};
use crate::prim::{FunctionId, Scalar};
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
        writeln!(f, "{}fn @{name}({params}) -> {result} {{", if *is_entry { "pub " } else { "" })?;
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

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Atom::Temp(temp) => temp.fmt(f),
            Atom::Const(value) => value.fmt(f),
        }
    }
}

impl FromStr for Atom {
    type Err = ();

    fn from_str(word: &str) -> Result<Atom, ()> {
        word.parse().map(Atom::Temp).or_else(|()| word.parse().map(Atom::Const))
    }
}

impl FromStr for Program {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Program, ReadError> {
        let mut reader = Reader::new(dump)?;
        let ids = reader.words_after("fn").into_iter().zip((0..).map(FunctionId)).collect();
        let mut functions = Table::new();
        while !reader.at_end() {
            functions.push(FunctionReader { ids: &ids, temps: Vec::new() }.function(&mut reader)?);
        }
        Ok(Program { functions })
    }
}

struct FunctionReader<'a> {
    ids: &'a HashMap<&'a str, FunctionId>,
    temps: Vec<Scalar>,
}

impl FunctionReader<'_> {
    // function := "pub"? "fn" @name "(" declarations ")" "->" type "{" ("cell" cell ":" type)* block
    fn function(mut self, reader: &mut Reader) -> Result<Function, ReadError> {
        let is_entry = reader.eat("pub");
        reader.expect("fn")?;
        let name = reader.read::<String>("a name")?.trim_start_matches('@').to_owned();
        let params = reader.list(|reader| self.declaration(reader))?;
        reader.expect("->")?;
        let result = reader.read("a type")?;
        reader.expect("{")?;
        let mut cells: Table<Cell, Scalar> = Table::new();
        while reader.eat("cell") {
            reader.expect(&cells.next_id().to_string())?;
            reader.expect(":")?;
            cells.push(reader.read("a type")?);
        }
        let body = self.block(reader)?;
        Ok(Function { name, is_entry, params, result, temps: self.temps.into(), cells, body })
    }

    // block := ("let" declaration "=" computation)* "yield" atom "}"
    fn block(&mut self, reader: &mut Reader) -> Result<Block, ReadError> {
        let mut bindings = Vec::new();
        while reader.eat("let") {
            let temp = self.declaration(reader)?;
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
            Computation::Binary(op, atom(reader)?, second_atom(reader)?)
        } else if let Some(op) = reader.try_read() {
            Computation::Divide(op, atom(reader)?, second_atom(reader)?, reader.position()?)
        } else if reader.eat("load") {
            Computation::Load(reader.read("a cell")?)
        } else if reader.eat("store") {
            Computation::Store(reader.read("a cell")?, second_atom(reader)?)
        } else if reader.eat("call") {
            let callee =
                *self.ids.get(reader.peek()).ok_or_else(|| reader.expected("a function"))?;
            reader.eat(reader.peek());
            Computation::Call(callee, reader.list(atom)?)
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

    // declaration := temp ":" type
    fn declaration(&mut self, reader: &mut Reader) -> Result<Temp, ReadError> {
        let temp: Temp = reader.read("a temporary")?;
        if temp.index() > reader.word_count() {
            return Err(reader.error(format!("{temp} is too large: temporaries count up from t0")));
        }
        reader.expect(":")?;
        self.temps.resize(self.temps.len().max(temp.index() + 1), Scalar::Int);
        self.temps[temp.index()] = reader.read("a type")?;
        Ok(temp)
    }
}

fn atom(reader: &mut Reader) -> Result<Atom, ReadError> {
    reader.read("a temporary or a constant")
}

fn second_atom(reader: &mut Reader) -> Result<Atom, ReadError> {
    reader.expect(",")?;
    atom(reader)
}
