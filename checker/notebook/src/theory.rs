//! The views of patterns, scanners and grammars: parts of the documents that the commands print.

use phasebook_core::theory::Goal;
use phasebook_draw::table::Table;
use phasebook_explain::{
    Block, Detail, Document, Error, Findings, Format, Limits, grammar, lex, lr, regex,
};
use phasebook_pipeline::theory::Theory;

use crate::{Cell, Shown, html};

/// Lower than the commands' limits, so that an explosion is refused before the next key is struck.
const LIMITS: Limits = Limits { max_states: 5_000, max_words: 20_000, max_size: 5_000 };

const DRAWN: Detail = Detail { steps: false, drawings: true, frames: false };
const STEPPED: Detail = Detail { steps: true, drawings: true, frames: true };

pub fn regex(cell: &Cell, view: &str, theory: &Theory) -> Shown {
    let analysis = pattern(theory, &cell.source)?;
    let mut words = cell.input.split('\n').map(String::from);
    let stage = |stage, detail| regex::Options { show: vec![stage], detail, ..Default::default() };
    let other;
    let (options, keep): (_, Keep) = match view {
        "tree" => (stage(regex::Stage::Ast, DRAWN), is_drawing),
        "nfa" => (stage(regex::Stage::Nfa, DRAWN), is_drawing),
        "dfa" => (stage(regex::Stage::Dfa, DRAWN), is_content),
        "min" => (stage(regex::Stage::Min, DRAWN), is_content),
        "nfa-steps" => (stage(regex::Stage::Nfa, STEPPED), is_steps),
        "dfa-steps" => (stage(regex::Stage::Dfa, STEPPED), is_steps),
        "min-steps" => (stage(regex::Stage::Min, STEPPED), is_steps),
        "run" => (
            regex::Options {
                matches: words.next().into_iter().collect(),
                ..stage(regex::Stage::Ast, STEPPED)
            },
            is_steps,
        ),
        "sizes" => {
            let sizes =
                [analysis.nfa.states.len(), analysis.dfa.states.len(), analysis.min_states()];
            return Ok(Table::new(["NFA states", "DFA states", "minimal"])
                .align_right(0..3)
                .with_rows([sizes])
                .html());
        }
        "compare" if cell.setting("other").is_empty() => {
            return Ok(html::note("Give a pattern to compare with, under “Views and settings”."));
        }
        "compare" => {
            other = pattern(theory, cell.setting("other"))?;
            (regex::Options { other: Some(&other), ..stage(regex::Stage::Ast, DRAWN) }, |block| {
                matches!(block, Block::Text(_))
            })
        }
        _ => (regex::Options { matches: words.collect(), ..Default::default() }, |block| {
            matches!(block, Block::Table(_))
        }),
    };
    let document =
        analysis.document(&options).map_err(|error| explain(error, "pattern", &cell.source))?;
    Ok(render(document, keep, analysis.notes()))
}

pub fn pattern(theory: &Theory, text: &str) -> Result<regex::Analysis, String> {
    let text = text.trim_matches(['\r', '\n']);
    regex::Analysis::new(theory, text, LIMITS).map_err(|error| explain(error, "pattern", text))
}

pub fn flex(cell: &Cell, view: &str, theory: &Theory) -> Shown {
    let blame = |error| explain(error, "specification", &cell.source);
    let analysis = lex::Analysis::new(theory, &cell.source, LIMITS).map_err(blame)?;
    let (detail, keep): (_, Keep) = match view {
        "dfa" => (DRAWN, |block| matches!(block, Block::Graph(_) | Block::Text(_))),
        "steps" => (STEPPED, is_steps),
        _ => (Detail::default(), is_content),
    };
    let document = analysis.document(cell.input.as_bytes(), detail).map_err(blame)?;
    Ok(render(document, keep, &analysis.notes))
}

pub fn grammar(cell: &Cell, view: &str, theory: &Theory) -> Shown {
    match view {
        "automaton" | "lr-table" | "lr-conflicts" | "lr-parse" | "tree" => {
            bottom_up(cell, view, theory)
        }
        _ => top_down(cell, view, theory),
    }
}

fn top_down(cell: &Cell, view: &str, theory: &Theory) -> Shown {
    use grammar::Part;
    let mut options = grammar::Options {
        k: cell.parsed_setting("k")?,
        convention: cell.parsed_setting("convention")?,
        transforms: transforms(cell),
        limits: LIMITS,
        ..Default::default()
    };
    let asked = |name| {
        Vec::from_iter(Some(cell.setting(name).to_owned()).filter(|symbols| !symbols.is_empty()))
    };
    match view {
        "rules" => options.show = vec![Part::Rules],
        "ll-table" => options.show = vec![Part::Table],
        "ll-conflicts" => options.show = vec![Part::Conflicts],
        "ll-parse" => (options.sentence, options.detail) = (Some(cell.input.clone()), STEPPED),
        "set-steps" => (options.show, options.detail) = (vec![Part::Sets], STEPPED),
        "why" if asked("first").is_empty() && asked("follow").is_empty() => {
            return Ok(html::note("Name a symbol to ask about, under “Views and settings”."));
        }
        "why" => {
            (options.first, options.follow, options.detail.steps) =
                (asked("first"), asked("follow"), true)
        }
        _ => options.show = vec![Part::Sets],
    }
    let blame = |error| explain(error, "grammar", &cell.source);
    let analysis = grammar::Analysis::new(theory, &cell.source, options).map_err(blame)?;
    let keep: Keep = match view {
        "ll-parse" => is_narrative,
        "set-steps" => is_steps,
        "why" => |_| true,
        _ => is_content,
    };
    Ok(render(analysis.document().map_err(blame)?, keep, analysis.notes()))
}

fn bottom_up(cell: &Cell, view: &str, theory: &Theory) -> Shown {
    use lr::Part;
    let (part, detail, keep): (_, _, Keep) = match view {
        "automaton" => (Part::Items, DRAWN, is_drawing),
        "lr-table" => (Part::Table, Detail::default(), is_content),
        "lr-parse" => (Part::Rules, STEPPED, is_narrative),
        "tree" => (Part::Rules, DRAWN, |block| matches!(block, Block::Graph(_) | Block::Text(_))),
        _ => (Part::Conflicts, Detail::default(), |_| true),
    };
    // The table names each rule by its number.
    let show = if part == Part::Table { vec![part, Part::Rules] } else { vec![part] };
    let sentence = (part == Part::Rules).then(|| cell.input.clone());
    let options = lr::Options {
        method: cell.parsed_setting("method")?,
        show,
        sentence,
        detail,
        limits: LIMITS,
    };
    let source = match transforms(cell)[..] {
        [] => cell.source.clone(),
        ref goals => {
            let options = grammar::Options {
                transforms: goals.to_vec(),
                limits: LIMITS,
                ..Default::default()
            };
            let analysis = grammar::Analysis::new(theory, &cell.source, options);
            analysis.map_err(|error| explain(error, "grammar", &cell.source))?.grammar().to_string()
        }
    };
    let blame = |error| explain(error, "grammar", &source);
    let analysis = lr::Analysis::new(theory, &source, options).map_err(blame)?;
    Ok(render(analysis.document().map_err(blame)?, keep, analysis.notes()))
}

fn transforms(cell: &Cell) -> Vec<Goal> {
    match cell.setting("transform") {
        "both" => vec![Goal::NoLeftRecursion, Goal::LeftFactored],
        goal => goal.parse().into_iter().collect(),
    }
}

/// Chooses the blocks of a document that make a view.
type Keep = fn(&Block) -> bool;

fn is_drawing(block: &Block) -> bool {
    matches!(block, Block::Graph(_))
}

fn is_steps(block: &Block) -> bool {
    matches!(block, Block::Steps(_))
}

fn is_narrative(block: &Block) -> bool {
    matches!(block, Block::Steps(_) | Block::Text(_))
}

/// The pane has a title already.
fn is_content(block: &Block) -> bool {
    !matches!(block, Block::Heading(_))
}

/// A cell has none of the commands' flags, so tips about them are left out.
fn render(
    mut document: Document,
    keep: Keep,
    notes: impl IntoIterator<Item = impl ToString>,
) -> String {
    document.blocks.retain(|block| keep(block) && !matches!(block, Block::Tip(_)));
    // A drawing says more at a glance than its table does.
    document.blocks.sort_by_key(|block| !is_drawing(block));
    document.render(Format::Html) + &String::from_iter(notes.into_iter().map(html::note))
}

/// A cell's limits cannot be raised.
fn explain(error: Error, name: &str, source: &str) -> String {
    Error { flag: None, ..error }.render(name, source, false)
}
