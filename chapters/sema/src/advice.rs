//! Advice on misspelt names. It is kept out of name analysis, whose job is only to say what is wrong.

use phasebook_core::front::ast::{FunctionName, Program};
use phasebook_core::front::{Builtin, Diagnostic, ErrorKind, Type};

/// Adds "did you mean" to each error about an unknown name that is close to a known one.
pub fn suggest_spellings(source: &str, program: &Program, errors: &mut [Diagnostic]) {
    for error in errors {
        let Some(written) = source.get(error.span.range()) else { continue };
        let distances = candidates(program, error).into_iter().map(|name| {
            (strsim::osa_distance(&written.to_lowercase(), &name.to_lowercase()), name)
        });
        let close =
            distances.filter(|&(distance, name)| name != written && distance <= written.len() / 3);
        if let Some((_, name)) = close.min() {
            error.help = Some(format!("did you mean `{name}`?"));
        }
    }
}

fn candidates<'a>(program: &'a Program, error: &Diagnostic) -> Vec<&'a str> {
    let text = |symbol| program.names[symbol].as_str();
    match error.kind {
        ErrorKind::UnknownVariable => {
            let starts = program.prototypes().map(|prototype| prototype.name_span.start);
            let item_start = starts.filter(|&start| start <= error.span.start).max().unwrap_or(0);
            let names = program.variables.values().map(|variable| variable.name);
            let in_this_item =
                names.filter(|name| (item_start..error.span.start).contains(&name.span.start));
            in_this_item.map(|name| text(name.symbol)).collect()
        }
        ErrorKind::UnknownFunction => {
            let own = program.prototypes().filter_map(|prototype| match prototype.name {
                FunctionName::Named(symbol) => Some(text(symbol)),
                _ => None,
            });
            Builtin::all().map(|(name, _)| name as &str).chain(own).collect()
        }
        ErrorKind::UnknownType => {
            let own = program.enums.values().map(|enumeration| text(enumeration.name.symbol));
            own.chain(Type::BUILT_IN.map(|(name, _)| name)).collect()
        }
        ErrorKind::UnknownVariant => {
            let variants = program.enums.values().flat_map(|enumeration| &enumeration.variants);
            variants.map(|variant| text(variant.symbol)).collect()
        }
        _ => Vec::new(),
    }
}
