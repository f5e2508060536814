//! Questions whose answers are checked by computing them.
//!
//! A problem's pane holds its own fields. They come back as settings: `answer`, and whichever button
//! was pressed, which is `action` to check the answer or `next` for another problem.

use phasebook_draw::escape;
use phasebook_engine::{Compiler, Engine};
use phasebook_explain::{Detail, Format};
use phasebook_problems::{Difficulty, Kind, Mistake, Problem};

use crate::{Cell, Shown, html, program, theory};

/// A question, and how the reader's answer to it stands.
struct Marked {
    /// As HTML.
    question: String,
    label: &'static str,
    /// What is wrong with the answer, if anything.
    mistake: Option<String>,
    /// As HTML.
    solution: String,
    /// HTML to go beside the button that checks.
    controls: String,
}

pub fn show(cell: &Cell, compiler: &Compiler) -> Shown {
    let answer = if cell.setting("next").is_empty() { cell.setting("answer") } else { "" };
    let Marked { question, label, mistake, solution, controls } = match cell.setting("type") {
        "output" => predict_output(cell, answer, compiler)?,
        "pattern" => write_pattern(cell, answer, compiler)?,
        _ => generated(cell, answer)?,
    };
    let verdict = match (cell.setting("action"), mistake) {
        ("check", None) => r#"<p class="verdict right">Right.</p>"#.to_owned(),
        ("check", Some(mistake)) => {
            format!(r#"<pre class="verdict wrong">Not yet: {}</pre>"#, escape::html(&mistake))
        }
        _ => String::new(),
    };
    let (rows, answer) = (answer.lines().count().max(1), escape::html(answer));
    Ok(format!(
        r#"{question}<label class="editor answer"><span>{label}</span><textarea name="answer" rows="{rows}" spellcheck="false" autocapitalize="off" wrap="off">{answer}</textarea></label><p class="buttons"><button name="action" value="check">Check</button>{controls}</p>{verdict}<details><summary>Solution</summary>{solution}</details>"#
    ))
}

/// The source is a program. Blanks or commas part the values that it prints.
fn predict_output(cell: &Cell, answer: &str, compiler: &Compiler) -> Result<Marked, String> {
    let behaviour =
        program::behaviour(compiler, &program::compile(compiler, &cell.source)?, Engine::Tree)?;
    let output = String::from_utf8_lossy(&behaviour.output);
    let [wanted, given] = [&*output, answer].map(|text| {
        Vec::from_iter(
            text.split([' ', ',', '\t', '\r', '\n', '=', '>']).filter(|word| !word.is_empty()),
        )
    });
    let bits = |text: &str| text.parse().ok().map(f64::to_bits);
    let same =
        |a: &str, b: &str| a.eq_ignore_ascii_case(b) || bits(a).is_some_and(|a| Some(a) == bits(b));
    let mistake = match wanted.iter().zip(&given).position(|(a, b)| !same(a, b)) {
        Some(index) => Some(format!("value {} is not {}.", index + 1, given[index])),
        None if given.len() < wanted.len() => {
            Some("there is more. The value of each top-level expression is shown too.".into())
        }
        None if given.len() > wanted.len() => Some("it prints less than that.".into()),
        None => None,
    };
    Ok(Marked {
        question: html::text("What is the output of this program?") + &html::code(&cell.source),
        label: "The values, in order, with those of the top-level expressions",
        mistake,
        solution: program::output(&behaviour)?,
        controls: String::new(),
    })
}

/// The source is a pattern, which is kept from the reader, and the input describes its language.
fn write_pattern(cell: &Cell, answer: &str, compiler: &Compiler) -> Result<Marked, String> {
    let model = theory::pattern(&compiler.phases.theory, &cell.source)?;
    let mistake = match theory::pattern(&compiler.phases.theory, answer) {
        Err(error) => Some(format!("that is no pattern.\n{error}")),
        Ok(given) => {
            phasebook_automata::compare::difference(&model.minimal, &given.minimal).map(|word| {
                let fault =
                    if model.minimal.run(&word).is_some() { "misses" } else { "wrongly matches" };
                format!("your pattern {fault} \"{}\".", word.escape_ascii())
            })
        }
    };
    Ok(Marked {
        question: html::text(&cell.input),
        label: "Your pattern",
        mistake,
        solution: html::code(&cell.source),
        controls: String::new(),
    })
}

/// One of the problems of `phasebook problem`.
fn generated(cell: &Cell, answer: &str) -> Result<Marked, String> {
    let (kind, seed): (Kind, u64) = (cell.parsed_setting("type")?, cell.parsed_setting("seed")?);
    let (difficulty, seed): (Difficulty, _) = match cell.setting("next") {
        "" => (cell.parsed_setting("difficulty")?, seed),
        _ => (cell.parsed_setting("next")?, seed.wrapping_add(1)),
    };
    let problem = Problem::new(kind, difficulty, seed);
    let detail = Detail { drawings: true, ..Detail::default() };
    let explain = |Mistake { summary, details, .. }| {
        details.iter().fold(summary, |text, (label, block)| format!("{text}\n{label}: {block}"))
    };
    let button = |word| format!(r#" <button name="next" value="{word}">{word}</button>"#);
    Ok(Marked {
        question: problem.question(detail).render(Format::Html),
        label: "Your answer",
        mistake: problem.check(answer).err().map(explain),
        solution: problem.solution(detail).render(Format::Html),
        controls: format!(
            r#"<input type="hidden" name="seed" value="{seed}"><input type="hidden" name="difficulty" value="{}"><span>Another:{}</span>"#,
            difficulty.word(),
            String::from_iter(Difficulty::WORDS.iter().map(button)),
        ),
    })
}
