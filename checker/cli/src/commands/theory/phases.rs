//! Running an analysis on the reference phases, or with `--mine` on a student's.

use phasebook_pipeline::theory::Theory;

use crate::mine::{self, Mine};

/// Runs `work` on the chosen phases. Then each of the student's is judged on `cases`, so that a
/// wrong result comes with the name of the first phase that went wrong.
pub fn run_on<T>(
    mine: Option<Mine>,
    cases: &[String],
    work: impl FnOnce(&Theory) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let Some(mine) = mine else { return work(&Theory::reference()) };
    let result = mine::catch(|| work(&mine.compiler().phases.theory));
    cases.iter().try_for_each(|case| mine.judge(case))?;
    result
}
