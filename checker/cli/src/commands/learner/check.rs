//! `phasebook check` and `phasebook submit`

use std::path::PathBuf;

use phasebook_draw::table::Table;
use phasebook_exercises::Exercise;
use phasebook_kit::{Examiner, Kit, PUBLIC_SEED, Report, Status as Mark, Verdict, in_parallel};

use super::{current_kit, examiner, exercise_in};
use crate::exit::{Outcome, Status, wrong_input};
use crate::io::{Format, note, print, print_json, use_colour};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  phasebook check\n  phasebook check thompson subset --seed 7")]
pub struct Check {
    /// The exercises to mark [default: all]
    #[arg(value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    /// Another seed gives other generated cases
    #[arg(long, value_name = "N", default_value_t = PUBLIC_SEED)]
    seed: u64,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Outcome {
        let kit = current_kit()?;
        let named = self.ids.iter().map(|id| Ok(exercise_in(&kit, id)?.id));
        let named = named.collect::<anyhow::Result<Vec<_>>>()?;
        let mut exercises = kit.exercises.clone();
        exercises.retain(|exercise| named.is_empty() || named.contains(&exercise.id));
        let mut examiner = examiner(&kit, self.seed);
        examiner.workshop.colour &= self.format == Format::Text;
        let report = check(&kit, &exercises, &examiner)?;

        match (self.format, &report.exercises[..]) {
            (Format::Json, _) => print_json(&report)?,
            (Format::Text, [only]) => print(in_full(only))?,
            (Format::Text, verdicts) => {
                let quiet = [Mark::Passed, Mark::NotStarted];
                for verdict in verdicts.iter().filter(|verdict| !quiet.contains(&verdict.status)) {
                    print(in_full(verdict) + "\n")?;
                }
                print(summary(&report))?;
            }
        }
        let standings = || report.exercises.iter().map(|verdict| verdict.status);
        Ok(if standings().all(|standing| standing == Mark::Passed) {
            Status::Success
        } else if standings().all(|it| [Mark::Passed, Mark::NotRun].contains(&it)) {
            Status::Fault
        } else {
            Status::WrongInput
        })
    }
}

pub fn submit(out: Option<PathBuf>) -> Outcome {
    let kit = current_kit()?;
    let work = kit.work()?;
    if work.is_empty() {
        return Err(wrong_input("there is nothing to hand in: every file is still its starter"));
    }
    let out = out.unwrap_or_else(|| kit.root.join("submission.zip"));
    if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        return Err(crate::exit::wrong_call("the archive's name must end in .zip"));
    }
    phasebook_kit::files::write_zip(&out, |add| {
        work.iter().try_for_each(|(name, it)| add(name, it))
    })?;
    let report = check(&kit, &kit.exercises, &examiner(&kit, PUBLIC_SEED))?;
    print(summary(&report))?;
    for broken in report.exercises.iter().filter(|it| it.status == Mark::BuildError) {
        note(format!("warning: `{0}` does not compile; see `phasebook check {0}`", broken.id));
    }
    print(format!("Hand in {}\n", out.display()))?;
    Ok(Status::Success)
}

fn check(kit: &Kit, exercises: &[&'static Exercise], by: &Examiner) -> anyhow::Result<Report> {
    let verdicts = in_parallel(0, exercises, |exercise| kit.check(exercise, by))?;
    let report = Report::new(verdicts.into_iter().collect::<Result<_, _>>()?);
    if report.exercises.iter().any(|it| it.status == Mark::BuildError) && !kit.has_current_core() {
        note("note: vendor/ is not what the checker builds with; `phasebook init .` renews it");
    }
    Ok(report)
}

pub fn in_full(verdict: &Verdict) -> String {
    let text = format!("{verdict}\n{}", verdict.feedback);
    if !use_colour(std::io::stdout()) {
        return text;
    }
    let paint = |(number, line): (usize, &str)| {
        let style = match line.chars().next() {
            _ if number == 0 => console::Style::new().bold(),
            Some('✓') => console::Style::new().green(),
            Some('✗') => console::Style::new().red(),
            _ => console::Style::new(),
        };
        format!("{}\n", style.apply_to(line))
    };
    text.lines().enumerate().map(paint).collect()
}

fn summary(report: &Report) -> String {
    let rows = report.exercises.iter().map(|verdict| {
        let score = match verdict.status {
            Mark::NotRun => String::new(),
            _ => format!("{}/{}", verdict.score, verdict.max_score),
        };
        [verdict.id.clone(), verdict.status.to_string(), score]
    });
    let table = Table::new(["exercise", "status", "score"]).align_right([2]).with_rows(rows);
    format!("{table}Total: {}/{}\n", report.score, report.max_score)
}
