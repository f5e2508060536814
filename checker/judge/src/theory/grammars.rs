//! Grammars as cases: making, reading and shrinking them.

use fastrand::Rng;
use phasebook_core::support::{Id, Table};
use phasebook_core::theory::{Grammar, Nonterminal, Rule, Symbol, Terminal};
use phasebook_grammar::{notation, useless};

/// The kind of grammar to generate. Chances are in percent.
#[derive(Clone, Copy)]
pub struct Shape {
    /// At most 8.
    pub nonterminals: usize,
    /// At most 8.
    pub terminals: usize,
    /// The most rules that a nonterminal has.
    pub alternatives: usize,
    /// The most symbols that a rule has.
    pub length: usize,
    /// The chance that a nonterminal has an ε-rule.
    pub empty: u32,
    /// The chance that a symbol is a nonterminal.
    pub nested: u32,
    /// Whether a nonterminal may derive a form that has itself.
    pub recursive: bool,
}

impl Shape {
    pub const PLAIN: Shape = Shape {
        nonterminals: 4,
        terminals: 4,
        alternatives: 3,
        length: 3,
        empty: 0,
        nested: 50,
        recursive: true,
    };
    pub const NULLABLE: Shape = Shape { empty: 50, nested: 60, ..Shape::PLAIN };

    /// A grammar of this shape with no useless symbols and no rule twice.
    pub fn generate(self, rng: &mut Rng) -> Grammar {
        loop {
            let grammar = self.draw(rng);
            if is_reduced(&grammar) {
                return grammar;
            }
        }
    }

    pub(super) fn text(self, rng: &mut Rng) -> String {
        self.generate(rng).to_string()
    }

    fn draw(self, rng: &mut Rng) -> Grammar {
        let names = |letters: &'static str, count| letters.chars().take(count).map(String::from);
        let mut grammar = Grammar::new("S");
        grammar.terminals = names("#abcdefgh", self.terminals + 1).collect();
        grammar.nonterminals = names("SABCDEFG", self.nonterminals).collect();
        for lhs in grammar.nonterminals.ids() {
            let mut sides = Vec::new();
            for _ in 0..rng.u32(1..=self.alternatives as u32) {
                let rhs =
                    (0..rng.u32(1..=self.length as u32)).map(|_| self.symbol(lhs, rng)).collect();
                if !sides.contains(&rhs) && rhs != [Symbol::from(lhs)] {
                    sides.push(rhs);
                }
            }
            sides.extend((rng.u32(..100) < self.empty).then(Vec::new));
            for rhs in sides {
                grammar.add_rule(lhs, rhs);
            }
        }
        grammar
    }

    fn symbol(self, lhs: Nonterminal, rng: &mut Rng) -> Symbol {
        let usable = if self.recursive { 0 } else { lhs.index() + 1 }..self.nonterminals;
        if !usable.is_empty() && rng.u32(..100) < self.nested {
            Nonterminal(rng.u32(usable.start as u32..usable.end as u32)).into()
        } else {
            Terminal(rng.u32(1..=self.terminals as u32)).into()
        }
    }
}

fn is_reduced(grammar: &Grammar) -> bool {
    useless::reduce(grammar).is_some_and(|r| r.grammar.nonterminals == grammar.nonterminals)
}

pub(super) fn read(case: &str) -> Result<Grammar, String> {
    Ok(notation::read(case).map_err(|error| error.to_string())?.grammar)
}

/// The case's grammar without its useless symbols.
pub(super) fn read_reduced(case: &str) -> Result<Grammar, String> {
    Ok(useless::reduce(&read(case)?).ok_or("the language is empty")?.grammar)
}

/// The grammar without one nonterminal, one rule or one symbol.
pub(super) fn shrink(case: &str) -> Vec<String> {
    let Ok(grammar) = read(case) else { return Vec::new() };
    let rules: Vec<Rule> = grammar.rules.values().cloned().collect();
    let mut smaller: Vec<Vec<Rule>> = Vec::new();
    for gone in grammar.nonterminals.ids() {
        let kept = rules.iter().filter(|r| r.lhs != gone && !r.rhs.contains(&gone.into()));
        smaller.push(kept.cloned().collect());
    }
    smaller.extend((0..rules.len()).map(|at| [&rules[..at], &rules[at + 1..]].concat()));
    for (at, rule) in rules.iter().enumerate() {
        for symbol in 0..rule.rhs.len() {
            smaller.push(rules.clone());
            smaller.last_mut().expect("just pushed")[at].rhs.remove(symbol);
        }
    }
    // A nonterminal without rules would be read back as a terminal with a misleading name.
    let is_whole = |rules: &Vec<Rule>| {
        let has_rule = |id| rules.iter().any(|rule| rule.lhs == id);
        !rules.is_empty() && rules.iter().flat_map(Rule::nonterminals).all(has_rule)
    };
    let (arguments, _) = super::split_arguments(case);
    let text =
        |rules| format!("{arguments}{}", Grammar { rules: Table::from(rules), ..grammar.clone() });
    smaller.into_iter().filter(is_whole).map(text).collect()
}
