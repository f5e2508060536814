//! Runs contestants in turn, round after round, so that a change in the machine hits them alike.

use std::io::Read;
use std::process::{Command, Stdio};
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
        self.enter(name, move || run_once(&mut command))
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

/// Runs a process to its end. It must succeed.
#[allow(unsafe_code, clippy::zombie_processes)]
pub fn run_once(command: &mut Command) -> anyhow::Result<Lap> {
    let start = Instant::now();
    let mut child = command
        .stdout(Stdio::piped())
        .spawn()
        .with_context(|| format!("cannot start {command:?}"))?;
    let mut answer = String::new();
    child.stdout.take().expect("it is piped").read_to_string(&mut answer)?;
    // SAFETY: `rusage` is plain data, and both pointers are to locals. `Child::wait` would not give
    // the peak memory.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (-1, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage);
        (status, usage)
    };
    let seconds = start.elapsed().as_secs_f64();
    ensure!(status == 0, "{command:?} ended with the wait status {status}");
    Ok(Lap { seconds, peak_bytes: usage.ru_maxrss as u64 * 1024, answer })
}
