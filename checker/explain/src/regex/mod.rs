//! From a pattern to its minimal DFA.

pub mod steps;

use phasebook_automata::compare;
use phasebook_core::support::Id;
use phasebook_core::text::commas;
use phasebook_core::theory::{Dfa, Nfa, NfaState, Regex, State};
use phasebook_draw::graph::Graph;
use phasebook_draw::table::Table;
use phasebook_draw::theory::{automaton, regex};
use phasebook_pipeline::theory::Theory;
use serde_json::{Value, json};

use crate::{Detail, Document, Error, Limits, counted, quoted, steppable, verified};

/// Unless it is asked for, a minimal DFA with more states than this is not printed.
const SHOWN_BY_DEFAULT: usize = 64;

pub struct Analysis {
    pub pattern: String,
    pub regex: Regex,
    pub nfa: Nfa,
    pub dfa: Dfa,
    pub minimal: Dfa,
}

#[derive(Default)]
pub struct Options<'a> {
    /// If empty: the minimal DFA, or with steps every stage.
    pub show: Vec<Stage>,
    pub matches: Vec<String>,
    /// Another pattern to compare this one with.
    pub other: Option<&'a Analysis>,
    pub detail: Detail,
}

crate::choices! {
    Stage { Ast = "ast", Nfa = "nfa", Dfa = "dfa", Min = "min", }
}

impl Analysis {
    pub fn new(theory: &Theory, pattern: &str, limits: Limits) -> Result<Analysis, Error> {
        let regex = theory.regex_parse.parse(pattern).map_err(|error| Error {
            message: error.message,
            span: Some(error.at..error.at.saturating_add(1)),
            flag: None,
        })?;
        verified("regex-parse", regex.verify())?;
        if regex.size() > limits.max_states.saturating_mul(10) {
            return Err(Error::too_many_states("the NFA", limits));
        }
        let nfa = theory.thompson.build(&regex);
        verified("thompson", nfa.verify())?;
        let dfa = theory.subset.build(&nfa, limits.max_states);
        let dfa = dfa.ok_or_else(|| Error::too_many_states("the DFA", limits))?;
        verified("subset", dfa.verify())?;
        let minimal = theory.minimize.minimize(&dfa);
        verified("minimize", minimal.verify())?;
        Ok(Analysis { pattern: pattern.to_owned(), regex, nfa, dfa, minimal })
    }

    /// Where the pattern may not mean what its writer thinks.
    pub fn notes(&self) -> Vec<String> {
        let pattern = self.pattern.replace("\\\\", "");
        let foreign = [("d", "[0-9]"), ("w", "[A-Za-z0-9_]"), ("s", "[[:space:]]")];
        let used =
            foreign.into_iter().filter(|(letter, _)| pattern.contains(&format!("\\{letter}")));
        let note =
            |(letter, class)| format!("as in flex, `\\{letter}` is `{letter}`, not `{class}`");
        used.map(note).collect()
    }

    /// The states of the minimal DFA. A start from which nothing is accepted is a dead state.
    pub fn min_states(&self) -> usize {
        let states = &self.minimal.states;
        if states.values().any(|state| state.accept.is_some()) { states.len() } else { 0 }
    }

    pub fn summary(&self, options: &Options) -> Value {
        let mut summary = json!({
            "pattern": self.pattern,
            "ast": self.regex.to_string(),
            "nfa_states": self.nfa.states.len(),
            "dfa_states": self.dfa.states.len(),
            "min_states": self.min_states(),
            "matches": Vec::from_iter(options.matches.iter().map(|text| self.accepts(text.as_bytes()))),
        });
        if options.show.contains(&Stage::Min) {
            let state = |state: &NfaState| {
                let moves =
                    state.edges.iter().map(|(on, to)| json!({"on": on.to_string(), "to": to}));
                json!({"accepts": state.accept.is_some(), "moves": Vec::from_iter(moves)})
            };
            let states = Vec::from_iter(self.minimal.to_nfa().states.values().map(state));
            summary["min_dfa"] = json!({"start": self.minimal.start, "states": states});
        }
        if let Some(other) = options.other {
            let word = compare::difference(&self.minimal, &other.minimal);
            summary["equivalent"] = word.is_none().into();
            summary["difference"] = json!(word.map(|word| json!({
                "word": word.iter().map(|&byte| char::from(byte)).collect::<String>(),
                "matched_by": if self.accepts(&word) { &self.pattern } else { &other.pattern },
            })));
        }
        summary
    }

    pub fn document(&self, options: &Options) -> Result<Document, Error> {
        let mut document = Document::default();
        let (detail, sizes) = (options.detail, [self.dfa.states.len(), self.min_states()]);
        let asks = !options.matches.is_empty() || options.other.is_some();
        let stages = match &options.show[..] {
            [] if detail.steps => Stage::ALL,
            [] if detail.drawings || (!asks && sizes[1] <= SHOWN_BY_DEFAULT) => &[Stage::Min],
            asked => asked,
        };
        if options.show.is_empty() {
            let (nfa, [dfa, min]) = (counted(self.nfa.states.len(), "state"), sizes);
            document.text(format!(
                "The NFA has {nfa}, the DFA has {dfa}, and the minimal DFA has {min}."
            ));
        }
        for &stage in stages {
            self.write_stage(&mut document, stage, detail)?;
        }
        if !options.matches.is_empty() {
            let verdict = |text: &String| {
                let text = text.as_bytes();
                [quoted(text), if self.accepts(text) { "yes" } else { "no" }.into()]
            };
            document.heading("Matches");
            for text in options.matches.iter().filter(|_| detail.steps) {
                steps::run(&mut document, detail, &self.minimal, text.as_bytes());
            }
            document.table(
                Table::new(["text", "matches"]).with_rows(options.matches.iter().map(verdict)),
            );
        }
        if let Some(other) = options.other {
            document.text(self.comparison(other));
        }
        Ok(document)
    }

    fn write_stage(
        &self,
        document: &mut Document,
        stage: Stage,
        detail: Detail,
    ) -> Result<(), Error> {
        if detail.steps && stage != Stage::Ast {
            steppable(self.nfa.states.len().max(self.dfa.states.len()), "states")?;
        }
        match stage {
            Stage::Ast => {
                document.heading("Syntax tree");
                document.code(&self.regex);
                document.draw(detail, || regex(&self.regex));
            }
            Stage::Nfa => {
                document.heading("Thompson's NFA");
                if detail.steps {
                    steps::fragments(document, detail, &self.regex);
                }
                document.table(steps::nfa_table(&self.nfa, detail.steps));
                document.draw(detail, || automaton(&self.nfa, number));
            }
            Stage::Dfa => {
                document.heading("Subset construction");
                if detail.steps {
                    steps::subsets(document, detail, &self.nfa, &self.dfa);
                }
                document.table(dfa_table(&self.dfa, letter));
                document.draw(detail, || dfa_graph(&self.dfa, letter));
            }
            Stage::Min => {
                document.heading("Minimal DFA");
                if detail.steps {
                    steps::partitions(document, detail, &self.dfa);
                }
                document.table(dfa_table(&self.minimal, number));
                document.draw(detail, || dfa_graph(&self.minimal, number));
            }
        }
        Ok(())
    }

    fn accepts(&self, text: &[u8]) -> bool {
        self.minimal.run(text).is_some()
    }

    fn comparison(&self, other: &Analysis) -> String {
        let Some(word) = compare::difference(&self.minimal, &other.minimal) else {
            return format!("{} and {} are equivalent.", self.pattern, other.pattern);
        };
        let (yes, no) = if self.accepts(&word) { (self, other) } else { (other, self) };
        format!(
            "They are not equivalent. The shortest word that tells them apart is {}: {} matches it, \
             and {} does not.",
            quoted(&word),
            yes.pattern,
            no.pattern
        )
    }
}

/// A column for each letter, or a list of moves if the letters are many.
pub fn dfa_table(dfa: &Dfa, name: fn(State) -> String) -> Table {
    let label = |id| state_label(name(id), id == dfa.start, dfa.states[id].accept.is_some());
    if dfa.alphabet.letters.len() > 16 {
        let nfa = dfa.to_nfa();
        let moves = |id| {
            commas(nfa.states[id].edges.iter().map(|&(on, to)| format!("{on} → {}", name(to))))
        };
        return Table::new(["state", "moves"])
            .with_rows(nfa.states.ids().map(|id| [label(id), moves(id)]));
    }
    let letters = dfa.alphabet.letters.values().map(|bytes| bytes.to_string());
    Table::new(std::iter::once("state".to_owned()).chain(letters)).with_rows(dfa.states.iter().map(
        |(id, state)| {
            let targets = state.next.values().map(|to| to.map_or("-".into(), name));
            std::iter::once(label(id)).chain(targets)
        },
    ))
}

pub fn dfa_graph(dfa: &Dfa, name: fn(State) -> String) -> Graph {
    automaton(&dfa.to_nfa(), name)
}

/// `→` marks the start, and `*` an accepting state.
fn state_label(name: String, is_start: bool, accepts: bool) -> String {
    format!("{}{}{name}", if is_start { "→" } else { " " }, if accepts { "*" } else { " " })
}

pub fn number(state: State) -> String {
    state.0.to_string()
}

/// `A` to `Z`, then `A1` and so on.
pub fn letter(state: State) -> String {
    let (round, letter) = (state.index() / 26, char::from(b'A' + (state.0 % 26) as u8));
    if round == 0 { letter.into() } else { format!("{letter}{round}") }
}
