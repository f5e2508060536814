//! List scheduling.
//!
//! Reorder the instructions of each region so that fewer cycles are spent waiting, and nothing else
//! changes. `ScheduleInstructions` has the contract. `machine::cost` has the model of the CPU:
//! `regions`, `latency`, and `start_cycles`, which shows where an order stalls. `inst.effects()` says
//! what an instruction reads and writes.

use phasebook_core::machine::{Program, ScheduleInstructions};

pub struct Schedule;

impl ScheduleInstructions for Schedule {
    #[allow(unused_variables)]
    fn schedule(&self, program: &Program) -> Program {
        // `program.rewrite(program.stage, |function| ...)` asks you for each function's new code.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use phasebook_core::machine::cost::cycles;

    use super::*;

    #[test]
    fn two_chains_take_turns() {
        let dump = "
            # stage: allocated
            ks.f:  # (float, float) -> float
                mulsd xmm0, xmm0
                mulsd xmm0, xmm0
                mulsd xmm1, xmm1
                mulsd xmm1, xmm1
                addsd xmm0, xmm1
                ret";
        let code = Schedule.schedule(&dump.parse().unwrap());
        println!("{code}");
        assert_eq!(cycles(&code.functions[code.main()].code[..5]), 12);
    }
}
