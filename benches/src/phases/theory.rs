//! Automata, scanners and grammars.

use phasebook_automata::simulate::Simulation;
use phasebook_core::theory::Goal;
use phasebook_grammar::notation;
use phasebook_lr::{canonical::Lr1, slr::lr0};
use phasebook_pipeline::theory::Theory;
use phasebook_scanner::automata::{Automata, Tools};
use phasebook_scanner::{engine::Engine, flex};

use super::{Amount, Visit, Walk};
use crate::peers::theory::inputs;

const NO_LIMIT: usize = usize::MAX;

/// The amount is in keywords.
pub fn automata(count: usize, visit: Visit) {
    let theory = &Theory::reference();
    let mut walk = Walk { visit, amount: Amount::Elements(count) };
    let pattern = inputs::keywords(count);
    let regex =
        walk.step("regex-parse", || theory.regex_parse.parse(&pattern)).expect("it is valid");
    let nfa = walk.step("thompson", || theory.thompson.build(&regex));
    let dfa = walk.step("subset", || theory.subset.build(&nfa, NO_LIMIT)).expect("it fits");
    let minimal = walk.step("minimize", || theory.minimize.minimize(&dfa));
    assert!(pattern.split('|').all(|word| minimal.run(word.as_bytes()).is_some()));
}

pub fn matching(bytes: usize, visit: Visit) {
    let theory = &Theory::reference();
    let mut walk = Walk { visit, amount: Amount::Bytes(bytes) };
    let mut rng = fastrand::Rng::with_seed(1);
    let text = Vec::from_iter((0..bytes).map(|_| rng.u8(b'a'..=b'b')));
    let nfa =
        theory.thompson.build(&theory.regex_parse.parse("(a|b)*a(a|b){7}").expect("it is valid"));
    let dfa = theory.subset.build(&nfa, NO_LIMIT).expect("it fits");
    let by_nfa = walk.step("match-nfa", || Simulation::new(&nfa).run(&text));
    let by_dfa = walk.step("match-dfa", || dfa.run(&text));
    assert_eq!([by_nfa.is_some(), by_dfa.is_some()], [text[bytes - 8] == b'a'; 2]);
}

pub fn scanning(bytes: usize, visit: Visit) {
    let theory = &Theory::reference();
    let text = inputs::c_text(bytes);
    let mut walk = Walk { visit, amount: Amount::Bytes(text.len()) };
    let spec = flex::read(inputs::SCANNER).expect("it is valid");
    let Theory { regex_parse: parser, thompson, subset, minimize, .. } = theory;
    let tools = Tools {
        parser: &**parser,
        thompson: &**thompson,
        subset: &**subset,
        minimize: &**minimize,
        max_states: NO_LIMIT,
    };
    let automata = Automata::new(&spec, &tools).expect("it is valid");
    walk.offer("scanner", || theory.scanner.scan(&automata.dfas[0], &text));
    let engine = Engine::new(spec, automata);
    let covered = walk.step("fast-scanner", || {
        let mut covered = 0;
        engine.start().scan(text.as_bytes(), true, |_, span| covered += span.len()).map(|_| covered)
    });
    assert_eq!(covered, Ok(text.len()));
}

/// The amount is in rules.
pub fn top_down(lists: usize, visit: Visit) {
    let theory = &Theory::reference();
    let text = inputs::nested_lists(lists);
    let mut walk = Walk { visit, amount: Amount::Elements(3 * lists) };
    let grammar = walk.step("read-grammar", || notation::read(&text)).expect("it is valid").grammar;
    let sets = walk.step("first-follow", || theory.first_follow.compute(&grammar));
    walk.offer("first-follow-k", || theory.first_follow_k.compute(&grammar, 3, NO_LIMIT));
    walk.offer("ll1", || theory.ll1.build(&grammar, &sets));
    walk.offer("transform", || {
        theory.transform.transform(&grammar, Goal::NoLeftRecursion, NO_LIMIT)
    });
}

/// The amount is in moves of the LR(0) automaton, which grow faster than the grammar.
pub fn bottom_up(commands: usize, visit: Visit) {
    let theory = &Theory::reference();
    let text = inputs::query_language(commands);
    let grammar = notation::read(&text).expect("it is valid").grammar.augmented();
    let sets = theory.first_follow.compute(&grammar);
    let automaton = lr0(&grammar, NO_LIMIT).expect("it fits");
    let moves: usize = automaton.states.values().map(|state| state.moves.len()).sum();
    let mut walk = Walk { visit, amount: Amount::Bytes(text.len()) };
    walk.offer("read-yacc", || notation::read(&text));
    walk.amount = Amount::Elements(moves);
    walk.offer("lr0", || lr0(&grammar, NO_LIMIT));
    walk.offer("slr", || theory.slr.build(&grammar, &sets));
    walk.offer("lalr", || theory.lalr.build(&grammar, &sets, &automaton));
    walk.offer("lr1", || Lr1::new(&grammar, &sets, &automaton, NO_LIMIT));
}
