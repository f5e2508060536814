//! Listings, cut by name from the tested source. It is formatted by rustfmt, so indentation shows
//! where an item ends.

use anyhow::{Context, ensure};

use crate::highlight;

const SOLUTIONS: &[&[(&str, &str)]] = &[
    phasebook_automata::SOLUTIONS,
    phasebook_scanner::SOLUTIONS,
    phasebook_grammar::SOLUTIONS,
    phasebook_lr::SOLUTIONS,
    phasebook_syntax::SOLUTIONS,
    phasebook_sema::SOLUTIONS,
    phasebook_interp::SOLUTIONS,
    phasebook_anf::SOLUTIONS,
    phasebook_opt::SOLUTIONS,
    phasebook_vm::SOLUTIONS,
    phasebook_x86::SOLUTIONS,
    phasebook_llvm::SOLUTIONS,
];

const ITEM_KEYWORDS: [&str; 6] = ["fn", "struct", "enum", "trait", "const", "type"];

/// `file` is an exercise's id, for its reference solution, or `core/` and a path in that crate.
pub fn render(file: &str, items: &[&str], has_solutions: bool) -> anyhow::Result<String> {
    ensure!(!items.is_empty(), "name the items of `{file}` to show");
    let cut_all = |source: &str| {
        let cut = |item: &&str| {
            cut(source, item).with_context(|| format!("`{file}` has no item `{item}`"))
        };
        let language = if file == "peg" { "pest" } else { "rust" };
        anyhow::Ok(highlight::block(
            language,
            &items.iter().map(cut).collect::<anyhow::Result<Vec<_>>>()?.join("\n"),
        ))
    };
    if let Some(path) = file.strip_prefix("core/") {
        let source = phasebook_core::SOURCES.get_file(path).and_then(|file| file.contents_utf8());
        let code = cut_all(source.with_context(|| format!("core has no file `{path}`"))?)?;
        return Ok(format!(
            r#"<figure class="listing"><figcaption>phasebook_core: {path}</figcaption>{code}</figure>"#
        ));
    }
    let solution = SOLUTIONS.iter().copied().flatten().find(|(id, _)| *id == file);
    let code = cut_all(solution.with_context(|| format!("there is no solution `{file}`"))?.1)?;
    Ok(if has_solutions {
        let names = items.join("</code>, <code>");
        format!(
            r#"<details class="solution"><summary>The reference's <code>{names}</code> <small>gives away part of <code>{file}</code></small></summary>{code}</details>"#
        )
    } else {
        format!(
            r#"<p class="left-out">This edition leaves out the reference solution of <code>{file}</code>.</p>"#
        )
    })
}

/// The item called `name`, with its comments and attributes. `Type::name` is the first after the
/// start of that type's `impl`.
pub fn cut(source: &str, name: &str) -> Option<String> {
    let lines: Vec<&str> = source.lines().collect();
    let (from, name) = match name.split_once("::") {
        Some((owner, name)) => (
            lines.iter().position(|line| {
                line.starts_with("impl") && words(line).any(|word| word == owner)
            })?,
            name,
        ),
        None => (0, name),
    };
    let head = (from..lines.len()).find(|&at| declares(lines[at], name))?;
    let indent = indentation(lines[head]);
    let is_preamble =
        |line: &&&str| ["//", "#["].iter().any(|mark| line.trim_start().starts_with(mark));
    let start = head - lines[..head].iter().rev().take_while(is_preamble).count();
    let end = (head..lines.len())
        .find(|&at| indentation(lines[at]) == indent && lines[at].ends_with(['}', ';']))?;
    Some(
        lines[start..=end]
            .iter()
            .map(|line| format!("{}\n", line.get(indent..).unwrap_or_default()))
            .collect(),
    )
}

fn declares(line: &str, name: &str) -> bool {
    let line = line.trim_start();
    let mut words = words(line).skip_while(|&word| word == "pub");
    let is_item = !line.starts_with("//")
        && words.next().is_some_and(|word| ITEM_KEYWORDS.contains(&word))
        && words.next() == Some(name);
    let is_pest_rule = line.split_once('=').is_some_and(|(rule, body)| {
        rule.trim_end() == name && body.trim_start_matches([' ', '_', '@']).starts_with('{')
    });
    let is_word_enum = line.strip_suffix(" {") == Some(name);
    is_item || is_pest_rule || is_word_enum
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::cut;

    const SOURCE: &str = "\
// fn new is below
fn newer() {}

impl A {
    /// Makes one.
    #[inline]
    pub fn new(
        x: u8,
    ) -> A {
        if x == 0 {
            return A;
        }

        A
    }
}

impl B {
    fn new() {}
}
";

    #[test]
    fn cuts_a_whole_item_with_its_comments() {
        let expected = "/// Makes one.\n#[inline]\npub fn new(\n    x: u8,\n) -> A {\n    if x == 0 {\n        return A;\n    }\n\n    A\n}\n";
        assert_eq!(cut(SOURCE, "new").unwrap(), expected);
        assert_eq!(cut(SOURCE, "B::new").unwrap(), "fn new() {}\n");
        assert_eq!(cut(SOURCE, "ne"), None);
    }
}
