//! A pest grammar, tried on a text from its first rule.

use std::num::NonZeroUsize;

use pest::iterators::Pair;
use phasebook_draw::theory::forest;

use crate::{Cell, Shown, html};

/// Backtracking can take exponential time, so a parse may try only so many rules.
const MAX_RULE_CALLS: usize = 1_000_000;

pub fn show(cell: &Cell) -> Shown {
    let (_, rules) = pest_meta::parse_and_optimize(&cell.source).map_err(|errors| {
        let errors = errors
            .into_iter()
            .map(|error| error.renamed_rules(pest_meta::parser::rename_meta_rule));
        errors.map(|error| error.with_path("grammar").to_string()).collect::<Vec<_>>().join("\n\n")
    })?;
    let start = rules.first().ok_or("the grammar has no rule")?.name.clone();
    let machine = pest_vm::Vm::new(rules);
    pest::set_call_limit(NonZeroUsize::new(MAX_RULE_CALLS));
    let parsed = machine.parse(&start, &cell.input);
    pest::set_call_limit(None);

    let pairs: Vec<_> = parsed.map_err(|error| error.with_path("text").to_string())?.collect();
    let left_over = &cell.input[pairs.last().map_or(0, |pair| pair.as_span().end())..];
    let remark = if left_over.is_empty() {
        String::new()
    } else {
        html::note(format!("It matched, and left {left_over:?} unread."))
    };
    Ok(html::drawing(forest(pairs, open)) + &remark)
}

/// A leaf shows its text.
fn open<'a>(pair: Pair<'a, &'a str>) -> (String, Vec<Pair<'a, &'a str>>) {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let children: Vec<_> = pair.into_inner().filter(|child| child.as_rule() != "EOI").collect();
    (if children.is_empty() { format!("{rule}\n{text:?}") } else { rule.to_owned() }, children)
}
