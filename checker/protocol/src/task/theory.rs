//! The exercises on automata and grammars.

use phasebook_core::theory::*;

task!("regex-parse" regex_parse: ParseRegex::parse(pattern: &str) -> Result<Regex, RegexError>);
task!("thompson" thompson: BuildNfa::build(regex: &Regex) -> Nfa);
task!("subset" subset: BuildDfa::build(nfa: &Nfa; max_states: usize) -> Option<Dfa>);
task!("minimize" minimize: MinimizeDfa::minimize(dfa: &Dfa) -> Dfa);
task!("scanner" scanner: Scan::scan(dfa: &Dfa, input: &str) -> Vec<Lexeme>);
task!("first-follow" first_follow: ComputeSets::compute(grammar: &Grammar) -> Sets);
task!("first-follow-k" first_follow_k:
    ComputeSetsK::compute(grammar: &Grammar; k: usize, max_words: usize) -> Option<SetsK>);
task!("ll1" ll1: BuildLl1::build(grammar: &Grammar, sets: &Sets) -> LlTable);
task!("transform" transform:
    TransformGrammar::transform(grammar: &Grammar; goal: Goal, max_size: usize) -> Option<Grammar>);
task!("slr" slr: BuildSlr::build(grammar: &Grammar, sets: &Sets) -> LrTable);
task!("lalr" lalr: BuildLalr::build(grammar: &Grammar, sets: &Sets, automaton: &Lr0) -> LrTable);
