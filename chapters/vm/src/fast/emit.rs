//! Lays the blocks end to end, and turns edges into moves and jumps.

use phasebook_core::middle::bytecode::{Address, Function, Instruction, Operand, Register};
use phasebook_core::middle::ssa::{Edge, Exit, Label};
use phasebook_core::prim::Scalar;
use phasebook_core::support::{FxHashMap, Table};

use super::allocate::Allocation;
use super::select::operand;
use super::{Selected, Source, register_of};

pub(super) fn emit(source: &Source, mut selected: Selected, allocation: Allocation) -> Function {
    let Allocation { assigned, types } = allocation;
    for instruction in selected.code.values_mut().flatten() {
        instruction.rename_registers(|register| assigned[register]);
    }
    let returns = selected.code.map(|code| match code[..] {
        [Instruction::Return(value)] => Some(value),
        _ => None,
    });
    let (code, jumps, spares) = (Table::new(), Vec::new(), [None; 2]);
    let mut emitter = Emitter { source, assigned, returns, types, spares, code, jumps };

    let mut addresses = selected.code.map(|_| Address(0));
    let order = source.loops.order();
    for (index, &label) in order.iter().enumerate() {
        addresses[label] = emitter.code.next_id();
        for instruction in std::mem::take(&mut selected.code[label]) {
            emitter.code.push(instruction);
        }
        emitter.exit(label, order.get(index + 1).copied());
    }
    for (jump, label) in emitter.jumps {
        emitter.code[jump].set_target(addresses[label]);
    }
    Function {
        name: source.function.name.clone(),
        is_entry: source.function.is_entry,
        arity: source.function.params().len(),
        result: source.function.result,
        registers: emitter.types,
        code: emitter.code,
    }
}

struct Emitter<'a> {
    source: &'a Source<'a>,
    assigned: Table<Register, Register>,
    /// What each block returns, if it does nothing else.
    returns: Table<Label, Option<Operand>>,
    types: Table<Register, Scalar>,
    /// For each type, the register that breaks cycles of moves, once one is needed.
    spares: [Option<Register>; 2],
    code: Table<Address, Instruction>,
    /// The jumps to patch, each with the block that it goes to.
    jumps: Vec<(Address, Label)>,
}

/// An edge, with the moves that are left after coalescing. They happen all at once.
struct Way {
    target: Label,
    moves: Vec<(Register, Operand)>,
}

/// How well a way suits being the one that a branch jumps to, from worst to best.
#[derive(PartialEq, PartialOrd)]
enum Merit {
    MovesThenJumps,
    MovesThenFallsThrough,
    NeedsNoMoves,
    SavesJump,
    ClosesLoop,
}

impl Emitter<'_> {
    fn exit(&mut self, label: Label, next: Option<Label>) {
        match &self.source.function.blocks[label].exit {
            Exit::Return(_) => {}
            Exit::Jump(edge) => self.follow(self.way(edge), next),
            Exit::Branch { then, otherwise, .. } => {
                self.branch(label, [self.way(then), self.way(otherwise)], next)
            }
        }
    }

    /// The branch itself, already emitted, can take one of the ways if that has no moves.
    fn branch(&mut self, label: Label, mut ways: [Way; 2], next: Option<Label>) {
        let branch = Address(self.code.next_id().0 - 1);
        let merit = |way: &Way| match (way.moves.is_empty(), Some(way.target) == next) {
            (true, _) if self.source.dominators.dominates(way.target, label) => Merit::ClosesLoop,
            (true, false) => Merit::SavesJump,
            (true, true) => Merit::NeedsNoMoves,
            (false, true) => Merit::MovesThenFallsThrough,
            (false, false) => Merit::MovesThenJumps,
        };
        if merit(&ways[1]) > merit(&ways[0])
            && let Instruction::Branch { test, .. } | Instruction::Count { test, .. } =
                &mut self.code[branch]
        {
            test.outcome = false;
            ways.swap(0, 1);
        }
        let [taken, passed] = ways;
        if taken.moves.is_empty() {
            self.jumps.push((branch, taken.target));
            self.follow(passed, next);
        } else {
            self.follow(passed, None);
            let here = self.code.next_id();
            self.code[branch].set_target(here);
            self.follow(taken, next);
        }
    }

    fn follow(&mut self, Way { target, moves }: Way, next: Option<Label>) {
        let falls_through = Some(target) == next;
        if let Some(value) = self.returns[target].filter(|_| !falls_through || !moves.is_empty()) {
            let moved = moves.iter().find(|&&(to, _)| value == to.into());
            self.code.push(Instruction::Return(moved.map_or(value, |&(_, from)| from)));
            return;
        }
        self.move_at_once(&moves);
        if !falls_through {
            self.jumps.push((self.code.push(Instruction::Jump { target: Address(0) }), target));
        }
    }

    fn way(&self, edge: &Edge) -> Way {
        let moves = self.source.function.arguments_of(edge).filter_map(|(param, arg)| {
            let (to, from) = (self.assigned[register_of(param)], operand(arg));
            let from = from.register().map_or(from, |register| self.assigned[register].into());
            (from != to.into()).then_some((to, from))
        });
        Way { target: edge.target, moves: moves.collect() }
    }

    /// Orders the moves so that no register is written while another move has yet to read it.
    fn move_at_once(&mut self, moves: &[(Register, Operand)]) {
        let mut pending: FxHashMap<Register, Operand> = moves.iter().copied().collect();
        let mut readers: FxHashMap<Register, usize> = FxHashMap::default();
        for from in moves.iter().filter_map(|(_, from)| from.register()) {
            *readers.entry(from).or_default() += 1;
        }
        // Each move may free the register that it read, and so let the move into that one go.
        for &(mut to, _) in moves {
            while readers.get(&to).is_none_or(|&count| count == 0)
                && let Some(from) = pending.remove(&to)
            {
                self.code.push(Instruction::Move { to, from });
                let Some(from) = from.register() else { break };
                readers.entry(from).and_modify(|count| *count -= 1);
                to = from;
            }
        }
        // What is left are cycles.
        for &(first, _) in moves {
            if pending.contains_key(&first) {
                self.move_in_cycle(first, &mut pending);
            }
        }
    }

    /// Opens the cycle by saving its first register.
    fn move_in_cycle(&mut self, first: Register, pending: &mut FxHashMap<Register, Operand>) {
        let spare = self.spare(self.types[first]);
        self.code.push(Instruction::Move { to: spare, from: first.into() });
        let mut to = first;
        while let Some(Operand::Register(from)) = pending.remove(&to) {
            let saved = if from == first { spare } else { from };
            self.code.push(Instruction::Move { to, from: saved.into() });
            to = from;
        }
    }

    fn spare(&mut self, scalar: Scalar) -> Register {
        *self.spares[scalar as usize].get_or_insert_with(|| self.types.push(scalar))
    }
}
