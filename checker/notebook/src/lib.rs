//! Evaluates the book's cells: text in, HTML out.
//!
//! [`evaluate`] is all that the book's build, `phasebook serve` and the browser have in common. It
//! does no I/O and reads no clock. Constructions and interpreters stop at counted limits; a host
//! must still bound the time, for machine code and for a PEG that backtracks.

mod assembly;
mod cell;
mod html;
mod peg;
mod problem;
mod program;
mod theory;
#[cfg(target_arch = "wasm32")]
mod wasm;

use phasebook_draw::escape;
use phasebook_engine::Compiler;
use serde::{Deserialize, Serialize};

pub use cell::{Cell, Kind, Setting, View};

/// The most that a cell's source or input may hold.
pub const MAX_CELL_BYTES: usize = 64 << 10;

/// A larger result would stall the page that shows it.
pub const MAX_PANE_BYTES: usize = 4 << 20;

/// One view of a cell, or the error that took its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pane {
    pub view: String,
    /// A `section`, in which everything from the cell is escaped.
    pub html: String,
    pub error: Option<String>,
    /// Whether it only says that this host has no LLVM.
    pub lacks_llvm: bool,
}

/// A view's HTML, or an error as plain text.
type Shown = Result<String, String>;

/// A pane for each of the cell's views. An error that several views share is shown once.
pub fn evaluate(cell: &Cell, compiler: &Compiler) -> Vec<Pane> {
    evaluate_as(cell, compiler, "")
}

/// Like [`evaluate`], with `whose` in each pane's title, for two compilers side by side.
pub fn evaluate_as(cell: &Cell, compiler: &Compiler, whose: &str) -> Vec<Pane> {
    if cell.source.len().max(cell.input.len()) > MAX_CELL_BYTES {
        let limit = MAX_CELL_BYTES >> 10;
        return vec![Pane::error(format!(
            "a cell holds at most {limit} KiB; the `phasebook` command takes larger files"
        ))];
    }
    let mut panes: Vec<Pane> = Vec::new();
    for name in &cell.views {
        let pane = match cell.kind.views().iter().find(|view| view.name == name) {
            Some(view) => Pane::of(cell, view, compiler, whose),
            None => Pane::error(format!("a `{}` cell has no view `{name}`", cell.kind.name())),
        };
        if pane.error.is_none() || panes.iter().all(|earlier| earlier.error != pane.error) {
            panes.push(pane);
        }
    }
    panes
}

impl Pane {
    /// An error that belongs to no one view.
    pub fn error(message: impl ToString) -> Pane {
        Pane::new("", "", Err(message.to_string()))
    }

    fn of(cell: &Cell, view: &View, compiler: &Compiler, whose: &str) -> Pane {
        let title = if whose.is_empty() {
            view.title.to_owned()
        } else {
            format!("{}: {whose}", view.title)
        };
        if view.needs_llvm && !compiler.engines().contains(&phasebook_engine::Engine::Llvm) {
            let note =
                html::note("This view needs LLVM: run `phasebook serve` from a build that has it.");
            return Pane { lacks_llvm: true, ..Pane::new(view.name, &title, Ok(note)) };
        }
        let theory = &compiler.phases.theory;
        let shown = match cell.kind {
            Kind::Regex => theory::regex(cell, view.name, theory),
            Kind::Flex => theory::flex(cell, view.name, theory),
            Kind::Grammar => theory::grammar(cell, view.name, theory),
            Kind::Peg => peg::show(cell),
            Kind::Program => program::show(cell, view.name, compiler),
            Kind::Asm => assembly::show(cell, view.name),
            Kind::Problem => problem::show(cell, compiler),
        };
        let too_large = || {
            Err(format!(
                "the result is larger than {} MiB, which is too large to show",
                MAX_PANE_BYTES >> 20
            ))
        };
        Pane::new(
            view.name,
            &title,
            shown.and_then(|html| if html.len() > MAX_PANE_BYTES { too_large() } else { Ok(html) }),
        )
    }

    fn new(view: &str, title: &str, shown: Shown) -> Pane {
        let (class, body) = match &shown {
            Ok(html) => ("pane", html.clone()),
            Err(message) => ("pane error", html::code(message)),
        };
        let title = if title.is_empty() {
            String::new()
        } else {
            format!("<header>{}</header>", escape::html(title))
        };
        let html = format!(
            r#"<section class="{class}" data-view="{view}">{title}<div tabindex="0">{body}</div></section>"#
        );
        Pane { view: view.to_owned(), html, error: shown.err(), lacks_llvm: false }
    }
}
