//! A student's result. This is the one place where a total is computed.

use std::fmt::Write;

use phasebook_kit::{Status, Verdict};
use serde::Serialize;

use crate::Adjustment;
use crate::gradebook::Student;
use crate::grader::{Marked, Record};
use crate::intake::Fate;
use crate::lateness::Lateness;

#[derive(Serialize)]
pub struct Outcome {
    pub student: String,
    pub lms_id: Option<String>,
    /// `None` while any exercise is not marked: a part of a mark must not pass for the whole.
    pub score: Option<Points>,
    pub max_score: Points,
    pub late: Option<Lateness>,
    pub adjustment: Option<Adjustment>,
    pub notes: Vec<String>,
    pub exercises: Vec<Marked>,
    pub files: Vec<Fate>,
    #[serde(skip)]
    pub feedback_prefix: String,
    #[serde(skip)]
    weights: Vec<f64>,
}

/// A score, to two decimal places.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Points(pub f64);

impl Outcome {
    /// `record` has the exercises of `weights`, in their order, or the first few of them.
    pub fn new(
        student: &Student,
        record: Record,
        weights: &[(String, f64)],
        adjustment: Option<&Adjustment>,
    ) -> Outcome {
        let weights: Vec<f64> = weights.iter().map(|(_, weight)| *weight).collect();
        let verdicts = || record.exercises.iter().map(|marked| &marked.verdict).zip(&weights);
        let earned: f64 =
            verdicts().map(|(verdict, weight)| f64::from(verdict.score) * weight).sum();
        let is_whole = verdicts().all(|(it, &weight)| it.status != Status::NotRun || weight == 0.0);
        let kept = 1.0 - student.lateness.map_or(0.0, |late| late.penalty_percent) / 100.0;
        let Adjustment { points, total, .. } = adjustment.cloned().unwrap_or_default();
        let score = total.or(is_whole.then_some(earned * kept));
        Outcome {
            student: student.name.clone(),
            lms_id: student.lms_id.clone(),
            score: score.map(|score| Points::new((score + points.unwrap_or(0.0)).max(0.0))),
            max_score: Points::new(weights.iter().sum::<f64>() * f64::from(Verdict::POINTS)),
            late: student.lateness,
            adjustment: adjustment.filter(|_| points.or(total).is_some()).cloned(),
            notes: [&student.notes[..], &record.notes].concat(),
            exercises: record.exercises,
            files: record.files,
            feedback_prefix: student.feedback_prefix.clone(),
            weights,
        }
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.exercises.iter().map(|marked| &marked.verdict)
    }

    /// Each verdict, with its weight.
    pub fn weighed(&self) -> impl Iterator<Item = (&Verdict, f64)> {
        self.verdicts().zip(self.weights.iter().copied())
    }

    /// The score as a share of the maximum.
    pub fn share(&self) -> Option<f64> {
        self.score.filter(|_| self.max_score.0 > 0.0).map(|score| score.0 / self.max_score.0)
    }

    pub fn total(&self) -> String {
        self.score.map_or("not marked yet".into(), |score| format!("{score}/{}", self.max_score))
    }

    /// How the total comes to differ from the sum of the exercises.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(Lateness { days, penalty_percent }) = self.late {
            let plural = if days == 1 { "" } else { "s" };
            remarks.push(format!("{days} day{plural} late: {}% off", Points::new(penalty_percent)));
        }
        if let Some(Adjustment { points, total, reason, .. }) = &self.adjustment {
            let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            let total = total.map(|total| format!("total set to {total}"));
            let points = points.map(|points| format!("adjusted by {points:+}"));
            remarks.push(Vec::from_iter(total.into_iter().chain(points)).join(", then ") + &reason);
        }
        remarks
    }

    /// What the student is given. It says nothing of the seed.
    pub fn feedback(&self, assignment: &str) -> String {
        let mut text = format!("{assignment}: {}\nFor {}\n", self.total(), self.student);
        for remark in self.remarks().iter().chain(&self.notes) {
            let _ = writeln!(text, "Note: {remark}");
        }
        for (verdict, weight) in self.weighed() {
            let weight = if weight == 1.0 { String::new() } else { format!(", weight {weight}") };
            let _ = write!(text, "\n{verdict}{weight}\n{}", verdict.feedback);
        }
        text
    }
}

impl Points {
    pub fn new(exact: f64) -> Points {
        // Adding zero turns -0 into 0.
        Points((exact * 100.0).round() / 100.0 + 0.0)
    }
}

impl std::fmt::Display for Points {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.fract() {
            0.0 => serializer.serialize_i64(self.0 as i64),
            _ => serializer.serialize_f64(self.0),
        }
    }
}
