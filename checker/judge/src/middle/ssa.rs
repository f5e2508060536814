//! The exam of `ssa`.

use std::collections::BTreeSet;

use phasebook_core::anf::{self, Cell, Computation};
use phasebook_core::middle::BuildSsa;
use phasebook_core::middle::ssa::{Function, Program};
use phasebook_opt::{Ssa, evaluate};
use phasebook_protocol::task::ssa::{Question, Task};

use super::generate::Recipe;
use super::translation::{self, Translation};
use super::{cases, ssa_signatures};
use crate::programs::{Sample, Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub(super) const EXAM: Exam = Exam { id: "ssa", skills: SKILLS, pose, shrink };

/// Parameters are counted only in functions with this many cells, so that passing every cell
/// everywhere costs the points for economy and no others.
const MANY_CELLS: usize = 12;

fn pose(case: &str) -> Result<Problem, String> {
    translation::pose::<Task>(case, |program| Question { program })
}

impl Translation for Program {
    fn reference(source: &anf::Program) -> Program {
        Ssa.build_ssa(source)
    }

    fn signatures(&self) -> Result<Vec<String>, Mistake> {
        self.verify()?;
        Ok(ssa_signatures(self))
    }

    fn check_rules(&self, source: &anf::Program) -> Result<(), Mistake> {
        let mut pairs = source.functions.values().zip(self.functions.values());
        pairs.try_for_each(|(source, function)| check_economy(source, function))
    }

    fn check_behaviour(&self, sample: &Sample, max_steps: u64) -> Result<u64, Mistake> {
        sample.check(max_steps, |runtime| evaluate(self, self.main(), runtime).0.map(drop))
    }

    fn with_top_level_of(mut self, other: &Program) -> Program {
        self.functions[other.main()] = other.functions[other.main()].clone();
        self
    }
}

fn check_economy(source: &anf::Function, function: &Function) -> Result<(), Mistake> {
    let name = &source.name;
    let (size, max_size) = (function.size(), 8 * (1 + source.body.size() + source.cells.len()));
    if size > max_size {
        return Err(Mistake::new(format!(
            "`{name}` has size {size}, and {max_size} is allowed: is some code translated twice?"
        )));
    }
    let params: usize = function.blocks.values().skip(1).map(|block| block.params.len()).sum();
    let max_params = allowed_params(&source.body, &mut BTreeSet::new());
    if params > max_params && source.cells.len() >= MANY_CELLS {
        return Err(Mistake::new(format!(
            "the blocks of `{name}` take {params} parameters, and {max_params} are allowed: \
             a cell needs one only where an `if` or `while` stores to it"
        )));
    }
    Ok(())
}

/// Also adds the cells that the block stores to.
fn allowed_params(block: &anf::Block, stored: &mut BTreeSet<Cell>) -> usize {
    let mut allowed = 0;
    for (_, computation) in &block.bindings {
        match computation {
            Computation::Store(cell, _) => stored.extend([cell]),
            Computation::If { then: first, otherwise: second, .. }
            | Computation::While { test: first, body: second } => {
                let mut inside = BTreeSet::new();
                allowed += allowed_params(first, &mut inside) + allowed_params(second, &mut inside);
                allowed += 3 * (1 + inside.len());
                stored.extend(inside);
            }
            _ => {}
        }
    }
    allowed
}

const SKILLS: &[Skill] = &[
    Skill {
        name: "straight-line code",
        points: 2,
        curated: cases::STRAIGHT_LINE,
        generated: 25,
        generate: |rng| generate(rng, &cases::STRAIGHT),
    },
    Skill {
        name: "branches",
        points: 3,
        curated: cases::BRANCHES,
        generated: 30,
        generate: |rng| Recipe { branches: true, copies: 4, ..Recipe::STRAIGHT }.generate(rng),
    },
    Skill {
        name: "loops",
        points: 3,
        curated: cases::LOOPS,
        generated: 30,
        generate: |rng| {
            Recipe { branches: true, loop_depth: 2, copies: 4, ..Recipe::STRAIGHT }.generate(rng)
        },
    },
    Skill {
        name: "economy",
        points: 2,
        curated: &[
            "def f(a b c d e g h i j k l m) (if a then b else c) + d + e + g + h + i + j + k + l + m;\n\
             putd(f(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))",
            "def f(a b c d e g h i j k l m) (while a < 3 in a = a + 1) + b + c + d + e + g + h + i + j + k + l + m;\n\
             putd(f(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))",
            cases::BRANCHES_IN_A_ROW,
        ],
        generated: 20,
        generate: |rng| generate(rng, &Shape { max_params: 12, ..Shape::SMALL }),
    },
];
