//! Loop-invariant code motion: compute before a loop what is the same on all its passes.
//!
//! An instruction that has moved runs even when the loop would not have run it, so it must be one
//! that can do no harm.
//!
//! `HoistInvariants` has the exact rules, and the module `phasebook_core::middle`
//! says what every optimisation must keep. `println!("{program}")` shows what you were given.

use phasebook_core::middle::HoistInvariants;
use phasebook_core::middle::ssa::*;

pub struct Licm;

impl HoistInvariants for Licm {
    #[allow(unused_variables, unused_mut)]
    fn hoist_invariants(&self, mut program: Program) -> Program {
        // `phasebook_core::support::flow` has `Cfg`, `Dominators` and `Loops`, each made from
        // those before it.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_moves_and_a_division_stays() {
        let program: Program = "
            fn @f(v0: int, v1: int) -> int {
            b0: jump b1(v0)
            b1(v2: int): branch v2, b2, b3
            b2: v3: int = imul v0, v1
                v4: int = idiv v3, v1 at 1:1
                v5: int = isub v2, v4
                jump b1(v5)
            b3: return v2
            }
            pub fn @top.level() -> int { b0: return 0 }"
            .parse()
            .unwrap();
        let result = Licm.hoist_invariants(program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        let homes = result.functions.values().next().unwrap().defining_blocks();
        assert_eq!([homes[Var(3)], homes[Var(4)]], [ENTRY, Label(2)], "{result}");
    }
}
