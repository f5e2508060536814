//! What a top-down and a bottom-up parse have in common when they are shown.

use phasebook_core::theory::{END, Grammar, Terminal, Tree, Word};
use phasebook_draw::graph::Graph;
use phasebook_draw::table::Table;
use phasebook_draw::theory;
use phasebook_grammar::notation;
use serde_json::{Value, json};

use crate::document::MAX_FRAMES;
use crate::{Detail, Document, Error};

/// A parse is given up after this many steps: a conflict can make a parser go round for ever.
pub const MAX_PARSE_STEPS: usize = 5_000;
/// A row shows this many entries of the stack, and of the input.
const SHOWN: usize = 24;

pub struct Trace {
    table: Table,
    /// The trees after each step, while there are few.
    pictures: Vec<Graph>,
    trees: Graph,
    verdict: String,
    pub is_accepted: bool,
}

/// The terminals of `text`, then the end of the input.
pub fn sentence(
    grammar: &Grammar,
    aliases: &[(String, Terminal)],
    text: &str,
) -> Result<Word, Error> {
    let symbols = notation::symbols(grammar, aliases, text).map_err(Error::new)?;
    let symbols = symbols.strip_suffix(&[END.into()]).unwrap_or(&symbols);
    let terminals = symbols.iter().map(|&symbol| {
        let refusal =
            || Error::new(format!("`{}` cannot stand in a sentence", grammar.name(symbol)));
        symbol.terminal().filter(|&terminal| terminal != END).ok_or_else(refusal)
    });
    terminals.chain([Ok(END)]).collect()
}

impl Trace {
    pub fn new(grammar: &Grammar) -> Trace {
        Trace {
            table: Table::new(["stack", "input", "action"]),
            pictures: Vec::new(),
            trees: theory::derivation(grammar, &[]),
            verdict: format!(
                "The parser is still going after {MAX_PARSE_STEPS} steps, and is given up: the \
                 sentence is too long, or a conflict sends it round in a circle."
            ),
            is_accepted: false,
        }
    }

    pub fn is_open(&self) -> bool {
        self.table.rows.len() < MAX_PARSE_STEPS
    }

    /// `stack` has its top first, and is shown with its top on the right.
    pub fn configuration(
        grammar: &Grammar,
        stack: impl Iterator<Item = String>,
        input: &[Terminal],
    ) -> [String; 2] {
        let mut stack = elided(stack);
        stack.reverse();
        [stack, elided(input.iter().map(|&t| grammar.name(t).to_owned()))]
            .map(|words| words.join(" "))
    }

    pub fn step(
        &mut self,
        [stack, input]: [String; 2],
        action: String,
        picture: impl FnOnce() -> Graph,
    ) {
        self.pictures.extend((self.table.rows.len() < MAX_FRAMES).then(picture));
        self.table.row([stack, input, action]);
    }

    pub fn accept(mut self, grammar: &Grammar, trees: &[Tree]) -> Trace {
        (self.is_accepted, self.verdict) = (true, "The sentence is accepted.".into());
        Trace { trees: theory::derivation(grammar, trees), ..self }
    }

    pub fn reject(
        self,
        grammar: &Grammar,
        trees: &[Tree],
        found: &[Terminal],
        read: usize,
        expected: &[Word],
    ) -> Trace {
        let (found, expected) = (grammar.show(found), grammar.show_set(expected));
        let verdict = format!(
            "The sentence is rejected at symbol {}: found {found}, expected one of {expected}.",
            read + 1
        );
        Trace { trees: theory::derivation(grammar, trees), verdict, ..self }
    }

    /// Only the beginning of a parse that was given up is kept.
    pub fn give_up(mut self) -> Trace {
        self.table.rows.truncate(10);
        self
    }

    pub fn write(&self, document: &mut Document, detail: Detail) {
        document.heading("Parse");
        document.steps(detail, self.table.clone(), |row| {
            (self.table.rows[row][2].clone(), self.pictures.get(row).cloned())
        });
        document.text(&self.verdict);
        document.draw(detail, || self.trees.clone());
    }

    pub fn summary(&self) -> Value {
        let step = |row: &Vec<String>| json!({"stack": row[0], "input": row[1], "action": row[2]});
        let steps: Vec<Value> = self.table.rows.iter().map(step).collect();
        json!({"accepted": self.is_accepted, "verdict": self.verdict, "steps": steps})
    }
}

fn elided(mut words: impl Iterator<Item = String>) -> Vec<String> {
    let mut shown: Vec<String> = words.by_ref().take(SHOWN).collect();
    shown.extend(words.next().map(|_| "…".to_owned()));
    shown
}
