//! Common subexpressions: never compute again what every path to here has already computed.
//!
//! In SSA form operands never change, so equal operations give equal results. What is left to
//! decide is whether the earlier one is sure to have run.
//!
//! `EliminateCommonSubexpressions` has the exact rules, and the module `phasebook_core::middle`
//! says what every optimisation must keep. `println!("{program}")` shows what you were given.

use phasebook_core::middle::EliminateCommonSubexpressions;
use phasebook_core::middle::ssa::*;

pub struct Cse;

impl EliminateCommonSubexpressions for Cse {
    #[allow(unused_variables, unused_mut)]
    fn eliminate_common_subexpressions(&self, mut program: Program) -> Program {
        // `phasebook_core::support::flow` has `Dominators::new(&Cfg::new(function))`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dominating_sum_is_reused_either_way_round() {
        let program: Program = "
            fn @f(v0: int, v1: int) -> int {
            b0: v2: int = iadd v0, v1
                jump b1
            b1: v3: int = iadd v1, v0
                v4: int = imul v2, v3
                return v4
            }
            pub fn @top.level() -> int { b0: return 0 }"
            .parse()
            .unwrap();
        let result = Cse.eliminate_common_subexpressions(program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        assert_eq!(result.to_string().matches("iadd").count(), 1, "{result}");
    }
}
