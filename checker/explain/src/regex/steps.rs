//! The constructions on automata, as they are done by hand.

use std::collections::VecDeque;

use phasebook_automata::compare::sample;
use phasebook_automata::moore::{self, Partition};
use phasebook_automata::simulate::Simulation;
use phasebook_automata::thompson::Thompson;
use phasebook_core::support::Id;
use phasebook_core::text::commas;
use phasebook_core::theory::{BuildNfa, Dfa, Nfa, Regex, State};
use phasebook_draw::graph::Graph;
use phasebook_draw::table::Table;
use phasebook_draw::theory::automaton;

use super::{dfa_graph, letter, number, state_label};
use crate::{Detail, Document, counted, quoted};

pub fn nfa_table(nfa: &Nfa, with_closures: bool) -> Table {
    let mut simulation = Simulation::new(nfa);
    let columns = 3 + usize::from(with_closures);
    let header = ["state", "moves", "ε-edges", "ε-closure"];
    Table::new(&header[..columns]).with_rows(nfa.states.iter().map(|(id, state)| {
        let label = state_label(number(id), id == nfa.start, state.accept.is_some());
        let moves = commas(state.edges.iter().map(|(on, to)| format!("{on} → {}", to.0)));
        let closure = with_closures.then(|| set(&simulation.closure(&[id])));
        [label, moves, commas(state.epsilon.iter().map(|to| to.0))].into_iter().chain(closure)
    }))
}

/// The fragment of each subtree, from the leaves up.
pub fn fragments(document: &mut Document, detail: Detail, regex: &Regex) {
    fn subtrees<'a>(regex: &'a Regex, found: &mut Vec<&'a Regex>) {
        if !matches!(regex, Regex::Repeat { max: Some(0), .. }) {
            regex.parts().iter().for_each(|part| subtrees(part, found));
        }
        found.extend((!found.contains(&regex)).then_some(regex));
    }
    let mut parts = Vec::new();
    subtrees(regex, &mut parts);
    let nfas: Vec<Nfa> = parts.iter().map(|part| Thompson.build(part)).collect();
    let rows =
        parts.iter().zip(&nfas).map(|(part, nfa)| [part.to_string(), nfa.states.len().to_string()]);
    let table = Table::new(["fragment for", "states"]).align_right([1]).with_rows(rows);
    document.steps(detail, table, |row| {
        (format!("The fragment for {}.", parts[row]), Some(automaton(&nfas[row], number)))
    });
}

/// Each move of the DFA, with the NFA states that it stands for.
pub fn subsets(document: &mut Document, detail: Detail, nfa: &Nfa, dfa: &Dfa) {
    let mut simulation = Simulation::new(nfa);
    let mut table = Table::new(["from", "on", "moves to", "whose ε-closure is", "state"]);
    let first = simulation.closure(&[nfa.start]);
    table.row(["start".into(), String::new(), set(&[nfa.start]), set(&first), letter(dfa.start)]);
    let mut frames =
        vec![(format!("{} is the closure of the start.", letter(dfa.start)), first.clone())];
    let mut is_known = dfa.states.map(|_| false);
    is_known[dfa.start] = true;
    let mut pending = VecDeque::from([(dfa.start, first)]);
    while let Some((from, subset)) = pending.pop_front() {
        for (&bytes, &to) in dfa.alphabet.letters.values().zip(dfa.states[from].next.values()) {
            let Some(to) = to else { continue };
            let moved = simulation.moves(&subset, sample(bytes));
            let closure = simulation.closure(&moved);
            let is_new = !std::mem::replace(&mut is_known[to], true);
            let name = format!("{}{}", letter(to), if is_new { " (new)" } else { "" });
            frames.push((format!("On {bytes}, {} goes to {name}.", letter(from)), closure.clone()));
            table.row([letter(from), bytes.to_string(), set(&moved), set(&closure), name]);
            pending.extend(is_new.then_some((to, closure)));
        }
    }
    document.steps(detail, table, |row| {
        (frames[row].0.clone(), Some(marked(automaton(nfa, number), &frames[row].1)))
    });
}

/// Moore's rounds. States are named by letters, and the dead state is `∅`.
pub fn partitions(document: &mut Document, detail: Detail, dfa: &Dfa) {
    let rounds = moore::rounds(dfa);
    let block = |block: &Vec<Option<State>>| {
        format!("{{{}}}", commas(block.iter().map(|state| state.map_or("∅".into(), letter))))
    };
    let blocks = |partition: &Partition| Vec::from_iter(partition.iter().map(block)).join(" ");
    let rows = rounds.iter().enumerate().map(|(round, all)| [round.to_string(), blocks(all)]);
    document.steps(detail, Table::new(["round", "blocks"]).with_rows(rows), |round| {
        let is_new = |block: &&Vec<_>| round > 0 && !rounds[round - 1].contains(block);
        let split: Vec<State> =
            rounds[round].iter().filter(is_new).flatten().flatten().copied().collect();
        let caption = match round {
            0 => "The empty word tells accepting states from the rest.".into(),
            _ => format!("A word of {} tells the marked states apart.", counted(round, "letter")),
        };
        (caption, Some(marked(dfa_graph(dfa, letter), &split)))
    });
    let has_dead = rounds[0].iter().flatten().any(Option::is_none);
    let dead = if has_dead { " Missing moves lead to ∅, whose block is left out." } else { "" };
    document.text(format!("The next round splits nothing, so each block becomes a state.{dead}"));
}

/// The states that a DFA goes through on `text`.
pub fn run(document: &mut Document, detail: Detail, dfa: &Dfa, text: &[u8]) {
    let mut bytes = text.iter();
    let states = std::iter::successors(Some(dfa.start), |&state| dfa.step(state, *bytes.next()?));
    let states: Vec<State> = states.take(crate::MAX_STEPPED).collect();
    let row = |(at, &state)| [quoted(&text[..at]), number(state), quoted(&text[at..])];
    let table = Table::new(["read", "state", "left"]).with_rows(states.iter().enumerate().map(row));
    document.steps(detail, table, |at| {
        let caption = format!("After {}, the state is {}.", quoted(&text[..at]), states[at].0);
        (caption, Some(marked(dfa_graph(dfa, number), &states[at..=at])))
    });
}

fn marked(mut graph: Graph, states: &[State]) -> Graph {
    states.iter().for_each(|state| graph.nodes[state.index()].is_marked = true);
    graph
}

fn set(states: &[State]) -> String {
    format!("{{{}}}", commas(std::collections::BTreeSet::from_iter(states.iter().map(|s| s.0))))
}
