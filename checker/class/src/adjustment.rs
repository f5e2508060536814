//! The instructor's own decisions, which are kept apart from the marks and so outlast a regrading.

use std::collections::BTreeMap;
use std::path::Path;

use phasebook_kit::{bad_input, files};
use serde::{Deserialize, Serialize};

use crate::Points;

const FILE: &str = "adjustments.toml";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adjustment {
    /// Added to the total, after any late penalty.
    pub points: Option<f64>,
    /// Takes the place of the total.
    pub total: Option<f64>,
    /// The student sees this.
    pub reason: Option<String>,
    /// The files to grade, where several could be one exercise's.
    #[serde(rename = "use", skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<String>,
    /// For each chosen file that is misnamed, the exercise that it answers.
    #[serde(rename = "as", skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, String>,
}

/// By student.
pub type Adjustments = BTreeMap<String, Adjustment>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AdjustmentsFile {
    format: u32,
    #[serde(default)]
    student: Adjustments,
}

pub fn read(folder: &Path) -> anyhow::Result<Adjustments> {
    let path = folder.join(FILE);
    if !path.exists() {
        return Ok(Adjustments::new());
    }
    let adjustments = files::read_toml::<AdjustmentsFile>(&path, FORMAT)?.student;
    match adjustments.iter().find(|(_, adjustment)| !adjustment.is_finite()) {
        Some((student, _)) => {
            Err(bad_input(format!("{}: {student} needs a number", path.display())))
        }
        None => Ok(adjustments),
    }
}

pub fn write(folder: &Path, adjustments: &Adjustments) -> anyhow::Result<()> {
    let file = AdjustmentsFile { format: FORMAT, student: adjustments.clone() };
    files::write(&folder.join(FILE), toml::to_string(&file)?)
}

impl Adjustment {
    /// Points add up, unless their reason is the same: so a command may be repeated or corrected.
    pub fn update(&mut self, newer: Adjustment) {
        if newer.total.is_some() {
            (self.points, self.total, self.reason) = (None, newer.total, newer.reason);
        } else if newer.points.is_some() && newer.reason == self.reason {
            self.points = newer.points;
        } else if let Some(points) = newer.points {
            self.points = Some(Points::new(self.points.unwrap_or(0.0) + points).0);
            let reasons = Vec::from_iter(self.reason.take().into_iter().chain(newer.reason));
            self.reason = Some(reasons.join("; "));
        }
        self.chosen.splice(..0, newer.chosen);
        self.answers.extend(newer.answers);
    }

    pub fn is_finite(&self) -> bool {
        self.points.iter().chain(&self.total).all(|number| number.is_finite())
    }
}
