//! Removing left recursion, and left factoring.
//!
//! Left recursion goes by Paull's algorithm, applied only among nonterminals that lie on a common
//! cycle, so that the rest of the grammar stays as it was written. The algorithm misses recursion
//! behind a nullable symbol, and cycles `A ⇒+ A`. If any is left, ε-rules and cycles go first.

use std::collections::BTreeSet;

use phasebook_core::support::{BitSet, Table};
use phasebook_core::theory::{Goal, Grammar, Nonterminal, Rule, RuleId, Symbol, TransformGrammar};

pub struct Transform;

impl TransformGrammar for Transform {
    fn transform(&self, grammar: &Grammar, goal: Goal, max_size: usize) -> Option<Grammar> {
        let mut draft = Draft::new(grammar, max_size)?;
        match goal {
            Goal::LeftFactored => draft.factor()?,
            Goal::NoLeftRecursion => {
                draft.remove_left_recursion()?;
                if draft.is_left_recursive() {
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
pub fn left_recursive(grammar: &Grammar) -> Vec<Nonterminal> {
    let corners = Draft::new(grammar, usize::MAX).expect("there is no limit").left_corners();
    corners.ids().filter(|&id| corners[id].contains(id)).collect()
}

type Side = Vec<Symbol>;
type Relation = Table<Nonterminal, BitSet<Nonterminal>>;

/// A grammar being rewritten. A method returns `None` if it grows past its limit.
struct Draft {
    /// Only its symbols are kept up to date.
    names: Grammar,
    sides: Table<Nonterminal, Vec<Side>>,
    /// The first rule of the original that each nonterminal was made for, to be listed next to it.
    origins: Table<Nonterminal, Option<RuleId>>,
    room: usize,
}

impl Draft {
    fn remove_left_recursion(&mut self) -> Option<()> {
        let corners = self.left_corners();
        for lhs in corners.ids().filter(|&id| corners[id].contains(id)) {
            let on_cycle = corners[lhs].iter().filter(|&other| corners[other].contains(lhs));
            for earlier in on_cycle.filter(|&other| other < lhs) {
                self.substitute_first(lhs, earlier)?;
            }
            self.remove_direct_recursion(lhs)?;
        }
        Some(())
    }

    /// `A -> B γ` with `B -> δ1 | δ2` becomes `A -> δ1 γ | δ2 γ`.
    fn substitute_first(&mut self, lhs: Nonterminal, first: Nonterminal) -> Option<()> {
        for side in self.take(lhs) {
            match side.strip_prefix(&[first.into()]) {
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
            self.add(lhs, [&side[..], &[tail.into()]].concat())?;
        }
        for side in recursive {
            self.add(tail, [&side[1..], &[tail.into()]].concat())?;
        }
        self.add(tail, Side::new())
    }

    /// Writes each rule with and without each nullable symbol. Only a new start keeps an ε-rule.
    fn remove_empty_rules(&mut self) -> Option<()> {
        let nullable = self.nullable();
        let with_words = self.least_set(|side, found| {
            side.iter().any(|symbol| symbol.terminal().is_some() || is_in(found, *symbol))
        });
        for lhs in self.sides.ids() {
            for side in self.take(lhs) {
                let mut variants = vec![Side::new()];
                for symbol in side {
                    let without = if is_in(&nullable, symbol) { variants.clone() } else { vec![] };
                    variants.retain(|_| symbol.terminal().is_some() || is_in(&with_words, symbol));
                    variants.iter_mut().for_each(|variant| variant.push(symbol));
                    variants.extend(without);
                    self.room.checked_sub(variants.iter().map(Vec::len).sum())?;
                }
                variants.retain(|variant| !variant.is_empty());
                variants.into_iter().try_for_each(|variant| self.add(lhs, variant))?;
            }
        }
        let old_start = self.names.start;
        if nullable.contains(old_start) {
            let start = self.fresh(old_start);
            self.names.start = start;
            if with_words.contains(old_start) {
                self.add(start, vec![old_start.into()])?;
            }
            self.add(start, Side::new())?;
        }
        Some(())
    }

    /// Nonterminals that derive each other have the same words, so one stands for them all.
    fn remove_cycles(&mut self) -> Option<()> {
        let derives = self.closure(|side| if side.len() == 1 { side } else { &[] });
        let leader = |id| derives[id].iter().find(|&to| derives[to].contains(id)).unwrap_or(id);
        let rename = |symbol: Symbol| symbol.nonterminal().map_or(symbol, |id| leader(id).into());
        for lhs in self.sides.ids() {
            for side in self.take(lhs) {
                let side: Side = side.into_iter().map(rename).collect();
                if side != [leader(lhs).into()] {
                    self.add(leader(lhs), side)?;
                }
            }
        }
        self.names.start = leader(self.names.start);
        Some(())
    }

    /// `A -> α β1 | α β2` becomes `A -> α A'` and `A' -> β1 | β2`, and `A'` has its turn later.
    fn factor(&mut self) -> Option<()> {
        let mut lhs = Nonterminal(0);
        while self.sides.get(lhs).is_some() {
            let mut sides = self.take(lhs);
            while let Some(first) = sides.first().map(|side| side.first().copied()) {
                let mut group: Vec<Side> =
                    sides.extract_if(.., |side| side.first().copied() == first).collect();
                if group.len() == 1 {
                    self.add(lhs, group.remove(0))?;
                    continue;
                }
                let (shared, tail) = (common_prefix(&group), self.fresh(lhs));
                self.add(lhs, [shared, &[tail.into()]].concat())?;
                group.iter().try_for_each(|side| self.add(tail, side[shared.len()..].to_vec()))?;
            }
            lhs.0 += 1;
        }
        Some(())
    }

    fn is_left_recursive(&self) -> bool {
        self.left_corners().iter().any(|(id, corners)| corners.contains(id))
    }

    /// For each `A`, every `B` with `A ⇒+ B α`.
    fn left_corners(&self) -> Relation {
        let nullable = self.nullable();
        self.closure(|side| {
            let vanishing = side.iter().take_while(|&&symbol| is_in(&nullable, symbol)).count();
            &side[..side.len().min(vanishing + 1)]
        })
    }

    /// What each nonterminal leads to in one or more steps, each to a symbol in `part` of a rule.
    fn closure(&self, part: impl Fn(&[Symbol]) -> &[Symbol]) -> Relation {
        let steps = self.sides.map(|sides| {
            let symbols = sides.iter().flat_map(|side| part(side));
            BTreeSet::from_iter(symbols.filter_map(|symbol| symbol.nonterminal()))
        });
        steps.map(|first| {
            let mut reached = BitSet::new(steps.len());
            let mut pending = Vec::from_iter(first);
            while let Some(&next) = pending.pop() {
                if reached.insert(next) {
                    pending.extend(&steps[next]);
                }
            }
            reached
        })
    }

    fn nullable(&self) -> BitSet<Nonterminal> {
        self.least_set(|side, found| side.iter().all(|&symbol| is_in(found, symbol)))
    }

    /// The least set that has each nonterminal with a rule that `qualifies`, given the set.
    fn least_set(
        &self,
        qualifies: impl Fn(&Side, &BitSet<Nonterminal>) -> bool,
    ) -> BitSet<Nonterminal> {
        let mut found = BitSet::new(self.sides.len());
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for (lhs, sides) in self.sides.iter().rev() {
                grew |= sides.iter().any(|side| qualifies(side, &found)) && found.insert(lhs);
            }
        }
        found
    }

    fn new(grammar: &Grammar, room: usize) -> Option<Draft> {
        let sides = grammar.nonterminals.map(|_| Vec::new());
        let origins = grammar.alternatives().map(|rules| rules.first().copied());
        let mut draft = Draft { names: grammar.clone(), sides, origins, room };
        grammar.rules.values().try_for_each(|rule| draft.add(rule.lhs, rule.rhs.clone()))?;
        Some(draft)
    }

    fn fresh(&mut self, like: Nonterminal) -> Nonterminal {
        self.sides.push(Vec::new());
        self.origins.push(self.origins[like]);
        self.names.add_nonterminal(like)
    }

    fn add(&mut self, lhs: Nonterminal, side: Side) -> Option<()> {
        self.room = self.room.checked_sub(1 + side.len())?;
        self.sides[lhs].push(side);
        Some(())
    }

    /// Removes the rules of `lhs`, and returns each of them once.
    fn take(&mut self, lhs: Nonterminal) -> Vec<Side> {
        let mut sides = std::mem::take(&mut self.sides[lhs]);
        self.room += sides.iter().map(|side| 1 + side.len()).sum::<usize>();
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

fn is_in(set: &BitSet<Nonterminal>, symbol: Symbol) -> bool {
    symbol.nonterminal().is_some_and(|id| set.contains(id))
}

fn common_prefix(sides: &[Side]) -> &[Symbol] {
    let shared = |side: &Side| side.iter().zip(&sides[0]).take_while(|(a, b)| a == b).count();
    &sides[0][..sides.iter().map(shared).min().unwrap_or(0)]
}
