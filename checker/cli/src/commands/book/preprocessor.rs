//! mdBook's preprocessor protocol: `[context, book]` comes in as JSON, and the book goes out.

use anyhow::Context;
use phasebook_site::{Page, Site};
use serde_json::Value;

use crate::exit::{Outcome, Status, wrong_input};
use crate::io::print;

#[derive(clap::Args)]
pub struct Preprocessor {
    /// `supports RENDERER`, when mdBook only asks
    question: Vec<String>,
}

impl Preprocessor {
    pub fn run(self) -> Outcome {
        if let Some(renderer) = self.question.last() {
            return Ok(Status::success_if(renderer == "html"));
        }
        crate::llvm::prefer()?;
        let (context, mut book): (Value, Value) = serde_json::from_reader(std::io::stdin().lock())
            .map_err(|error| wrong_input(format!("expected a book from mdBook: {error}")))?;
        let items = book["items"].as_array_mut().context("this needs mdBook 0.5")?;
        let chapters: Vec<_> =
            items.iter_mut().filter_map(|item| item.get_mut("Chapter")).collect();
        let site = Site {
            pages: chapters.iter().map(|chapter| page(chapter)).collect(),
            has_solutions: context["config"]["preprocessor"]["phasebook"]["solutions"] != false,
            precomputes_llvm: true,
        };
        let (compiler, mut errors) = (crate::llvm::compiler(), Vec::new());
        for (chapter, page) in chapters.into_iter().zip(&site.pages) {
            match site.render(page, &compiler) {
                Ok(html) => chapter["content"] = html.into(),
                Err(error) => errors.push(format!("{error:#}")),
            }
        }
        if !errors.is_empty() {
            return Err(wrong_input(errors.join("\n\nerror: ")));
        }
        print(book)?;
        Ok(Status::Success)
    }
}

fn page(chapter: &Value) -> Page {
    let text = |key: &str| chapter[key].as_str().unwrap_or_default().to_owned();
    let name = text("path").trim_end_matches(".md").to_owned();
    Page { name, title: text("name"), markdown: text("content"), ..Page::default() }
}
