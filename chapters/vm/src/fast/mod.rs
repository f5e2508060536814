//! From SSA form to fast bytecode.
//!
//! An interpreter's time goes on getting from one instruction to the next, so each of the three
//! stages aims at fewer instructions:
//!
//! 1. [`select`] fuses operations, with a register of its own for each variable;
//! 2. [`allocate`] gives a block's parameter and its arguments one register, which saves the move,
//!    and reuses the registers of dead variables, which keeps frames small;
//! 3. [`emit`] lays out the blocks, so that most edges need no jump.

mod allocate;
mod emit;
mod ranges;
mod select;

use phasebook_core::middle::bytecode::{Function, Instruction, Program, Register};
use phasebook_core::middle::ssa::{self, Label, Var};
use phasebook_core::prim::Scalar;
use phasebook_core::support::Table;
use phasebook_core::support::flow::{Cfg, Dominators, Loops};

/// Takes a verified program in which every block is reachable, optimised or not.
pub fn compile(program: &ssa::Program) -> Program {
    Program { functions: program.functions.map(compile_function) }
}

fn compile_function(function: &ssa::Function) -> Function {
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    let source = Source { function, cfg, dominators, loops };
    let selected = select::select(&source);
    let allocation = allocate::allocate(&source, &selected);
    emit::emit(&source, selected, allocation)
}

/// A function with its analyses. Its blocks are laid out in the order that `loops` gives.
struct Source<'a> {
    function: &'a ssa::Function,
    cfg: Cfg<Label>,
    dominators: Dominators<Label>,
    loops: Loops<Label>,
}

/// Bytecode in which each register is written once. Parameters and edges are still the source's.
struct Selected {
    types: Table<Register, Scalar>,
    /// A block that branches ends in a `Branch` or `Count` that is passed on the `then` edge, and
    /// has no target yet. A block that jumps has no instruction for it.
    code: Table<Label, Vec<Instruction>>,
}

/// The register that stands for a variable until registers are allocated.
fn register_of(var: Var) -> Register {
    Register(var.0)
}
