//! Automata, scanners and grammars, as `PHASE/INPUT/SIZE`.

use criterion::{BenchmarkId, Criterion, Throughput};
use phasebook_automata::simulate::Simulation;
use phasebook_benches::peers::theory::inputs;
use phasebook_core::theory::Goal;
use phasebook_grammar::notation;
use phasebook_lr::{canonical::Lr1, slr::lr0};
use phasebook_pipeline::theory::Theory;
use phasebook_scanner::automata::{Automata, Tools};
use phasebook_scanner::{engine::Engine, flex};

const NO_LIMIT: usize = usize::MAX;

pub fn benchmarks(criterion: &mut Criterion) {
    let theory = Theory::reference();
    for scale in [1, 10, 100] {
        automata(criterion, &theory, 100 * scale);
        matching(criterion, &theory, 1_000 * scale);
        scanning(criterion, &theory, 10_000 * scale);
        top_down(criterion, &theory, 30 * scale);
        bottom_up(criterion, &theory, 4 * scale);
    }
}

/// The throughput is in keywords.
fn automata(criterion: &mut Criterion, theory: &Theory, count: usize) {
    let mut bench = Bench::new(criterion, "keywords", count, Throughput::Elements(count as u64));
    let pattern = inputs::keywords(count);
    let regex =
        bench.step("regex-parse", || theory.regex_parse.parse(&pattern)).expect("it is valid");
    let nfa = bench.step("thompson", || theory.thompson.build(&regex));
    let dfa = bench.step("subset", || theory.subset.build(&nfa, NO_LIMIT)).expect("it fits");
    let minimal = bench.step("minimize", || theory.minimize.minimize(&dfa));
    assert!(pattern.split('|').all(|word| minimal.run(word.as_bytes()).is_some()));
}

fn matching(criterion: &mut Criterion, theory: &Theory, bytes: usize) {
    let mut bench = Bench::new(criterion, "bytes", bytes, Throughput::Bytes(bytes as u64));
    let mut rng = fastrand::Rng::with_seed(1);
    let text = Vec::from_iter((0..bytes).map(|_| rng.u8(b'a'..=b'b')));
    let nfa =
        theory.thompson.build(&theory.regex_parse.parse("(a|b)*a(a|b){7}").expect("it is valid"));
    let dfa = theory.subset.build(&nfa, NO_LIMIT).expect("it fits");
    let by_nfa = bench.step("match-nfa", || Simulation::new(&nfa).run(&text));
    let by_dfa = bench.step("match-dfa", || dfa.run(&text));
    assert_eq!([by_nfa.is_some(), by_dfa.is_some()], [text[bytes - 8] == b'a'; 2]);
}

fn scanning(criterion: &mut Criterion, theory: &Theory, bytes: usize) {
    let text = inputs::c_text(bytes);
    let mut bench = Bench::new(criterion, "c", bytes, Throughput::Bytes(text.len() as u64));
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
    bench.step("scanner", || theory.scanner.scan(&automata.dfas[0], &text));
    let engine = Engine::new(spec, automata);
    let covered = bench.step("fast-scanner", || {
        let mut covered = 0;
        engine.start().scan(text.as_bytes(), true, |_, span| covered += span.len()).map(|_| covered)
    });
    assert_eq!(covered, Ok(text.len()));
}

/// The throughput is in rules.
fn top_down(criterion: &mut Criterion, theory: &Theory, lists: usize) {
    let text = inputs::nested_lists(lists);
    let mut bench = Bench::new(criterion, "lists", lists, Throughput::Elements(3 * lists as u64));
    let grammar =
        bench.step("read-grammar", || notation::read(&text)).expect("it is valid").grammar;
    let sets = bench.step("first-follow", || theory.first_follow.compute(&grammar));
    bench.step("first-follow-k", || theory.first_follow_k.compute(&grammar, 3, NO_LIMIT));
    bench.step("ll1", || theory.ll1.build(&grammar, &sets));
    bench.step("transform", || {
        theory.transform.transform(&grammar, Goal::NoLeftRecursion, NO_LIMIT)
    });
}

/// The throughput is in moves of the LR(0) automaton, which grow faster than the grammar.
fn bottom_up(criterion: &mut Criterion, theory: &Theory, commands: usize) {
    let text = inputs::query_language(commands);
    let grammar = notation::read(&text).expect("it is valid").grammar.augmented();
    let sets = theory.first_follow.compute(&grammar);
    let automaton = lr0(&grammar, NO_LIMIT).expect("it fits");
    let moves: usize = automaton.states.values().map(|state| state.moves.len()).sum();
    let mut bench = Bench::new(criterion, "commands", commands, Throughput::Elements(moves as u64));
    bench.step("read-yacc", || notation::read(&text)).expect("it is valid");
    bench.step("lr0", || lr0(&grammar, NO_LIMIT));
    bench.step("slr", || theory.slr.build(&grammar, &sets));
    bench.step("lalr", || theory.lalr.build(&grammar, &sets, &automaton));
    bench.step("lr1", || Lr1::new(&grammar, &sets, &automaton, NO_LIMIT));
}

struct Bench<'a> {
    criterion: &'a mut Criterion,
    id: BenchmarkId,
    throughput: Throughput,
}

impl<'a> Bench<'a> {
    fn new(criterion: &'a mut Criterion, input: &str, size: usize, throughput: Throughput) -> Self {
        Bench { criterion, id: BenchmarkId::new(input, size), throughput }
    }

    /// Times a phase, and returns its result for the next.
    fn step<T>(&mut self, phase: &str, run: impl Fn() -> T) -> T {
        let mut group = self.criterion.benchmark_group(phase);
        group.throughput(self.throughput.clone());
        group.bench_function(self.id.clone(), |bencher| bencher.iter(&run));
        run()
    }
}
