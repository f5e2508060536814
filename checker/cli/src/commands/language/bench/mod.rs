//! JIT against interpreter: what each engine costs to start, and what it gains.

mod phases;

use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use phasebook_core::recorder::End;
use phasebook_core::runtime::{Host, Runtime};
use phasebook_draw::table::Table;
use phasebook_engine::{Compiler, Engine, Failure, Loaded};
use serde::Serialize;

use super::{engine_among, prepare, refuse};
use crate::exit::{Outcome, Status, wrong_input};
use crate::io::{Format, Source, note, print, print_json};
use crate::mine::MineOption;

const SAMPLES: [(&str, &str); 3] = [
    ("fib", include_str!("../../../../samples/fib.ks")),
    ("mandelbrot", include_str!("../../../../samples/mandelbrot.ks")),
    ("primes", include_str!("../../../../samples/primes.ks")),
];

/// A measurement is repeated for this long, and the shortest time counts.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  phasebook bench\n  phasebook bench fib.ks --engine vm,x86")]
pub struct Bench {
    /// Programs [default: three samples]
    files: Vec<PathBuf>,
    /// The first is the one that the others are compared with [default: all, from tree]
    #[arg(
        long,
        short,
        value_name = "ENGINE,...",
        value_delimiter = ',',
        ignore_case = true,
        conflicts_with = "mine"
    )]
    #[arg(value_parser = engine_among(&Engine::ALL))]
    engine: Vec<Engine>,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    mine: MineOption,
}

#[derive(Serialize)]
struct Measurement {
    program: String,
    engine: &'static str,
    /// From source text to code that is ready to run.
    compile_seconds: f64,
    run_seconds: f64,
    /// Of the run, over the first engine's.
    speed_up: f64,
    /// The first engine's run time from which this one ends sooner. None if it never does.
    break_even_seconds: Option<f64>,
}

impl Bench {
    pub fn run(self) -> Outcome {
        self.engine.iter().try_for_each(|&engine| prepare(engine))?;
        if self.engine.is_empty() {
            crate::llvm::prefer()?;
        }
        let mut sources =
            self.files.iter().map(|file| Source::read(file)).collect::<anyhow::Result<Vec<_>>>()?;
        if self.mine.is_given() {
            return phases::compare(&self.mine, &sources, self.format);
        }
        if sources.is_empty() {
            sources.extend(
                SAMPLES.map(|(name, text)| Source { name: name.into(), text: text.into() }),
            );
        }
        let compiler = crate::llvm::compiler();
        let engines = if self.engine.is_empty() { compiler.engines() } else { self.engine };
        if !compiler.engines().contains(&Engine::Llvm) && engines == compiler.engines() {
            note("note: this phasebook has no LLVM, so that engine is left out");
        }
        let mut measurements = Vec::new();
        for source in &sources {
            match measure_all(&compiler, &engines, source)
                .map_err(|error| error.downcast::<Failure>())
            {
                Ok(more) => measurements.extend(more),
                Err(failure) => return Ok(refuse(&failure?, source)),
            }
        }
        match self.format {
            Format::Json => print_json(&serde_json::json!({ "measurements": measurements }))?,
            Format::Text => print(table(&measurements, engines[0]))?,
        }
        Ok(Status::Success)
    }
}

fn measure_all(
    compiler: &Compiler,
    engines: &[Engine],
    source: &Source,
) -> anyhow::Result<Vec<Measurement>> {
    let program = compiler.compile(&source.text)?;
    let mut first: Option<(u64, f64, f64)> = None;
    let mut measurements = Vec::new();
    for &engine in engines {
        // The first run gives the answer, which is checked before any time counts.
        let time_runs = |loaded: &Loaded| {
            let start = Instant::now();
            let answer = run_once(loaded).map_err(|trap| wrong_input(trap.report(&source.name)))?;
            anyhow::ensure!(
                first.is_none_or(|(expected, ..)| answer == expected),
                "{engine} and {} disagree on {}",
                engines[0],
                source.name
            );
            let once = start.elapsed();
            Ok((
                answer,
                if once > PATIENCE {
                    once.as_secs_f64()
                } else {
                    shortest(|| _ = run_once(loaded))
                },
            ))
        };
        let (answer, run_seconds) = compiler.load(engine, &program, time_runs)??;
        let compile_seconds = shortest(|| {
            _ = compiler
                .compile(&source.text)
                .map(|program| compiler.load(engine, &program, |_| ()))
        });
        let (_, base_compile, base_run) =
            *first.get_or_insert((answer, compile_seconds, run_seconds));
        // Work that takes the first engine t takes this one t / speed_up.
        let speed_up = base_run / run_seconds;
        let break_even_seconds = (speed_up > 1.0)
            .then(|| (compile_seconds - base_compile).max(0.0) / (1.0 - 1.0 / speed_up));
        measurements.push(Measurement {
            program: source.name.clone(),
            engine: engine.name(),
            compile_seconds,
            run_seconds,
            speed_up,
            break_even_seconds,
        });
    }
    Ok(measurements)
}

/// Runs the top level, and returns a hash of its output.
fn run_once(loaded: &Loaded) -> Result<u64, phasebook_core::runtime::Trap> {
    struct Digest(DefaultHasher);
    impl Host for Digest {
        fn print(&mut self, bytes: &[u8]) -> End {
            self.0.write(bytes);
            Ok(())
        }
    }
    let mut digest = Digest(DefaultHasher::new());
    loaded.call(loaded.program.main(), &mut Runtime::new(&mut digest, &loaded.program.variants))?;
    Ok(digest.0.finish())
}

/// Whatever else the machine does only adds time, so the shortest of many is the truest.
fn shortest(mut work: impl FnMut()) -> f64 {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || start.elapsed() < PATIENCE {
        let lap = Instant::now();
        work();
        best = best.min(lap.elapsed());
    }
    best.as_secs_f64()
}

fn table(measurements: &[Measurement], base: Engine) -> String {
    let rows = measurements.iter().map(|it| {
        let never = if it.engine == base.name() { "" } else { "never" };
        [
            if it.engine == base.name() { it.program.clone() } else { String::new() },
            it.engine.to_owned(),
            duration_text(it.compile_seconds),
            duration_text(it.run_seconds),
            format!("{:.1}x", it.speed_up),
            it.break_even_seconds.map_or(never.into(), duration_text),
        ]
    });
    let table = Table::new(["program", "engine", "compile", "run", "speed-up", "break-even"])
        .align_right(2..6)
        .with_rows(rows);
    format!(
        "{table}Break-even: compiling pays off for work that takes `{base}` longer than this.\n"
    )
}

/// Three significant digits, in the unit that suits.
pub fn duration_text(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    let decimals = if value < 10.0 { 2 } else { usize::from(value < 100.0) };
    format!("{value:.decimals$} {unit}")
}
