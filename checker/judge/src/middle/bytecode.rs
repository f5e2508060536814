//! The exam of `bytecode`.

use phasebook_core::anf::{self, Computation};
use phasebook_core::middle::CompileToBytecode;
use phasebook_core::middle::bytecode::{Function, Program};
use phasebook_protocol::task::bytecode::{Question, Task};
use phasebook_vm::{Bytecode, Executable};

use super::translation::{self, Translation};
use super::{cases, signature};
use crate::programs::{Sample, Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "bytecode", skills: SKILLS, pose, shrink };

fn pose(case: &str) -> Result<Problem, String> {
    translation::pose::<Task>(case, |program| Question { program })
}

impl Translation for Program {
    fn reference(source: &anf::Program) -> Program {
        Bytecode.compile_to_bytecode(source)
    }

    fn signatures(&self) -> Result<Vec<String>, Mistake> {
        self.verify()?;
        let of = |it: &Function| signature(&it.name, it.is_entry, it.param_types(), it.result);
        Ok(self.functions.values().map(of).collect())
    }

    fn check_rules(&self, source: &anf::Program) -> Result<(), Mistake> {
        for (source, function) in source.functions.values().zip(self.functions.values()) {
            check_size(source, function)?;
        }
        Ok(self.verify_initialised()?)
    }

    fn check_behaviour(&self, sample: &Sample, max_steps: u64) -> Result<u64, Mistake> {
        let executable = Executable::load(self)?;
        sample.check(max_steps, |runtime| executable.run(self.main(), runtime).map(drop))
    }

    fn with_top_level_of(mut self, other: &Program) -> Program {
        self.functions[other.main()] = other.functions[other.main()].clone();
        self
    }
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
