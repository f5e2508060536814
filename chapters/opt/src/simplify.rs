//! Algebraic simplification: rewrites an operation by looking at how its operands were made.
//!
//! Few identities of the reals hold for floats: `x + 0` is not `x` for -0, `x * 0` is not 0 for
//! NaN, and nothing may be regrouped. Integers wrap, so they keep all the laws of a ring.

use phasebook_core::middle::ssa::{Exit, Function, Operand, Operation, Var};
use phasebook_core::prim::BinaryOp::{self, *};
use phasebook_core::prim::Division;
use phasebook_core::prim::UnaryOp::{self, *};
use phasebook_core::prim::Value::{Float, Int};
use phasebook_core::support::Table;
use phasebook_core::support::flow::Cfg;

use Operand::Const;
use Operation::{Binary, Copy, Divide, Unary};

pub fn simplify(function: &mut Function) {
    let mut definitions = Definitions(function.vars.map(|_| None));
    for &label in Cfg::new(function).reverse_postorder() {
        let block = &mut function.blocks[label];
        block.instructions.retain_mut(|(var, operation)| {
            operation.replace_uses(|used| definitions.value(used));
            while let Some(simpler) = definitions.simpler(operation) {
                *operation = simpler;
            }
            if matches!(operation, Copy(_) | Unary(..) | Binary(..)) {
                definitions.0[*var] = Some(operation.clone());
            }
            !matches!(operation, Copy(_))
        });
        block.exit.replace_uses(|used| definitions.value(used));
        definitions.simplify_branch(&mut block.exit);
    }
}

/// The simplified operations met so far.
struct Definitions(Table<Var, Option<Operation>>);

impl Definitions {
    fn simpler(&self, operation: &Operation) -> Option<Operation> {
        match *operation {
            Unary(op, x) => self.unary(op, x),
            Binary(op, x @ Const(_), y @ Operand::Var(_)) => Some(Binary(op.mirrored()?, y, x)),
            Binary(op, x, Const(Int(n))) => self.with_integer(op, x, n),
            Binary(op, x, Const(Float(y))) => with_float(op, x, y),
            Binary(IntSub | IntNe | IntLt | IntGt, x, y) if x == y => Some(Copy(Const(Int(0)))),
            Binary(IntEq | IntLe | IntGe, x, y) if x == y => Some(Copy(Const(Int(1)))),
            Divide(Division::Quotient, x, Const(Int(n @ (1 | -1))), _) => {
                Some(Binary(IntMul, x, Const(Int(n))))
            }
            Divide(Division::Remainder, _, Const(Int(1 | -1)), _) => Some(Copy(Const(Int(0)))),
            _ => None,
        }
    }

    fn unary(&self, op: UnaryOp, operand: Operand) -> Option<Operation> {
        match (op, self.of(operand)?) {
            (IntNeg, &Unary(IntNeg, x)) | (FloatNeg, &Unary(FloatNeg, x)) => Some(Copy(x)),
            (Not, &Unary(Not, x)) | (FloatToBool, &Unary(IntToFloat, x)) => {
                Some(Binary(IntNe, x, Const(Int(0))))
            }
            (FloatToInt, &Unary(IntToFloat, x)) if self.is_truth_value(x) => Some(Copy(x)),
            (Not, &Binary(comparison, x, y)) => Some(Binary(comparison.negated()?, x, y)),
            _ => None,
        }
    }

    fn with_integer(&self, op: BinaryOp, x: Operand, n: i64) -> Option<Operation> {
        match (op, n, self.of(x)) {
            (IntAdd, 0, _) | (IntMul, 1, _) => Some(Copy(x)),
            (IntMul, 0, _) => Some(Copy(Const(Int(0)))),
            (IntMul, -1, _) => Some(Unary(IntNeg, x)),
            (IntSub, ..) => Some(Binary(IntAdd, x, Const(Int(n.wrapping_neg())))),
            (IntAdd | IntMul, _, Some(&Binary(inner, y, Const(m)))) if inner == op => {
                Some(Binary(op, y, Const(op.apply(m, Int(n)))))
            }
            (IntNe, 0, _) | (IntEq, 1, _) if self.is_truth_value(x) => Some(Copy(x)),
            (IntEq, 0, _) if self.is_truth_value(x) => Some(Unary(Not, x)),
            _ => None,
        }
    }

    /// A branch compares with 0 by itself, and negates by swapping its edges.
    fn simplify_branch(&self, exit: &mut Exit) {
        let Exit::Branch { condition, then, otherwise } = exit else { return };
        loop {
            *condition = match self.of(*condition) {
                Some(&Binary(IntNe, x, Const(Int(0)))) => x,
                Some(&Binary(IntEq, x, Const(Int(0))) | &Unary(Not, x)) => {
                    std::mem::swap(then, otherwise);
                    x
                }
                _ => return,
            }
        }
    }

    /// Whether it is sure to be 0 or 1.
    fn is_truth_value(&self, operand: Operand) -> bool {
        match self.of(operand) {
            Some(Binary(op, ..)) => op.is_comparison(),
            Some(Unary(op, _)) => matches!(op, Not | FloatToBool),
            _ => false,
        }
    }

    fn of(&self, operand: Operand) -> Option<&Operation> {
        self.0[operand.var()?].as_ref()
    }

    fn value(&self, var: Var) -> Operand {
        match self.0[var] {
            Some(Copy(source)) => source,
            _ => var.into(),
        }
    }
}

/// Only rewrites that give the same bits for every `x`.
fn with_float(op: BinaryOp, x: Operand, y: f64) -> Option<Operation> {
    match (op, y) {
        (FloatMul, 1.0) => Some(Copy(x)),
        (FloatMul, 2.0) => Some(Binary(FloatAdd, x, x)),
        (FloatSub, 0.0) if y.is_sign_positive() => Some(Copy(x)),
        (FloatDiv, _) if has_exact_reciprocal(y) => {
            Some(Binary(FloatMul, x, Const(Float(1.0 / y))))
        }
        _ => None,
    }
}

fn has_exact_reciprocal(y: f64) -> bool {
    let fraction = y.to_bits() & ((1 << (f64::MANTISSA_DIGITS - 1)) - 1);
    fraction == 0 && y.is_normal() && (1.0 / y).is_normal()
}
