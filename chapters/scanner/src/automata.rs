//! From a specification's rules to a minimal DFA for each start condition.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::support::Table;
use phasebook_core::text::ReadError;
use phasebook_core::theory::{
    BuildDfa, BuildNfa, Dfa, MinimizeDfa, Nfa, NfaState, ParseRegex, Regex, State, Token,
};

use crate::flex::{Pattern, Rule, Spec, fail};

/// The patterns' trees may be this many times as large as the DFAs.
const NODES_PER_STATE: usize = 10;

/// The phases that make patterns into automata.
pub struct Tools<'a> {
    pub parser: &'a dyn ParseRegex,
    pub thompson: &'a dyn BuildNfa,
    pub subset: &'a dyn BuildDfa,
    pub minimize: &'a dyn MinimizeDfa,
    /// For all the DFAs together.
    pub max_states: usize,
}

#[derive(Debug)]
pub enum Refusal {
    Pattern(ReadError),
    TooManyStates,
}

pub struct Automata {
    /// Their tokens are the specification's rules.
    pub dfas: Vec<Dfa>,
    /// For each condition, its DFA within a line and its DFA at the start of one.
    pub starts: Vec<[usize; 2]>,
    /// For a rule with trailing context: a DFA for its head, and one for the context backwards.
    pub splits: Table<Token, Option<[Dfa; 2]>>,
}

impl Automata {
    pub fn new(spec: &Spec, tools: &Tools) -> Result<Automata, Refusal> {
        let nodes = tools.max_states.saturating_mul(NODES_PER_STATE);
        let mut builder = Builder { tools, states: tools.max_states, nodes };
        let (mut nfas, mut splits) = (Table::new(), Table::new());
        for rule in spec.rules.values() {
            let (nfa, split) = builder.rule(spec, rule)?;
            nfas.push(nfa);
            splits.push(split);
        }

        // Conditions with the same rules share a DFA.
        let (mut dfas, mut built) = (Vec::new(), BTreeMap::new());
        let mut starts = vec![[0; 2]; spec.conditions.len()];
        for (condition, starts) in starts.iter_mut().enumerate() {
            for (start, at_line_start) in starts.iter_mut().zip([false, true]) {
                match built.entry(rules_in_force(spec, condition, at_line_start)) {
                    Entry::Vacant(entry) => {
                        let parts = entry.key().iter().map(|&id| (id, &nfas[id]));
                        dfas.push(builder.dfa(&union(parts))?);
                        *start = *entry.insert(dfas.len() - 1);
                    }
                    Entry::Occupied(entry) => {
                        *start = *entry.get();
                        // Each condition still gets its own copy in the engine's table.
                        if !at_line_start {
                            builder.charge(&dfas[*start])?;
                        }
                    }
                }
            }
        }
        Ok(Automata { dfas, starts, splits })
    }

    /// The rules that win on some non-empty text, or at the end of the input.
    pub fn matching_rules(&self, spec: &Spec) -> BTreeSet<Token> {
        let mut rules = BTreeSet::from_iter(spec.conditions.iter().filter_map(|c| c.at_end));
        for dfa in &self.dfas {
            let entered = dfa.states.values().flat_map(|state| state.next.values().flatten());
            rules.extend(entered.filter_map(|&state| dfa.states[state].accept));
        }
        rules
    }
}

/// An NFA that accepts the words of each part as that part's token.
pub fn union<'a>(parts: impl IntoIterator<Item = (Token, &'a Nfa)>) -> Nfa {
    let mut all = Nfa::new();
    for (token, part) in parts {
        let offset = all.states.next_id().0;
        let moved = |state: State| State(state.0 + offset);
        all.add_epsilon(all.start, moved(part.start));
        for state in part.states.values() {
            all.states.push(NfaState {
                epsilon: state.epsilon.iter().copied().map(moved).collect(),
                edges: state.edges.iter().map(|&(bytes, to)| (bytes, moved(to))).collect(),
                accept: state.accept.and(Some(token)),
            });
        }
    }
    all
}

/// The rules with patterns that apply in `condition`, within a line or at the start of one.
fn rules_in_force(spec: &Spec, condition: usize, at_line_start: bool) -> Vec<Token> {
    let fits = |pattern: &Pattern| at_line_start || !pattern.at_line_start;
    let applies = |rule: &Rule| {
        rule.conditions.contains(&condition) && rule.pattern.as_ref().is_some_and(fits)
    };
    spec.rules.ids().filter(|&id| applies(&spec.rules[id])).collect()
}

fn reversed(regex: &Regex) -> Regex {
    let inside = |inner: &Regex| Box::new(reversed(inner));
    match regex {
        Regex::Epsilon | Regex::Class(_) => regex.clone(),
        Regex::Concat(parts) => Regex::Concat(parts.iter().rev().map(reversed).collect()),
        Regex::Alt(parts) => Regex::Alt(parts.iter().map(reversed).collect()),
        Regex::Star(inner) => Regex::Star(inside(inner)),
        Regex::Plus(inner) => Regex::Plus(inside(inner)),
        Regex::Optional(inner) => Regex::Optional(inside(inner)),
        &Regex::Repeat { ref inner, min, max } => Regex::Repeat { inner: inside(inner), min, max },
    }
}

/// The tools, with what is left of the limits.
struct Builder<'a> {
    tools: &'a Tools<'a>,
    states: usize,
    nodes: usize,
}

impl Builder<'_> {
    /// The NFA of all that a rule looks at, and its entry in [`Automata::splits`].
    fn rule(&mut self, spec: &Spec, rule: &Rule) -> Result<(Nfa, Option<[Dfa; 2]>), Refusal> {
        let Some(pattern) = &rule.pattern else { return Ok((Nfa::new(), None)) };
        let head = self.parse(spec, rule, &pattern.head)?;
        let Some(context) = &pattern.trailing else { return Ok((self.nfa(&head)?, None)) };
        let context = self.parse(spec, rule, context)?;
        let halves = [self.nfa(&head)?, self.nfa(&reversed(&context))?];
        let split = [self.dfa(&halves[0])?, self.dfa(&halves[1])?];
        Ok((self.nfa(&Regex::Concat(vec![head, context]))?, Some(split)))
    }

    fn parse(&self, spec: &Spec, rule: &Rule, part: &str) -> Result<Regex, Refusal> {
        // The parentheses also keep a `^` or `$` that is left from being taken as an anchor.
        let flags = if spec.ignores_case { "?i:" } else { "" };
        let regex = self.tools.parser.parse(&format!("({flags}{part})"));
        regex
            .or_else(|error| fail(rule.line, format!("in `{}`: {}", rule.text, error.message)))
            .map_err(Refusal::Pattern)
    }

    fn nfa(&mut self, regex: &Regex) -> Result<Nfa, Refusal> {
        self.nodes = self.nodes.checked_sub(regex.size()).ok_or(Refusal::TooManyStates)?;
        Ok(self.tools.thompson.build(regex))
    }

    fn dfa(&mut self, nfa: &Nfa) -> Result<Dfa, Refusal> {
        let dfa = self.tools.subset.build(nfa, self.states).ok_or(Refusal::TooManyStates)?;
        self.charge(&dfa)?;
        Ok(self.tools.minimize.minimize(&dfa))
    }

    fn charge(&mut self, dfa: &Dfa) -> Result<(), Refusal> {
        self.states = self.states.checked_sub(dfa.states.len()).ok_or(Refusal::TooManyStates)?;
        Ok(())
    }
}
