//! The exam of scheduling. Each region is evaluated symbolically, before and after, so a broken
//! dependence is caught even where the case's values would hide it.

use std::collections::HashMap;
use std::ops::Range;

use phasebook_core::machine::cost::{cycles, regions, start_cycles};
use phasebook_core::machine::{Function, Inst, Operand, Program, Slot};
use phasebook_core::prim::FunctionId;
use phasebook_pipeline::machine::Machine;
use phasebook_protocol::task::schedule::{Question, Task};

use super::{Baseline, MAX_LISTING, excerpt, goal, selected, sources};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "schedule", skills: SKILLS, pose, shrink };

/// A case with this line is posed after register allocation.
const ALLOCATED: &str = "# after register allocation";

const SKILLS: &[Skill] = &[
    Skill {
        name: "independent chains",
        points: 2,
        curated: &[
            "# goal: fewer cycles\ndef f(a b) a * a * a * a * a * a + b * b * b * b * b * b; f(2, 3)",
            "# goal: fewer cycles\ndef f(a b c) a / b / c + b / c / a + c / a / b; f(2, 4, 8)",
        ],
        generated: 10,
        generate: |rng| format!("# goal: fewer cycles\n{}", sources::chains(rng, "float")),
    },
    Skill {
        name: "the critical path first",
        points: 2,
        curated: &[],
        generated: 10,
        generate: |rng| format!("# goal: fewer cycles\n{}", sources::long_chain_last(rng)),
    },
    Skill {
        name: "flags",
        points: 2,
        curated: &[
            "# goal: fewer cycles\ndef f(a: int, b: int) -> int a * a * a * a * a * a * a * a - b * b * b * b * b * b * b * b; f(2, 3)",
            "def f(a: int, b: int) -> int int(a < b) * a * b - int(b * b * b < a) + b * a * a; f(2, 3); f(30, 2)",
            "def f(a b, n: int) -> int int(a / b < a) - n * n * n + int(a == b) + n * n; f(2, 3, 4); f(1, 1, 5)",
            "def f(a b, n: int) -> int int(a == b) + n * n * n * n * n; f(2, 3, 4); f(1, 1, 5)",
        ],
        generated: 14,
        generate: |rng| match rng.bool() {
            true => format!("# goal: fewer cycles\n{}", sources::chains(rng, "int")),
            false => sources::comparisons(rng),
        },
    },
    Skill {
        name: "reused registers and slots",
        points: 2,
        curated: &[
            "# goal: fewer cycles\n# after register allocation\ndef f(a b c) a / b / c + b / c / a + c / a / b; f(2, 4, 8)",
            "# after register allocation\ndef f(a: int, b: int) -> int a / 7 + b % 10 * (a / 3); f(100, 47)",
            "# goal: fewer cycles\n# after register allocation\ndef f(a b) a / 3 / 5 / 7 + b / 9 / 11 / 13; f(2, 4)",
            "# after register allocation\ndef f(x) var a = x / 3, b = x / 4, c = x / 5, d = x / 6, e = x / 7, g = x / 8, h = x / 9, i = x / 10, j = x / 11, k = x / 12, l = x / 13, m = x / 14, n = x / 15, o = x / 16, p = x / 17, q = x / 18, r = x / 19, s = x / 20 in\n\
             a - (b - (c - (d - (e - (g - (h - (i - (j - (k - (l - (m - (n - (o - (p - (q - (r - (s))))))))))))))))); f(1)",
            "# after register allocation\ndef f(x u1 u2 u3 u4 u5 u6 u7 u8 u9 u10 u11 u12 u13 u14 u15)\n\
             var a = x / 3, b = x / 4, c = x / 5, d = x / 6, e = x / 7, g = x / 8, h = x / 9, i = x / 10, j = x / 11, k = x / 12, l = x / 13, m = x / 14, n = x / 15, o = x / 16, p = x / 17, q = x / 18, r = x / 19, s = x / 20 in\n\
             a - (b - (c - (d - (e - (g - (h - (i - (j - (k - (l - (m - (n - (o - (p - (q - (r - (s)))))))))))))))));\n\
             f(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)",
        ],
        generated: 12,
        generate: |rng| format!("{ALLOCATED}\n{}", sources::many_values(rng)),
    },
    Skill {
        name: "whole programs",
        points: 2,
        curated: &[
            "# goal: fewer cycles\ndef f(n x) var a = 1, b = 1 in (for i = 0, i < n in a = a * x * x + i : b = b * x * x - i) : putd(a) + b; f(9, 0.5)",
            "def f(a: int, b: int) -> int a / b + a / 7 * (b % 10); f(100, 47); f(1, 0)",
        ],
        generated: 20,
        generate: |rng| {
            if rng.u8(..4) == 0 {
                sources::many_arguments(rng)
            } else {
                generate(rng, &Shape::SMALL)
            }
        },
    },
];

/// A case sets the goal only if this many cycles can be saved, so that no single tie decides it.
const LEAST_SAVING: u64 = 12;

fn pose(source: &str) -> Result<Problem, String> {
    let machine = Machine::reference();
    let baseline =
        Baseline::new(source, |sample| match source.lines().any(|line| line == ALLOCATED) {
            true => {
                let code = machine.regalloc.allocate(&selected(sample));
                code.rewrite(code.stage, spill_to_argument_slots)
            }
            false => selected(sample),
        })?;
    // No instruction leaves its region, so the question's profile serves for every answer.
    let before = baseline.profile.cycles(&baseline.code);
    let mut limit = u64::MAX;
    if goal(source, &[("fewer cycles", ())])?.is_some() {
        let saved = before
            .saturating_sub(baseline.profile.cycles(&machine.schedule.schedule(&baseline.code)));
        if saved < LEAST_SAVING {
            return Err("scheduling saves too little in this program".into());
        }
        limit = before - (2 * saved).div_ceil(3);
    }
    Ok(Problem::new::<Task>(&Question { program: baseline.code.clone() }, move |answer| {
        let verdict = baseline.check_form(&answer, baseline.code.stage);
        verdict
            .and_then(|()| check_order(&baseline.code, &answer))
            .map_err(|mistake| baseline.explain(mistake))?;
        let found = baseline.check(&answer, answer.stage)?.cycles(&answer);
        if found <= limit {
            return Ok(());
        }
        let summary = format!(
            "the order is valid, but a run takes {found} cycles; it took {before}, and the goal is {limit}"
        );
        Err(Mistake::new(summary)
            .with("your slowest region, cycle by cycle", slowest_region(&answer)))
    }))
}

/// An allocator may keep values in the slots of arguments that nothing needs, though ours does not.
fn spill_to_argument_slots(function: &Function) -> Vec<Inst> {
    let mut operands = function.code.iter().flat_map(Inst::operands);
    let reads_incoming = operands.any(|it| matches!(it, Operand::Slot(Slot::Incoming(_))));
    let unused_incoming = if reads_incoming { 0 } else { function.stack_params() };
    let is_leaf = function.code.iter().all(|inst| inst.callee().is_none());
    let moved = |operand| match operand {
        Operand::Slot(Slot::Spill(n)) if n < unused_incoming => Slot::Incoming(n).into(),
        Operand::Slot(Slot::Spill(n)) if is_leaf => Slot::Outgoing(n).into(),
        _ => operand,
    };
    function.code.iter().map(|inst| inst.map_operands(moved)).collect()
}

fn check_order(question: &Program, answer: &Program) -> Result<(), Mistake> {
    for ((id, ours), theirs) in question.functions.iter().zip(answer.functions.values()) {
        let (name, before, after) = (&ours.name, &ours.code, &theirs.code);
        if before.len() != after.len() {
            let (given, found) = (before.len(), after.len());
            return Err(Mistake::new(format!(
                "`{name}` had {given} instructions, and now has {found}"
            )));
        }
        let blame = |(index, why): (usize, String)| {
            let summary = format!("in `{name}`, `{}` {why}", answer.line(id, &after[index]).trim());
            Mistake::new(summary).with("your code", excerpt(answer, id, index))
        };
        let mut fixed = vec![true; before.len()];
        regions(before).for_each(|region| fixed[region].fill(false));
        if let Some(index) =
            (0..before.len()).find(|&index| fixed[index] && before[index] != after[index])
        {
            let line = question.line(id, &before[index]);
            return Err(blame((
                index,
                format!("has taken the place of `{}`, which must not move", line.trim()),
            )));
        }
        regions(before)
            .try_for_each(|region| check_region(before, after, region))
            .map_err(blame)?;
    }
    Ok(())
}

/// The error has the index of the instruction at fault, and the rest of a sentence about it.
fn check_region(
    before: &[Inst],
    after: &[Inst],
    region: Range<usize>,
) -> Result<(), (usize, String)> {
    let mut numbers = HashMap::new();
    let ours = Trace::new(&before[region.clone()], &mut numbers);
    let theirs = Trace::new(&after[region.clone()], &mut numbers);
    let mut unmatched = Vec::from_iter(ours.steps.iter());
    for (index, step) in region.clone().zip(&theirs.steps) {
        if let Some(same) = unmatched.iter().position(|ours| ours.number == step.number) {
            unmatched.remove(same);
            continue;
        }
        let Some(original) = unmatched.iter().find(|ours| ours.inst == step.inst) else {
            return Err((
                index,
                "is not one of its region's instructions, or comes once too often".into(),
            ));
        };
        let differing = step.inputs.iter().zip(&original.inputs).find(|(a, b)| a != b);
        let place = differing.map_or("an input".into(), |((place, _), _)| describe(*place));
        return Err((
            index,
            format!(
                "no longer finds the same value in {place}: it has passed, or been passed by, an instruction that writes there"
            ),
        ));
    }
    for (index, step) in region.zip(&theirs.steps).rev() {
        let is_wrong = |place: &Place| {
            theirs.holders[place] == step.number && ours.holders[place] != step.number
        };
        if let Some(place) = outputs(&step.inst).filter(Option::is_some).find(is_wrong) {
            return Err((
                index,
                format!(
                    "is now the last to write {}, which so ends its region with another value",
                    describe(place)
                ),
            ));
        }
    }
    Ok(())
}

/// A register or a slot, or else the flags.
type Place = Option<Operand>;
/// What an instruction reads: each place, with the number of the step that wrote it, if any did.
type Inputs = Vec<(Place, Option<usize>)>;

/// A region, run on symbols.
struct Trace {
    steps: Vec<Step>,
    /// The step that wrote each place last.
    holders: HashMap<Place, usize>,
}

/// Steps have the same number if they are the same instruction on the same inputs.
struct Step {
    inst: Inst,
    inputs: Inputs,
    number: usize,
}

impl Trace {
    fn new(region: &[Inst], numbers: &mut HashMap<(Inst, Inputs), usize>) -> Trace {
        let mut trace = Trace { steps: Vec::new(), holders: HashMap::new() };
        for &inst in region {
            let effects = inst.effects();
            let read =
                places(effects.reads.map(Operand::Reg).chain(effects.loads), effects.reads_flags);
            let inputs =
                Vec::from_iter(read.map(|place| (place, trace.holders.get(&place).copied())));
            let next = numbers.len();
            let number = *numbers.entry((inst, inputs.clone())).or_insert(next);
            trace.holders.extend(outputs(&inst).map(|place| (place, number)));
            trace.steps.push(Step { inst, inputs, number });
        }
        trace
    }
}

fn outputs(inst: &Inst) -> impl Iterator<Item = Place> + use<> {
    let effects = inst.effects();
    places(effects.writes.map(Operand::Reg).chain(effects.stores), effects.writes_flags)
}

fn places(operands: impl Iterator<Item = Operand>, flags: bool) -> impl Iterator<Item = Place> {
    operands.map(Some).chain(flags.then_some(None))
}

fn describe(place: Place) -> String {
    place.map_or("the flags".into(), |operand| operand.to_string())
}

/// The region that waits longest, with the cycle in which each instruction starts.
fn slowest_region(code: &Program) -> String {
    let all = code.functions.iter().flat_map(|(id, function)| {
        regions(&function.code).map(move |region| (id, &function.code[region]))
    });
    let stalls = |&(_, region): &(FunctionId, &[Inst])| cycles(region) as usize - region.len();
    let Some((id, region)) = all.max_by_key(stalls) else { return String::new() };
    let lines = start_cycles(region).into_iter().zip(region).take(MAX_LISTING);
    lines.map(|(cycle, inst)| format!("{cycle:4}{}\n", code.line(id, inst))).collect()
}
