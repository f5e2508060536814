//! The HTML report: one file that needs no other, with the class first and then a page per student.

use std::io::Write;

use base64::Engine;
use maud::{Markup, PreEscaped, html};
use phasebook_kit::Status;

use super::overview::Overview;
use super::{Published, Row};
use crate::gradebook::Run;
use crate::grader::{Marked, Provenance};
use crate::outcome::Outcome;

/// How many skills and mistakes the overview shows.
const TOP: usize = 8;

pub fn write(
    out: &mut dyn Write,
    run: &Run,
    published: &Published,
    overview: &Overview,
    outcomes: impl Iterator<Item = anyhow::Result<Outcome>>,
) -> anyhow::Result<()> {
    write!(out, "{}{}", head(&run.assignment).0, class(run, published, overview).0)?;
    for (index, outcome) in outcomes.enumerate() {
        let outcome = outcome?;
        let page = html! {
            section.student #{ "student-" (index) } {
                nav { a href="#" { "← The class" } }
                (student(&outcome, &run.assignment))
                (evidence(&outcome))
            }
        };
        out.write_all(page.0.as_bytes())?;
    }
    Ok(write!(out, "<script>{}</script>", include_str!("../../template/report.js"))?)
}

/// A student's own page, if it has a picture that the plain feedback lacks.
pub fn illustrated(outcome: &Outcome, assignment: &str) -> Option<String> {
    let has_picture = outcome.exercises.iter().any(|marked| pictures(marked).next().is_some());
    has_picture.then(|| html! { (head(assignment)) main { (student(outcome, assignment)) } }.0)
}

fn head(assignment: &str) -> Markup {
    let policy =
        "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
    html! {
        (maud::DOCTYPE)
        (PreEscaped("<html lang=\"en-GB\">"))
        meta charset="utf-8";
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content=(policy);
        title { (assignment) " · Phasebook" }
        style { (PreEscaped(include_str!("../../template/report.css"))) }
    }
}

fn class(run: &Run, published: &Published, overview: &Overview) -> Markup {
    let rows = || published.rows.iter().enumerate();
    let needy: Vec<_> = rows().filter(|(_, row)| !row.attention.is_empty()).collect();
    let unmarked = rows().filter(|(_, row)| row.score.is_none()).count();
    let percent =
        |share: Option<f64>| share.map_or("–".into(), |it| format!("{:.0}%", it * 100.0));
    html! {
        main {
            h1 { (run.assignment) @if let Some(it) = run.shard { ", shard " (it.index) "/" (it.count) } }
            dl.figures {
                div { dt { "Students" } dd { (published.rows.len()) } }
                div { dt { "Mean" } dd { (percent(overview.mean())) } }
                div { dt { "Median" } dd { (percent(overview.median())) } }
                div { dt { "Need attention" } dd { (needy.len()) } }
                div { dt { "Not marked" } dd { (unmarked) } }
            }
            (notes(&published.notes))
            div.columns {
                section { h2 { "Marks" } (distribution(overview.distribution())) }
                section { h2 { "Hardest skills" } (hardest_skills(overview)) }
            }
            h2 { "Commonest mistakes" }
            (commonest_mistakes(overview))
            h2 { "Need attention" }
            @if needy.is_empty() { p { "Nobody." } } @else {
                div.scroll { table #attention {
                    @for (index, row) in needy {
                        tr { th { (link(index, row)) } td { (row.attention.join("; ")) } }
                    }
                } }
            }
            h2 { "Students" }
            input #filter type="search" placeholder="Find a student" aria-label="Find a student";
            (marks(published))
        }
    }
}

fn distribution(tenths: [usize; 10]) -> Markup {
    let most = tenths.iter().copied().max().unwrap_or(0).max(1);
    html! {
        ol.histogram {
            @for (tenth, count) in tenths.into_iter().enumerate() {
                li title={ (count) " from " (tenth * 10) "%" } {
                    span { (count) }
                    div style={ "height:" (count * 130 / most) "px" } {}
                    small { (tenth * 10) "%" }
                }
            }
        }
    }
}

fn hardest_skills(overview: &Overview) -> Markup {
    let skills = overview.hardest_skills();
    html! {
        @if skills.is_empty() { p { "No skill was failed." } }
        table #skills {
            @for it in skills.iter().take(TOP) {
                tr {
                    td { code { (it.exercise) } " " (it.skill) }
                    td.bar { div style={ "width:" (it.failed * 100 / it.tried) "%" } {} }
                    td.number { (it.failed) " of " (it.tried) " failed" }
                }
            }
        }
    }
}

fn commonest_mistakes(overview: &Overview) -> Markup {
    let mistakes = overview.commonest_mistakes();
    html! {
        @if mistakes.is_empty() { p { "None." } } @else {
            table #mistakes {
                tr { th.number { "Students" } th { "Exercise" } th { "Mistake" } }
                @for it in mistakes.iter().take(TOP) {
                    tr {
                        td.number { (it.students) }
                        td { code { (it.exercise) } }
                        td { (it.summary) @if let Some(case) = &it.case { pre { (case) } } }
                    }
                }
            }
        }
    }
}

fn marks(published: &Published) -> Markup {
    html! {
        div.scroll { table #marks .wide[published.exercises.len() > 8] {
            thead { tr {
                th { button { "Student" } }
                th.number { button { "Total" } }
                @for id in &published.exercises { th.exercise { button { (id) } } }
            } }
            tbody {
                @for (index, row) in published.rows.iter().enumerate() {
                    tr {
                        th { (link(index, row)) }
                        td.number { @if let Some(score) = row.score { (score) } @else { "?" } }
                        @for (status, score) in &row.marks {
                            td.mark.(status) title=(status) {
                                @match status {
                                    Status::NotRun => "?",
                                    Status::NotStarted => "–",
                                    _ => (score),
                                }
                            }
                        }
                    }
                }
            }
        } }
    }
}

fn link(index: usize, row: &Row) -> Markup {
    html! { a href={ "#student-" (index) } { bdi { (row.student) } } }
}

fn notes(notes: &[String]) -> Markup {
    html! { @if !notes.is_empty() { ul.notes { @for note in notes { li { (note) } } } } }
}

fn student(outcome: &Outcome, assignment: &str) -> Markup {
    html! {
        h1 { bdi { (outcome.student) } }
        p.total { (assignment) ": " strong { (outcome.total()) } }
        (notes(&[outcome.remarks(), outcome.notes.clone()].concat()))
        @for (marked, (verdict, weight)) in outcome.exercises.iter().zip(outcome.weighed()) {
            details.(verdict.status) open[![Status::Passed, Status::NotStarted].contains(&verdict.status)] {
                summary { (verdict) @if weight != 1.0 { ", weight " (weight) } }
                pre { (verdict.feedback) }
                // As images, in which no script runs.
                @for (skill, svg) in pictures(marked) {
                    @let data = base64::prelude::BASE64_STANDARD.encode(svg);
                    figure {
                        img src={ "data:image/svg+xml;base64," (data) } alt="The failing case, drawn";
                        figcaption { (skill) }
                    }
                }
            }
        }
    }
}

/// Each different picture, with the first skill that it belongs to.
fn pictures(marked: &Marked) -> impl Iterator<Item = (&str, &String)> {
    let mut seen = std::collections::BTreeSet::new();
    let all = marked.verdict.marks.failures();
    let all = all.filter_map(|(skill, failure)| Some((skill, failure.mistake.picture.as_ref()?)));
    all.filter(move |(_, picture)| seen.insert(*picture))
}

/// For the instructor alone. It leaves out the seed, since reports get passed around.
fn evidence(outcome: &Outcome) -> Markup {
    html! {
        h2 { "What was graded" }
        div.scroll { table {
            @for Marked { verdict, sha256, provenance, .. } in &outcome.exercises {
                @if let (Some(sha256), Provenance { version, rustc, confinement, .. }) = (sha256, provenance) {
                    tr {
                        td { code { (verdict.id) } }
                        td { "SHA-256 " code { (&sha256[..16]) } }
                        td { "phasebook " (version) ", " (rustc) ", " (confinement) }
                    }
                }
            }
        } }
        details {
            summary { "Every entry" }
            table { @for it in &outcome.files { tr { td { bdi { (it.entry) } } td { (it.fate) } } } }
        }
    }
}
