//! Hopcroft's minimisation, in O(m log n) time for n states and m moves.
//!
//! States start in one block for each token. A block is split whenever a letter takes only some
//! of its states into some block, the *splitter*. Of the two halves, only the smaller has to be a
//! splitter again, so a state is in a splitter at most log n times. The textbook's dead state is
//! left out: in exchange, every one of the first blocks is a splitter.

use std::ops::Range;

use phasebook_core::support::Table;
use phasebook_core::theory::{Dfa, Letter, MinimizeDfa, State};

pub struct Minimize;

type Predecessors = Table<State, Vec<(Letter, State)>>;

impl MinimizeDfa for Minimize {
    fn minimize(&self, dfa: &Dfa) -> Dfa {
        let predecessors = predecessors(dfa);
        let mut partition = Partition::by_token(dfa, live_states(dfa, &predecessors));
        let mut sources: Table<Letter, Vec<State>> = dfa.alphabet.letters.map(|_| Vec::new());

        // A split puts its smaller half at the end, so the list of blocks is also the worklist.
        let mut splitter = 0;
        while let Some(block) = partition.blocks.get(splitter) {
            for &state in &partition.members[block.span.clone()] {
                for &(letter, from) in &predecessors[state] {
                    sources[letter].push(from);
                }
            }
            for states in sources.values_mut() {
                partition.split_off(states);
                states.clear();
            }
            splitter += 1;
        }
        merge_blocks(dfa, &partition)
    }
}

/// The moves into each state. Whatever moves into a live state is itself live.
fn predecessors(dfa: &Dfa) -> Predecessors {
    let mut predecessors = dfa.states.map(|_| Vec::new());
    for (from, state) in dfa.states.iter() {
        for (letter, &next) in state.next.iter() {
            if let Some(to) = next {
                predecessors[to].push((letter, from));
            }
        }
    }
    predecessors
}

/// The states from which some word is accepted.
fn live_states(dfa: &Dfa, predecessors: &Predecessors) -> Vec<State> {
    let mut is_live = dfa.states.map(|state| state.accept.is_some());
    let mut pending: Vec<State> = dfa.states.ids().filter(|&state| is_live[state]).collect();
    while let Some(state) = pending.pop() {
        for &(_, from) in &predecessors[state] {
            if !is_live[from] {
                is_live[from] = true;
                pending.push(from);
            }
        }
    }
    dfa.states.ids().filter(|&state| is_live[state]).collect()
}

/// One state for each block that the start reaches, numbered breadth first.
fn merge_blocks(dfa: &Dfa, partition: &Partition) -> Dfa {
    let mut minimal = Dfa::new(dfa.alphabet.clone());
    // An old state for each new one, and the new state of each block that has been reached.
    let mut representatives = Table::filled(1, dfa.start);
    let mut numbers = vec![None; partition.blocks.len()];
    if let Some(block) = partition.block_of[dfa.start] {
        numbers[block] = Some(minimal.start);
    }
    while let Some(&old) = representatives.get(minimal.states.next_id()) {
        let new = minimal.add_state(dfa.states[old].accept);
        minimal.states[new].next = dfa.states[old].next.map(|&next| {
            let to = next?;
            let block = partition.block_of[to]?;
            Some(*numbers[block].get_or_insert_with(|| representatives.push(to)))
        });
    }
    minimal
}

/// Blocks of states, each a span of one array, so that a split costs only the states that move.
struct Partition {
    members: Vec<State>,
    blocks: Vec<Block>,
    /// `None` for a dead state.
    block_of: Table<State, Option<usize>>,
    /// Where each live state is in `members`.
    position: Table<State, usize>,
}

struct Block {
    span: Range<usize>,
    /// During a split, how many states at the front of the span are leaving.
    marked: usize,
}

impl Partition {
    fn by_token(dfa: &Dfa, mut members: Vec<State>) -> Partition {
        let token = |state: &State| dfa.states[*state].accept;
        members.sort_by_key(token);
        let (mut block_of, mut position) = (dfa.states.map(|_| None), dfa.states.map(|_| 0));
        let mut blocks: Vec<Block> = Vec::new();
        for alike in members.chunk_by(|a, b| token(a) == token(b)) {
            let start = blocks.last().map_or(0, |block| block.span.end);
            for (at, &state) in (start..).zip(alike) {
                (block_of[state], position[state]) = (Some(blocks.len()), at);
            }
            blocks.push(Block { span: start..start + alike.len(), marked: 0 });
        }
        Partition { members, blocks, block_of, position }
    }

    /// Parts `states` from the others in their blocks.
    fn split_off(&mut self, states: &[State]) {
        let mut touched = Vec::new();
        for &state in states {
            let block = self.block_of[state].expect("the state is live");
            if self.blocks[block].marked == 0 {
                touched.push(block);
            }
            self.mark(state, block);
        }
        for block in touched {
            self.split(block);
        }
    }

    /// Swaps `state` with the first unmarked member of its block.
    fn mark(&mut self, state: State, block: usize) {
        let Block { span, marked } = &mut self.blocks[block];
        let (from, to) = (self.position[state], span.start + *marked);
        *marked += 1;
        self.members.swap(from, to);
        self.position[self.members[from]] = from;
        self.position[state] = to;
    }

    /// Cuts a block after its marked states. The smaller half is the new block.
    fn split(&mut self, block: usize) {
        let Block { span, marked } = &mut self.blocks[block];
        let middle = span.start + std::mem::take(marked);
        let mut halves = [span.start..middle, middle..span.end];
        halves.sort_by_key(Range::len);
        let [smaller, larger] = halves;
        if !smaller.is_empty() {
            *span = larger;
            for &state in &self.members[smaller.clone()] {
                self.block_of[state] = Some(self.blocks.len());
            }
            self.blocks.push(Block { span: smaller, marked: 0 });
        }
    }
}
