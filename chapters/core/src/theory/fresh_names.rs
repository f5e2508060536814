//! Names for the nonterminals that a transformation adds.

use super::Grammar;
use crate::support::{FxHashMap, FxHashSet};

/// Makes names that a grammar does not have, and never the same one twice.
///
/// ```
/// use phasebook_core::theory::{FreshNames, Grammar};
///
/// let mut names = FreshNames::new(&Grammar::new("E''"));
/// assert_eq!(["E"; 3].map(|old| names.like(old)), ["E'", "E'3", "E'4"]);
/// assert_eq!(names.like("<a list>"), "<a list'>");
/// ```
pub struct FreshNames {
    taken: FxHashSet<String>,
    /// For each name without its primes, how many marks have been tried on it.
    tried: FxHashMap<String, usize>,
}

impl FreshNames {
    pub fn new(grammar: &Grammar) -> FreshNames {
        let names = grammar.nonterminals.values().chain(grammar.terminals.values());
        let taken = names.filter(|name| name.contains('\'')).cloned().collect();
        FreshNames { taken, tried: FxHashMap::default() }
    }

    /// For `E`, the first of `E'`, `E''`, `E'3` and so on that is free.
    pub fn like(&mut self, old: &str) -> String {
        // The primes of `<a list>` go inside its brackets.
        let (stem, close) = old.strip_suffix('>').map_or((old, ""), |stem| (stem, ">"));
        let stem = stem.split_once('\'').map_or(stem, |(stem, _)| stem);
        let tried = self.tried.entry(format!("{stem}{close}")).or_default();
        loop {
            *tried += 1;
            let name = match *tried {
                1 => format!("{stem}'{close}"),
                2 => format!("{stem}''{close}"),
                count => format!("{stem}'{count}{close}"),
            };
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }
}
