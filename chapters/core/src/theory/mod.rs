//! Regular expressions, automata, scanners, grammars and parse tables.
//!
//! | exercise | trait | from | to |
//! |---|---|---|---|
//! | `regex-parse` | [`ParseRegex`] | a pattern | [`Regex`] |
//! | `thompson` | [`BuildNfa`] | [`Regex`] | [`Nfa`] |
//! | `subset` | [`BuildDfa`] | [`Nfa`] | [`Dfa`] |
//! | `minimize` | [`MinimizeDfa`] | [`Dfa`] | [`Dfa`] |
//! | `scanner` | [`Scan`] | [`Dfa`] and text | [`Lexeme`]s |
//! | `first-follow` | [`ComputeSets`] | [`Grammar`] | [`Sets`] |
//! | `first-follow-k` | [`ComputeSetsK`] | [`Grammar`] | [`SetsK`] |
//! | `ll1` | [`BuildLl1`] | [`Grammar`] and [`Sets`] | [`LlTable`] |
//! | `transform` | [`TransformGrammar`] | [`Grammar`] | [`Grammar`] |
//! | `slr` | [`BuildSlr`] | [`Grammar`] and [`Sets`] | [`LrTable`] |
//! | `lalr` | [`BuildLalr`] | those and [`Lr0`] | [`LrTable`] |
//!
//! Sets and tables hold ids, whose names are in the grammar: print them with `show(grammar)`.

mod byte_set;
mod components;
mod dfa;
mod fresh_names;
mod grammar;
mod ll;
mod lr;
mod nfa;
mod numbering;
mod regex;
mod sets;

pub use byte_set::ByteSet;
pub use components::components;
pub use dfa::{Alphabet, BuildDfa, Dfa, DfaState, Letter, Lexeme, MinimizeDfa, Scan};
pub use fresh_names::FreshNames;
pub use grammar::{
    END, Goal, Grammar, Nonterminal, Rule, RuleId, Symbol, Terminal, TransformGrammar, Tree,
};
pub use ll::{BuildLl1, LlTable};
pub use lr::{
    Action, Associativity, BuildLalr, BuildSlr, Item, ItemSet, Lr0, LrRow, LrTable, Precedence,
    START_RULE,
};
pub use nfa::{BuildNfa, Nfa, NfaState, State, Token};
pub use numbering::Numbering;
pub use regex::{MAX_REGEX_DEPTH, ParseRegex, Regex, RegexError, RegexErrorKind};
pub use sets::{ComputeSets, ComputeSetsK, Sets, SetsK, Word};
