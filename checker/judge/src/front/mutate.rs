//! Small changes to a valid program, which put it on one side or the other of a rule.

use fastrand::Rng;
use phasebook_core::front::ast::ExprKind;
use phasebook_core::front::{Span, Token, TokenKind};
use phasebook_pipeline::front::Front;

/// One of `cases` with its one-letter names lengthened, so that no table of known cases passes.
pub fn disguise(rng: &mut Rng, cases: &[&str]) -> String {
    let mut source = rng.choice(cases).copied().unwrap_or_default().to_owned();
    let suffix = format!("_{}", rng.u16(..));
    for Token { kind, span } in tokens(&source).into_iter().rev() {
        if matches!(kind, TokenKind::Name(_)) && span.range().len() == 1 {
            source.insert_str(span.range().end, &suffix);
        }
    }
    source
}

/// Deletes or replaces one token.
pub fn break_syntax(rng: &mut Rng, source: &str) -> String {
    let stray =
        rng.choice(["", "", " ) ", " ( ", " , ", " then ", " in ", " * ", " = ", " . ", " 7 "]);
    let place = rng.choice(tokens(source)).map(|token| token.span);
    replace(source, place, stray.map(|stray| if stray.is_empty() { " " } else { stray }))
}

/// Replaces one name by another, which may or may not be known there.
pub fn change_name(rng: &mut Rng, source: &str) -> String {
    let mut names = tokens(source);
    names.retain(|token| matches!(token.kind, TokenKind::Name(_)));
    let other = rng.choice(&names).map(|token| &source[token.span.range()]);
    replace(source, rng.choice(&names).map(|token| token.span), other)
}

/// Replaces one leaf by a constant of some type, so that the program has at most one type error.
pub fn change_type(rng: &mut Rng, source: &str) -> String {
    // `7 % 2` needs an `int` beside it, so a change elsewhere could make it a second error.
    let source = source.replace(" % ", " * ");
    let program = Front::reference().parse(&source).unwrap_or_default();
    // A change to an initialiser could change its variable, and so many uses.
    let mut initialisers = Vec::new();
    for expr in program.exprs.values() {
        if let ExprKind::Var(it) = &expr.kind {
            let inferred =
                it.variables.iter().filter(|(id, _)| program.variables[*id].annotation.is_none());
            initialisers
                .extend(inferred.filter_map(|&(_, initial)| Some(program[initial?].span.range())));
        }
    }
    let leaves = program.exprs.values().filter(|expr| {
        matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Bool(_) | ExprKind::Variant(_))
            && !initialisers.iter().any(|range| range.contains(&expr.span.range().start))
    });
    let place = rng.choice(leaves.collect::<Vec<_>>()).map(|leaf| leaf.span);
    replace(&source, place, rng.choice(["Suit.Clubs", "2.5", "int(1)", "true", "sin()"]))
}

fn tokens(source: &str) -> Vec<Token> {
    Front::reference().lexer.lex(source).map(|lexed| lexed.tokens).unwrap_or_default()
}

fn replace(source: &str, place: Option<Span>, text: Option<&str>) -> String {
    let mut changed = source.to_owned();
    changed.replace_range(place.unwrap_or_default().range(), text.unwrap_or_default());
    changed
}
