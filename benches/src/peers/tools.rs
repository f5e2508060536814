//! The small things that people wait for: start-up, a suite of tests, a line in the REPL.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::ensure;
use phasebook_draw::table::Table;

use super::{Lap, Race, Timing, command, run_once};
use crate::phases::time;

const TEST_FILES: usize = 500;
const REPL_FUNCTIONS: usize = 500;

pub fn run(phasebook: &Path, rounds: usize) -> anyhow::Result<String> {
    let mut table = Table::new(["task", "tool", "median", "over the first"]).align_right([2, 3]);
    let races = [
        ("a one-line program".to_owned(), start_up(phasebook, 50 * rounds)?),
        (format!("{TEST_FILES} test files"), test_suite(phasebook, rounds)?),
        (
            format!("a REPL line, with {REPL_FUNCTIONS} functions defined"),
            repl(phasebook, 5 * rounds)?,
        ),
    ];
    for (task, timings) in races {
        for timing in &timings {
            table.row([
                task.clone(),
                timing.name.clone(),
                format!("{:.2} ms", timing.median() * 1e3),
                timing.ratio_text(&timings[0]),
            ]);
        }
    }
    Ok(format!("### Start-up, tests and the REPL\n\n{}", table.markdown()))
}

fn start_up(phasebook: &Path, rounds: usize) -> anyhow::Result<Vec<Timing>> {
    let folder = tempfile::tempdir()?;
    let (ours, theirs) = (folder.path().join("one.ks"), folder.path().join("one.lua"));
    std::fs::write(&ours, "6 * 7\n")?;
    std::fs::write(&theirs, "print('=> ' .. 6 * 7)\n")?;
    let mut run = Command::new(phasebook);
    run.arg("run").arg(ours);
    Race::default()
        .process("phasebook run", run)
        .process("lua5.4", command("lua5.4", [theirs]))
        .run(rounds)
}

/// Each runner fails unless every file prints what it should, and each uses every processor.
fn test_suite(phasebook: &Path, rounds: usize) -> anyhow::Result<Vec<Timing>> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text);
    let files: Vec<_> = (0..TEST_FILES).map(|number| format!("t{number}.ks")).collect();
    for (number, file) in files.iter().enumerate() {
        let sum = number * (number + 1) / 2;
        write(
            file,
            format!(
                "# RUN: {} run -q %s | grep -qx {sum}\ndef sum(n) if n < 1 then 0 else n + sum(n - 1)\nputd(sum({number})) # expect: {sum}\n",
                phasebook.display()
            ),
        )?;
        write(&file.replace(".ks", ".out"), format!("{sum}\n"))?;
    }
    write("turnt.toml", format!("command = '{} run -q {{filename}}'\n", phasebook.display()))?;
    write("lit.cfg", "import lit.formats\nconfig.name = 'ks'\nconfig.suffixes = ['.ks']\nconfig.test_format = lit.formats.ShTest()\n".into())?;

    let in_folder = |mut command: Command| {
        command.current_dir(folder.path());
        move || Ok(Lap { answer: String::new(), ..run_once(&mut command)? })
    };
    let mut ours = Command::new(phasebook);
    ours.arg("test");
    let race = Race::default().enter("phasebook test", in_folder(ours));
    race.enter("turnt", in_folder(command("turnt -j", &files)))
        .enter("lit", in_folder(command("lit", ["."])))
        .run(rounds)
}

/// Each function calls the one before, so the line needs them all compiled.
fn repl(phasebook: &Path, rounds: usize) -> anyhow::Result<Vec<Timing>> {
    let mut child =
        Command::new(phasebook).arg("repl").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, mut output) = (
        child.stdin.take().expect("it is piped"),
        BufReader::new(child.stdout.take().expect("it is piped")),
    );
    writeln!(input, "def f0(x) x")?;
    for number in 1..REPL_FUNCTIONS {
        writeln!(input, "def f{number}(x) if x < 0 then 0 else f{}(x + 1)", number - 1)?;
    }
    let mut ask = move || {
        let mut answer = String::new();
        let seconds = time(|| {
            writeln!(input, "f{}(1)", REPL_FUNCTIONS - 1)
                .and_then(|()| output.read_line(&mut answer))
        })
        .as_secs_f64();
        ensure!(answer == format!("=> {REPL_FUNCTIONS}\n"), "the REPL answered {answer:?}");
        Ok(Lap { seconds, peak_bytes: 0, answer })
    };
    // The first answer also waits for the definitions.
    ask()?;
    let timings = Race::default().enter("phasebook repl", ask).run(rounds);
    child.wait()?;
    timings
}
