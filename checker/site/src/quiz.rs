//! Multiple-choice questions. Each choice unfolds its own verdict, so they need no script.
//!
//! ```text
//! The question, in Markdown.
//! - [x] A right choice :: Why it is right.
//! - [ ] A wrong one :: Why it is not.
//! ```

use anyhow::{Context, ensure};

use crate::markdown::plain;

pub fn render(body: &str) -> anyhow::Result<String> {
    let mut parts = body.split("\n- [");
    let mut html = format!(r#"<div class="quiz">{}"#, plain(parts.next().unwrap_or_default()));
    let mut has_answer = false;
    for choice in parts {
        let (mark, rest) = choice.split_once("] ").context("expected `- [ ] ` or `- [x] `")?;
        let (text, why) = rest.split_once(" :: ").context("expected ` :: ` and an explanation")?;
        let (class, verdict) = if mark == "x" { ("right", "Yes.") } else { ("wrong", "No.") };
        has_answer |= mark == "x";
        let text = plain(text).replace("<p>", "").replace("</p>", "");
        let why = plain(&format!("**{verdict}** {why}"));
        html += &format!(r#"<details class="{class}"><summary>{text}</summary>{why}</details>"#);
    }
    ensure!(has_answer, "the quiz has no right choice");
    Ok(html + "</div>")
}
