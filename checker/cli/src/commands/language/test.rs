use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use phasebook_engine::Engine;
use phasebook_kit::in_parallel;
use phasebook_runner::report::{Problem, Report, TestResult};
use phasebook_runner::{Runner, Subject};
use walkdir::WalkDir;

use super::{compiler, prepare};
use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{Source, note};
use crate::mine::{Mine, MineOption};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  phasebook test tests/ --engine all\n  phasebook test tests/ --compiler './my-compiler run {}'"
)]
pub struct Test {
    /// Files, and folders to search
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// With `all`, the engines must also agree [default: x86, or vm on another processor]
    #[arg(long, short, ignore_case = true, value_parser = ["tree", "vm", "x86", "llvm", "all"])]
    engine: Option<String>,
    /// Test another implementation: a shell command that runs the file {} as `run --quiet` does
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["engine", "mine"])]
    compiler: Option<String>,
    /// Run only the tests whose FILE::NAME contains this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Stop a test after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// Files to run at once [default: one per processor]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    jobs: Option<u8>,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    mine: MineOption,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

impl Test {
    pub fn run(self) -> Outcome {
        let subject = self.subject()?;
        let files = find_files(&self.paths)?;
        let mine = match &subject {
            Subject::Engines(engines) if let [engine] = engines[..] => {
                self.mine.open_for(engine)?.map(|mine| (mine, engine))
            }
            _ if self.mine.is_given() => {
                return Err(wrong_call("--mine takes one engine at a time"));
            }
            _ => None,
        };
        let compiler = compiler(mine.as_ref().map(|(mine, _)| mine));
        let runner = Runner {
            compiler: &compiler,
            subject: &subject,
            filter: &self.filter,
            timeout: self.timeout,
        };
        // A student's phases answer one question at a time.
        let jobs = if mine.is_some() { 1 } else { self.jobs.map_or(0, usize::from) };
        let results = in_parallel(jobs, &files, |file| run_file(&runner, mine.as_ref(), file))?;
        let results: anyhow::Result<Vec<_>> = results.into_iter().collect();

        let report = Report::new(results?.into_iter().flatten().collect());
        let text = match self.format {
            Format::Text => report.text().into_bytes(),
            Format::Json => (serde_json::to_string_pretty(&report)? + "\n").into_bytes(),
            Format::Junit => report.junit()?,
        };
        // The exit status must tell of failures even when nobody reads to the end.
        std::io::stdout().write_all(&text).or_else(|error| {
            if error.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
        })?;
        if report.tests.is_empty() {
            return Err(wrong_input(format!("no tests were found in {} .ks files", files.len())));
        }
        Ok(Status::success_if(report.failed == 0))
    }

    fn subject(&self) -> anyhow::Result<Subject> {
        if let Some(command) = &self.compiler {
            if !command.contains("{}") {
                return Err(wrong_call("--compiler needs {} where the file's name goes"));
            }
            return Ok(Subject::Command(command.clone()));
        }
        let engine = match self.engine.as_deref().map(str::parse) {
            None => self.mine.engine().unwrap_or_default(),
            Some(Ok(engine)) => engine,
            Some(Err(_all)) => {
                crate::llvm::prefer()?;
                let engines = crate::llvm::compiler().engines();
                for missing in Engine::ALL.iter().filter(|engine| !engines.contains(engine)) {
                    note(format!(
                        "note: the engine `{missing}` is not available here, and is left out"
                    ));
                }
                return Ok(Subject::Engines(engines));
            }
        };
        prepare(engine).map(|()| Subject::Engines(vec![engine]))
    }
}

fn run_file(
    runner: &Runner,
    mine: Option<&(Mine, Engine)>,
    file: &Path,
) -> anyhow::Result<Vec<TestResult>> {
    let failed = |why: anyhow::Error| {
        let problem = Problem::new(1, why.to_string());
        Ok(vec![TestResult::new(
            &file.display().to_string(),
            "compilation".into(),
            1,
            vec![problem],
            0.0,
        )])
    };
    let Source { name, text } = match Source::read(file) {
        Ok(source) => source,
        Err(why) => return failed(why),
    };
    if let Some((mine, engine)) = mine
        && let Err(why) = mine.vet(*engine, Some(&text), &|compiler| compiler.compile(&text))
    {
        return failed(why);
    }
    runner.run_file(&name, &text).map_err(|error| {
        if error.kind() == ErrorKind::InvalidInput { wrong_call(error) } else { error.into() }
    })
}

/// The files named, and the .ks files in the folders named, each once and in order of name.
fn find_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !(name.starts_with('.')
                || name == "target" && entry.path().join("CACHEDIR.TAG").exists())
    };
    let mut files = Vec::new();
    for path in paths {
        if path == "-" {
            files.push(path.clone());
            continue;
        }
        // Without `max_open`, each level of a deep folder would take a file descriptor.
        for entry in WalkDir::new(path)
            .follow_links(true)
            .max_open(16)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            let entry = match entry {
                Err(error) if error.loop_ancestor().is_some() => continue,
                entry => {
                    entry.map_err(|error| wrong_call(format!("{:#}", anyhow::Error::new(error))))?
                }
            };
            let is_program = entry
                .path()
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("ks"));
            if !entry.file_type().is_dir() && (is_program || entry.depth() == 0) {
                files.push(entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned());
            }
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("it must be a positive number of seconds")
}
