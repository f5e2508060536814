//! A-normal form that the contracts allow, though the reference normaliser never writes it.

use phasebook_core::anf::{Atom, Block, Computation, Temp};
use phasebook_core::prim::{UnaryOp, Value};
use phasebook_core::support::Table;

use crate::programs::Sample;

/// A case for an exercise that starts from A-normal form. It behaves as it did, but:
///
/// - what used the negation of a literal has a negative constant instead;
/// - a block that ends by storing its result yields the store.
pub(crate) fn sample(case: &str) -> Result<Sample, String> {
    let mut sample = Sample::new(case)?;
    for function in sample.anf.functions.values_mut() {
        vary(&mut function.body, &mut function.temps.map(|_| None));
    }
    Ok(sample)
}

/// The value of each temporary that is bound to the negation of a literal.
type Negations = Table<Temp, Option<Value>>;

fn vary(block: &mut Block, negations: &mut Negations) {
    for (temp, computation) in &mut block.bindings {
        match computation {
            Computation::Unary(op @ (UnaryOp::IntNeg | UnaryOp::FloatNeg), Atom::Const(value)) => {
                negations[*temp] = Some(op.apply(*value));
            }
            Computation::Load(_) => {}
            Computation::Unary(_, only) | Computation::Store(_, only) => {
                substitute([only], negations);
            }
            Computation::Binary(_, left, right) | Computation::Divide(_, left, right, _) => {
                substitute([left, right], negations);
            }
            Computation::Call(_, args) | Computation::Routine(_, args) => {
                substitute(args, negations);
            }
            Computation::If { condition, then, otherwise } => {
                substitute([condition], negations);
                vary(then, negations);
                vary(otherwise, negations);
            }
            Computation::While { test, body } => {
                vary(test, negations);
                vary(body, negations);
            }
        }
    }
    substitute([&mut block.result], negations);
    if let Some(&(store, Computation::Store(_, value))) = block.bindings.last()
        && value == block.result
    {
        block.result = store.into();
    }
}

fn substitute<'a>(atoms: impl IntoIterator<Item = &'a mut Atom>, negations: &Negations) {
    for atom in atoms {
        if let Atom::Temp(temp) = *atom
            && let Some(value) = negations[temp]
        {
            *atom = value.into();
        }
    }
}
