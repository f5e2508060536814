//! The exam of register allocation: behaviour, and where a case sets a goal, a count of what ran.

use phasebook_core::machine::emulator::Profile;
use phasebook_core::machine::{Inst, Operand, Program, Slot, Stage};
use phasebook_pipeline::machine::Machine;
use phasebook_protocol::task::regalloc::{Question, Task};

use super::{Baseline, goal, listing, selected, sources};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam { id: "regalloc", skills: SKILLS, pose, shrink };

const SKILLS: &[Skill] = &[
    Skill {
        name: "straight-line code",
        points: 1,
        curated: &[
            "def f(a b) a - b; f(5, 3)",
            "def f(a b) (b - a) * (a + b) - a; f(5, 3)",
            "def f(a: int, b: int, c: int) -> int (c - a) * (b - c) + a * 4 + b; f(2, 3, 7)",
            "def f(a: int, b: int) -> int var unused = a * b in a - b; f(7, 2)",
            "def f(a, unused, b) -a - fabs(b); f(1, 2, -3)",
        ],
        generated: 12,
        generate: |rng| generate(rng, &Shape::ARITHMETIC),
    },
    Skill {
        name: "branches and loops",
        points: 1,
        curated: &[
            "def f(a b) (if a < b then a * 2 else b * 3) + a - b; f(1, 2); f(2, 1)",
            "def f(n: int, k: int) -> int var s: int = 0 in (for i: int = 0, i < n in s = s + k * i - s * 3) : s; f(4, 5)",
            "def f(a: int, b: int) -> int (for i: int = 0, i < 2 in var t = a in a = b : b = t) : a * 10 + b; f(1, 2)",
            "def f(x y) var s = 0 in (for i = 0, i < 2 in for j = 0, j < 2 in s = s + x * i - (j + 1) * (s + y)) : s; f(3, 4)",
        ],
        generated: 15,
        generate: |rng| generate(rng, &Shape { effects: false, traps: false, ..Shape::SMALL }),
    },
    Skill {
        name: "calls and fixed registers",
        points: 2,
        curated: &[
            "def f(a b) sin(a) + b - a; f(0, 2)",
            "def g(a: int, b: int) -> int a - b def f(a: int, b: int) -> int g(b, a) * a + b; f(7, 2)",
            "def f(a: int, b: int, c: int) -> int a / b + c % a + a * c / 7 + b; f(17, 5, 40)",
            "def g(a: int, b: int, c: int, d: int, e: int, f: int) -> int a - b * c + d * e - f\n\
             def f(a: int, b: int, c: int, d: int, e: int, f: int) -> int g(f, a, b, c, d, e); f(1, 2, 3, 5, 7, 11)",
        ],
        generated: 15,
        generate: |rng| {
            if rng.bool() { sources::many_arguments(rng) } else { generate(rng, &Shape::SMALL) }
        },
    },
    Skill {
        name: "spilling",
        points: 2,
        curated: &[
            "def f(x: int) -> int var a = x + 0, b = x + 1, c = x + 4, d = x + 9, e = x + 16, g = x + 25, h = x + 36, i = x + 49, j = x + 64, k = x + 81, l = x + 100, m = x + 121, n = x + 144, o = x + 169, p = x + 196, q = x + 225 in\n\
             putd(a + b) : putd(b + c * 4) : putd(c + d) : putd(d + e * 4) : putd(e + g) : putd(g + h * 4) : putd(h + i) : putd(i + j * 4) : putd(j + k) : putd(k + l * 4) : putd(l + m) : putd(m + n * 4) : putd(n + o) : putd(o + p * 4) : putd(p + q) : putd(q + a * 4) :\n\
             a - b - c - d - e - g - h - i - j - k - l - m - n - o - p - q; f(3)",
            "def f(x) var a = x + 0, b = x + 1, c = x + 4, d = x + 9, e = x + 16, g = x + 25, h = x + 36, i = x + 49, j = x + 64, k = x + 81, l = x + 100, m = x + 121, n = x + 144, o = x + 169, p = x + 196, q = x + 225 in\n\
             a - (b - (c - (d - (e - (g - (h - (i - (j - (k - (l - (m - (n - (o - (p - (q))))))))))))))) : putd(a * b) : putd(int(c) + int(d < e)) : putd(-g + sqrt(h)) :\n\
             a - b - c - d - e - g - h - i - j - k - l - m - n - o - p - q; f(3)",
        ],
        generated: 16,
        generate: sources::many_values,
    },
    Skill {
        name: "keeping values in registers",
        points: 1,
        curated: &[
            "# goal: few spills\ndef f(a b) (a + b) * (a - b) / (a * a + b * b); f(3, 4)",
            "# goal: few spills\ndef f(n: int) -> int var s: int = 0 in (for i: int = 0, i < n in s = s + i * i) : s; f(30)",
        ],
        generated: 6,
        generate: |rng| format!("# goal: few spills\n{}", sources::hot_loop(rng, 0)),
    },
    Skill {
        name: "choosing what to spill",
        points: 1,
        curated: &[
            "# goal: few spills\ndef f(x: int) -> int var u = x - 1, v = x - 2, w = x - 3,\n\
             a = x + 1, b = x + 2, c = x + 3, d = x + 4, e = x + 5, g = x + 6, j = x + 7, k = x + 8, l = x + 9, m = x + 10, n = x + 11, o = x + 12, p = x + 13, q = x + 14, r = x + 15, s = x + 16 in\n\
             (for i: int = 0, i < 100 in x = x - u - v - w - u - v - w - u - v - w - u - v - w - u - v - w\n\
             - u - v - w - u - v - w - u - v - w - u - v - w - u - v - w) :\n\
             a - b - c - d - e - g - j - k - l - m - n - o - p - q - r - s - x - u - v - w; f(3)",
        ],
        generated: 6,
        generate: |rng| format!("# goal: few spills\n{}", sources::hot_loop(rng, 17)),
    },
    Skill {
        name: "coalescing",
        points: 2,
        curated: &[
            "# goal: few copies\ndef f(a b c) (for i = 0, i < 30 in c = c + 1 : b = b + c : a = a + b) : a; f(1, 2, 3)",
            "# goal: few copies\ndef f(a b c) (for i = 0, i < 30 in if i < 9 then b = b + 1 else if i < 19 then c = c - b else a = a + c) : a; f(1, 2, 3)",
        ],
        generated: 8,
        generate: |rng| format!("# goal: few copies\n{}", sources::many_joins(rng)),
    },
];

/// The answer's `cost` may be at most the question's `budget`, divided by `share`.
#[derive(Clone, Copy)]
struct Goal {
    cost: fn(&Inst) -> u64,
    budget: fn(&Inst) -> u64,
    share: u64,
    what: &'static str,
    advice: &'static str,
}

const GOALS: [(&str, Goal); 2] = [
    (
        "few spills",
        Goal {
            cost: |inst| inst.operands().any(is_spill).into(),
            budget: virtual_mentions,
            share: 5,
            what: "accesses to spill slots",
            advice: "are values spilled while registers are free, or those that a loop needs?",
        },
    ),
    (
        "few copies",
        Goal {
            cost: is_copy,
            budget: is_copy,
            share: 3,
            what: "copies",
            advice: "do the two ends of a copy get the same register where they can, and is the copy then dropped?",
        },
    ),
];

/// A case sets a goal only if the reference stays this many times below it.
const ROOM_TO_SPARE: u64 = 2;

fn pose(source: &str) -> Result<Problem, String> {
    let (goal, baseline) = (goal(source, &GOALS)?, Baseline::new(source, selected)?);
    let limit =
        goal.map_or(0, |goal| baseline.profile.total(&baseline.code, goal.budget) / goal.share);
    if let Some(goal) = goal {
        let ours = Machine::reference().regalloc.allocate(&baseline.code);
        let profile = baseline.check(&ours, Stage::Allocated).map_err(|mistake| mistake.summary)?;
        if ROOM_TO_SPARE * profile.total(&ours, goal.cost) >= limit {
            return Err("the goal is too hard to meet in this program".into());
        }
    }
    let question = Question { program: baseline.code.clone() };
    Ok(Problem::new::<Task>(&question, move |answer| {
        let verdict = baseline.check(&answer, Stage::Allocated);
        let verdict = verdict
            .and_then(|profile| goal.map_or(Ok(()), |goal| goal.check(limit, &answer, &profile)));
        verdict.map_err(|mistake| baseline.explain(mistake))
    }))
}

impl Goal {
    fn check(self, limit: u64, answer: &Program, profile: &Profile) -> Result<(), Mistake> {
        let (Goal { what, advice, .. }, found) = (self, profile.total(answer, self.cost));
        if found <= limit {
            return Ok(());
        }
        let summary = format!(
            "the code is correct, but it runs {found} {what}, and the goal is {limit}: {advice}"
        );
        Err(Mistake::new(summary).with("your code", listing(answer)))
    }
}

fn is_spill(operand: Operand) -> bool {
    matches!(operand, Operand::Slot(Slot::Spill(_)))
}

fn is_copy(inst: &Inst) -> u64 {
    let is_home = |operand: Operand| operand.reg().is_some() || is_spill(operand);
    inst.as_move().is_some_and(|(to, from)| is_home(to) && is_home(from)).into()
}

fn virtual_mentions(inst: &Inst) -> u64 {
    let mut count = 0;
    inst.for_each_reg(|reg| count += u64::from(reg.is_virtual()));
    count
}
