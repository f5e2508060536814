//! Peephole optimisation.
//!
//! The plain translation to x86-64 stores a value only to load it again, and tests what it has just
//! compared. `ImproveLocally` has the contract, with a table of the rules to apply. Slice patterns
//! suit them well:
//!
//! ```text
//! if let [.., Inst::Binary(Op::Imul, to, Operand::Imm(1))] = code[..] { ... }
//! ```

use phasebook_core::machine::{ImproveLocally, Program};

pub struct Peephole;

impl ImproveLocally for Peephole {
    #[allow(unused_variables)]
    fn improve(&self, program: &Program) -> Program {
        // `program.rewrite(program.stage, |function| ...)` asks you for each function's new code.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn function(code: &str) -> Program {
        format!("ks.f:  # (int) -> int \n {code} \n ret").parse().unwrap()
    }

    #[test]
    fn a_load_after_a_store_becomes_a_move() {
        let improved = Peephole.improve(&function("mov [rsp - 8], rdi \n mov rax, [rsp - 8]"));
        println!("{improved}");
        let code = &improved.functions[improved.main()].code;
        assert!(code.iter().all(|inst| inst.effects().loads.is_none()));
    }
}
