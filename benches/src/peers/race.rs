//! Runs contestants in turn, round after round, so that a change in the machine hits them alike.

use std::ffi::OsStr;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};

/// One run of one contestant.
pub struct Lap {
    pub seconds: f64,
    /// 0 where it is not known.
    pub peak_bytes: u64,
    /// What it computed, to be compared with the others' answers.
    pub answer: String,
}

/// A contestant's laps.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Timing {
    pub name: String,
    pub seconds: Vec<f64>,
    pub peak_bytes: u64,
}

type Contestant<'a> = Box<dyn FnMut() -> anyhow::Result<Lap> + 'a>;

#[derive(Default)]
pub struct Race<'a> {
    contestants: Vec<(String, Contestant<'a>)>,
}

impl<'a> Race<'a> {
    /// Enters a whole process, whose answer is its standard output.
    pub fn process(self, name: &str, mut command: Command) -> Self {
        let mut peak = None;
        self.enter(name, move || {
            // This also warms the caches before the first timed run.
            let peak_bytes = *peak.insert(peak.map_or_else(|| peak_bytes(&command), Ok)?);
            Ok(Lap { peak_bytes, ..run_once(&mut command)? })
        })
    }

    pub fn enter(mut self, name: &str, lap: impl FnMut() -> anyhow::Result<Lap> + 'a) -> Self {
        self.contestants.push((name.to_owned(), Box::new(lap)));
        self
    }

    /// The timings, in order of entry. It is an error if any answer differs from the first.
    pub fn run(mut self, rounds: usize) -> anyhow::Result<Vec<Timing>> {
        let unrun = |(name, _): &(String, _)| Timing {
            name: name.clone(),
            seconds: Vec::new(),
            peak_bytes: 0,
        };
        let mut timings: Vec<_> = self.contestants.iter().map(unrun).collect();
        let mut first_answer = None;
        for _ in 0..rounds {
            for ((name, contestant), timing) in self.contestants.iter_mut().zip(&mut timings) {
                let lap = contestant().with_context(|| format!("{name} failed"))?;
                let expected = first_answer.get_or_insert_with(|| lap.answer.clone());
                ensure!(
                    lap.answer == *expected,
                    "{name} answered {:?}, not {expected:?}",
                    lap.answer
                );
                timing.seconds.push(lap.seconds);
                timing.peak_bytes = timing.peak_bytes.max(lap.peak_bytes);
            }
        }
        Ok(timings)
    }
}

impl Timing {
    pub fn median(&self) -> f64 {
        median(self.seconds.clone())
    }

    /// How many times as long as `base` this took: the least, median and greatest over the rounds.
    pub fn ratios(&self, base: &Timing) -> [f64; 3] {
        let mut ratios: Vec<_> =
            self.seconds.iter().zip(&base.seconds).map(|(ours, theirs)| ours / theirs).collect();
        ratios.sort_by(f64::total_cmp);
        [ratios[0], median(ratios.clone()), ratios[ratios.len() - 1]]
    }

    /// The [`ratios`](Self::ratios) as `2.10x (2.05-2.21)`.
    pub fn ratio_text(&self, base: &Timing) -> String {
        let [least, median, greatest] = self.ratios(base);
        format!("{median:.2}x ({least:.2}-{greatest:.2})")
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// The program and flags in `words`, then `args`.
pub fn command(words: &str, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut words = words.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    command.args(words).args(args);
    command
}

/// Runs a process to its end. It must succeed.
pub fn run_once(command: &mut Command) -> anyhow::Result<Lap> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        output.status.success(),
        "{command:?} ended with {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(Lap { seconds, peak_bytes: 0, answer: String::from_utf8(output.stdout)? })
}

/// Asks GNU time, in a run of its own. The kernel's figure for a child of this process would be at
/// least this process's size.
fn peak_bytes(command: &Command) -> anyhow::Result<u64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed
        .args(["-f", "%M", "-o"])
        .arg(report.path())
        .arg(command.get_program())
        .args(command.get_args());
    run_once(timed.current_dir(command.get_current_dir().unwrap_or(".".as_ref())))?;
    Ok(std::fs::read_to_string(report)?.trim().parse::<u64>()? * 1024)
}
