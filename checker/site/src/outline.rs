//! The order of the pages, and the links that follow from it.

use phasebook_draw::escape;

#[derive(Clone, Debug, Default)]
pub struct Page {
    /// Its file's name, without `.md`.
    pub name: String,
    pub title: String,
    pub markdown: String,
    /// The part of the book that begins with this page.
    pub opens_part: Option<String>,
    pub is_numbered: bool,
}

/// Reads a `SUMMARY.md` without nested chapters.
pub fn read(summary: &str, text_of: impl Fn(&str) -> &'static str) -> Vec<Page> {
    let (mut pages, mut part) = (Vec::new(), None);
    // The first line is the summary's own title.
    for line in summary.lines().skip(1) {
        if let Some(title) = line.strip_prefix("# ") {
            part = Some(title.to_owned());
        } else if let Some((front, file)) = line.trim_end_matches(')').split_once("](") {
            pages.push(Page {
                name: file.trim_end_matches(".md").to_owned(),
                title: front.trim_start_matches(['-', ' ', '[']).to_owned(),
                markdown: text_of(file).to_owned(),
                opens_part: part.take(),
                is_numbered: front.starts_with('-'),
            });
        }
    }
    pages
}

/// The table of contents, with the classes that mdBook gives its own.
pub fn contents(pages: &[Page]) -> String {
    let mut html = String::from(r#"<ol class="chapter">"#);
    let mut number = 0;
    for page in pages {
        if let Some(part) = &page.opens_part {
            html += &format!(r#"<li class="part-title">{}</li>"#, escape::html(part));
        }
        number += usize::from(page.is_numbered);
        let number =
            if page.is_numbered { format!("<strong>{number}.</strong> ") } else { "".into() };
        let (name, title) = (&page.name, escape::html(&page.title));
        html +=
            &format!(r#"<li class="chapter-item"><a href="{name}.html">{number}{title}</a></li>"#);
    }
    html + "</ol>"
}

/// Links to the pages before and after `page`.
pub fn neighbours(pages: &[Page], page: &Page) -> String {
    let place = pages.iter().position(|other| other.name == page.name);
    let link = |(offset, relation): (isize, &str)| {
        let Page { name, title, .. } = pages.get(place?.checked_add_signed(offset)?)?;
        Some(format!(r#"<a rel="{relation}" href="{name}.html">{}</a>"#, escape::html(title)))
    };
    let links: String = [(-1, "prev"), (1, "next")].into_iter().filter_map(link).collect();
    format!(r#"<nav class="neighbours" aria-label="Neighbouring pages">{links}</nav>"#)
}
