//! Smaller versions of a program, made by cutting its text where its syntax tree allows.

use std::ops::Range;

use phasebook_core::front::ast::{ExprKind, Program};
use phasebook_pipeline::front::Front;

/// Drops lines, then simplifies expressions, the largest first. Some results will not compile.
pub fn shrink(source: &str) -> Vec<String> {
    let mut edits = without_lines(source);
    match Front::reference().parse(source) {
        Ok(program) => edits.extend(simplifications(source, &program)),
        Err(_) => edits.extend(without_words(source)),
    }
    let apply = |(range, text): (Range<usize>, String)| {
        [&source[..range.start], &text, &source[range.end..]].concat()
    };
    edits.into_iter().map(apply).filter(|smaller| smaller.len() < source.len()).collect()
}

/// A stretch of the source, and what to put in its place.
type Edit = (Range<usize>, String);

fn without_lines(source: &str) -> Vec<Edit> {
    removals(source.split_inclusive('\n'))
}

fn without_words(source: &str) -> Vec<Edit> {
    removals(source.split_inclusive(char::is_whitespace))
}

/// Removes runs of consecutive pieces: halves, then quarters, down to single ones.
fn removals<'a>(pieces: impl Iterator<Item = &'a str>) -> Vec<Edit> {
    let mut bounds = vec![0];
    pieces.for_each(|piece| bounds.push(bounds[bounds.len() - 1] + piece.len()));
    let count = bounds.len() - 1;
    let lengths = std::iter::successors(Some(count / 2), |length| Some(length / 2))
        .take_while(|&length| length > 0);
    let runs = lengths.flat_map(|length| {
        (0..count).step_by(length).rev().map(move |first| (first, first + length))
    });
    runs.map(|(first, end)| (bounds[first]..bounds[end.min(count)], String::new())).collect()
}

fn simplifications(source: &str, program: &Program) -> Vec<Edit> {
    let mut exprs: Vec<_> = program.exprs.values().collect();
    exprs.sort_by_key(|expr| std::cmp::Reverse(expr.span.range().len()));
    let mut edits = Vec::new();
    for expr in exprs {
        let range = expr.span.range();
        expr.kind.for_each_child(|child| {
            edits.push((range.clone(), source[program[child].span.range()].to_owned()))
        });
        edits.extend(["1", "0", "true"].map(|constant| (range.clone(), constant.to_owned())));
        if let ExprKind::Var(it) = &expr.kind {
            let starts: Vec<_> = it
                .variables
                .iter()
                .map(|&(id, _)| program.variables[id].name.span.range().start)
                .collect();
            edits.extend(starts.windows(2).map(|pair| (pair[0]..pair[1], String::new())));
        }
        if source[..range.start].ends_with('(') && source[range.end..].starts_with(')') {
            edits.push((range.start - 1..range.end + 1, source[range].to_owned()));
        }
    }
    edits
}
