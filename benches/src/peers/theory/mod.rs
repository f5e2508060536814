//! Against flex, bison and regex-automata.

pub mod inputs;

use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, ensure};
use fastrand::Rng;
use phasebook_core::theory::Dfa;
use phasebook_draw::table::Table;
use phasebook_pipeline::theory::Theory;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

use super::{Lap, Race, Timing, command, run_once};

const SCANNED_BYTES: usize = 50_000_000;
/// A lap repeats a construction for at least this long.
const LAP_SECONDS: f64 = 0.02;

/// `data` adds the scanners in its `flex/` and the grammars in its `yacc/`.
pub fn run(phasebook: &Path, data: Option<&Path>, rounds: usize) -> anyhow::Result<String> {
    let scratch = tempfile::tempdir()?;
    let bench = Bench { phasebook: fs::canonicalize(phasebook)?, folder: scratch.path(), rounds };
    let mut scanners = vec![("tokens.l".to_owned(), inputs::SCANNER.to_owned())];
    let mut grammars =
        Vec::from_iter([70, 700].map(|n| (format!("{n} commands"), inputs::query_language(n))));
    if let Some(data) = data {
        scanners.extend(files(&data.join("flex"), "l")?);
        grammars.extend(files(&data.join("yacc"), "y")?);
    }
    fs::write(scratch.path().join("input"), inputs::c_text(SCANNED_BYTES))?;
    let mut patterns = Vec::from(inputs::PATTERNS.map(|(name, text)| (name.into(), text.into())));
    patterns.push(("1,000 keywords".into(), inputs::keywords(1_000)));
    let reports = [
        report("Counting the tokens in 50 MB of generated C, whole process", &scanners, |s| {
            bench.scan(s)
        })?,
        report("LALR tables, whole process; bison writes its parser too", &grammars, |g| {
            bench.lalr(g)
        })?,
        report("From a pattern to its minimal DFA", &patterns, |pattern| {
            minimise(pattern, rounds)
        })?,
    ];
    Ok(reports.join("\n"))
}

fn report(
    title: &str,
    inputs: &[(String, String)],
    race: impl Fn(&str) -> anyhow::Result<Vec<Timing>>,
) -> anyhow::Result<String> {
    let header = ["input", "tool", "time", "against Phasebook", "peak memory"];
    let mut table = Table::new(header).align_right(2..5);
    for (name, text) in inputs {
        let timings = race(text).with_context(|| format!("on {name}"))?;
        for (index, timing) in timings.iter().enumerate() {
            let (input, ratio) = if index == 0 {
                (name.as_str(), String::new())
            } else {
                ("", timing.ratio_text(&timings[0]))
            };
            let memory = (timing.peak_bytes > 0)
                .then(|| format!("{:.0} MB", timing.peak_bytes as f64 / 1e6));
            let time = format!("{:.3} ms", timing.median() * 1e3);
            table.row([input, &timing.name, &time, &ratio, &memory.unwrap_or_default()]);
        }
    }
    Ok(format!("### {title}\n\n{}", table.markdown()))
}

struct Bench<'a> {
    phasebook: PathBuf,
    folder: &'a Path,
    rounds: usize,
}

impl Bench<'_> {
    /// Phasebook's time includes building its automata. flex's does not include flex or gcc.
    fn scan(&self, spec: &str) -> anyhow::Result<Vec<Timing>> {
        let [ours, theirs, input, c] =
            ["ours.l", "theirs.l", "input", "lex.c"].map(|name| self.folder.join(name));
        fs::write(&ours, spec)?;
        fs::write(&theirs, counting_program(spec))?;
        let mut lex = Command::new(&self.phasebook);
        lex.args(["lex", "--count"]).args([&ours, &input]);
        let mut race = Race::default().process("phasebook lex", lex);
        for (name, program) in [("flex", "default"), ("flex -Cf", "full")] {
            let program = self.folder.join(program);
            run_once(&mut command(&format!("{name} -8 -w -o"), [&c, &theirs]))?;
            run_once(&mut command("gcc -O2 -w -o", [&program, &c]))?;
            let mut scanner = Command::new(program);
            scanner.arg(&input);
            race = race.process(name, scanner);
        }
        race.run(self.rounds)
    }

    /// bison's report is slow to write, so the answers are compared before the race.
    fn lalr(&self, grammar: &str) -> anyhow::Result<Vec<Timing>> {
        let [file, c, report] = ["g.y", "g.c", "g.output"].map(|name| self.folder.join(name));
        fs::write(&file, grammar)?;
        let ours = || {
            let mut lr = Command::new(&self.phasebook);
            lr.args(["lr", "--format", "json"]).arg(&file);
            lr
        };
        let summary: serde_json::Value = serde_json::from_str(&run_once(&mut ours())?.answer)?;
        run_once(command("bison -Wnone -v -o", [&c, &file]).env("LC_ALL", "C"))?;
        let expected = bison_counts(&fs::read_to_string(report)?);
        let found = ["states", "shift_reduce", "reduce_reduce"].map(|field| summary[field].clone());
        ensure!(
            found == expected,
            "the states and conflicts are {found:?}, and bison's {expected:?}"
        );
        let alone = |name, command| Race::default().process(name, command);
        let bison = || command("bison -Wnone -o", [&c, &file]);
        let peaks =
            [alone("phasebook lr", ours()).run(1)?, alone("bison", bison()).run(1)?].concat();
        let unanswered = |mut command: Command| {
            move || Ok(Lap { answer: String::new(), ..run_once(&mut command)? })
        };
        let race = Race::default()
            .enter("phasebook lr", unanswered(ours()))
            .enter("bison", unanswered(bison()));
        let timings = race.run(self.rounds)?.into_iter().zip(peaks);
        Ok(timings
            .map(|(timing, first)| Timing { peak_bytes: first.peak_bytes, ..timing })
            .collect())
    }
}

/// The specification with 1 for each token's name, and a `main` that counts the tokens of a file.
fn counting_program(spec: &str) -> String {
    let mut pieces = spec.split("return ");
    let mut program =
        format!("%option noyywrap\n%{{\n#define ECHO\n%}}\n{}", pieces.next().unwrap_or_default());
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        program += &if rest.starts_with(';') && rest != piece {
            format!("return 1{rest}")
        } else {
            format!("return {piece}")
        };
    }
    program
        + "\n%%\nint main(int argc, char **argv) {\n    long count = 0;\n    yyin = fopen(argv[1], \"r\");\n    \
           while (yylex()) count++;\n    printf(\"%ld\\n\", count);\n}\n"
}

/// The states, less bison's last, and the two kinds of conflict.
fn bison_counts(report: &str) -> [usize; 3] {
    let mut counts = [0; 3];
    for line in report.lines().filter(|line| line.starts_with("State ")) {
        let words = Vec::from_iter(line.split([' ', ',']));
        counts[0] += usize::from(words.len() == 2);
        for &[count, kind] in words.array_windows() {
            if let Some(at) =
                ["shift/reduce", "reduce/reduce"].iter().position(|&known| known == kind)
            {
                counts[at + 1] += count.parse().unwrap_or(0);
            }
        }
    }
    [counts[0] - 1, counts[1], counts[2]]
}

/// Both build an anchored DFA over bytes. Their answers are their verdicts on the same words.
fn minimise(pattern: &str, rounds: usize) -> anyhow::Result<Vec<Timing>> {
    let theory = Theory::reference();
    let ours = || {
        let nfa = theory.thompson.build(&theory.regex_parse.parse(pattern)?);
        Ok(theory.minimize.minimize(&theory.subset.build(&nfa, usize::MAX).context("too large")?))
    };
    let config = dense::Config::new().minimize(true).accelerate(false);
    let mut builder = dense::Builder::new();
    builder.configure(config.start_kind(StartKind::Anchored).match_kind(MatchKind::All));
    builder.syntax(syntax::Config::new().unicode(false).utf8(false));
    let theirs = || Ok(builder.build(pattern)?);
    let they_match = |dfa: &dense::DFA<Vec<u32>>, word: &[u8]| {
        let found = dfa.try_search_fwd(&Input::new(word).anchored(Anchored::Yes));
        matches!(found, Ok(Some(found)) if found.offset() == word.len())
    };
    let words = walks(&ours()?);
    Race::default()
        .enter("phasebook", || lap(ours, |dfa, word| dfa.run(word).is_some(), &words))
        .enter("regex-automata", || lap(theirs, they_match, &words))
        .run(rounds)
}

fn lap<T>(
    build: impl Fn() -> anyhow::Result<T>,
    matches: impl Fn(&T, &[u8]) -> bool,
    words: &[Vec<u8>],
) -> anyhow::Result<Lap> {
    let (start, mut count) = (Instant::now(), 0.0);
    while count == 0.0 || start.elapsed().as_secs_f64() < LAP_SECONDS {
        black_box(build()?);
        count += 1.0;
    }
    let (seconds, dfa) = (start.elapsed().as_secs_f64() / count, build()?);
    let answer = words.iter().map(|word| if matches(&dfa, word) { '1' } else { '0' }).collect();
    Ok(Lap { seconds, peak_bytes: 0, answer })
}

/// Every prefix of some random walks through `dfa`, and each with a stray byte after it.
fn walks(dfa: &Dfa) -> Vec<Vec<u8>> {
    let (mut rng, mut words) = (Rng::with_seed(4), Vec::new());
    for _ in 0..50 {
        let (mut state, mut word) = (Some(dfa.start), Vec::new());
        while let Some(from) = state.filter(|_| word.len() < 150) {
            words.extend([word.clone(), [&word[..], &[rng.u8(32..127)]].concat()]);
            let moves = (0..=u8::MAX).filter_map(|byte| Some((byte, dfa.step(from, byte)?)));
            let next = rng.choice(Vec::from_iter(moves));
            word.extend(next.map(|(byte, _)| byte));
            state = next.map(|(_, to)| to);
        }
    }
    words
}

/// The name and text of each file that has `extension`, in order.
fn files(folder: &Path, extension: &str) -> anyhow::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|own| own == extension) {
            files
                .push((entry.file_name().display().to_string(), fs::read_to_string(entry.path())?));
        }
    }
    files.sort();
    Ok(files)
}
