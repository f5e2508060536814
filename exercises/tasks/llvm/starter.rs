//! From A-normal form to LLVM's IR, with inkwell.
//!
//! `GenerateLlvm` has the contract. In LLVM's terms, the run-time library is:
//!
//! ```text
//! declare double @rt_put_int(i64)         ; each `routine.symbol()`, with its `routine.params()`
//! declare void @rt_division_by_zero(i64)  ; takes `position.pack()`, and does not return
//! ```
//!
//! `phasebook emit FILE --stage anf` shows what you are given, and `--stage llvm` one right answer.

use inkwell::context::Context;
use phasebook_core::anf::*;
use phasebook_core::front::GenerateLlvm;

pub struct Llvm;

impl GenerateLlvm for Llvm {
    #[allow(unused_variables)]
    fn generate(&self, program: &Program) -> String {
        let context = Context::create();
        let (module, builder) = (context.create_module("program"), context.create_builder());
        // Add the functions to `module`, then return `module.to_string()`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_top_level_is_defined_under_its_symbol() {
        let program: Program = "pub fn @top.level() -> float { yield 0.0 }".parse().unwrap();
        let module = Llvm.generate(&program);
        assert!(module.contains("define double @ks.top.level()"), "{module}");
    }
}
