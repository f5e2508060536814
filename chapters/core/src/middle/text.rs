//! What the text forms of A-normal form, SSA form and bytecode share.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use crate::prim::{FunctionId, Scalar};
use crate::support::{Id, Table};
use crate::text::{ReadError, Reader};

/// The id of each `@name` that a dump defines.
pub(crate) type FunctionIds<'a> = HashMap<&'a str, FunctionId>;

pub(crate) fn read_functions<F>(
    mut reader: Reader,
    mut function: impl FnMut(&mut Reader, &FunctionIds) -> Result<F, ReadError>,
) -> Result<Table<FunctionId, F>, ReadError> {
    let ids = reader.words_after("fn").into_iter().zip((0..).map(FunctionId)).collect();
    let mut functions = Table::new();
    while !reader.at_end() {
        functions.push(function(&mut reader, &ids)?);
    }
    Ok(functions)
}

/// A function's first line.
pub(crate) struct Heading<Param> {
    pub is_entry: bool,
    pub name: String,
    pub params: Vec<Param>,
    pub result: Scalar,
}

// heading := "pub"? "fn" @name "(" params ")" "->" type "{"
pub(crate) fn read_heading<Param>(
    reader: &mut Reader,
    mut param: impl FnMut(&mut Reader) -> Result<Param, ReadError>,
) -> Result<Heading<Param>, ReadError> {
    let is_entry = reader.eat("pub");
    reader.expect("fn")?;
    let name = reader.read::<String>("a name")?.trim_start_matches('@').to_owned();
    let params = reader.list(|reader| param(reader))?;
    reader.expect("->")?;
    let result = reader.read("a type")?;
    reader.expect("{")?;
    Ok(Heading { is_entry, name, params, result })
}

/// The heading without its brace.
pub(crate) fn heading_text(is_entry: bool, name: &str, params: &str, result: Scalar) -> String {
    format!("{}fn @{name}({params}) -> {result}", if is_entry { "pub " } else { "" })
}

/// The types of names that may be declared in any order, and with gaps.
pub(crate) struct Declarations {
    pub types: Vec<Scalar>,
    /// A larger index is refused, or one word could ask for a vast table.
    pub max_index: usize,
    /// What an error calls one of them, and all of them.
    pub nouns: [&'static str; 2],
}

impl Declarations {
    // declaration := name ":" type
    pub fn read<I: Id + FromStr + Display>(&mut self, reader: &mut Reader) -> Result<I, ReadError> {
        let [one, all] = self.nouns;
        let id: I = reader.read(one)?;
        if id.index() > self.max_index {
            let first = I::new(0);
            return Err(reader.error(format!("{id} is too large: {all} count up from {first}")));
        }
        reader.expect(":")?;
        self.types.resize(self.types.len().max(id.index() + 1), Scalar::Int);
        self.types[id.index()] = reader.read("a type")?;
        Ok(id)
    }
}

/// Reads the declaration of the table's next id.
pub(crate) fn read_next_declaration<I: Id + Display>(
    reader: &mut Reader,
    types: &mut Table<I, Scalar>,
) -> Result<I, ReadError> {
    reader.expect(&types.next_id().to_string())?;
    reader.expect(":")?;
    Ok(types.push(reader.read("a type")?))
}

pub(crate) fn read_callee(reader: &mut Reader, ids: &FunctionIds) -> Result<FunctionId, ReadError> {
    let callee = *ids.get(reader.peek()).ok_or_else(|| reader.expected("a function"))?;
    reader.eat(reader.peek());
    Ok(callee)
}

pub(crate) fn after_comma<T>(
    reader: &mut Reader,
    item: fn(&mut Reader) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    reader.expect(",")?;
    item(reader)
}

/// Gives `Display` and `FromStr` to an enum of a name or a `Const`.
macro_rules! name_or_constant_text {
    ($operand:ident::$name:ident) => {
        impl std::fmt::Display for $operand {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                match self {
                    $operand::$name(name) => std::fmt::Display::fmt(name, f),
                    $operand::Const(value) => std::fmt::Display::fmt(value, f),
                }
            }
        }

        impl std::str::FromStr for $operand {
            type Err = ();

            fn from_str(word: &str) -> Result<$operand, ()> {
                word.parse().map($operand::$name).or_else(|()| word.parse().map($operand::Const))
            }
        }
    };
}
pub(crate) use name_or_constant_text;
