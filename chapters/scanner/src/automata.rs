//! From a specification's rules to a minimal DFA for each start condition.

use std::collections::{BTreeMap, BTreeSet};

use phasebook_core::support::Table;
use phasebook_core::text::ReadError;
use phasebook_core::theory::{
    BuildDfa, BuildNfa, Dfa, MinimizeDfa, Nfa, NfaState, ParseRegex, Regex, State, Token,
};

use crate::flex::{Rule, Spec, fail};

/// The phases that make patterns into automata.
pub struct Tools<'a> {
    pub parser: &'a dyn ParseRegex,
    pub thompson: &'a dyn BuildNfa,
    pub subset: &'a dyn BuildDfa,
    pub minimize: &'a dyn MinimizeDfa,
    /// For all the DFAs together. The patterns' trees may be ten times as large.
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
        let mut builder =
            Builder { tools, states: tools.max_states, nodes: tools.max_states.saturating_mul(10) };
        let mut automata = Automata { dfas: Vec::new(), starts: Vec::new(), splits: Table::new() };
        let mut nfas: Table<Token, Option<Nfa>> = Table::new();
        for rule in spec.rules.values() {
            let (whole, split) = match parse(spec, rule, tools.parser).map_err(Refusal::Pattern)? {
                Some((head, Some(context))) => {
                    let halves = [builder.nfa(&head)?, builder.nfa(&reversed(&context))?];
                    let split = [builder.dfa(&halves[0])?, builder.dfa(&halves[1])?];
                    (Some(Regex::Concat(vec![head, context])), Some(split))
                }
                plain => (plain.map(|(head, _)| head), None),
            };
            nfas.push(whole.map(|regex| builder.nfa(&regex)).transpose()?);
            automata.splits.push(split);
        }

        let mut built: BTreeMap<Vec<Token>, usize> = BTreeMap::new();
        for condition in 0..spec.conditions.len() {
            let mut starts = [0; 2];
            for (start, at_line_start) in starts.iter_mut().zip([false, true]) {
                let applies = |rule: &Rule| {
                    let fits = rule.pattern.as_ref().map(|p| at_line_start || !p.at_line_start);
                    fits == Some(true) && rule.conditions.contains(&condition)
                };
                let rules = Vec::from_iter(spec.rules.ids().filter(|&id| applies(&spec.rules[id])));
                if !built.contains_key(&rules) {
                    let parts = rules.iter().filter_map(|&id| Some((id, nfas[id].as_ref()?)));
                    automata.dfas.push(builder.dfa(&union(parts))?);
                } else if !at_line_start {
                    // Each condition gets its own copy in the engine's table.
                    builder.charge(&automata.dfas[built[&rules]])?;
                }
                *start = *built.entry(rules).or_insert(automata.dfas.len() - 1);
            }
            automata.starts.push(starts);
        }
        Ok(automata)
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

/// A rule's head and trailing context, unless it is `<<EOF>>`.
fn parse(
    spec: &Spec,
    rule: &Rule,
    parser: &dyn ParseRegex,
) -> Result<Option<(Regex, Option<Regex>)>, ReadError> {
    let Some(pattern) = &rule.pattern else { return Ok(None) };
    let parse = |text: &String| {
        // The parentheses also keep a `^` or `$` that is left from being taken as an anchor.
        let flags = if spec.ignores_case { "?i:" } else { "" };
        let regex = parser.parse(&format!("({flags}{text})"));
        regex.or_else(|error| fail(rule.line, format!("in `{}`: {}", rule.text, error.message)))
    };
    Ok(Some((parse(&pattern.head)?, pattern.trailing.as_ref().map(parse).transpose()?)))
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
