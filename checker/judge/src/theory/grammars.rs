//! Grammars as cases: making, reading and shrinking them.

use fastrand::Rng;
use phasebook_core::support::{Id, Table};
use phasebook_core::theory::{Grammar, Nonterminal, Rule, Symbol, Terminal};
use phasebook_grammar::useless;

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
            for _ in 0..rng.usize(1..=self.alternatives) {
                let rhs = (0..rng.usize(1..=self.length)).map(|_| self.symbol(lhs, rng)).collect();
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

/// The most symbols that a case's grammar has.
const MAX_CASE_SIZE: usize = 300;

pub(super) fn read(case: &str) -> Result<Grammar, String> {
    let grammar: Grammar = case.parse().map_err(|error| format!("{error}"))?;
    if grammar.size() > MAX_CASE_SIZE {
        return Err(format!("the grammar has more than {MAX_CASE_SIZE} symbols"));
    }
    Ok(grammar)
}

/// Reads a grammar that must have no useless symbols.
pub(super) fn read_reduced(case: &str) -> Result<Grammar, String> {
    Some(read(case)?).filter(is_reduced).ok_or_else(|| "the grammar has useless symbols".into())
}

/// The grammar without one nonterminal, one rule or one symbol.
pub(super) fn shrink(case: &str) -> Vec<String> {
    let Ok(grammar) = read(case) else { return Vec::new() };
    let rules: Vec<Rule> = grammar.rules.values().cloned().collect();
    let mut smaller: Vec<Vec<Rule>> = Vec::new();
    for gone in grammar.nonterminals.ids() {
        // Without its rules it becomes a terminal, which would keep a misleading name.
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
    let is_whole = |rules: &Vec<Rule>| {
        let has_rule = |id| rules.iter().any(|rule| rule.lhs == id);
        !rules.is_empty() && rules.iter().flat_map(Rule::nonterminals).all(has_rule)
    };
    let text = |rules| Grammar { rules: Table::from(rules), ..grammar.clone() }.to_string();
    smaller.into_iter().filter(is_whole).map(text).collect()
}
