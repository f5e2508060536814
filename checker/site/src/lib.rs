//! Makes the book's Markdown into web pages, with its cells run and its listings cut.
//!
//! mdBook and `phasebook serve` both take each page from [`Site::render`] and put it in the one
//! template, so the two hosts show the same book. docs/book.md describes what a page may hold.

mod cell;
mod chart;
mod diagram;
mod exercise;
mod highlight;
mod listing;
mod markdown;
mod outline;
mod quiz;
mod search;
mod shell;

use phasebook_engine::Compiler;

pub use outline::Page;
pub use shell::asset;

pub struct Site {
    /// In reading order.
    pub pages: Vec<Page>,
    /// Whether listings that give an exercise away are kept, folded, or left out.
    pub has_solutions: bool,
    /// Whether each program also carries its LLVM views, for a host that cannot make them.
    pub precomputes_llvm: bool,
}

impl Site {
    /// The book that is embedded in this program.
    pub fn embedded() -> Site {
        let text = |name: &str| phasebook_book::file(name).expect("SUMMARY.md lists only pages");
        let pages = outline::read(text("SUMMARY.md"), text);
        Site { pages, has_solutions: true, precomputes_llvm: false }
    }

    pub fn page(&self, name: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.name == name)
    }

    /// The page's content, as one line of HTML, which Markdown leaves as it is. A cell that fails,
    /// a listing that is not found and a link that leads nowhere are errors.
    pub fn render(&self, page: &Page, compiler: &Compiler) -> anyhow::Result<String> {
        let body = markdown::render(self, page, compiler)?;
        let neighbours = outline::neighbours(&self.pages, page);
        let html = format!(r#"<article data-page="{}">{body}{neighbours}</article>"#, page.name);
        Ok(html.replace('\n', "&#10;"))
    }

    /// A whole document, as mdBook would make it.
    pub fn document(&self, page: &Page, compiler: &Compiler) -> anyhow::Result<String> {
        let content = self.render(page, compiler)?;
        Ok(shell::document(&page.title, &outline::contents(&self.pages), &content))
    }
}
