//! Tokens and names, as tables.

use phasebook_core::front::ast::ExprKind;
use phasebook_core::front::{Binding, Lines, Span, TokenKind};
use phasebook_draw::table::Table;
use phasebook_engine::{Compiler, Failure};

use super::Viewed;
use crate::html;

pub fn tokens(compiler: &Compiler, source: &str) -> Viewed {
    let tokens = compiler.phases.front.lexer.lex(source)?;
    let mut table = Table::new(["text", "token", "bytes"]);
    for token in &tokens.tokens {
        let kind = match token.kind {
            TokenKind::Name(symbol) => format!("name {symbol}"),
            TokenKind::Number(number) => format!("number {number}"),
            TokenKind::Keyword(_) => "keyword".into(),
            TokenKind::Digraph(_) => "digraph".into(),
            TokenKind::Punct(_) => "punctuation".into(),
            TokenKind::End => "end".into(),
        };
        table.row([text_at(source, token.span), &kind, &format!("{:?}", token.span.range())]);
    }
    let names = tokens.names.iter().map(|(symbol, name)| format!("{symbol} = {name}"));
    let names = phasebook_core::text::commas(names);
    Ok(table.html()
        + &html::note(format!("String table: {}", if names.is_empty() { "empty" } else { &names })))
}

/// Each use of a name, with what it is bound to.
pub fn names(compiler: &Compiler, source: &str) -> Viewed {
    let program = compiler.parse(source)?;
    let bindings = compiler.phases.front.names.resolve(&program)?;
    let lines = Lines::new(source);
    let place = |span: Span| lines.position(span).to_string();
    let mut uses = Vec::new();
    for (expr, binding) in program.exprs.values().zip(bindings.exprs.values()) {
        let meaning = match *binding {
            None => continue,
            Some(Binding::Builtin(_)) => Some("built in".to_owned()),
            Some(Binding::Variable(id)) => program
                .variables
                .get(id)
                .map(|it| format!("variable {id}, at {}", place(it.name.span))),
            Some(Binding::Function(id)) => program
                .functions
                .get(id)
                .map(|it| format!("function {id}, at {}", place(it.prototype.name_span))),
            Some(Binding::Variant(id, index)) => program
                .enums
                .get(id)
                .map(|it| format!("variant {index} of the enum at {}", place(it.name.span))),
        };
        let span = if let ExprKind::Call(call) = &expr.kind { call.callee_span } else { expr.span };
        let meaning = meaning.ok_or_else(|| {
            Failure::Broken("a name is bound to a declaration that does not exist".into())
        })?;
        uses.push((span.start, [text_at(source, span).to_owned(), place(span), meaning]));
    }
    uses.sort();
    Ok(Table::new(["name", "used at", "means"])
        .with_rows(uses.into_iter().map(|(_, row)| row))
        .html())
}

/// The span may be a student's.
fn text_at(source: &str, span: Span) -> &str {
    source.get(span.range()).unwrap_or("?")
}
