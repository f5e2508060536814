//! Every engine, both kinds of executable, and the program after every pass, against the tree
//! interpreter on generated programs. `PHASEBOOK_PROGRAMS` sets how many.

use std::process::Command;

use fastrand::Rng;
use phasebook_core::recorder::record;
use phasebook_core::runtime::STACK_BYTES;
use phasebook_engine::Compiler;
use phasebook_judge::programs::{Sample, Shape, generate};
use phasebook_pipeline::middle::{Pass, evaluate};
use rayon::prelude::*;

use crate::{ENGINES, back_ends, folder_with, phasebook, run};

/// The characters that stand in for each program's own operators, once programs share a file.
const OPERATORS: &str = "~^@$?\\'\"`[]";

#[test]
fn all_ways_of_running_a_generated_program_agree() {
    let count = std::env::var("PHASEBOOK_PROGRAMS").map_or(2_000, |count| count.parse().unwrap());
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().unwrap();
    let shares: Vec<u64> = (0..count / 500).collect();
    let files: usize = pool.install(|| {
        shares.par_iter().map(|&seed| check_share(&mut Rng::with_seed(seed), 500)).sum()
    });
    println!("{count} programs in {files} files agree on {ENGINES:?}");
    assert!(files > 0);
}

/// Linking takes far longer than running, so programs share a file until one ends in an error.
fn check_share(rng: &mut Rng, count: usize) -> usize {
    let (mut file, mut operators, mut files) = (String::new(), OPERATORS.chars(), 0);
    for index in 0..count {
        let (source, sample) = draw(rng);
        check_each_pass(&source, &sample);
        let mut source = source.replace("Suit", &format!("Suit{index}"));
        for function in 0..Shape::LARGE.functions {
            source = source.replace(&format!("f{function}("), &format!("f{function}_{index}("));
        }
        if source.contains("binary|") {
            let own = operators.next().unwrap().to_string();
            source = source
                .replace('~', &own)
                .replace("binary|", &format!("binary{own}"))
                .replace(" | ", &format!(" {own} "));
        }
        file += &source;
        if sample.behaviour.end.is_err() || operators.as_str().is_empty() || index + 1 == count {
            check_file(&std::mem::take(&mut file));
            (operators, files) = (OPERATORS.chars(), files + 1);
        }
    }
    files
}

fn draw(rng: &mut Rng) -> (String, Sample) {
    loop {
        let shape = if rng.u8(..8) == 0 { Shape::LARGE } else { Shape::SMALL };
        let traps = rng.u8(..4) == 0;
        let source = generate(rng, &Shape { traps, ..shape });
        if let Ok(sample) = Sample::new(&source) {
            return (source, sample);
        }
    }
}

fn check_each_pass(source: &str, sample: &Sample) {
    let middle = Compiler::new(None).phases.middle;
    let mut program = middle.optimise(&sample.anf, &[]).unwrap();
    for &pass in Pass::DEFAULT_ORDER {
        program = middle.run_pass(pass, program).unwrap_or_else(|why| panic!("{why}\n{source}"));
        let (found, _) = record(&sample.typed.variants, u64::MAX, |runtime| {
            evaluate(&program, sample.anf.main(), runtime).0.map(drop)
        });
        assert_eq!(found, sample.behaviour, "after {pass}:\n{source}");
    }
}

fn check_file(source: &str) {
    let folder = folder_with(&[("p.ks", source)]);
    let expected = phasebook(folder.path(), "run p.ks --engine tree", "");
    assert!(
        expected.status == Some(0) || expected.stderr.contains("run-time error"),
        "{}",
        expected.stderr
    );
    for engine in &ENGINES[1..] {
        assert_eq!(
            phasebook(folder.path(), &format!("run p.ks --engine {engine}"), ""),
            expected,
            "on {engine}:\n{source}"
        );
    }
    for engine in back_ends() {
        phasebook(folder.path(), &format!("build p.ks -o {engine} --engine {engine}"), "")
            .succeeds();
        assert_eq!(
            run(&mut Command::new(folder.path().join(engine)), ""),
            expected,
            "built by {engine}:\n{source}"
        );
    }
}
