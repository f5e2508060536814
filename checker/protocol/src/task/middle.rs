//! The exercises on SSA form and bytecode.

use phasebook_core::anf::Program as Anf;
use phasebook_core::middle::bytecode::Program as Bytecode;
use phasebook_core::middle::ssa::Program as Ssa;
use phasebook_core::middle::{
    BuildSsa, CompileToBytecode, EliminateCommonSubexpressions, FoldConstants, HoistInvariants,
    InlineCalls, PropagateCopies,
};

task!("ssa" ssa: BuildSsa::build_ssa(program: &Anf) -> Ssa);
task!("fold" fold: FoldConstants::fold_constants(; program: Ssa) -> Ssa);
task!("copy-prop" copy_prop: PropagateCopies::propagate_copies(; program: Ssa) -> Ssa);
task!("cse" cse: EliminateCommonSubexpressions::eliminate_common_subexpressions(; program: Ssa) -> Ssa);
task!("licm" licm: HoistInvariants::hoist_invariants(; program: Ssa) -> Ssa);
task!("inline" inline: InlineCalls::inline_calls(; program: Ssa, max_weight: usize) -> Ssa);
task!("bytecode" bytecode: CompileToBytecode::compile_to_bytecode(program: &Anf) -> Bytecode);
