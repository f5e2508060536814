//! The exercises on x86-64.

use phasebook_core::anf;
use phasebook_core::machine::{
    AllocateRegisters, GenerateX86, ImproveLocally, Program, ScheduleInstructions,
};

task!("x86" x86: GenerateX86::generate(program: &anf::Program) -> Program);
task!("regalloc" regalloc: AllocateRegisters::allocate(program: &Program) -> Program);
task!("schedule" schedule: ScheduleInstructions::schedule(program: &Program) -> Program);
task!("peephole" peephole: ImproveLocally::improve(program: &Program) -> Program);
