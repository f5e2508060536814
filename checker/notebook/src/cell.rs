//! A cell, and the views and settings that each kind has.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub kind: Kind,
    pub source: String,
    /// What the source is tried on: words, a text or a sentence.
    pub input: String,
    pub views: Vec<String>,
    /// For a problem, the reader's answers too.
    pub settings: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Regex,
    Flex,
    Grammar,
    Peg,
    Program,
    Asm,
    Problem,
}

pub struct View {
    pub name: &'static str,
    pub title: &'static str,
    pub needs_llvm: bool,
}

pub struct Setting {
    pub name: &'static str,
    pub label: &'static str,
    /// The first is the default. With none, it is free text.
    pub choices: &'static [&'static str],
}

impl Cell {
    pub fn setting(&self, name: &str) -> &str {
        let default = || {
            self.kind.settings().iter().find(|known| known.name == name)?.choices.first().copied()
        };
        self.settings.get(name).map(|value| value.trim()).or_else(default).unwrap_or_default()
    }

    pub fn needs_llvm(&self) -> bool {
        let is_shown = |view: &&View| self.views.iter().any(|name| name == view.name);
        self.setting("engine") == "llvm"
            || self.kind.views().iter().filter(is_shown).any(|view| view.needs_llvm)
    }

    pub(crate) fn parsed_setting<T: std::str::FromStr<Err: ToString>>(
        &self,
        name: &str,
    ) -> Result<T, String> {
        self.setting(name)
            .parse()
            .map_err(|why: T::Err| format!("the setting `{name}`: {}", why.to_string()))
    }
}

impl Kind {
    pub const ALL: [Kind; 7] = [
        Kind::Regex,
        Kind::Flex,
        Kind::Grammar,
        Kind::Peg,
        Kind::Program,
        Kind::Asm,
        Kind::Problem,
    ];

    pub fn name(self) -> &'static str {
        ["regex", "flex", "grammar", "peg", "program", "asm", "problem"][self as usize]
    }

    /// What the source is called, and the input if there is any.
    pub fn labels(self) -> (&'static str, Option<&'static str>) {
        match self {
            Kind::Regex => ("Pattern", Some("Words to try, one on each line")),
            Kind::Flex => ("flex specification", Some("Text to scan")),
            Kind::Grammar => ("Grammar", Some("Sentence")),
            Kind::Peg => ("pest grammar", Some("Text to parse")),
            Kind::Program => ("Program", None),
            Kind::Asm => ("Assembly", None),
            Kind::Problem => ("Problem", None),
        }
    }

    /// The first is the default.
    pub fn views(self) -> &'static [View] {
        [REGEX_VIEWS, FLEX_VIEWS, GRAMMAR_VIEWS, PEG_VIEWS, PROGRAM_VIEWS, ASM_VIEWS, PROBLEM_VIEWS]
            [self as usize]
    }

    pub fn settings(self) -> &'static [Setting] {
        match self {
            Kind::Regex => REGEX_SETTINGS,
            Kind::Grammar => GRAMMAR_SETTINGS,
            Kind::Program => PROGRAM_SETTINGS,
            Kind::Problem => PROBLEM_SETTINGS,
            Kind::Flex | Kind::Peg | Kind::Asm => &[],
        }
    }

    /// Whether a student's solution of the exercise `id` can change what such a cell shows.
    pub fn uses(self, id: &str) -> bool {
        const AUTOMATA: [&str; 4] = ["regex-parse", "thompson", "subset", "minimize"];
        const GRAMMARS: [&str; 6] =
            ["first-follow", "first-follow-k", "ll1", "transform", "slr", "lalr"];
        match self {
            Kind::Regex | Kind::Flex => AUTOMATA.contains(&id),
            Kind::Grammar => GRAMMARS.contains(&id),
            Kind::Program => {
                !AUTOMATA.contains(&id)
                    && !GRAMMARS.contains(&id)
                    && !["scanner", "peg"].contains(&id)
            }
            Kind::Peg | Kind::Asm | Kind::Problem => false,
        }
    }
}

impl std::str::FromStr for Kind {
    type Err = String;

    fn from_str(name: &str) -> Result<Kind, String> {
        Kind::ALL
            .into_iter()
            .find(|kind| kind.name() == name)
            .ok_or_else(|| format!("there is no kind of cell called `{name}`"))
    }
}

const fn view(name: &'static str, title: &'static str) -> View {
    View { name, title, needs_llvm: false }
}

const fn setting(
    name: &'static str,
    label: &'static str,
    choices: &'static [&'static str],
) -> Setting {
    Setting { name, label, choices }
}

const REGEX_VIEWS: &[View] = &[
    view("matches", "Matches"),
    view("tree", "Syntax tree"),
    view("nfa", "NFA"),
    view("dfa", "DFA"),
    view("min", "Minimal DFA"),
    view("sizes", "Sizes"),
    view("nfa-steps", "Thompson, step by step"),
    view("dfa-steps", "Subsets, step by step"),
    view("min-steps", "Minimising, step by step"),
    view("run", "A run on the first word"),
    view("compare", "Comparison"),
];

const REGEX_SETTINGS: &[Setting] = &[setting("other", "Compare with", &[])];

const FLEX_VIEWS: &[View] =
    &[view("tokens", "Tokens"), view("steps", "Every match"), view("dfa", "DFA")];

const GRAMMAR_VIEWS: &[View] = &[
    view("sets", "First and Follow"),
    view("set-steps", "The sets, step by step"),
    view("why", "Why"),
    view("rules", "Rules"),
    view("ll-table", "LL table"),
    view("ll-conflicts", "LL conflicts"),
    view("ll-parse", "Top-down parse"),
    view("automaton", "LR automaton"),
    view("lr-table", "LR table"),
    view("lr-conflicts", "LR conflicts"),
    view("lr-parse", "Bottom-up parse"),
    view("tree", "Parse tree"),
];

const GRAMMAR_SETTINGS: &[Setting] = &[
    setting("k", "k", &["1", "2", "3", "4"]),
    setting("convention", "Short words", &["epsilon", "end-marker"]),
    setting("transform", "Transform", &["none", "no-left-recursion", "left-factored", "both"]),
    setting("method", "LR method", &["lalr", "lr0", "slr", "lr1"]),
    setting("first", "Why: First of", &[]),
    setting("follow", "Why: Follow of", &[]),
];

const PEG_VIEWS: &[View] = &[view("tree", "Parse tree")];

const PROGRAM_VIEWS: &[View] = &[
    view("output", "Output"),
    view("tests", "Tests"),
    view("tokens", "Tokens"),
    view("tree", "Syntax tree"),
    view("ast", "Syntax tree as text"),
    view("names", "Names"),
    view("types", "Attributed tree"),
    view("typed", "Typed tree"),
    view("anf", "A-normal form"),
    view("ssa", "SSA form"),
    view("cfg", "Control flow"),
    view("dominators", "Dominator tree"),
    view("passes", "Pass by pass"),
    view("costs", "Cost after each pass"),
    view("opt", "Optimised"),
    view("plain-bytecode", "Plain bytecode"),
    view("bytecode", "Bytecode"),
    view("plain-asm", "Plain assembly"),
    view("peephole", "Peephole"),
    view("selected", "Selected"),
    view("liveness", "Liveness"),
    view("allocated", "Allocated"),
    view("scheduled", "Scheduled"),
    view("asm", "Assembly"),
    view("bytes", "Machine code"),
    View { needs_llvm: true, ..view("llvm", "LLVM IR") },
    View { needs_llvm: true, ..view("llvm-opt", "LLVM IR, optimised") },
    view("sizes", "Sizes"),
];

const PROGRAM_SETTINGS: &[Setting] = &[
    setting("engine", "Engine", &["vm", "tree", "x86", "llvm"]),
    setting("function", "Only the function", &[]),
    setting("passes", "Passes", &[]),
];

const ASM_VIEWS: &[View] =
    &[view("output", "On the emulator"), view("bytes", "Machine code"), view("cycles", "Cycles")];

const PROBLEM_VIEWS: &[View] = &[view("question", "Your turn")];

const PROBLEM_SETTINGS: &[Setting] = &[
    setting("type", "Type", &[]),
    setting("seed", "Seed", &[]),
    setting("difficulty", "Difficulty", &["easy", "medium", "hard"]),
];
