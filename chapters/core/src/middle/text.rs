//! What the readers of SSA form and bytecode share.

use std::collections::HashMap;

use crate::prim::FunctionId;
use crate::support::Table;
use crate::text::{ReadError, Reader};

/// The id of each `@name` that a dump defines.
pub(super) type FunctionIds<'a> = HashMap<&'a str, FunctionId>;

pub(super) fn read_functions<F>(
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

/// Reads `"pub"? "fn" @name`. Returns whether the function is an entry, and its name.
pub(super) fn read_name(reader: &mut Reader) -> Result<(bool, String), ReadError> {
    let is_entry = reader.eat("pub");
    reader.expect("fn")?;
    Ok((is_entry, reader.read::<String>("a name")?.trim_start_matches('@').to_owned()))
}

pub(super) fn read_callee(reader: &mut Reader, ids: &FunctionIds) -> Result<FunctionId, ReadError> {
    let callee = *ids.get(reader.peek()).ok_or_else(|| reader.expected("a function"))?;
    reader.eat(reader.peek());
    Ok(callee)
}
