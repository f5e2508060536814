//! The front end against generated programs, with its phases as each other's oracles.

use fastrand::Rng;
use phasebook_anf::{Stuck, evaluate};
use phasebook_core::front::{ErrorKind, ast, typed};
use phasebook_core::{anf, runtime::Trap};
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_pipeline::front::{Front, TWO_THREADS_FROM, parse_in_one_pass};

fn programs(count: u64) -> impl Iterator<Item = String> {
    let shapes = [Shape::ARITHMETIC, Shape::SMALL, Shape::SMALL, Shape::LARGE];
    (0..count)
        .zip(shapes.into_iter().cycle())
        .map(|(seed, shape)| generate(&mut Rng::with_seed(seed), &shape))
}

#[test]
fn generated_programs_compile_and_nearly_all_end() {
    let front = Front::reference();
    let mut too_long = 0;
    for source in programs(2_000) {
        front.compile(&source).unwrap_or_else(|errors| panic!("{source}{errors:?}"));
        too_long += usize::from(Sample::new(&source).is_err());
    }
    assert!(too_long < 20, "{too_long} programs ran past their budget");
}

#[test]
fn anf_verifies_and_behaves_as_the_tree_does() {
    for source in programs(2_000) {
        let Ok(sample) = Sample::new(&source) else { continue };
        assert_eq!(sample.anf.verify(), Ok(()), "{source}");
        let trap = |stuck| -> Trap {
            if let Stuck::Trap(trap) = stuck { trap } else { panic!("{stuck:?}") }
        };
        let result = sample.check(u64::MAX, |runtime| {
            evaluate(&sample.anf, sample.anf.main(), runtime).map_err(trap)
        });
        assert!(result.is_ok(), "{source}{result:?}");
    }
}

/// Deleting or swapping words gives programs on both sides of the grammar's edge.
fn damaged(source: &str, rng: &mut Rng) -> String {
    let mut words: Vec<_> = source.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).collect();
    let [first, second] = [(); 2].map(|()| rng.usize(..words.len()));
    match rng.u8(..4) {
        0 => words[first] = "",
        1 => words.swap(first, second),
        2 => words.retain(|&word| word != ";"),
        _ => {}
    }
    words.concat().replace(';', if rng.bool() { ";" } else { " " })
}

#[test]
fn one_pass_gives_the_tree_or_the_errors_that_two_give() {
    let (front, mut rng) = (Front::reference(), Rng::with_seed(2));
    let mut first_errors = Vec::new();
    for source in programs(1_000) {
        let mut source = damaged(&source, &mut rng);
        let place = source.floor_char_boundary(rng.usize(..source.len()));
        match rng.u8(..8) {
            0 => source.insert(place, 'é'),
            1 => source.insert_str(place, " 1.2.3 "),
            2 => source.truncate(place),
            _ => {}
        }
        let expected = front.parse(&source);
        assert_eq!(format!("{:?}", parse_in_one_pass(&source)), format!("{expected:?}"));
        first_errors.push(expected.err().map(|errors| errors[0].kind));
    }
    for kind in
        [None, Some(ErrorKind::BadCharacter), Some(ErrorKind::BadNumber), Some(ErrorKind::Syntax)]
    {
        assert!(first_errors.contains(&kind), "no case gave {kind:?}");
    }
}

#[test]
fn two_threads_give_the_tree_or_the_errors_that_one_gives() {
    let (front, mut rng) = (Front::reference(), Rng::with_seed(3));
    // One program's operators would change the meaning of the next.
    let shape = Shape { user_operators: false, ..Shape::SMALL };
    let mut valid = String::new();
    while valid.len() < TWO_THREADS_FROM {
        valid += &generate(&mut rng, &shape);
    }
    let broken = format!("{valid}def f(x) x + ;\n{}", damaged(&valid, &mut rng));
    let unreadable = format!("{broken}é");
    for (source, first_error) in [
        (valid, None),
        (broken, Some(ErrorKind::Syntax)),
        (unreadable, Some(ErrorKind::BadCharacter)),
    ] {
        let (found, expected) = (parse_in_one_pass(&source), front.parse(&source));
        assert!(format!("{found:?}") == format!("{expected:?}"), "with {first_error:?}");
        assert_eq!(found.err().map(|errors| errors[0].kind), first_error);
    }
}

#[test]
fn one_pass_refuses_a_tree_that_is_too_deep() {
    phasebook_core::support::on_large_stack(|| {
        let sum = |levels| format!("def f(x) x{}", "+1".repeat(levels));
        assert!(parse_in_one_pass(&sum(ast::MAX_NESTING)).is_ok());
        assert!(parse_in_one_pass(&sum(ast::MAX_NESTING + 1)).is_err());
        // Levels of one byte each, and then a sum, whose levels the parser does not count.
        let mixed = format!("{}1+1+1+1", "-".repeat(ast::MAX_NESTING - 2));
        assert_eq!(parse_in_one_pass(&mixed).unwrap_err()[0].kind, ErrorKind::TooDeep);
    });
}

#[test]
fn both_parsers_accept_the_same_programs_and_give_the_same_tree() {
    let (front, mut rng) = (Front::reference(), Rng::with_seed(1));
    let mut rejected = 0;
    for source in programs(3_000) {
        let source = damaged(&source, &mut rng);
        let with_spans =
            |program: ast::Program| (program.to_string(), program.exprs.map(|expr| expr.span));
        let by_hand = front.parse(&source).map(with_spans).ok();
        assert_eq!(by_hand, front.peg.parse_text(&source).map(with_spans).ok(), "{source}");
        rejected += usize::from(by_hand.is_none());
    }
    assert!((500..2_500).contains(&rejected), "{rejected} were rejected");
}

#[test]
fn dumps_read_back() {
    let front = Front::reference();
    for source in programs(300) {
        let tree = front.parse(&source).unwrap();
        let read: ast::Program = tree.to_string().parse().unwrap();
        assert_eq!((read.verify(), read.to_string()), (Ok(()), tree.to_string()));

        let typed = front.compile(&source).unwrap();
        let read: typed::Program = typed.to_string().parse().unwrap();
        let anf = front.anf.normalize(&typed);
        assert_eq!(front.anf.normalize(&read), anf);
        assert_eq!(anf.to_string().parse::<anf::Program>(), Ok(anf));
    }
}

#[test]
fn a_case_may_recurse_as_deep_as_the_language_promises_but_not_for_ever() {
    use phasebook_judge::programs::Sample;
    phasebook_core::support::on_large_stack(|| {
        let deep = Sample::new("def depth(n) if n < 1 then 0 else 1 + depth(n - 1); depth(10000)");
        assert_eq!(deep.unwrap().behaviour.output, b"=> 10000\n");
        let endless = Sample::new("def f(n) 1 + 2 * (3 - f(n)); f(1)");
        assert!(endless.err().unwrap().contains("stack overflow"));
    });
}
