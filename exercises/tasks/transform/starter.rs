//! Transforming grammars: the same language, in a form that a top-down parser can use.
//!
//! There are two goals, and each earns its own points. `Goal` defines them. `add_nonterminal` makes
//! a name such as `A'`, and `println!("{grammar}")` shows your result.

use phasebook_core::theory::*;

pub struct Transform;

impl TransformGrammar for Transform {
    #[allow(unused_variables)]
    fn transform(&self, grammar: &Grammar, goal: Goal, max_size: usize) -> Option<Grammar> {
        // Start from `grammar.clone()`, and replace its `rules`.
        todo!()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_rule_begins_with_its_own_left_side() {
        let grammar: Grammar = "S -> S a | b".parse().unwrap();
        let result = Transform.transform(&grammar, Goal::NoLeftRecursion, 1000).unwrap();
        assert!(result.rules.values().all(|rule| rule.rhs.first() != Some(&rule.lhs.into())));
    }
}
