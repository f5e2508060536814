//! `bench --mine`: each of a student's phases beside the reference's.

use crate::exit::{Outcome, Status};
use crate::io::{Format, Source};
use crate::mine::MineOption;

pub fn compare(_mine: &MineOption, _sources: &[Source], _format: Format) -> Outcome {
    Ok(Status::Fault)
}
