//! LALR(1) look-aheads by DeRemer and Pennello's method, in time linear in its relations.
//!
//! It finds a Follow set for each *goto* (p, A): what can come after an A that began in state p.
//! For each item `B -> β • A γ` of p, that has First(γ). If γ can vanish, (p, A) also *includes*
//! the set of each goto (p', B) from which β leads to p. A state then reduces by `A -> ω` on the
//! sets of the gotos that it *looks back* to: those from which ω leads to it.
//!
//! The paper gets First(γ) from a relation of its own, *reads*. Here the First sets are given.

use phasebook_core::support::{BitSet, Id, Table};
use phasebook_core::theory::{
    Action, BuildLalr, END, Grammar, ItemSet, Lr0, LrRow, LrTable, Nonterminal, RuleId, START_RULE,
    Sets, State, Symbol, Terminal, components,
};

pub struct Lalr;

type Terminals = BitSet<Terminal>;

impl BuildLalr for Lalr {
    fn build(&self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable {
        let mut gotos = Gotos::new(grammar, automaton);
        let start = grammar.rules[START_RULE].nonterminals().next().expect("S' -> S has an S");
        let whole_input = gotos.find(State(0), start);
        gotos.follow[whole_input].insert(END);
        gotos.relate(grammar, sets, automaton);
        close(&gotos.includes, &mut gotos.follow);

        let mut rows = automaton.states.map(|state| LrRow::from_moves(&state.moves));
        let accepting = automaton.goto(State(0), start.into()).expect("it is a goto");
        rows[accepting].actions.push((END, Action::Accept));
        for (state, reductions) in gotos.lookback.iter() {
            for (rule, origins) in reductions {
                let mut lookaheads = BitSet::new(grammar.terminals.len());
                for &origin in origins {
                    lookaheads.union_with(&gotos.follow[origin]);
                }
                rows[state].actions.reserve_exact(lookaheads.len());
                rows[state].actions.extend(lookaheads.iter().map(|on| (on, Action::Reduce(*rule))));
            }
        }
        LrTable { rows }
    }
}

/// A move on a nonterminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Goto(u32);

impl Id for Goto {
    fn new(index: usize) -> Goto {
        Goto(index as u32)
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// The gotos, and the relations among them.
struct Gotos {
    /// For each state, its gotos, sorted by their nonterminals.
    leaving: Table<State, Vec<(Nonterminal, Goto)>>,
    follow: Table<Goto, Terminals>,
    includes: Table<Goto, Vec<Goto>>,
    /// For each state and rule that is complete in it, the gotos that it looks back to.
    lookback: Table<State, Vec<(RuleId, Vec<Goto>)>>,
}

impl Gotos {
    fn new(grammar: &Grammar, automaton: &Lr0) -> Gotos {
        let mut follow = Table::new();
        let leaving = automaton.states.map(|state| {
            let nonterminals = state.moves.iter().filter_map(|(on, _)| on.nonterminal());
            nonterminals.map(|on| (on, follow.push(BitSet::new(grammar.terminals.len())))).collect()
        });
        let (includes, lookback) =
            (follow.map(|_| Vec::new()), automaton.states.map(|_| Vec::new()));
        Gotos { leaving, follow, includes, lookback }
    }

    /// Walks each rule of each goto's nonterminal through the automaton.
    fn relate(&mut self, grammar: &Grammar, sets: &Sets, automaton: &Lr0) {
        let (alternatives, rests) = (grammar.alternatives(), first_of_rests(grammar, sets));
        // Most rules are short, so the first move of each walk comes from a flat table.
        let mut first_moves = vec![State(0); grammar.symbol_count()];
        for (from, ItemSet { moves, .. }) in automaton.states.iter() {
            for &(on, to) in moves {
                first_moves[grammar.symbol_index(on)] = to;
            }
            for (lhs, origin) in self.leaving[from].clone() {
                for &rule in &alternatives[lhs] {
                    let mut state = from;
                    for (at, &symbol) in grammar.rules[rule].rhs.iter().enumerate() {
                        if let Symbol::Nonterminal(inner) = symbol {
                            self.add_rest(self.find(state, inner), &rests[rule][at], origin);
                        }
                        state = match at {
                            0 => first_moves[grammar.symbol_index(symbol)],
                            _ => automaton.goto(state, symbol).expect("the state has this item"),
                        };
                    }
                    self.add_lookback(state, rule, origin);
                }
            }
        }
    }

    /// `goto` has `rest` after it, in a rule that began at the goto `origin`.
    fn add_rest(&mut self, goto: Goto, rest: &Rest, origin: Goto) {
        self.follow[goto].union_with(&rest.first);
        if rest.vanishes {
            self.includes[goto].push(origin);
        }
    }

    fn add_lookback(&mut self, state: State, rule: RuleId, origin: Goto) {
        match self.lookback[state].iter_mut().find(|(other, _)| *other == rule) {
            Some((_, origins)) => origins.push(origin),
            None => self.lookback[state].push((rule, vec![origin])),
        }
    }

    fn find(&self, state: State, on: Nonterminal) -> Goto {
        let gotos = &self.leaving[state];
        gotos[gotos.partition_point(|&(other, _)| other < on)].1
    }
}

/// What the symbols after some place in a rule can begin with.
#[derive(Clone)]
pub struct Rest {
    pub first: Terminals,
    pub vanishes: bool,
}

/// For each symbol of each rule, the rest of the rule after it.
pub fn first_of_rests(grammar: &Grammar, sets: &Sets) -> Table<RuleId, Vec<Rest>> {
    let none = BitSet::new(grammar.terminals.len());
    let first = sets.first.map(|set| {
        let mut bits = none.clone();
        bits.extend(set.iter().copied());
        bits
    });
    grammar.rules.map(|rule| {
        let mut rest = Rest { first: none.clone(), vanishes: true };
        let mut rests = Vec::new();
        for &symbol in rule.rhs.iter().rev() {
            rests.push(rest.clone());
            if !symbol.nonterminal().is_some_and(|id| sets.nullable.contains(&id)) {
                rest.first.clear();
                rest.vanishes = false;
            }
            match symbol {
                Symbol::Terminal(terminal) => rest.first.insert(terminal),
                Symbol::Nonterminal(id) => rest.first.union_with(&first[id]),
            };
        }
        rests.reverse();
        rests
    })
}

/// Adds to each set all those that `edges` lead to: the paper's *digraph* algorithm. The members
/// of a component end up with one set, and the components that it leads to are finished before it.
fn close(edges: &Table<Goto, Vec<Goto>>, sets: &mut Table<Goto, Terminals>) {
    for component in components(edges) {
        let mut all = sets[component[0]].clone();
        // On a cycle, every member is also the end of some edge.
        for &next in component.iter().flat_map(|&member| &edges[member]) {
            all.union_with(&sets[next]);
        }
        for &member in &component[1..] {
            sets[member] = all.clone();
        }
        sets[component[0]] = all;
    }
}
