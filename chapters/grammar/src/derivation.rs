//! Shortest derivations, which show why a word is in a First or Follow set.
//!
//! The sentential forms that would prove it are those that match a pattern such as `… A a b …`.
//! A place in the pattern is a state of a small automaton, and the search finds, for each symbol
//! and pair of places, the fewest steps in which the symbol derives a form that leads from the one
//! place to the other. It works from the definitions, and shares nothing with the set algorithms.

use std::collections::BTreeMap;

use phasebook_core::support::Table;
use phasebook_core::theory::{END, Grammar, Nonterminal, RuleId, Symbol, Terminal, Tree};

/// No derivation with more steps than this is looked for.
pub const MAX_DERIVATION_STEPS: usize = 500;
/// Nor one for a longer word than this: the search is cubic in its length.
pub const MAX_DERIVED_LENGTH: usize = 12;

/// Trees for `symbols` that show `word` to be in their First_k set.
pub fn of_first(
    grammar: &Grammar,
    symbols: &[Symbol],
    word: &[Terminal],
    k: usize,
) -> Option<Vec<Tree>> {
    let pattern = word.iter().map(|&terminal| terminal.into()).collect();
    Search::run(grammar, pattern, [false, word.len() >= k], symbols)
}

/// A tree for the start symbol that shows `word` to be in Follow_k of `symbol`.
pub fn of_follow(grammar: &Grammar, symbol: Symbol, word: &[Terminal]) -> Option<Vec<Tree>> {
    let (word, is_open) = word.strip_suffix(&[END]).map_or((word, true), |word| (word, false));
    let pattern = std::iter::once(symbol).chain(word.iter().map(|&t| t.into())).collect();
    Search::run(grammar, pattern, [true, is_open], &[grammar.start.into()])
}

/// The sentential forms of the derivation, which always rewrites the leftmost symbol that it will.
pub fn forms(grammar: &Grammar, trees: &[Tree]) -> Vec<Vec<Symbol>> {
    let mut frontier: Vec<&Tree> = trees.iter().collect();
    let mut forms = Vec::new();
    loop {
        forms.push(frontier.iter().map(|tree| tree.symbol(grammar)).collect());
        let next = frontier.iter().enumerate().find_map(|(index, &tree)| match tree {
            Tree::Node(_, children) => Some((index, children)),
            Tree::Leaf(_) => None,
        });
        let Some((index, children)) = next else { return forms };
        frontier.splice(index..=index, children);
    }
}

/// As `S ⇒ a S b ⇒ a b`.
pub fn show(grammar: &Grammar, trees: &[Tree]) -> String {
    forms(grammar, trees).iter().map(|form| grammar.show(form)).collect::<Vec<_>>().join(" ⇒ ")
}

type Places = (usize, usize);

struct Search<'a> {
    grammar: &'a Grammar,
    pattern: Vec<Symbol>,
    /// Whether anything may come before the pattern, and whether anything may come after it.
    open: [bool; 2],
    /// For a nonterminal and two places, the rule that its best derivation begins with.
    best: Table<Nonterminal, BTreeMap<Places, (RuleId, Path)>>,
}

/// How a string of symbols gets through the pattern.
#[derive(Clone)]
struct Path {
    steps: usize,
    /// The place before each symbol, and the one after the last.
    places: Vec<usize>,
}

impl Search<'_> {
    fn run(
        grammar: &Grammar,
        pattern: Vec<Symbol>,
        open: [bool; 2],
        symbols: &[Symbol],
    ) -> Option<Vec<Tree>> {
        if pattern.len() > MAX_DERIVED_LENGTH + 1 {
            return None;
        }
        let best = grammar.nonterminals.map(|_| BTreeMap::new());
        let mut search = Search { grammar, pattern, open, best };
        while search.improve() {}
        let path = search.paths(symbols, 0).remove(&search.pattern.len())?;
        Some(search.trees(symbols, &path))
    }

    /// Tries every rule from every place. Returns whether anything got shorter.
    fn improve(&mut self) -> bool {
        let mut improved = false;
        for (id, rule) in self.grammar.rules.iter().rev() {
            for from in 0..=self.pattern.len() {
                for (to, path) in self.paths(&rule.rhs, from) {
                    let known = self.best[rule.lhs].get(&(from, to));
                    if path.steps < known.map_or(MAX_DERIVATION_STEPS, |(_, known)| known.steps) {
                        self.best[rule.lhs].insert((from, to), (id, path));
                        improved = true;
                    }
                }
            }
        }
        improved
    }

    /// The best known path of `symbols` from the place `from` to each place.
    fn paths(&self, symbols: &[Symbol], from: usize) -> BTreeMap<usize, Path> {
        let mut paths = BTreeMap::from([(from, Path { steps: 0, places: vec![from] })]);
        for &symbol in symbols {
            for (at, path) in std::mem::take(&mut paths) {
                for (to, steps) in self.crossings(symbol, at) {
                    let steps = path.steps + steps;
                    if paths.get(&to).is_none_or(|known| steps < known.steps) {
                        let places = [&path.places[..], &[to]].concat();
                        paths.insert(to, Path { steps, places });
                    }
                }
            }
        }
        paths
    }

    /// Each place that `symbol` is known to lead to from the place `from`, with the steps it takes.
    fn crossings(&self, symbol: Symbol, from: usize) -> impl Iterator<Item = (usize, usize)> {
        let as_it_is = [from, from + 1].into_iter().filter(move |&to| self.reads(symbol, from, to));
        let known = symbol.nonterminal().map(|id| self.best[id].range((from, 0)..(from + 1, 0)));
        let rewritten =
            known.into_iter().flatten().map(|(&(_, to), (_, path))| (to, path.steps + 1));
        as_it_is.map(|to| (to, 0)).chain(rewritten)
    }

    /// Whether `symbol` itself leads from one place to the other.
    fn reads(&self, symbol: Symbol, from: usize, to: usize) -> bool {
        if from == to {
            (from == 0 && self.open[0]) || (from == self.pattern.len() && self.open[1])
        } else {
            to == from + 1 && self.pattern.get(from) == Some(&symbol)
        }
    }

    fn trees(&self, symbols: &[Symbol], path: &Path) -> Vec<Tree> {
        let tree = |(&symbol, &[from, to]): (&Symbol, &[usize; 2])| match symbol {
            Symbol::Nonterminal(id) if !self.reads(symbol, from, to) => {
                let (rule, path) = &self.best[id][&(from, to)];
                Tree::Node(*rule, self.trees(&self.grammar.rules[*rule].rhs, path))
            }
            _ => Tree::Leaf(symbol),
        };
        symbols.iter().zip(path.places.array_windows()).map(tree).collect()
    }
}
