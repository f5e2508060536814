//! The items, automata and tables of bottom-up parsers.

use serde::{Deserialize, Serialize};

use super::{Grammar, Nonterminal, Rule, RuleId, Sets, State, Symbol, Terminal};
use crate::support::Table;
use crate::text::{Malformed, commas, require};

/// The exercise `slr`.
pub trait BuildSlr {
    /// Builds the LR(0) automaton of `grammar`, and from it and the `sets` the SLR(1) table.
    ///
    /// The grammar is already [augmented](Grammar::augmented), and has no useless symbols. The
    /// table has one row for each distinct set of items. Row 0 is the closure of `S' -> • S`; number
    /// the others as you like. A row has:
    ///
    /// - a shift for each terminal, and a goto for each nonterminal, that stands after a dot;
    /// - for each item `A -> α •`, a reduction on each terminal of Follow(`A`);
    /// - but for `S' -> S •`, [`Action::Accept`] on [`END`](super::END) instead.
    ///
    /// The grammar need not be SLR(1): keep all the actions of a conflict.
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LrTable;
}

/// The exercise `lalr`.
pub trait BuildLalr {
    /// Builds the LALR(1) table from the grammar's `sets` and its LR(0) `automaton`.
    ///
    /// All is as in [`BuildSlr::build`] but the reductions. A state reduces by `A -> α` on the
    /// terminal `t` only if some state of the canonical LR(1) automaton with the same LR(0) items
    /// has `[A -> α •, t]`. Any method will do: merging LR(1) states, propagating look-aheads, or
    /// DeRemer and Pennello's relations.
    fn build(&self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable;
}

/// The rule `S' -> S` of an augmented grammar.
pub const START_RULE: RuleId = RuleId(0);

/// A rule, of whose right side a parser has seen `dot` symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Item {
    pub rule: RuleId,
    pub dot: u32,
}

/// The LR(0) automaton. State 0 is its start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lr0 {
    pub states: Table<State, ItemSet>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ItemSet {
    /// The kernel's items, then the rest of its closure.
    pub items: Vec<Item>,
    /// Sorted by symbol.
    pub moves: Vec<(Symbol, State)>,
}

/// An LR parser's table. Row 0 is its start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LrTable {
    pub rows: Table<State, LrRow>,
}

/// Both lists may be in any order, and an entry that is repeated counts once. Different actions on
/// one terminal are a conflict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LrRow {
    pub actions: Vec<(Terminal, Action)>,
    pub gotos: Vec<(Nonterminal, State)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Shift(State),
    Accept,
    Reduce(RuleId),
}

/// What `%left` and its kin declare. A higher level binds tighter. No exercise needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Precedence {
    pub terminals: Table<Terminal, Option<(u32, Associativity)>>,
    pub rules: Table<RuleId, Option<u32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Associativity {
    Left,
    Right,
    /// `%nonassoc`: two in a row are a syntax error.
    Forbidden,
    /// `%precedence`: two in a row stay a conflict.
    Undeclared,
}

impl Grammar {
    /// This grammar with a new start symbol `S'`, whose one rule `S' -> S` is [`START_RULE`].
    pub fn augmented(&self) -> Grammar {
        let mut grammar = self.clone();
        grammar.start = grammar.add_nonterminal(self.start);
        let first = Rule { lhs: grammar.start, rhs: vec![self.start.into()] };
        grammar.rules = std::iter::once(first).chain(grammar.rules.into_values()).collect();
        grammar
    }
}

impl Item {
    /// The item with the dot in front of the whole right side.
    pub fn start(rule: RuleId) -> Item {
        Item { rule, dot: 0 }
    }

    /// The item with the dot one symbol further on.
    pub fn advanced(self) -> Item {
        Item { dot: self.dot + 1, ..self }
    }

    /// The symbols after the dot.
    #[inline]
    pub fn rest(self, grammar: &Grammar) -> &[Symbol] {
        &grammar.rules[self.rule].rhs[self.dot as usize..]
    }

    /// The symbol after the dot, unless the item is complete.
    #[inline]
    pub fn next(self, grammar: &Grammar) -> Option<Symbol> {
        self.rest(grammar).first().copied()
    }

    /// As `A -> a • B`.
    pub fn show(self, grammar: &Grammar) -> String {
        let rule = &grammar.rules[self.rule];
        let mut names: Vec<&str> = rule.rhs.iter().map(|&symbol| grammar.name(symbol)).collect();
        names.insert(self.dot as usize, "•");
        format!("{} -> {}", grammar.name(rule.lhs), names.join(" "))
    }
}

impl Lr0 {
    /// Where `state` goes on `symbol`.
    #[inline]
    pub fn goto(&self, state: State, symbol: Symbol) -> Option<State> {
        let moves = &self.states[state].moves;
        moves.binary_search_by_key(&symbol, |&(on, _)| on).ok().map(|index| moves[index].1)
    }

    /// Each state with its moves and items.
    pub fn show(&self, grammar: &Grammar) -> String {
        let state = |(id, set): (State, &ItemSet)| {
            let moves = set.moves.iter().map(|&(on, to)| format!(" {}->{to}", grammar.name(on)));
            format!("{id}:{}\n{}\n\n", String::from_iter(moves), self.show_items(grammar, id))
        };
        self.states.iter().map(state).collect()
    }

    /// A line for each item of `state`.
    pub fn show_items(&self, grammar: &Grammar, state: State) -> String {
        Vec::from_iter(self.states[state].items.iter().map(|item| item.show(grammar))).join("\n")
    }
}

impl LrRow {
    /// A row with a shift or a goto for each move of an automaton's state, and no reductions yet.
    pub fn from_moves(moves: &[(Symbol, State)]) -> LrRow {
        let mut row = LrRow { actions: Vec::with_capacity(moves.len()), gotos: Vec::new() };
        for &(symbol, to) in moves {
            match symbol {
                Symbol::Terminal(terminal) => row.actions.push((terminal, Action::Shift(to))),
                Symbol::Nonterminal(nonterminal) => row.gotos.push((nonterminal, to)),
            }
        }
        row
    }

    /// The shifts, then the gotos.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = (Symbol, State)> {
        let shifts = self.actions.iter().filter_map(|&(on, action)| match action {
            Action::Shift(to) => Some((on.into(), to)),
            _ => None,
        });
        shifts.chain(self.gotos.iter().map(|&(on, to)| (on.into(), to)))
    }

    /// The actions on `lookahead`: a shift first, then reductions in the order of their rules.
    pub fn cell(&self, lookahead: Terminal) -> Vec<Action> {
        let on = self.actions.iter().filter(|entry| entry.0 == lookahead);
        let mut actions: Vec<Action> = on.map(|entry| entry.1).collect();
        actions.sort();
        actions.dedup();
        actions
    }
}

impl Action {
    /// As `shift q3` or `reduce A -> a`.
    pub fn show(self, grammar: &Grammar) -> String {
        match self {
            Action::Shift(to) => format!("shift {to}"),
            Action::Accept => "accept".into(),
            Action::Reduce(rule) => format!("reduce {}", grammar.show_rule(rule)),
        }
    }
}

impl LrTable {
    /// A line for each row.
    pub fn show(&self, grammar: &Grammar) -> String {
        let line = |(id, row): (State, &LrRow)| {
            let actions = row.actions.iter().map(|&(on, act)| (on.into(), act.show(grammar)));
            let gotos = row.gotos.iter().map(|&(on, to)| (on.into(), format!("goto {to}")));
            let entry = |(on, what): (Symbol, String)| format!("on {} {what}", grammar.name(on));
            format!("{id}: {}\n", commas(actions.chain(gotos).map(entry)))
        };
        self.rows.iter().map(line).collect()
    }

    /// Checks that there is a row 0, and that every symbol, rule and state that is named exists.
    pub fn verify(&self, grammar: &Grammar) -> Result<(), Malformed> {
        require!(!self.rows.is_empty(), "the table has no rows");
        for (id, row) in self.rows.iter() {
            let has_row = |to| self.rows.get(to).is_some();
            for &(on, action) in &row.actions {
                let exists = match action {
                    Action::Shift(to) => has_row(to),
                    Action::Accept => true,
                    Action::Reduce(rule) => grammar.rules.get(rule).is_some(),
                };
                require!(grammar.has(on), "{id} acts on {on}, which is no terminal");
                require!(exists, "{id} has {action:?}, but there is no such row or rule");
            }
            for &(on, to) in &row.gotos {
                require!(grammar.has(on), "{id} has a goto on {on}, which is no nonterminal");
                require!(has_row(to), "{id} has a goto to {to}, which has no row");
            }
        }
        Ok(())
    }
}
