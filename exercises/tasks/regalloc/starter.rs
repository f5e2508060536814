//! Register allocation.
//!
//! Find a home for every virtual register: a physical one that holds nothing else meanwhile, or a
//! spill slot. `AllocateRegisters` has the contract and the goals. These will help:
//!
//! - `Blocks::new(&function.code)` finds the basic blocks, and `blocks.liveness(program, function)`
//!   what is live between them;
//! - `program.effects(function, inst)` says what an instruction reads and writes;
//! - `inst.as_copy()` spots a copy, `inst.map_regs(...)` renames registers, and `asm::copy(to, from)`
//!   makes a move of either type;
//! - a `Reg` can index a `Table` of `function.reg_bound()` items.

use phasebook_core::machine::{AllocateRegisters, Program};

pub struct Regalloc;

impl AllocateRegisters for Regalloc {
    #[allow(unused_variables)]
    fn allocate(&self, program: &Program) -> Program {
        // `program.rewrite(Stage::Allocated, |function| ...)` asks you for each function's new code.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use phasebook_core::machine::Stage;

    use super::*;

    #[test]
    fn a_value_survives_a_call() {
        let dump = "
            # stage: selected
            ks.top.level:  # pub () -> float
                mov %i0, 6
                mov rdi, %i0
                call rt_put_int
                imul %i0, 7
                mov rdi, %i0
                call rt_put_int
                ret";
        let code = Regalloc.allocate(&dump.parse().unwrap());
        println!("{code}");
        code.verify_at(Stage::Allocated).unwrap();
        assert_eq!(code.run(&[], 1_000).unwrap().behaviour.output, b"6\n42\n");
    }
}
