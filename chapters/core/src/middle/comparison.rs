//! Other ways to write the same comparison.

use crate::prim::BinaryOp::{self, *};

impl BinaryOp {
    /// The operator that gives the same result with the operands swapped, if there is one.
    pub fn mirrored(self) -> Option<BinaryOp> {
        let pairs = [(IntLt, IntGt), (IntLe, IntGe), (FloatLt, FloatGt), (FloatLe, FloatGe)];
        if self.is_commutative() { Some(self) } else { self.partner(pairs) }
    }

    /// The comparison that holds exactly when this one does not. Floats' `<` has none: on NaN,
    /// both it and `>=` hold.
    pub fn negated(self) -> Option<BinaryOp> {
        self.partner([(IntEq, IntNe), (IntLt, IntGe), (IntLe, IntGt), (FloatEq, FloatNe)])
    }

    fn partner(self, pairs: [(BinaryOp, BinaryOp); 4]) -> Option<BinaryOp> {
        let mut both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.find(|&(op, _)| op == self).map(|(_, partner)| partner)
    }
}
