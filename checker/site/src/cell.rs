//! A fenced block as a cell: a form that holds its text, and the results of running it.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};
use phasebook_draw::escape;
use phasebook_engine::Compiler;
use phasebook_notebook::{Cell, Kind, Pane, Setting, evaluate};

/// In a fenced block, this line parts the source from the input that it is tried on.
const INPUT_MARK: &str = "\n---\n";

pub struct Block {
    /// Made from the cell's text, so that saved edits and shared links outlive changes around it.
    pub anchor: String,
    cell: Cell,
    /// Whether it is there to show an error.
    should_fail: bool,
}

impl Block {
    /// `arguments` are the words after the kind: `show=nfa,dfa`, `fails`, and settings like `k=2`.
    pub fn read(kind: &str, arguments: &str, body: &str) -> anyhow::Result<Block> {
        let kind: Kind = kind.parse().map_err(anyhow::Error::msg)?;
        let (source, input) = body.split_once(INPUT_MARK).unwrap_or((body, ""));
        let [source, input] = [source, input].map(|text| text.trim_end_matches('\n').to_owned());
        let views = kind.views().iter().take(1).map(|view| view.name.to_owned()).collect();
        let mut cell = Cell { kind, source, input, views, settings: BTreeMap::new() };
        let mut should_fail = false;
        for argument in arguments.split_whitespace() {
            match argument.split_once('=') {
                None if argument == "fails" => should_fail = true,
                Some(("show", views)) => cell.views = views.split(',').map(String::from).collect(),
                Some((name, value)) if kind.settings().iter().any(|known| known.name == name) => {
                    cell.settings.insert(name.to_owned(), value.to_owned());
                }
                _ => bail!("a `{}` cell has no setting `{argument}`", kind.name()),
            }
        }
        let anchor = format!("cell-{:08x}", fnv(arguments.bytes().chain(body.bytes())));
        Ok(Block { anchor, cell, should_fail })
    }

    pub fn render(&self, compiler: &Compiler, precomputes_llvm: bool) -> anyhow::Result<String> {
        let panes = evaluate(&self.cell, compiler);
        match panes.iter().find_map(|pane| pane.error.as_ref()) {
            Some(error) => ensure!(self.should_fail, "the cell fails:\n{error}"),
            None => ensure!(!self.should_fail, "the cell is marked `fails`, but does not"),
        }
        let form = match self.cell.kind {
            Kind::Problem => self.problem_fields(),
            _ => self.editors() + &self.choices()?,
        };
        let spare = if precomputes_llvm { self.llvm_panes(compiler) } else { String::new() };
        Ok(format!(
            r#"<form class="cell" id="{}" data-kind="{}" autocomplete="off">{form}<div class="panes">{}</div>{spare}{}</form>"#,
            self.anchor,
            self.cell.kind.name(),
            joined(&panes),
            actions(self.cell.kind),
        ))
    }

    fn editors(&self) -> String {
        let (source_label, input_label) = self.cell.kind.labels();
        let input = input_label.map(|label| editor("input", label, &self.cell.input));
        editor("source", source_label, &self.cell.source) + &input.unwrap_or_default()
    }

    /// The views to choose from, those that are shown first and in their order, then the settings.
    fn choices(&self) -> anyhow::Result<String> {
        let Cell { kind, views: shown, .. } = &self.cell;
        let mut views = Vec::from_iter(kind.views());
        views.sort_by_key(|view| {
            shown.iter().position(|name| name == view.name).unwrap_or(usize::MAX)
        });
        let mut html =
            String::from(r#"<details class="choices"><summary>Views and settings</summary><div>"#);
        for view in views {
            let checked = if shown.iter().any(|name| name == view.name) { " checked" } else { "" };
            html += &format!(
                r#"<label class="view"><input type="checkbox" name="view" value="{}"{checked}>{}</label>"#,
                view.name, view.title
            );
        }
        html += "</div><div>";
        for setting in kind.settings() {
            html += &format!("<label>{} {}</label>", setting.label, self.control(setting)?);
        }
        Ok(html + "</div></details>")
    }

    fn control(&self, &Setting { name, choices, .. }: &Setting) -> anyhow::Result<String> {
        let value = self.cell.setting(name);
        if choices.is_empty() {
            return Ok(format!(
                r#"<input name="{name}" value="{}" spellcheck="false" autocapitalize="off">"#,
                escape::html(value)
            ));
        }
        choices
            .iter()
            .find(|&&choice| choice == value)
            .with_context(|| format!("`{name}` cannot be `{value}`"))?;
        let option = |choice: &&str| {
            format!("<option{}>{choice}</option>", if *choice == value { " selected" } else { "" })
        };
        Ok(format!(
            r#"<select name="{name}">{}</select>"#,
            String::from_iter(choices.iter().map(option))
        ))
    }

    /// A problem's question and answer fields are its pane. The rest only has to be sent back.
    fn problem_fields(&self) -> String {
        let Cell { source, input, views, .. } = &self.cell;
        let fields = [
            ("source", &**source),
            ("input", input),
            ("view", &views[0]),
            ("type", self.cell.setting("type")),
        ];
        fields
            .map(|(name, value)| {
                format!(r#"<input type="hidden" name="{name}" value="{}">"#, escape::html(value))
            })
            .concat()
    }

    fn llvm_panes(&self, compiler: &Compiler) -> String {
        let views = self.cell.kind.views().iter().filter(|view| view.needs_llvm);
        let views: Vec<_> = views.map(|view| view.name.to_owned()).collect();
        if views.is_empty() {
            return String::new();
        }
        let mut panes = evaluate(&Cell { views, ..self.cell.clone() }, compiler);
        panes.retain(|pane| pane.error.is_none() && !pane.lacks_llvm);
        format!("<template>{}</template>", joined(&panes))
    }
}

fn actions(kind: Kind) -> String {
    let has_phases = phasebook_exercises::all().iter().any(|exercise| kind.uses(exercise.id));
    let mine =
        r#"<label class="mine"><input type="checkbox" name="mine"> Beside my phases</label>"#;
    format!(
        r#"<div class="actions"><span role="status"></span>{}<button type="button" data-action="restore">Restore</button><button type="button" data-action="share">Copy link</button></div>"#,
        if has_phases { mine } else { "" }
    )
}

/// It is read-only until a script makes it live.
fn editor(name: &str, label: &str, text: &str) -> String {
    let (rows, emptiness) =
        (text.lines().count().max(1), if text.is_empty() { " empty" } else { "" });
    // HTML drops one line break at the start of a text area, and mdBook reads and writes it again.
    let text = escape::html(text.trim_start_matches('\n'));
    format!(
        r#"<label class="editor{emptiness}"><span>{label}</span><textarea name="{name}" rows="{rows}" readonly spellcheck="false" autocapitalize="off" wrap="off">{text}</textarea></label>"#
    )
}

fn joined(panes: &[Pane]) -> String {
    panes.iter().map(|pane| pane.html.as_str()).collect()
}

/// Unlike the standard library's hasher, FNV-1a will never change.
fn fnv(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
