//! Copy propagation: after `y = x`, use `x`, and `y` is no longer needed.
//!
//! Some block parameters are copies in disguise, because every edge passes them the same variable.
//!
//! `PropagateCopies` has the exact rules, and the module `phasebook_core::middle`
//! says what every optimisation must keep. `println!("{program}")` shows what you were given.

use phasebook_core::middle::PropagateCopies;
use phasebook_core::middle::ssa::*;

pub struct CopyProp;

impl PropagateCopies for CopyProp {
    #[allow(unused_variables, unused_mut)]
    fn propagate_copies(&self, mut program: Program) -> Program {
        // `Function` has `instructions`, `arguments`, `replace_uses` and `retain_params`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_that_always_gets_one_variable_is_a_copy() {
        let program: Program = "
            fn @f(v0: int) -> int {
            b0: v1: int = copy v0
                branch v0, b1(v0), b1(v1)
            b1(v2: int): return v2
            }
            pub fn @top.level() -> int { b0: return 0 }"
            .parse()
            .unwrap();
        let result = CopyProp.propagate_copies(program);
        assert_eq!(result.verify(), Ok(()), "{result}");
        let function = result.functions.values().next().unwrap();
        assert_eq!(function.instructions().count(), 0, "{result}");
        assert_eq!(function.arguments().count(), 0, "{result}");
    }
}
