//! The exam of `bytecode`.

use phasebook_core::anf::{self, Computation};
use phasebook_core::middle::bytecode::{Function, Program};
use phasebook_core::middle::{BuildSsa, CompileToBytecode};
use phasebook_opt::Ssa;
use phasebook_protocol::task::bytecode::{Question, Task};
use phasebook_vm::{Bytecode, Executable};

use super::{cases, check_signatures, listing, signature, step_budget, under_reference_top_level};
use crate::programs::{Sample, Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "bytecode", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    let sample = cases::sample(case)?;
    let reference = Bytecode.compile_to_bytecode(&sample.anf);
    let max_steps = step_budget(&Ssa.build_ssa(&sample.anf))?;
    Ok(Problem::new::<Task>(&Question { program: sample.anf.clone() }, move |answer| {
        judge(&sample, &reference, max_steps, answer.clone()).map_err(|mistake| {
            mistake.with("given", listing(&sample.anf)).with("your result", listing(&answer))
        })
    }))
}

fn judge(
    sample: &Sample,
    reference: &Program,
    max_steps: u64,
    mut answer: Program,
) -> Result<(), Mistake> {
    let main = reference.main();
    let run = |program: &Program| {
        let executable = Executable::load(program)?;
        sample.check(max_steps, |runtime| executable.run(main, runtime).map(drop))
    };
    answer.verify()?;
    check_signatures(&signatures(reference), &signatures(&answer))?;
    let mut pairs = sample.anf.functions.values().zip(answer.functions.values());
    pairs.try_for_each(|(source, function)| check_size(source, function))?;
    answer.verify_initialised()?;
    run(&answer)?;
    answer.functions[main] = reference.functions[main].clone();
    run(&answer).map(drop).map_err(under_reference_top_level)
}

fn signatures(program: &Program) -> Vec<String> {
    let functions = program.functions.values();
    functions.map(|it| signature(&it.name, it.is_entry, it.param_types(), it.result)).collect()
}

fn check_size(source: &anf::Function, function: &Function) -> Result<(), Mistake> {
    let anf::Function { name, params, cells, body, .. } = source;
    let allowed = 8 * (1 + params.len() + cells.len() + body.size() + argument_count(body));
    let sizes = [(function.code.len(), "instructions"), (function.registers.len(), "registers")];
    match sizes.into_iter().find(|&(count, _)| count > allowed) {
        Some((count, things)) => {
            Err(Mistake::new(format!("`{name}` has {count} {things}, and {allowed} are allowed")))
        }
        None => Ok(()),
    }
}

fn argument_count(block: &anf::Block) -> usize {
    let count = |(_, computation): &(_, Computation)| match computation {
        Computation::Call(_, args) | Computation::Routine(_, args) => args.len(),
        Computation::If { then: first, otherwise: second, .. }
        | Computation::While { test: first, body: second } => {
            argument_count(first) + argument_count(second)
        }
        _ => 0,
    };
    block.bindings.iter().map(count).sum()
}

const SKILLS: &[Skill] = &[
    Skill {
        name: "straight-line code",
        points: 3,
        curated: cases::STRAIGHT_LINE,
        generated: 30,
        generate: |rng| generate(rng, &cases::STRAIGHT),
    },
    Skill {
        name: "branches",
        points: 3,
        curated: cases::BRANCHES,
        generated: 30,
        generate: |rng| generate(rng, &Shape { branches: true, ..cases::STRAIGHT }),
    },
    Skill {
        name: "loops",
        points: 2,
        curated: cases::LOOPS,
        generated: 25,
        generate: |rng| generate(rng, &Shape { branches: true, loops: true, ..cases::STRAIGHT }),
    },
    Skill {
        name: "whole programs",
        points: 2,
        curated: &[
            "def fib(n) if n < 3 then 1 else fib(n - 1) + fib(n - 2); putd(fib(8))",
            "def even(n: int) -> bool n == 0 || odd(n - 1); def odd(n: int) -> bool n != 0 && even(n - 1); putd(even(7))",
            "enum Side { Left, Right } def flip(s: Side) -> Side if s == Side.Left then Side.Right else Side.Left;\n\
             pub def flips() assert_eq(flip(Side.Left), Side.Right); flips() : putd(flip(Side.Right)) : assert(1 < 0)",
            cases::BRANCHES_IN_A_ROW,
        ],
        generated: 20,
        generate: |rng| generate(rng, &Shape { max_params: 8, ..Shape::SMALL }),
    },
];
