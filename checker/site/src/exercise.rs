//! An exercise's card: its task, its contract from the trait's own documentation, and its hints.

use anyhow::{Context, ensure};
use include_dir::Dir;
use phasebook_draw::escape;
use phasebook_exercises::Exercise;

use crate::highlight;
use crate::markdown::plain;

pub fn card(id: &str, page: &str) -> anyhow::Result<String> {
    let exercise = phasebook_exercises::find(id).map_err(anyhow::Error::msg)?;
    let Exercise { id, title, summary, chapter, .. } = exercise;
    ensure!(chapter == page, "the exercise `{id}` says that its page is `{chapter}`");
    let contract = match exercise.extension {
        "rs" => contract(id).with_context(|| format!("no trait in core is that of `{id}`"))?,
        language => highlight::block(language, exercise.starter),
    };
    let hint = |(hint, number): (&String, usize)| {
        format!("<details><summary>Hint {number}</summary>{}</details>", plain(hint))
    };
    let hints: String = exercise.hints.iter().zip(1..).map(hint).collect();
    Ok(format!(
        r#"<section class="exercise" id="exercise-{id}"><header><strong>Exercise: {}</strong><span data-standing="{id}"></span></header>{}<p>Edit <code>{}</code> in your kit, and run <code>phasebook check {id}</code>.</p>{contract}{hints}</section>"#,
        escape::html(title),
        plain(summary),
        exercise.path(),
    ))
}

/// Every exercise, with a link to its card.
pub fn overview() -> String {
    let row = |Exercise { id, part, title, chapter, .. }: &Exercise| {
        format!(
            r#"<tr><td>{part}</td><td><code>{id}</code></td><td><a href="{chapter}.html#exercise-{id}">{}</a> <span data-standing="{id}"></span></td></tr>"#,
            escape::html(title)
        )
    };
    let rows: String = phasebook_exercises::all().iter().map(row).collect();
    format!(
        "<table><thead><tr><th>part</th><th>id</th><th>exercise</th></tr></thead><tbody>{rows}</tbody></table>"
    )
}

/// The trait whose comment begins "The exercise `id`": its signature, then what its method says.
fn contract(id: &str) -> Option<String> {
    let opening = format!("/// The exercise `{id}`");
    let text = find_in(&phasebook_core::SOURCES, &opening)?;
    let lines = text[..text.find("\n}")? + 2].lines();
    let (comments, code): (Vec<_>, Vec<_>) =
        lines.partition(|line| line.trim_start().starts_with("///"));
    let prose = comments
        .iter()
        .skip(1)
        .map(|line| line.trim_start()[3..].strip_prefix(' ').unwrap_or_default());
    Some(highlight::block("rust", &code.join("\n")) + &plain(&prose.collect::<Vec<_>>().join("\n")))
}

/// The rest of the first file that has `opening`, from there on.
fn find_in(folder: &'static Dir, opening: &str) -> Option<&'static str> {
    let mut texts = folder.files().filter_map(|file| file.contents_utf8());
    let here = texts.find_map(|text| Some(&text[text.find(opening)?..]));
    here.or_else(|| folder.dirs().find_map(|inner| find_in(inner, opening)))
}
