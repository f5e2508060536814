//! The LL(1) table: which rule to expand a nonterminal by, given the next terminal.
//!
//! You are given the grammar's nullable, First and Follow sets. `BuildLl1` says what each cell
//! holds. `table.show(grammar)` lists the entries.

use phasebook_core::theory::*;

pub struct Ll1;

impl BuildLl1 for Ll1 {
    #[allow(unused_variables)]
    fn build(&self, grammar: &Grammar, sets: &Sets) -> LlTable {
        // Start from `LlTable::empty(grammar)`, and use `insert`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_rule_goes_under_what_follows() {
        let grammar: Grammar = "S -> a S | ε".parse().unwrap();
        let mut sets = Sets::empty(&grammar);
        sets.nullable.insert(grammar.start);
        sets.first[grammar.start].extend(grammar.terminal("a"));
        sets.follow[grammar.start].insert(END);
        assert_eq!(Ll1.build(&grammar, &sets).show(&grammar), "[S, #] S -> ε\n[S, a] S -> a S\n");
    }
}
