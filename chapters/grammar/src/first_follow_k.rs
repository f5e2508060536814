//! First_k and Follow_k, as the least solution of a system of inclusions.
//!
//! With `·` for concatenation cut to k symbols, each rule `A -> X1 … Xn` says that
//!
//! ```text
//! First(A)   ⊇ First(X1) · … · First(Xn)
//! Follow(Xi) ⊇ First(Xi+1) · … · First(Xn) · Follow(A)
//! ```
//!
//! Textbooks multiply whole sets, round after round. Here each word is multiplied once: a prefix
//! that is still short *waits* on the next set of its product, and meets each word that the set
//! has or gets. A prefix of k symbols needs no more, as every symbol derives some word.

use std::collections::BTreeSet;
use std::rc::Rc;

use phasebook_core::support::{FxHashSet, Table};
use phasebook_core::theory::{
    ComputeSetsK, END, Grammar, Nonterminal, RuleId, SetsK, Symbol, Terminal,
};

pub struct FirstFollowK;

/// Words are often built again, and may be long, so each symbol built counts against the limit.
const WORK_PER_WORD: usize = 20;
/// Looking at this many waiters takes about as long as building one symbol.
const WAITERS_PER_WORK: usize = 16;

impl ComputeSetsK for FirstFollowK {
    fn compute(&self, grammar: &Grammar, k: usize, max_words: usize) -> Option<SetsK> {
        let mut solver = Solver {
            grammar,
            k,
            sets: grammar.nonterminals.map(|_| Default::default()),
            pending: Vec::new(),
            started: FxHashSet::default(),
            words_left: max_words,
            work_left: max_words.saturating_mul(WORK_PER_WORD),
        };
        solver.start_products()?;
        solver.run()?;
        Some(SetsK { first: solver.words(Kind::First), follow: solver.words(Kind::Follow) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    First,
    Follow,
}

type SetName = (Nonterminal, Kind);
type Word = Rc<[Terminal]>;

/// What is left of an inclusion's right side: the symbols of `rule` from `at` on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Product {
    target: SetName,
    rule: RuleId,
    at: usize,
}

#[derive(Default)]
struct Set {
    /// In the order in which they came, so that a count says which of them a waiter has met.
    words: Vec<Word>,
    members: FxHashSet<Word>,
    waiters: Vec<Waiter>,
}

/// A short prefix, which has met the first `met` words of a set, and goes on with `then`.
#[derive(Clone)]
struct Waiter {
    prefix: Word,
    met: usize,
    then: Product,
}

struct Solver<'a> {
    grammar: &'a Grammar,
    k: usize,
    sets: Table<Nonterminal, [Set; 2]>,
    /// Waiters that have words to meet: a set, and an index among its waiters.
    pending: Vec<(SetName, usize)>,
    /// What each waiter goes on with, and its prefix.
    started: FxHashSet<(Product, Word)>,
    words_left: usize,
    work_left: usize,
}

impl Solver<'_> {
    /// Begins the right side of each inclusion, from the empty prefix.
    fn start_products(&mut self) -> Option<()> {
        self.add((self.grammar.start, Kind::Follow), &[END])?;
        for (id, rule) in self.grammar.rules.iter() {
            self.extend(Product { target: (rule.lhs, Kind::First), rule: id, at: 0 }, &[])?;
            for (index, symbol) in rule.rhs.iter().enumerate() {
                if let Symbol::Nonterminal(inner) = *symbol {
                    let target = (inner, Kind::Follow);
                    self.extend(Product { target, rule: id, at: index + 1 }, &[])?;
                }
            }
        }
        Some(())
    }

    /// Goes on until every waiter has met every word of its set.
    fn run(&mut self) -> Option<()> {
        let mut joined = Vec::new();
        while let Some((name, index)) = self.pending.pop() {
            let Waiter { prefix, mut met, then } = self.set(name).waiters[index].clone();
            while let Some(word) = self.set(name).words.get(met).cloned() {
                joined.clear();
                joined.extend(prefix.iter().chain(word.iter()).take(self.k));
                self.extend(then, &joined)?;
                met += 1;
            }
            self.set(name).waiters[index].met = met;
        }
        Some(())
    }

    /// Multiplies `prefix` by the rest of `product`.
    fn extend(&mut self, product: Product, prefix: &[Terminal]) -> Option<()> {
        self.work_left = self.work_left.checked_sub(1 + prefix.len())?;
        let rule = &self.grammar.rules[product.rule];
        let then = Product { at: product.at + 1, ..product };
        match rule.rhs.get(product.at) {
            _ if prefix.len() == self.k => self.add(product.target, prefix),
            Some(&Symbol::Nonterminal(next)) => self.wait((next, Kind::First), prefix, then),
            Some(Symbol::Terminal(_)) => {
                let terminals = rule.rhs[product.at..].iter().map_while(|next| next.terminal());
                let longer: Vec<_> = prefix.iter().copied().chain(terminals).take(self.k).collect();
                let at = product.at + longer.len() - prefix.len();
                self.extend(Product { at, ..product }, &longer)
            }
            // A product for Follow has one more factor than the rule has symbols.
            None if product.target.1 == Kind::Follow && product.at == rule.rhs.len() => {
                self.wait((rule.lhs, Kind::Follow), prefix, then)
            }
            None => self.add(product.target, prefix),
        }
    }

    /// Has `prefix` meet each word that the set `on` has or gets, unless it does so already.
    fn wait(&mut self, on: SetName, prefix: &[Terminal], then: Product) -> Option<()> {
        let prefix = Word::from(prefix);
        if self.started.insert((then, prefix.clone())) {
            self.words_left = self.words_left.checked_sub(1)?;
            let index = self.set(on).waiters.len();
            self.set(on).waiters.push(Waiter { prefix, met: 0, then });
            self.pending.push((on, index));
        }
        Some(())
    }

    /// Adds a word to a set, and wakes its waiters if the word is new.
    fn add(&mut self, name: SetName, word: &[Terminal]) -> Option<()> {
        let set = &mut self.sets[name.0][name.1 as usize];
        if !set.members.contains(word) {
            self.words_left = self.words_left.checked_sub(1)?;
            self.work_left = self.work_left.checked_sub(set.waiters.len() / WAITERS_PER_WORK)?;
            // The waiters that are behind are pending already.
            let idle = set.waiters.iter().enumerate().filter(|(_, w)| w.met == set.words.len());
            self.pending.extend(idle.map(|(index, _)| (name, index)));
            let word = Word::from(word);
            set.words.push(word.clone());
            set.members.insert(word);
        }
        Some(())
    }

    fn words(&self, kind: Kind) -> Table<Nonterminal, BTreeSet<Vec<Terminal>>> {
        self.sets.map(|pair| pair[kind as usize].words.iter().map(|word| word.to_vec()).collect())
    }

    fn set(&mut self, (nonterminal, kind): SetName) -> &mut Set {
        &mut self.sets[nonterminal][kind as usize]
    }
}
