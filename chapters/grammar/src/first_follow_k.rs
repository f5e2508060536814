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

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use phasebook_core::support::Table;
use phasebook_core::theory::{
    ComputeSetsK, END, Grammar, Nonterminal, RuleId, SetsK, Symbol, Terminal,
};

pub struct FirstFollowK;

/// Words are often built again, and may be long, so each symbol built counts against the limit.
const WORK_PER_WORD: usize = 20;

impl ComputeSetsK for FirstFollowK {
    fn compute(&self, grammar: &Grammar, k: usize, max_words: usize) -> Option<SetsK> {
        let mut solver = Solver {
            grammar,
            k,
            sets: grammar.nonterminals.map(|_| Default::default()),
            pending: Vec::new(),
            started: HashSet::new(),
            words_left: max_words,
            work_left: max_words.saturating_mul(WORK_PER_WORD),
        };
        solver.add((grammar.start, Kind::Follow), &[END])?;
        for (id, rule) in grammar.rules.iter() {
            solver.extend(Product { target: (rule.lhs, Kind::First), rule: id, at: 0 }, &[])?;
            for (index, symbol) in rule.rhs.iter().enumerate() {
                if let Symbol::Nonterminal(inner) = *symbol {
                    let target = (inner, Kind::Follow);
                    solver.extend(Product { target, rule: id, at: index + 1 }, &[])?;
                }
            }
        }
        solver.run()?;
        let words = |set: &Set| set.words.iter().map(|word| word.to_vec()).collect::<BTreeSet<_>>();
        let all = |kind: Kind| solver.sets.map(|pair| words(&pair[kind as usize]));
        Some(SetsK { first: all(Kind::First), follow: all(Kind::Follow) })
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
    words: Vec<Word>,
    members: HashSet<Word>,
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
    started: HashSet<(Product, Word)>,
    words_left: usize,
    work_left: usize,
}

impl Solver<'_> {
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
        let rest = rule.rhs.get(product.at..);
        let then = Product { at: product.at + 1, ..product };
        match (rest, product.target.1) {
            _ if prefix.len() == self.k => self.add(product.target, prefix),
            (None, _) | (Some([]), Kind::First) => self.add(product.target, prefix),
            (Some([]), Kind::Follow) => self.wait((rule.lhs, Kind::Follow), prefix, then),
            (Some([Symbol::Nonterminal(next), ..]), _) => {
                self.wait((*next, Kind::First), prefix, then)
            }
            (Some([Symbol::Terminal(_), ..]), _) => {
                let terminals = rule.rhs[product.at..].iter().map_while(|next| next.terminal());
                let longer: Vec<_> = prefix.iter().copied().chain(terminals).take(self.k).collect();
                let at = product.at + longer.len() - prefix.len();
                self.extend(Product { at, ..product }, &longer)
            }
        }
    }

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

    fn add(&mut self, name: SetName, word: &[Terminal]) -> Option<()> {
        let set = &mut self.sets[name.0][name.1 as usize];
        if !set.members.contains(word) {
            self.words_left = self.words_left.checked_sub(1)?;
            self.work_left = self.work_left.checked_sub(set.waiters.len() / 16)?;
            // The waiters that are behind are pending already.
            let idle = set.waiters.iter().enumerate().filter(|(_, w)| w.met == set.words.len());
            self.pending.extend(idle.map(|(index, _)| (name, index)));
            set.words.push(word.into());
            set.members.extend(set.words.last().cloned());
        }
        Some(())
    }

    fn set(&mut self, (nonterminal, kind): SetName) -> &mut Set {
        &mut self.sets[nonterminal][kind as usize]
    }
}
