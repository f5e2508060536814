//! The judge that the two translations from A-normal form share.

use std::fmt::Display;

use phasebook_core::anf;
use phasebook_core::middle::BuildSsa;
use phasebook_opt::Ssa;
use phasebook_protocol::Task;

use super::{check_signatures, listing, step_budget, under_reference_top_level, varied};
use crate::programs::Sample;
use crate::{Mistake, Problem};

/// A form that A-normal form is translated to.
pub(super) trait Translation: Clone + Display + Send + Sync + 'static {
    fn reference(source: &anf::Program) -> Self;

    /// Verifies it, and lists its functions' signatures.
    fn signatures(&self) -> Result<Vec<String>, Mistake>;

    /// The contract's other rules, for a verified program with the right signatures.
    fn check_rules(&self, source: &anf::Program) -> Result<(), Mistake>;

    fn check_behaviour(&self, sample: &Sample, max_steps: u64) -> Result<u64, Mistake>;

    fn with_top_level_of(self, other: &Self) -> Self;
}

pub(super) fn pose<T: Task<Answer: Translation>>(
    case: &str,
    question: fn(anf::Program) -> T::Question,
) -> Result<Problem, String> {
    let sample = varied::sample(case)?;
    let reference = T::Answer::reference(&sample.anf);
    let max_steps = step_budget(&Ssa.build_ssa(&sample.anf))?;
    Ok(Problem::new::<T>(&question(sample.anf.clone()), move |answer| {
        judge(&sample, &reference, max_steps, &answer).map_err(|mistake| {
            mistake.with("given", listing(&sample.anf)).with("your result", listing(&answer))
        })
    }))
}

fn judge<P: Translation>(
    sample: &Sample,
    reference: &P,
    max_steps: u64,
    answer: &P,
) -> Result<(), Mistake> {
    check_signatures(&reference.signatures()?, &answer.signatures()?)?;
    answer.check_rules(&sample.anf)?;
    answer.check_behaviour(sample, max_steps)?;
    let called_afresh = answer.clone().with_top_level_of(reference);
    called_afresh.check_behaviour(sample, max_steps).map(drop).map_err(under_reference_top_level)
}
