//! SSA form, its optimisations, and bytecode.

use phasebook_core::anf;
use phasebook_core::middle::{
    BuildSsa, CompileToBytecode, EliminateCommonSubexpressions, FoldConstants, HoistInvariants,
    InlineCalls, PropagateCopies, bytecode, ssa,
};
use phasebook_core::text::Malformed;
use phasebook_opt::{MAX_INLINE_WEIGHT, without_unreachable_blocks};
pub use phasebook_opt::{Pass, Profile, evaluate, optimise};
pub use phasebook_vm::Executable;

phases! {
    /// The fast engines call [`optimise`], which runs the reference passes and verifies nothing.
    Middle {
        ssa: BuildSsa = phasebook_opt::Ssa,
        fold: FoldConstants = phasebook_opt::Fold,
        copy_prop: PropagateCopies = phasebook_opt::CopyProp,
        cse: EliminateCommonSubexpressions = phasebook_opt::Cse,
        licm: HoistInvariants = phasebook_opt::Licm,
        inline: InlineCalls = phasebook_opt::Inline,
        bytecode: CompileToBytecode = phasebook_vm::Bytecode,
    }
}

impl Middle {
    /// Builds SSA form and runs the passes in turn. A phase may be a student's, so each result is
    /// verified, and the error names the phase that broke the program.
    pub fn optimise(
        &self,
        program: &anf::Program,
        passes: &[Pass],
    ) -> Result<ssa::Program, Malformed> {
        let program = checked("ssa", self.ssa.build_ssa(program))?;
        passes.iter().try_fold(program, |program, &pass| self.run_pass(pass, program))
    }

    /// Takes the result of [`optimise`](Self::optimise) or of another pass.
    pub fn run_pass(&self, pass: Pass, program: ssa::Program) -> Result<ssa::Program, Malformed> {
        let program = match pass {
            Pass::Fold => self.fold.fold_constants(program),
            Pass::CopyProp => self.copy_prop.propagate_copies(program),
            Pass::Cse => self.cse.eliminate_common_subexpressions(program),
            Pass::Licm => self.licm.hoist_invariants(program),
            Pass::Inline => self.inline.inline_calls(program, MAX_INLINE_WEIGHT),
            _ => pass.run(program),
        };
        checked(pass.name(), program)
    }

    /// The plain route to bytecode.
    pub fn compile_plainly(&self, program: &anf::Program) -> Result<bytecode::Program, Malformed> {
        let code = self.bytecode.compile_to_bytecode(program);
        blame("bytecode", code.verify())?;
        Ok(code)
    }
}

/// Puts what a verifier has found down to the phase that has just run.
pub fn blame(phase: &str, verdict: Result<(), Malformed>) -> Result<(), Malformed> {
    verdict.map_err(|why| Malformed(format!("after `{phase}`, {why}")))
}

fn checked(phase: &str, program: ssa::Program) -> Result<ssa::Program, Malformed> {
    blame(phase, program.verify())?;
    Ok(without_unreachable_blocks(program))
}
