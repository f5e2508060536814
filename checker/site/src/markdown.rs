//! Markdown to HTML. Fenced blocks and `{{#directives}}` go to the modules that know them.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};
use phasebook_draw::escape;
use phasebook_engine::Compiler;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::{Page, Site, cell, chart, diagram, exercise, highlight, listing, quiz, search};

/// A heading, and the prose up to the next one.
pub struct Section {
    pub heading: String,
    pub text: String,
}

pub fn render(site: &Site, page: &Page, compiler: &Compiler) -> anyhow::Result<String> {
    let mut writer = Writer { site, page, compiler, anchors: HashSet::new() };
    let mut events = parser(&page.markdown).into_offset_iter();
    let mut html_events = Vec::new();
    while let Some((event, range)) = events.next() {
        let mut rest = events.by_ref().map(|(event, _)| event);
        let place = || {
            let line = page.markdown[..range.start].matches('\n').count() + 1;
            format!("{}.md, line {line}", page.name)
        };
        let text = page.markdown[range.clone()].trim_end();
        html_events.push(writer.translate(event, text, &mut rest).with_context(place)?);
    }
    Ok(html(html_events))
}

/// Markdown that has no cells or links of ours: a hint, a contract, an answer to a quiz.
pub fn plain(markdown: &str) -> String {
    // Links in Rust's documentation lead to items, which have no page here.
    let as_text =
        |link: pulldown_cmark::BrokenLink| Some(("".into(), link.reference.to_string().into()));
    let events =
        Parser::new_with_broken_link_callback(markdown, Options::ENABLE_TABLES, Some(as_text));
    html(events.filter(|event| {
        !matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link))
    }))
}

pub fn sections(markdown: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut events = parser(markdown);
    while let Some(event) = events.next() {
        match (event, sections.last_mut()) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                let heading = text_of(&until(TagEnd::Heading(level), &mut events));
                sections.push(Section { heading, text: String::new() });
            }
            (Event::Start(Tag::CodeBlock(_)), _) => drop(until(TagEnd::CodeBlock, &mut events)),
            (Event::Text(text) | Event::Code(text), Some(last)) if !text.starts_with("{{#") => {
                last.text += &text
            }
            (
                Event::SoftBreak | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableCell),
                Some(last),
            ) => last.text += " ",
            _ => {}
        }
    }
    sections
}

/// A heading's anchor: its words in lower case, joined by hyphens.
pub fn anchor(heading: &str) -> String {
    let words = heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

struct Writer<'a> {
    site: &'a Site,
    page: &'a Page,
    compiler: &'a Compiler,
    anchors: HashSet<String>,
}

impl Writer<'_> {
    /// `text` is the event's own Markdown. A block that is replaced takes its end from `rest`.
    fn translate<'e>(
        &mut self,
        mut event: Event<'e>,
        text: &str,
        rest: &mut impl Iterator<Item = Event<'e>>,
    ) -> anyhow::Result<Event<'e>> {
        let html = match &mut event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                self.block(info, &text_of(&until(TagEnd::CodeBlock, rest)))?
            }
            Event::Start(Tag::Paragraph) if text.starts_with("{{#") => {
                until(TagEnd::Paragraph, rest);
                self.directive(text[3..].strip_suffix("}}").context("expected `}}` at the end")?)?
            }
            Event::Start(Tag::Heading { level, .. }) => {
                self.heading(*level, until(TagEnd::Heading(*level), rest))?
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                *dest_url = self.resolve(dest_url)?.into();
                return Ok(event);
            }
            _ => return Ok(event),
        };
        Ok(Event::Html(html.into()))
    }

    fn block(&mut self, info: &str, body: &str) -> anyhow::Result<String> {
        let (language, arguments) = info.split_once(' ').unwrap_or((info, ""));
        match language {
            "quiz" => quiz::render(body),
            "diagram" => diagram::render(arguments, body),
            "text" | "console" | "rust" | "ks" => Ok(highlight::block(language, body)),
            kind => {
                let cell = cell::Block::read(kind, arguments, body)?;
                self.claim(&cell.anchor)?;
                cell.render(self.compiler, self.site.precomputes_llvm)
            }
        }
    }

    fn directive(&self, text: &str) -> anyhow::Result<String> {
        match *text.split_whitespace().collect::<Vec<_>>() {
            ["listing", file, ref items @ ..] => {
                listing::render(file, items, self.site.has_solutions)
            }
            ["exercise", id] => exercise::card(id, &self.page.name),
            ["exercises"] => Ok(exercise::overview()),
            ["chart", name] => chart::render(name),
            ["search"] => Ok(search::render(&self.site.pages)),
            _ => bail!("there is no directive `{text}`"),
        }
    }

    fn heading(&mut self, level: HeadingLevel, inside: Vec<Event>) -> anyhow::Result<String> {
        let anchor = anchor(&text_of(&inside));
        self.claim(&anchor)?;
        Ok(format!(
            r##"<{level} id="{anchor}"><a href="#{anchor}">{}</a></{level}>"##,
            html(inside)
        ))
    }

    fn claim(&mut self, anchor: &str) -> anyhow::Result<()> {
        ensure!(self.anchors.insert(anchor.to_owned()), "the page already has a `#{anchor}`");
        Ok(())
    }

    /// The address of `page.md#heading`, which must exist.
    fn resolve(&self, link: &str) -> anyhow::Result<String> {
        if link.starts_with("https://") {
            return Ok(link.to_owned());
        }
        let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
        let page = match file {
            "" => Some(self.page),
            file => file.strip_suffix(".md").and_then(|name| self.site.page(name)),
        };
        let page = page.with_context(|| format!("dead link: there is no page `{file}`"))?;
        if fragment.is_empty() {
            return Ok(format!("{}.html", page.name));
        }
        let exists =
            sections(&page.markdown).iter().any(|section| anchor(&section.heading) == fragment);
        ensure!(exists, "dead link: {}.md has no heading `#{fragment}`", page.name);
        Ok(format!("{}.html#{}", page.name, escape::html(fragment)))
    }
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

fn until<'e>(end: TagEnd, events: &mut impl Iterator<Item = Event<'e>>) -> Vec<Event<'e>> {
    events.take_while(|event| *event != Event::End(end)).collect()
}

fn text_of(events: &[Event]) -> String {
    let texts = events.iter().filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        _ => None,
    });
    texts.collect()
}

fn html<'e>(events: impl IntoIterator<Item = Event<'e>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
