//! The x86-64 back end.
//!
//! Every route ends in final code. That prints as assembly, runs on the emulator, and can be given
//! to [`assemble`] for an image to run in memory or for an object file.

use phasebook_core::anf;
use phasebook_core::machine::{
    AllocateRegisters, GenerateX86, ImproveLocally, Program, ScheduleInstructions, Stage,
};
use phasebook_core::middle::ssa;
use phasebook_core::text::Malformed;
pub use phasebook_x86::{Assembled, allocate, assemble, build_frames, select};
use phasebook_x86::{Peephole, Regalloc, Schedule, X86, polish};

use crate::middle::blame;

phases! {
    /// The `x86` engine calls [`compile`], which has a faster allocator and verifies nothing.
    Machine {
        x86: GenerateX86 = X86,
        regalloc: AllocateRegisters = Regalloc,
        schedule: ScheduleInstructions = Schedule,
        peephole: ImproveLocally = Peephole,
    }
}

/// The route of the `x86` engine.
pub fn compile(program: &ssa::Program) -> Program {
    let mut code = allocate(&select(program));
    code = Schedule.schedule(&code);
    code = build_frames(&code);
    code = Peephole.improve(&code);
    polish(&code)
}

/// A phase may be a student's, so each result is verified, and an error names the phase at fault.
impl Machine {
    /// The plain scheme, in which every value lives on the stack.
    pub fn compile_plainly(&self, program: &anf::Program) -> Result<Program, Malformed> {
        checked("x86", self.x86.generate(program), Stage::Final)
    }

    /// The steps of [`compile`], taken by these phases.
    pub fn compile(&self, program: &ssa::Program) -> Result<Program, Malformed> {
        let code = checked("regalloc", self.regalloc.allocate(&select(program)), Stage::Allocated)?;
        let code = checked("schedule", self.schedule.schedule(&code), Stage::Allocated)?;
        let code = checked("peephole", self.peephole.improve(&build_frames(&code)), Stage::Final)?;
        Ok(polish(&code))
    }
}

fn checked(phase: &str, code: Program, stage: Stage) -> Result<Program, Malformed> {
    blame(phase, code.verify_at(stage))?;
    Ok(code)
}
