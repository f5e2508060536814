//! The plain translation of A-normal form to x86-64.
//!
//! Give every temporary and cell a slot in the frame, and translate one binding at a time.
//! `GenerateX86` has the contract, `Op` and `Inst` describe the instructions, and
//! `machine::convention` the rules of calls. With `machine::asm::*` and `machine::reg::*` you can
//! write `mov(RAX, at(RBP, -8))` or `addsd(XMM0, 1.5)`.
//!
//! Your code runs on an emulator, so any CPU will do. It stops at the first instruction that breaks
//! a rule, and says which.

use phasebook_core::anf;
use phasebook_core::machine::{GenerateX86, Program};

pub struct X86;

impl GenerateX86 for X86 {
    #[allow(unused_variables)]
    fn generate(&self, program: &anf::Program) -> Program {
        // The stage is `Stage::Final`, and the functions are
        // `program.functions.map(|source| Function::new(source, code))`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_adds_and_prints() {
        let dump = "
            pub fn @top.level() -> float {
              let t0: int = iadd 40, 2
              let t1: float = put_int(t0)
              yield t1
            }";
        let code = X86.generate(&dump.parse().unwrap());
        println!("{code}");
        code.verify().unwrap();
        assert_eq!(code.run(&[], 1_000).unwrap().behaviour.output, b"42\n");
    }
}
