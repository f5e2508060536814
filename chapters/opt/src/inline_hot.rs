//! Inlining where it pays most: in loops and in recursive functions.
//!
//! A recursive function is inlined into itself, which unrolls the recursion. That could go on for
//! ever, so there are a few rounds, and a limit to how much a function and the program may grow.

use phasebook_core::middle::ssa::{Function, Label, Program};
use phasebook_core::prim::FunctionId;
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

use crate::inline::inline_in_block;

const ROUNDS: usize = 4;
const MAX_CALLEE_SIZE: usize = 80;
const MAX_FUNCTION_GROWTH: usize = 240;
/// On top of this, a program may grow by a quarter of its size.
const MAX_PROGRAM_GROWTH: usize = 2_000;

pub fn inline_hot_calls(mut program: Program) -> Program {
    let sizes = program.functions.map(Function::size);
    let is_small = |id: FunctionId| sizes[id] <= MAX_CALLEE_SIZE;
    let is_recursive = recursive_functions(&program, is_small);
    // A recursion that does not branch, such as a power, may fold away on a constant argument.
    let branches = |id: FunctionId| is_recursive[id] && program.functions[id].callees().count() > 1;
    let is_wanted =
        |caller, callee| is_small(callee) && (is_recursive[caller] || !branches(callee));

    let mut program_room = MAX_PROGRAM_GROWTH + program.size() / 4;
    let mut grown = Vec::new();
    for (id, function) in program.functions.iter() {
        if !function.callees().any(|callee| is_wanted(id, callee)) {
            continue;
        }
        let hot =
            if is_recursive[id] { function.blocks.ids().collect() } else { in_loops(function) };
        let allowed = program_room.min(MAX_FUNCTION_GROWTH);
        if hot.is_empty() || allowed == 0 {
            continue;
        }
        let mut room = allowed;
        let caller = inline_in_rounds(function.clone(), hot, |callee| {
            if !is_wanted(id, callee) {
                return None;
            }
            room = room.checked_sub(sizes[callee])?;
            Some(&program.functions[callee])
        });
        program_room -= allowed - room;
        grown.push((id, caller));
    }
    for (id, caller) in grown {
        program.functions[id] = caller;
    }
    program
}

/// Each round inlines the calls that the round before brought in.
fn inline_in_rounds<'a>(
    mut caller: Function,
    mut hot: Vec<Label>,
    mut choose: impl FnMut(FunctionId) -> Option<&'a Function>,
) -> Function {
    for _ in 0..ROUNDS {
        let old_blocks = caller.blocks.len();
        for label in hot {
            inline_in_block(&mut caller, label, &mut choose);
        }
        hot = caller.blocks.ids().skip(old_blocks).collect();
    }
    caller.remove_unreachable_blocks();
    caller
}

/// The functions that call themselves, directly or through one small function.
fn recursive_functions(
    program: &Program,
    is_small: impl Fn(FunctionId) -> bool,
) -> Table<FunctionId, bool> {
    let calls = |caller, callee| program.functions[caller].callees().any(|id| id == callee);
    let leads_back = |id, callee| callee == id || is_small(callee) && calls(callee, id);
    let functions = program.functions.iter();
    functions.map(|(id, function)| function.callees().any(|to| leads_back(id, to))).collect()
}

/// The blocks that are in loops, the deepest first.
fn in_loops(function: &Function) -> Vec<Label> {
    if !function.may_loop() {
        return Vec::new();
    }
    let cfg = Cfg::new(function);
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let mut labels: Vec<Label> = function.blocks.ids().filter(|&at| loops.depth(at) > 0).collect();
    labels.sort_by_key(|&label| std::cmp::Reverse(loops.depth(label)));
    labels
}
