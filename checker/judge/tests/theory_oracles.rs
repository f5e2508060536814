//! The reference solutions against oracles that work from the definitions.

use std::collections::BTreeSet;

use fastrand::Rng;
use phasebook_automata::simulate::Simulation;
use phasebook_automata::{compare, moore};
use phasebook_core::support::Table;
use phasebook_core::theory::*;
use phasebook_grammar::lookahead::{Lookahead, predictions};
use phasebook_grammar::why::Set;
use phasebook_grammar::{derivation, predict, transform};
use phasebook_judge::theory::{grammars, patterns};
use phasebook_lr::canonical::Lr1;
use phasebook_lr::examples::Examples;
use phasebook_lr::slr::lr0;
use phasebook_pipeline::theory::Theory;

/// Every string of up to `length` of the `letters`.
fn strings<T: Copy>(letters: &[T], length: usize) -> Vec<Vec<T>> {
    let mut all = vec![Vec::new()];
    for _ in 0..length {
        let longer = all
            .iter()
            .flat_map(|rest| letters.iter().map(move |&first| [&[first], &rest[..]].concat()));
        all = std::iter::once(Vec::new()).chain(longer).collect();
    }
    all
}

/// Where a match of `regex` can end, if it starts at one of `starts`.
fn ends(regex: &Regex, text: &[u8], starts: BTreeSet<usize>) -> BTreeSet<usize> {
    let (inner, min, max) = match regex {
        Regex::Epsilon => return starts,
        Regex::Class(set) => {
            let fitting =
                starts.into_iter().filter(|&at| text.get(at).is_some_and(|&b| set.contains(b)));
            return fitting.map(|at| at + 1).collect();
        }
        Regex::Concat(parts) => return parts.iter().fold(starts, |at, part| ends(part, text, at)),
        Regex::Alt(parts) => {
            return parts.iter().flat_map(|p| ends(p, text, starts.clone())).collect();
        }
        Regex::Star(inner) => (inner, 0, None),
        Regex::Plus(inner) => (inner, 1, None),
        Regex::Optional(inner) => (inner, 0, Some(1)),
        Regex::Repeat { inner, min, max } => (inner, *min as usize, *max),
    };
    let mut all = (0..min).fold(starts, |at, _| ends(inner, text, at));
    for _ in min..max.map_or(usize::MAX, |max| max as usize) {
        let more = &all | &ends(inner, text, all.clone());
        if std::mem::replace(&mut all, more) == all {
            break;
        }
    }
    all
}

#[test]
fn automata_agree_with_a_naive_matcher() {
    let (theory, mut rng) = (Theory::reference(), Rng::with_seed(1));
    let shapes =
        [patterns::Shape::REPEATING, patterns::Shape::COUNTING, patterns::Shape::OVERLAPPING];
    for shape in shapes.repeat(60) {
        let pattern = shape.generate(&mut rng);
        let regex = theory.regex_parse.parse(&pattern).unwrap();
        let nfa = theory.thompson.build(&regex);
        let Some(dfa) = theory.subset.build(&nfa, 2_000) else { continue };
        let minimal = theory.minimize.minimize(&dfa);
        assert_eq!(
            (regex.to_string().parse(), nfa.to_string().parse()),
            (Ok(regex.clone()), Ok(nfa.clone()))
        );
        assert_eq!(compare::difference(&minimal.to_string().parse().unwrap(), &dfa), None);
        for text in strings(b"abc\n", 4) {
            let expected =
                ends(&regex, &text, [0].into()).contains(&text.len()).then_some(Token(0));
            let found = [Simulation::new(&nfa).run(&text), dfa.run(&text), minimal.run(&text)];
            assert_eq!(found, [expected; 3], "{pattern} on {text:?}");
        }
        let blocks = moore::rounds(&dfa).pop().unwrap();
        assert_eq!(
            blocks.iter().filter(|block| !block.contains(&None)).count(),
            minimal.states.len()
        );
    }
}

#[test]
fn the_word_that_tells_two_automata_apart_is_a_shortest() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        let [left, right]: [Dfa; 2] = [3, 4]
            .map(|states| patterns::tangle(states, 2, true, &mut rng).to_string().parse().unwrap());
        let differs = |word: &Vec<u8>| left.run(word) != right.run(word);
        let shortest = strings(b"ab", 8).into_iter().filter(differs).map(|word| word.len()).min();
        let found = compare::difference(&left, &right);
        assert_eq!(found.filter(differs).map(|word| word.len()), shortest, "{left}{right}");
    }
}

fn small_grammars(seed: u64, count: usize) -> impl Iterator<Item = Grammar> {
    let mut rng = Rng::with_seed(seed);
    let shape = grammars::Shape { nonterminals: 3, terminals: 2, ..grammars::Shape::NULLABLE };
    (0..count)
        .map(move |round| grammars::Shape { empty: [0, 50][round % 2], ..shape }.generate(&mut rng))
}

fn derives(grammar: &Grammar, word: &[Terminal]) -> bool {
    derivation::of_first(grammar, &[grammar.start.into()], word, usize::MAX).is_some()
}

#[test]
fn sets_have_just_the_words_that_have_derivations() {
    let theory = Theory::reference();
    for (grammar, k) in small_grammars(3, 60).zip([1, 2, 3].into_iter().cycle()) {
        let sets = theory.first_follow_k.compute(&grammar, k, 10_000).unwrap();
        let rounds = Lookahead { grammar: &grammar, k, words_left: usize::MAX }.rounds().unwrap();
        assert_eq!(rounds.last(), Some(&sets), "{grammar}");
        assert!(k > 1 || theory.first_follow.compute(&grammar).to_words() == sets, "{grammar}");
        for id in grammar.nonterminals.ids() {
            for mut word in strings(&[Terminal(1), Terminal(2)], k) {
                let first = Set::First(vec![id.into()]).derivation(&grammar, &word, k);
                assert_eq!(
                    sets.first[id].contains(&word),
                    first.is_some(),
                    "{grammar}{id} {word:?}"
                );
                word.extend((word.len() < k).then_some(END));
                let follow = Set::Follow(id.into()).derivation(&grammar, &word, k);
                assert_eq!(
                    sets.follow[id].contains(&word),
                    follow.is_some(),
                    "{grammar}{id} {word:?}"
                );
            }
        }
    }
}

#[test]
fn components_are_the_nodes_that_lead_to_each_other() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..300 {
        let mut successors = |_| Vec::from_iter((0..rng.u8(..3)).map(|_| State(rng.u32(..8))));
        let edges: Table<State, Vec<State>> = (0..8).map(&mut successors).collect();
        let reached = |from: State| {
            (0..8).fold(BTreeSet::from([from]), |set, _| {
                set.iter().flat_map(|&node| &edges[node]).chain(&set).copied().collect()
            })
        };
        let mut listed = BTreeSet::new();
        for group in components(&edges) {
            let onward = reached(group[0]);
            let mutual = onward.iter().copied().filter(|&node| reached(node).contains(&group[0]));
            assert_eq!(group, Vec::from_iter(mutual), "{edges:?}");
            assert!(group.iter().all(|&node| listed.insert(node)) && onward.is_subset(&listed));
        }
        assert_eq!(listed.len(), edges.len());
    }
}

#[test]
fn left_recursion_is_found_along_a_very_long_chain() {
    let mut grammar = Grammar::new("N");
    grammar.nonterminals = Table::filled(200_000, "N".into());
    for id in (1..200_000).map(Nonterminal) {
        grammar.add_rule(id, vec![Nonterminal(id.0 - 1).into()]);
    }
    grammar.add_rule(Nonterminal(0), Vec::new());
    assert_eq!(transform::left_recursive(&grammar).len(), 0);
    grammar.add_rule(Nonterminal(0), vec![Nonterminal(7).into(), Nonterminal(149_999).into()]);
    assert_eq!(transform::left_recursive(&grammar).len(), 150_000);
}

#[test]
fn transformations_keep_the_language() {
    for grammar in small_grammars(4, 60) {
        for &goal in Goal::ALL {
            let result = Theory::reference().transform.transform(&grammar, goal, 100_000).unwrap();
            assert!(
                goal == Goal::LeftFactored || transform::left_recursive(&result).is_empty(),
                "{grammar}"
            );
            for word in
                strings(&[Terminal(1), Terminal(2)], 3).iter().filter(|_| result.size() < 300)
            {
                assert_eq!(derives(&result, word), derives(&grammar, word), "{grammar}{word:?}");
            }
        }
    }
}

#[test]
fn tables_without_conflicts_parse_just_the_language() {
    let theory = Theory::reference();
    let mut parsers = [0, 0];
    for grammar in small_grammars(5, 2_000) {
        let ll = predictions(&theory.ll1.build(&grammar, &theory.first_follow.compute(&grammar)));
        let augmented = grammar.augmented();
        let lr = theory.slr.build(&augmented, &theory.first_follow.compute(&augmented));
        let is_ll = ll.values().flat_map(|row| row.values()).all(|cell| cell.len() == 1);
        let is_lr = lr
            .rows
            .values()
            .all(|row| row.actions.iter().all(|entry| row.cell(entry.0).len() == 1));
        parsers = [parsers[0] + usize::from(is_ll), parsers[1] + usize::from(is_lr)];
        for word in strings(&[Terminal(1), Terminal(2)], 4).iter().filter(|_| is_ll || is_lr) {
            let (input, expected) = ([word, &[END][..]].concat(), derives(&grammar, word));
            let mut down = predict::Parser::new(&grammar, &ll, 1, &input);
            let mut moves = std::iter::repeat_with(|| down.step());
            let is_last =
                |step: &_| matches!(step, predict::Move::Accept | predict::Move::Reject(_));
            assert!(
                !is_ll || (moves.find(is_last) == Some(predict::Move::Accept)) == expected,
                "{grammar}"
            );
            let mut up = phasebook_lr::parser::Parser::new(&augmented, &lr, &input);
            let mut actions = std::iter::from_fn(|| up.step()).take(1_000);
            assert!(
                !is_lr || actions.any(|action| action == Action::Accept) == expected,
                "{grammar}"
            );
        }
    }
    assert!(parsers[0] > 10 && parsers[1] > 10, "{parsers:?}");
}

#[test]
fn lalr_is_canonical_lr_merged_and_each_reduction_has_an_example() {
    let theory = Theory::reference();
    for grammar in small_grammars(6, 300).map(|grammar| grammar.augmented()) {
        let (sets, automaton) =
            (theory.first_follow.compute(&grammar), lr0(&grammar, 1_000).unwrap());
        let reductions = |row: &LrRow| {
            let all = row.actions.iter().copied();
            BTreeSet::from_iter(all.filter(|entry| !matches!(entry.1, Action::Shift(_))))
        };
        let canonical = Lr1::new(&grammar, &sets, &automaton, 10_000).unwrap();
        let mut merged = automaton.states.map(|_| BTreeSet::new());
        for (state, row) in canonical.table.rows.iter() {
            merged[canonical.cores[state]].extend(reductions(row));
        }
        let lalr = theory.lalr.build(&grammar, &sets, &automaton);
        assert_eq!(lalr.rows.map(reductions), merged, "{grammar}");

        let examples =
            Examples::new(&grammar, &sets, &lalr, automaton.states.map(|s| &s.items[..]), |_| 1);
        for (state, &(on, action)) in
            merged.iter().flat_map(|(s, all)| all.iter().map(move |e| (s, e)))
        {
            let Action::Reduce(rule) = action else { continue };
            let prefix = examples.prefix_for(state, rule, on).unwrap();
            let goto =
                |at, &symbol| canonical.table.rows[at].moves().find(|m| m.0 == symbol).unwrap().1;
            let exact = prefix.iter().fold(State(0), goto);
            assert_eq!(canonical.cores[exact], state);
            assert!(canonical.table.rows[exact].cell(on).contains(&action), "{grammar}");
        }
    }
}
