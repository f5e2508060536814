//! Parsing with pest: the grammar finds a parse tree, and `build` makes it a syntax tree.
//!
//! Only the rules that the builder knows leave nodes, so any grammar with those rules will do: the
//! reference, compiled into this crate, or a student's, interpreted by `pest_vm`.

mod build;

use std::collections::HashMap;

use pest::Parser as _;
use pest::error::{Error, InputLocation};
use pest::iterators::Pairs;
use pest_meta::parser::rename_meta_rule;
use phasebook_core::front::ast::Program;
use phasebook_core::front::{Checked, Diagnostic, ErrorKind, ParseText, Span};

use grammar::{Grammar, Rule};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "peg.pest"]
    pub struct Grammar;
}

/// The rules that leave a node. The children of any other rule take its place.
const SHAPING_RULES: [Rule; 21] = {
    use Rule::*;
    [
        definition,
        declaration,
        enumeration,
        prototype,
        unary,
        binary,
        variable,
        expression,
        group,
        call,
        variant,
        conditional,
        for_loop,
        while_loop,
        var,
        binding,
        name,
        boolean,
        public,
        number,
        operator,
    ]
};

/// The reference grammar.
pub struct Peg;

impl ParseText for Peg {
    fn parse_text(&self, source: &str) -> Checked<Program> {
        let pairs = Grammar::parse(Rule::program, source).map_err(syntax_error)?;
        let nodes = prune(pairs, &|rule| SHAPING_RULES.contains(&rule).then_some(rule));
        build::program(source, &nodes)
            .expect("the reference grammar gives the shapes that it fixes")
    }
}

/// A grammar that is loaded at run time.
pub struct Interpreted {
    vm: pest_vm::Vm,
    shaping_rules: HashMap<String, Rule>,
}

impl Interpreted {
    /// The error is pest's account of what is wrong with the grammar.
    pub fn new(grammar: &str) -> Result<Interpreted, String> {
        let (_, rules) = pest_meta::parse_and_optimize(grammar).map_err(|errors| {
            let describe = |error: Error<_>| {
                error.renamed_rules(rename_meta_rule).with_path("src/peg.pest").to_string()
            };
            errors.into_iter().map(describe).collect::<Vec<_>>().join("\n\n")
        })?;
        if !rules.iter().any(|rule| rule.name == "program") {
            return Err("the grammar has no rule `program`, where parsing starts".into());
        }
        let shaping_rules = SHAPING_RULES.iter().map(|&rule| (format!("{rule:?}"), rule)).collect();
        Ok(Interpreted { vm: pest_vm::Vm::new(rules), shaping_rules })
    }

    /// The outer error says that a rule's children are not those that the builder needs.
    pub fn parse_text(&self, source: &str) -> Result<Checked<Program>, String> {
        match self.vm.parse("program", source) {
            Ok(pairs) => {
                build::program(source, &prune(pairs, &|rule| self.shaping_rules.get(rule).copied()))
            }
            Err(error) => Ok(Err(syntax_error(error))),
        }
    }
}

/// A node of the parse tree.
struct Node {
    rule: Rule,
    span: Span,
    children: Vec<Node>,
}

fn prune<R: pest::RuleType>(pairs: Pairs<R>, shaping: &impl Fn(R) -> Option<Rule>) -> Vec<Node> {
    let mut nodes = Vec::new();
    for pair in pairs {
        let rule = shaping(pair.as_rule());
        let span = Span::new(pair.as_span().start(), pair.as_span().end());
        let children = prune(pair.into_inner(), shaping);
        match rule {
            Some(rule) => nodes.push(Node { rule, span, children }),
            None => nodes.extend(children),
        }
    }
    nodes
}

fn syntax_error<R: pest::RuleType>(error: Error<R>) -> Vec<Diagnostic> {
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    vec![Diagnostic::new(ErrorKind::Syntax, Span::new(start, start), error.variant.message())]
}
