//! The search page: a link to every section. Each carries its prose, for a script to search.

use phasebook_draw::escape;

use crate::Page;
use crate::markdown::{Section, anchor, sections};

pub fn render(pages: &[Page]) -> String {
    let mut html = String::from(
        r#"<input type="search" id="query" aria-label="Words to find" placeholder="Words to find"><p id="found" role="status"></p><ul id="sections">"#,
    );
    for Page { name, title, markdown, .. } in pages {
        for Section { heading, text } in sections(markdown) {
            let (anchor, [title, heading, text]) =
                (anchor(&heading), [title, &heading, &text].map(|text| escape::html(text)));
            html += &format!(
                r#"<li data-text="{text}"><small>{title}</small> <a href="{name}.html#{anchor}">{heading}</a><p></p></li>"#
            );
        }
    }
    html + "</ul>"
}
