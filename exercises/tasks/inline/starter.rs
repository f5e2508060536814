//! Inlining: put a function's body in the place of a call.
//!
//! That saves the call, and lets the other passes see across it. It also makes the program larger,
//! without end if the function is recursive, so only light functions are inlined.
//!
//! `InlineCalls` has the exact rules, and the module `phasebook_core::middle`
//! says what every optimisation must keep. `println!("{program}")` shows what you were given.

use phasebook_core::middle::InlineCalls;
use phasebook_core::middle::ssa::*;

pub struct Inline;

impl InlineCalls for Inline {
    #[allow(unused_variables, unused_mut)]
    fn inline_calls(&self, mut program: Program, max_weight: usize) -> Program {
        // `Function` has `size` and `callees`. `Block` has `definitions_mut` and `replace_uses`,
        // and `Exit` has `edges_mut`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_calls_of_a_light_function_go() {
        let program: Program = "
            fn @square(v0: int) -> int {
            b0: v1: int = imul v0, v0
                return v1
            }
            pub fn @top.level() -> int {
            b0: v0: int = call @square(3)
                v1: int = call @square(v0)
                return v1
            }"
        .parse()
        .unwrap();
        let result = Inline.inline_calls(program, 2);
        assert_eq!(result.verify(), Ok(()), "{result}");
        assert_eq!(result.functions[result.main()].callees().count(), 0, "{result}");
    }
}
