//! Control-flow clean-up: skips empty blocks, and joins blocks that always run together.

use phasebook_core::middle::ssa::{Block, Edge, Exit, Function, Label, Operand, Var};
use phasebook_core::support::Table;

pub fn clean_control_flow(function: &mut Function) {
    if function.blocks.len() > 1 {
        function.remove_unreachable_blocks();
        merge_blocks(function);
        skip_empty_blocks(function);
        function.remove_unreachable_blocks();
    }
}

/// Appends a block to its predecessor, if that is the only one and jumps to it. The blocks must be
/// in reverse postorder.
fn merge_blocks(function: &mut Function) {
    let mut edges_into = function.blocks.map(|_| 0_u32);
    for edge in function.blocks.values().flat_map(|block| block.exit.edges()) {
        edges_into[edge.target] += 1;
    }
    let mut values: Table<Var, Operand> = function.vars.ids().map(Operand::Var).collect();
    for label in function.blocks.ids() {
        while let Exit::Jump(Edge { target, ref args }) = function.blocks[label].exit
            && edges_into[target] == 1
        {
            for (&param, arg) in function.blocks[target].params.iter().zip(args) {
                values[param] = arg.var().map_or(*arg, |var| values[var]);
            }
            let next = std::mem::replace(&mut function.blocks[target], Block::new(Vec::new()));
            function.blocks[label].instructions.extend(next.instructions);
            function.blocks[label].exit = next.exit;
        }
    }
    function.replace_uses(|var| values[var]);
}

/// Lets each edge into an empty block go where that block goes. Later blocks are done first, so a
/// chain of empty blocks is crossed in one step.
fn skip_empty_blocks(function: &mut Function) {
    let is_empty = empty_blocks(function);
    let mut values: Table<Var, Operand> = function.vars.ids().map(Operand::Var).collect();
    for label in function.blocks.ids().rev() {
        // The exit of the empty block that an edge leads to, in terms of the edge's arguments.
        let mut exit_beyond = |edge: &Edge| {
            if !is_empty[edge.target] {
                return None;
            }
            for (param, arg) in function.arguments_of(edge) {
                values[param] = arg;
            }
            let mut exit = function.blocks[edge.target].exit.clone();
            exit.replace_uses(|var| values[var]);
            Some(exit)
        };
        let mut exit = function.blocks[label].exit.clone();
        for edge in exit.edges_mut() {
            if let Some(Exit::Jump(beyond)) = exit_beyond(edge) {
                *edge = beyond;
            }
        }
        if let Exit::Branch { then, otherwise, .. } = &exit
            && then == otherwise
        {
            exit = Exit::Jump(then.clone());
        }
        if let Exit::Jump(edge) = &exit
            && let Some(leave @ Exit::Return(_)) = exit_beyond(edge)
        {
            exit = leave;
        }
        function.blocks[label].exit = exit;
    }
}

/// The blocks that have no instructions, and whose parameters no other block uses.
fn empty_blocks(function: &Function) -> Table<Label, bool> {
    let escapes = function.used_outside_home();
    let keeps_params = |block: &Block| !block.params.iter().any(|&param| escapes[param]);
    function.blocks.map(|block| block.instructions.is_empty() && keeps_params(block))
}
