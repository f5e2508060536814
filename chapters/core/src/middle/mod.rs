//! SSA form, its optimisations, and bytecode.
//!
//! # What every optimisation must keep
//!
//! A pass is given a verified program in which every block is reachable. Its result must
//!
//! - pass [`ssa::Program::verify`], which allows unreachable blocks and unused variables;
//! - keep each function's id, name and signature, even if nothing calls it any more;
//! - keep what each function does, whatever its arguments: the result, the output, and any
//!   run-time error with its position.
//!
//! A pass is also judged by its *cost*: how often the things that it should remove are executed.
//! Each trait says what is counted and what must go. Doing more is fine, and names and the order of
//! blocks are free, but nothing may be added that makes the program several times slower.

pub mod bytecode;
mod comparison;
pub mod ssa;
pub(crate) mod text;

use crate::anf;

/// The exercise `ssa`.
pub trait BuildSsa {
    /// Translates a verified program to SSA form. Functions keep their ids, names, signatures and
    /// behaviour. On every path to a load, its cell has been stored to.
    ///
    /// Cells disappear: a load becomes the value last stored, and where paths with different
    /// values meet, the block takes a parameter. Copies may stay, and so may unused parameters,
    /// within these limits for each function:
    ///
    /// - Each `if` and `while` allows 3 × (1 + *n*) block parameters, where *n* is the number of
    ///   cells stored to inside it. So cells that it leaves alone must not be passed along.
    /// - [`size`](ssa::Function::size) is at most 8 × (1 + the [`size`](anf::Block::size) of the
    ///   body + the number of cells). So what follows an `if` must not be copied into both arms.
    fn build_ssa(&self, program: &anf::Program) -> ssa::Program;
}

/// The exercise `fold`.
pub trait FoldConstants {
    /// Does at compile time what does not depend on a function's arguments or on calls. These
    /// are constant:
    ///
    /// - a copy, a unary or binary operation, a division or a [pure
    ///   routine](crate::prim::Routine::is_pure) whose operands are constant, except a division by
    ///   0, which must still fail when it is run;
    /// - a block parameter that gets the same constant (by `==` on [`Value`](crate::prim::Value))
    ///   along every edge that can be taken. An edge cannot be taken if its block is never reached,
    ///   or if a constant condition rules it out.
    ///
    /// Be optimistic about loops: a parameter is constant if assuming so leads to no
    /// contradiction, as when it starts as 1 and comes round again as its own square.
    ///
    /// Every constant operation must go or become a copy, and every branch on a constant must
    /// become a jump. The cost is the number of branches and of instructions other than copies.
    fn fold_constants(&self, program: ssa::Program) -> ssa::Program;
}

/// The exercise `copy-prop`.
pub trait PropagateCopies {
    /// Where one variable is only another name for a second, uses the second and removes the first:
    ///
    /// - the result of a copy of a variable;
    /// - a block parameter to which every edge passes either one and the same variable or the
    ///   parameter itself. Its arguments go with it.
    ///
    /// Removing one may reveal another: none may be left. A copy of a constant may stay, since
    /// substituting values is the job of [`FoldConstants`]. If you do substitute constants, treat
    /// them as you treat variables in both rules.
    ///
    /// The cost is the number of copies and of arguments passed along edges.
    fn propagate_copies(&self, program: ssa::Program) -> ssa::Program;
}

/// The exercise `cse`.
pub trait EliminateCommonSubexpressions {
    /// Reuses the result of an equal operation that has run on every path to here: one that is
    /// earlier in the block, or in a block that dominates it. The program given has no copies.
    ///
    /// Two unary or binary operations, divisions or [pure routines](crate::prim::Routine::is_pure)
    /// are equal if their operators and operands are, where
    ///
    /// - an operand that has been eliminated counts as the variable that replaces it;
    /// - a [commutative](crate::prim::BinaryOp::is_commutative) operator's operands may be swapped;
    /// - a division's position does not matter: had it failed, the second would not be reached.
    ///
    /// The later one must go or become a copy. Calls and other routines have effects, and stay.
    /// The cost is the number of instructions other than copies.
    fn eliminate_common_subexpressions(&self, program: ssa::Program) -> ssa::Program;
}

/// The exercise `licm`.
pub trait HoistInvariants {
    /// Moves out of loops what each pass would compute anew. The program given has no copies.
    ///
    /// An instruction is invariant in a [loop](crate::support::flow::Loops) if it is
    /// [pure](ssa::Operation::is_pure), and each operand is a constant, is defined outside the
    /// loop, or is the result of an invariant instruction. It must leave every loop in which it is
    /// invariant, even if only some passes would have run it, and go no further than just before
    /// the outermost of them. The end of the header's immediate dominator is such a place: in the
    /// cases, that block ends in a jump to the header.
    ///
    /// The cost is the number of instructions other than copies.
    fn hoist_invariants(&self, program: ssa::Program) -> ssa::Program;
}

/// The exercise `inline`.
pub trait InlineCalls {
    /// Replaces every call of a light function by that function's body, including the calls that
    /// such a body brings with it.
    ///
    /// A function's *weight* is its [`size`](ssa::Function::size) in the program given, plus the
    /// callee's weight for each call in it. It is *light* if that is at most `max_weight`. A
    /// function that can reach a recursion has no finite weight, so it is not light.
    ///
    /// The cost is the number of calls. Other calls may be inlined too, but copies aside, the
    /// result's size is at most three times the sum of the given program's size and, for each
    /// call of a light function in it, that function's weight.
    fn inline_calls(&self, program: ssa::Program, max_weight: usize) -> ssa::Program;
}

/// The exercise `bytecode`.
pub trait CompileToBytecode {
    /// Translates a verified program to bytecode. Functions keep their ids, names, signatures and
    /// behaviour. On every path to a load, its cell has been stored to.
    ///
    /// The result must pass [`verify`](bytecode::Program::verify) and
    /// [`verify_initialised`](bytecode::Program::verify_initialised). It need not be clever, and a
    /// register for each temporary and each cell will do, but it must be linear. Let *n* count a
    /// function's parameters and cells, its bindings, the arguments of its calls and routines, and
    /// 1 more. Then it has at most 8 × *n* instructions, and at most 8 × *n* registers.
    fn compile_to_bytecode(&self, program: &anf::Program) -> bytecode::Program;
}
