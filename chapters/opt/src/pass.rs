//! The passes by name, and the order in which the engines run them.

use std::fmt;
use std::str::FromStr;

use phasebook_core::middle::ssa::{Function, Program};
use phasebook_core::middle::{
    EliminateCommonSubexpressions, FoldConstants, HoistInvariants, InlineCalls, PropagateCopies,
};

use crate::{CopyProp, Cse, Fold, Inline, Licm};
use crate::{clean, dead_code, duplicate, inline_hot, layout, simplify, tail_calls};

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
const PASSES: [(Pass, &str, &str); 14] = [
    (Pass::Fold, "fold", "computes constants, and decides branches on them"),
    (Pass::CopyProp, "copy-prop", "replaces a copy of a variable by that variable"),
    (Pass::DeadCode, "dead-code", "removes pure instructions and parameters that nothing needs"),
    (Pass::Clean, "clean", "skips empty blocks, and joins blocks that always run together"),
    (Pass::Simplify, "simplify", "applies algebraic identities"),
    (Pass::Cse, "cse", "reuses the result of an equal operation"),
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
            Inline, InlineHot, Clean, TailCalls, CopyProp, Fold,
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
    pub fn run(self, mut program: Program) -> Program {
        match self {
            Pass::Fold => without_unreachable_blocks(Fold.fold_constants(program)),
            Pass::CopyProp => CopyProp.propagate_copies(program),
            Pass::DeadCode => on_each_function(program, dead_code::remove_dead_code),
            Pass::Clean => on_each_function(program, clean::clean_control_flow),
            Pass::Simplify => on_each_function(program, simplify::simplify),
            Pass::Cse => Cse.eliminate_common_subexpressions(program),
            Pass::Preheaders => on_each_function(program, layout::add_preheaders),
            Pass::Licm => Licm.hoist_invariants(program),
            Pass::Inline => {
                without_unreachable_blocks(Inline.inline_calls(program, MAX_INLINE_WEIGHT))
            }
            Pass::InlineHot => {
                inline_hot::inline_hot_calls(&mut program);
                without_unreachable_blocks(program)
            }
            Pass::TailCalls => {
                for id in program.functions.ids() {
                    tail_calls::eliminate_tail_calls(id, &mut program.functions[id]);
                }
                program
            }
            Pass::Thread => on_each_function(program, duplicate::thread_branches),
            Pass::Rotate => on_each_function(program, duplicate::rotate_loops),
            Pass::Renumber => on_each_function(program, layout::renumber),
        }
    }
}

/// An exercise may leave unreachable blocks, and may count on being given none.
pub fn without_unreachable_blocks(program: Program) -> Program {
    on_each_function(program, Function::remove_unreachable_blocks)
}

fn on_each_function(mut program: Program, pass: fn(&mut Function)) -> Program {
    program.functions.values_mut().for_each(pass);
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
