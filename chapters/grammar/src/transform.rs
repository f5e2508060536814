//! Removing left recursion, and left factoring.
//!
//! Left recursion goes by Paull's algorithm, applied only among nonterminals that lie on a common
//! cycle, so that the rest of the grammar stays as it was written. The algorithm misses recursion
//! behind a nullable symbol, and cycles `A ⇒+ A`. If any is left, ε-rules and cycles go first.
//!
//! Finding left recursion takes linear time. Removing it can make a grammar exponentially larger,
//! so each rule that is added counts against a limit.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{
    FreshNames, Goal, Grammar, Nonterminal, Rule, RuleId, Symbol, TransformGrammar, components,
};

pub struct Transform;

impl TransformGrammar for Transform {
    fn transform(&self, grammar: &Grammar, goal: Goal, max_size: usize) -> Option<Grammar> {
        let mut draft = Draft::new(grammar, max_size)?;
        match goal {
            Goal::LeftFactored => draft.factor()?,
            Goal::NoLeftRecursion => {
                draft.remove_left_recursion()?;
                if !draft.left_cycles().is_empty() {
                    draft = Draft::new(grammar, max_size)?;
                    draft.remove_empty_rules()?;
                    draft.remove_cycles()?;
                    draft.remove_left_recursion()?;
                }
            }
        }
        Some(draft.finish())
    }
}

/// The nonterminals `A` with a derivation `A ⇒+ A α`.
pub fn left_recursive(grammar: &Grammar) -> BTreeSet<Nonterminal> {
    let draft = Draft::new(grammar, usize::MAX).expect("there is no limit");
    draft.left_cycles().into_iter().flatten().collect()
}

/// The right side of a rule.
type Side = Vec<Symbol>;
type Nonterminals = BitSet<Nonterminal>;

/// A grammar being rewritten. A method returns `None` if it grows past its limit.
struct Draft {
    /// Only its symbols are kept up to date.
    names: Grammar,
    fresh_names: FreshNames,
    sides: Table<Nonterminal, Vec<Side>>,
    /// The first rule of the original that each nonterminal was made for, to be listed next to it.
    origins: Table<Nonterminal, Option<RuleId>>,
    /// How many more symbols the rules may have.
    room: usize,
}

/// The transformations.
impl Draft {
    fn remove_left_recursion(&mut self) -> Option<()> {
        for cycle in self.left_cycles() {
            for (index, &lhs) in cycle.iter().enumerate() {
                for &earlier in &cycle[..index] {
                    self.substitute_first(lhs, earlier)?;
                }
                self.remove_direct_recursion(lhs)?;
            }
        }
        Some(())
    }

    /// `A -> B γ` with `B -> δ1 | δ2` becomes `A -> δ1 γ | δ2 γ`.
    fn substitute_first(&mut self, lhs: Nonterminal, first: Nonterminal) -> Option<()> {
        let prefix = [Symbol::from(first)];
        if !self.sides[lhs].iter().any(|side| side.starts_with(&prefix)) {
            return Some(());
        }
        for side in self.take(lhs) {
            match side.strip_prefix(&prefix) {
                None => self.add(lhs, side)?,
                Some(rest) => {
                    for start in self.sides[first].clone() {
                        self.add(lhs, [&start, rest].concat())?;
                    }
                }
            }
        }
        Some(())
    }

    /// `A -> A α | β` becomes `A -> β A'` and `A' -> α A' | ε`.
    fn remove_direct_recursion(&mut self, lhs: Nonterminal) -> Option<()> {
        let itself = [Symbol::from(lhs)];
        let sides = self.take(lhs).into_iter().filter(|side| *side != itself);
        let (recursive, others): (Vec<_>, Vec<_>) = sides.partition(|s| s.starts_with(&itself));
        if recursive.is_empty() {
            return others.into_iter().try_for_each(|side| self.add(lhs, side));
        }
        let tail = self.fresh(lhs);
        for side in others {
            self.add(lhs, followed_by(&side, tail))?;
        }
        for side in recursive {
            self.add(tail, followed_by(&side[1..], tail))?;
        }
        self.add(tail, Side::new())
    }

    /// Writes each rule with and without each nullable symbol. Only a new start keeps an ε-rule.
    fn remove_empty_rules(&mut self) -> Option<()> {
        let (nullable, non_empty) = (self.nullable(), self.non_empty());
        for lhs in self.sides.ids() {
            for side in self.take(lhs) {
                for version in versions(&side, &nullable, &non_empty, self.room)? {
                    self.add(lhs, version)?;
                }
            }
        }
        let old_start = self.names.start;
        if nullable.contains(old_start) {
            let start = self.fresh(old_start);
            self.names.start = start;
            if non_empty.contains(old_start) {
                self.add(start, vec![old_start.into()])?;
            }
            self.add(start, Side::new())?;
        }
        Some(())
    }

    /// Nonterminals that derive each other have the same words, so the first stands for them all.
    fn remove_cycles(&mut self) -> Option<()> {
        let mut leader: Table<Nonterminal, Nonterminal> = self.sides.ids().collect();
        for cycle in self.cycles(|side| if side.len() == 1 { side } else { &[] }) {
            for &member in &cycle {
                leader[member] = cycle[0];
            }
        }
        let rename = |symbol: Symbol| symbol.nonterminal().map_or(symbol, |id| leader[id].into());
        for lhs in self.sides.ids() {
            for side in self.take(lhs) {
                let side: Side = side.into_iter().map(rename).collect();
                if side != [leader[lhs].into()] {
                    self.add(leader[lhs], side)?;
                }
            }
        }
        self.names.start = leader[self.names.start];
        Some(())
    }

    /// `A -> α β1 | α β2` becomes `A -> α A'` and `A' -> β1 | β2`, and `A'` has its turn later.
    fn factor(&mut self) -> Option<()> {
        let mut lhs = Nonterminal(0);
        while self.sides.get(lhs).is_some() {
            for group in group_by_first_symbol(self.take(lhs)) {
                if let [only] = &group[..] {
                    self.add(lhs, only.clone())?;
                    continue;
                }
                let (shared, tail) = (common_prefix(&group), self.fresh(lhs));
                self.add(lhs, followed_by(shared, tail))?;
                for side in &group {
                    self.add(tail, side[shared.len()..].to_vec())?;
                }
            }
            lhs.0 += 1;
        }
        Some(())
    }
}

/// What the transformations need to know. Each takes linear time, but for sorting its result.
impl Draft {
    /// The groups of nonterminals in which `A ⇒+ B α` for any two, or any one and itself.
    fn left_cycles(&self) -> Vec<Vec<Nonterminal>> {
        let nullable = self.nullable();
        self.cycles(|side| {
            let last = side.iter().position(|&symbol| !is_in(&nullable, symbol));
            last.map_or(side, |last| &side[..=last])
        })
    }

    /// The groups that lie on a common cycle, if a nonterminal leads to `part` of each rule.
    fn cycles(&self, part: impl Fn(&[Symbol]) -> &[Symbol]) -> Vec<Vec<Nonterminal>> {
        let edges = self.sides.map(|sides| {
            let symbols = sides.iter().flat_map(|side| part(side));
            Vec::from_iter(symbols.filter_map(|symbol| symbol.nonterminal()))
        });
        let mut groups = components(&edges);
        groups.retain(|group| match group[..] {
            [only] => edges[only].contains(&only),
            _ => true,
        });
        groups.sort_unstable();
        groups
    }

    /// The nonterminals that derive ε: those with a rule whose symbols all do.
    fn nullable(&self) -> Nonterminals {
        self.least_set(Side::len)
    }

    /// Those that derive some other word: they have a rule with a terminal, or with one of them.
    fn non_empty(&self) -> Nonterminals {
        let has_terminal = |side: &Side| side.iter().any(|symbol| symbol.terminal().is_some());
        self.least_set(|side| if has_terminal(side) { 0 } else { 1 })
    }

    /// The least set that has a rule's left side if it has `needed` of the symbols on its right.
    /// Each rule counts down as its symbols are found.
    fn least_set(&self, needed: impl Fn(&Side) -> usize) -> Nonterminals {
        let (mut missing, mut pending) = (Table::<RuleId, usize>::new(), Vec::new());
        let mut uses = self.sides.map(|_| Vec::new());
        for (lhs, sides) in self.sides.iter() {
            for side in sides {
                let rule = missing.push(needed(side));
                if missing[rule] == 0 {
                    pending.push(lhs);
                }
                for used in side.iter().filter_map(|symbol| symbol.nonterminal()) {
                    uses[used].push((lhs, rule));
                }
            }
        }
        let mut found = BitSet::new(self.sides.len());
        while let Some(next) = pending.pop() {
            if found.insert(next) {
                for &(lhs, rule) in &uses[next] {
                    missing[rule] = missing[rule].saturating_sub(1);
                    if missing[rule] == 0 {
                        pending.push(lhs);
                    }
                }
            }
        }
        found
    }
}

/// Keeping the rules.
impl Draft {
    fn new(grammar: &Grammar, room: usize) -> Option<Draft> {
        let sides = grammar.nonterminals.map(|_| Vec::new());
        let origins = grammar.alternatives().map(|rules| rules.first().copied());
        let (names, fresh_names) = (grammar.clone(), FreshNames::new(grammar));
        let mut draft = Draft { names, fresh_names, sides, origins, room };
        for rule in grammar.rules.values() {
            draft.add(rule.lhs, rule.rhs.clone())?;
        }
        Some(draft)
    }

    fn fresh(&mut self, like: Nonterminal) -> Nonterminal {
        self.sides.push(Vec::new());
        self.origins.push(self.origins[like]);
        let name = self.fresh_names.like(&self.names.nonterminals[like]);
        self.names.nonterminals.push(name)
    }

    fn add(&mut self, lhs: Nonterminal, side: Side) -> Option<()> {
        self.room = self.room.checked_sub(size(&side))?;
        self.sides[lhs].push(side);
        Some(())
    }

    /// Removes the rules of `lhs`, and returns each of them once.
    fn take(&mut self, lhs: Nonterminal) -> Vec<Side> {
        let mut sides = std::mem::take(&mut self.sides[lhs]);
        self.room += sides.iter().map(size).sum::<usize>();
        let mut seen = BTreeSet::new();
        sides.retain(|side| seen.insert(side.clone()));
        sides
    }

    fn finish(mut self) -> Grammar {
        let mut order: Vec<Nonterminal> = self.sides.ids().collect();
        order.sort_by_key(|&id| self.origins[id]);
        let rules_of = |lhs| self.take(lhs).into_iter().map(move |rhs| Rule { lhs, rhs });
        let rules = order.into_iter().flat_map(rules_of).collect();
        Grammar { rules, ..self.names }
    }
}

/// Each way to keep or drop the nullable symbols of `side` and leave something, within `room`.
fn versions(
    side: &[Symbol],
    nullable: &Nonterminals,
    non_empty: &Nonterminals,
    room: usize,
) -> Option<Vec<Side>> {
    let mut versions = vec![Side::new()];
    for &symbol in side {
        let mut longer = Vec::new();
        // A nonterminal that derives only ε will have no rules, so it is never kept.
        if symbol.terminal().is_some() || is_in(non_empty, symbol) {
            longer.extend(versions.iter().map(|version| followed_by(version, symbol)));
        }
        if is_in(nullable, symbol) {
            longer.append(&mut versions);
        }
        versions = longer;
        room.checked_sub(versions.iter().map(Side::len).sum())?;
    }
    versions.retain(|version| !version.is_empty());
    Some(versions)
}

/// The groups come in the order of their first members.
fn group_by_first_symbol(sides: Vec<Side>) -> Vec<Vec<Side>> {
    let (mut groups, mut numbers) = (Vec::<Vec<Side>>::new(), BTreeMap::new());
    for side in sides {
        let number = *numbers.entry(side.first().copied()).or_insert(groups.len());
        match groups.get_mut(number) {
            Some(group) => group.push(side),
            None => groups.push(vec![side]),
        }
    }
    groups
}

fn common_prefix(sides: &[Side]) -> &[Symbol] {
    let shared = |side: &Side| side.iter().zip(&sides[0]).take_while(|(a, b)| a == b).count();
    &sides[0][..sides.iter().map(shared).min().unwrap_or(0)]
}

fn followed_by(symbols: &[Symbol], last: impl Into<Symbol>) -> Side {
    [symbols, &[last.into()]].concat()
}

/// A rule's share of [`Grammar::size`].
fn size(side: &Side) -> usize {
    1 + side.len()
}

fn is_in(set: &Nonterminals, symbol: Symbol) -> bool {
    symbol.nonterminal().is_some_and(|id| set.contains(id))
}
