//! The passes by name, and the order in which the engines run them.

use std::fmt;
use std::str::FromStr;

use phasebook_core::middle::InlineCalls;
use phasebook_core::middle::ssa::{Function, Program};
use phasebook_core::prim::FunctionId;

use crate::{
    Inline, clean, copy_prop, cse, dead_code, duplicate, fold, inline_hot, layout, licm,
    repeated_calls, simplify, tail_calls,
};

/// The weight up to which the pass `inline` copies a function into all its callers.
pub const MAX_INLINE_WEIGHT: usize = 16;

/// One optimisation. Any pass may follow any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Fold,
    CopyProp,
    DeadCode,
    Clean,
    Simplify,
    Cse,
    RepeatedCalls,
    Preheaders,
    Licm,
    Inline,
    InlineHot,
    TailCalls,
    Thread,
    Rotate,
    Renumber,
}

/// In the order of the variants.
const PASSES: [(Pass, &str, &str); 15] = [
    (Pass::Fold, "fold", "computes constants, and decides branches on them"),
    (Pass::CopyProp, "copy-prop", "replaces a copy of a variable by that variable"),
    (Pass::DeadCode, "dead-code", "removes pure instructions and parameters that nothing needs"),
    (Pass::Clean, "clean", "skips empty blocks, and joins blocks that always run together"),
    (Pass::Simplify, "simplify", "applies algebraic identities"),
    (Pass::Cse, "cse", "reuses the result of an equal operation"),
    (
        Pass::RepeatedCalls,
        "repeated-calls",
        "reuses the result of an equal call that prints nothing",
    ),
    (Pass::Preheaders, "preheaders", "gives each loop one block that it is entered through"),
    (Pass::Licm, "licm", "moves invariant instructions out of loops"),
    (Pass::Inline, "inline", "inlines every call of a light function"),
    (Pass::InlineHot, "inline-hot", "inlines calls in loops, and unrolls recursion"),
    (Pass::TailCalls, "tail-calls", "turns a function's last call of itself into a loop"),
    (Pass::Thread, "thread", "lets an edge skip a test whose outcome it decides"),
    (Pass::Rotate, "rotate", "moves a loop's test to the bottom"),
    (Pass::Renumber, "renumber", "lays out the blocks, and numbers the variables without gaps"),
];

impl Pass {
    /// What the engines run.
    #[rustfmt::skip]
    pub const DEFAULT_ORDER: &[Pass] = {
        use Pass::*;
        &[
            // Shrink each function first: the inliner goes by size, and a loop is no recursion.
            CopyProp, Fold, DeadCode, Clean, TailCalls, Renumber,
            RepeatedCalls, Inline, InlineHot, Clean, TailCalls, CopyProp, Fold,
            // Make conditions into control flow.
            Simplify, DeadCode, Thread, CopyProp, Fold, Clean,
            // Loops.
            Preheaders, Rotate, CopyProp, Fold, Simplify, Preheaders, Licm, Cse,
            DeadCode, Clean, Renumber,
        ]
    };

    pub fn all() -> impl Iterator<Item = Pass> {
        PASSES.iter().map(|&(pass, ..)| pass)
    }

    pub fn name(self) -> &'static str {
        PASSES[self as usize].1
    }

    /// What it does, as a phrase that follows its name.
    pub fn summary(self) -> &'static str {
        PASSES[self as usize].2
    }

    /// Takes, and gives, a verified program in which every block is reachable.
    pub fn run(self, program: Program) -> Program {
        Pass::run_all(&[self], program)
    }

    /// Runs the passes in turn. Those that look at one function at a time are taken together, so
    /// that the function is still in the processor's cache.
    pub fn run_all(passes: &[Pass], mut program: Program) -> Program {
        let is_local = |pass: &Pass| matches!(pass.action(), Action::Function(_));
        for group in passes.chunk_by(|a, b| is_local(a) && is_local(b)) {
            if let Action::Program(run) = group[0].action() {
                program = run(program);
                continue;
            }
            for id in program.functions.ids() {
                for pass in group {
                    if let Action::Function(run) = pass.action() {
                        run(id, &mut program.functions[id]);
                    }
                }
            }
        }
        program
    }

    fn action(self) -> Action {
        match self {
            Pass::Fold => Action::Function(|_, function| {
                fold::fold_function(function);
                function.remove_unreachable_blocks();
            }),
            Pass::CopyProp => Action::Function(|_, it| copy_prop::propagate_in_function(it)),
            Pass::DeadCode => Action::Function(|_, it| dead_code::remove_dead_code(it)),
            Pass::Clean => Action::Function(|_, it| clean::clean_control_flow(it)),
            Pass::Simplify => Action::Function(|_, it| simplify::simplify(it)),
            Pass::Cse => Action::Function(|_, it| cse::eliminate_in_function(it)),
            Pass::RepeatedCalls => Action::Program(repeated_calls::reuse_repeated_calls),
            Pass::Preheaders => Action::Function(|_, it| layout::add_preheaders(it)),
            Pass::Licm => Action::Function(|_, it| licm::hoist_in_function(it)),
            Pass::Inline => Action::Program(|program| {
                without_unreachable_blocks(Inline.inline_calls(program, MAX_INLINE_WEIGHT))
            }),
            Pass::InlineHot => Action::Program(inline_hot::inline_hot_calls),
            Pass::TailCalls => Action::Function(tail_calls::eliminate_tail_calls),
            Pass::Thread => Action::Function(|_, it| duplicate::thread_branches(it)),
            Pass::Rotate => Action::Function(|_, it| duplicate::rotate_loops(it)),
            Pass::Renumber => Action::Function(|_, it| layout::renumber(it)),
        }
    }
}

/// What a pass needs to see.
enum Action {
    Function(fn(FunctionId, &mut Function)),
    Program(fn(Program) -> Program),
}

/// An exercise may leave unreachable blocks, and may count on being given none.
pub fn without_unreachable_blocks(mut program: Program) -> Program {
    program.functions.values_mut().for_each(Function::remove_unreachable_blocks);
    program
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Pass {
    type Err = String;

    fn from_str(word: &str) -> Result<Pass, String> {
        let name = word.trim().to_lowercase().replace('_', "-");
        Pass::all().find(|pass| pass.name() == name).ok_or_else(|| {
            let names = phasebook_core::text::commas(Pass::all());
            format!("there is no pass `{word}`; the passes are {names}")
        })
    }
}
