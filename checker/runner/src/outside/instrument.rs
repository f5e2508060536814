//! Rewrites a file so that any implementation runs one test of it, and reports through its output.
//!
//! Each assertion becomes a call of a function that prints a mark, the assertion's number and its
//! values. The same kind of record opens and closes the run. Every line keeps its number.

use std::ops::Range;

use phasebook_core::front::ast::ExprKind;
use phasebook_core::front::{Binding, Builtin, Lines, Type};
use phasebook_core::prim::Position;
use phasebook_core::runtime::{Host, Trap};

use crate::report::Problem;
use crate::suite::{Case, Tests};
use crate::verdict::Run;

/// Control characters that no test prints in this order.
const MARK: [u8; 3] = [2, 1, 3];
const START: &str = "-1";
const FINISH: &str = "-2";

pub struct Instrumented {
    pub text: String,
    assertions: Vec<Assertion>,
}

struct Assertion {
    at: Position,
    is_equation: bool,
    of: Type,
}

#[derive(Default)]
pub struct Progress {
    pub started: bool,
    pub finished: bool,
}

impl Instrumented {
    pub fn new(
        source: &str,
        Tests { tree, program, .. }: &Tests,
        case: &Case,
    ) -> Result<Instrumented, Problem> {
        if program
            .functions
            .values()
            .any(|function| ["putd", "putchard"].contains(&&*function.name))
        {
            return Err(Problem::new(
                case.line,
                "--compiler reports through `putd` and `putchard`, which this file redefines",
            ));
        }
        let lines = Lines::new(source);
        let mut edits: Vec<(Range<usize>, String)> = Vec::new();
        let mut ending = String::new();
        if case.entry != program.main() {
            ending += &format!("{}();\n", case.name);
            for &id in &tree.program.top_level {
                let range = tree.program[id].span.range();
                edits.push((
                    range.clone(),
                    "0".to_owned() + &"\n".repeat(source[range].matches('\n').count()),
                ));
            }
        }
        // `+` puts the parts in order: unlike `:`, it cannot be redefined.
        let mark = MARK.map(|byte| format!("putchard({byte})")).join(" + ");
        ending += &format!(
            "test_report({FINISH});\ndef test_report(number: int) {mark} + putd(number);\n"
        );

        let mut assertions = Vec::new();
        for (id, expr) in tree.program.exprs.iter() {
            let (ExprKind::Call(call), Some(Binding::Builtin(Builtin::Assert | Builtin::AssertEq))) =
                (&expr.kind, tree.bindings.exprs[id])
            else {
                continue;
            };
            let args = &call.args;
            let (first, last) = (tree.types.exprs[args[0]], tree.types.exprs[args[args.len() - 1]]);
            let (number, of, is_equation) = (
                assertions.len(),
                if first == last { first } else { Type::Float },
                args.len() == 2,
            );
            let name = of.name(&tree.program);
            let (second_param, second_value) =
                if is_equation { (format!(", b: {name}"), "b") } else { (String::new(), "a") };
            ending += &format!(
                "def test_assertion_{number}(a: {name}{second_param}) test_report({number}) + putd(a) + putd({second_value});\n"
            );
            edits.push((call.callee_span.range(), format!("test_assertion_{number}")));
            assertions.push(Assertion { at: lines.position(expr.span), is_equation, of });
        }
        Ok(Instrumented {
            text: format!("test_report({START}); {}\n;\n{ending}", apply(source, edits)),
            assertions,
        })
    }

    /// Separates the program's own output from the records, and checks each assertion.
    pub fn read(&self, mut stdout: &[u8]) -> (Run, Progress) {
        let (mut run, mut progress) = (Run::default(), Progress::default());
        while let Some(start) = stdout.windows(MARK.len()).position(|window| window == MARK) {
            run.output.extend(&stdout[..start]);
            stdout = &stdout[start + MARK.len()..];
            let number = take_line(&mut stdout);
            progress.started |= number == START;
            progress.finished |= number == FINISH;
            if let Some(assertion) =
                number.parse().ok().and_then(|index: usize| self.assertions.get(index))
            {
                let values = [take_line(&mut stdout), take_line(&mut stdout)];
                if !assertion.holds(&values) {
                    _ = run.assertion_failed(Trap::AssertionFailed(
                        assertion.at,
                        assertion.is_equation.then_some(values),
                    ));
                }
            }
        }
        run.output.extend(stdout);
        (run, progress)
    }
}

impl Assertion {
    fn holds(&self, [left, right]: &[String; 2]) -> bool {
        let number = |text: &str| text.parse().unwrap_or(f64::NAN);
        match (self.is_equation, self.of) {
            (true, Type::Float) => number(left) == number(right),
            (true, _) => left == right && !left.is_empty(),
            (false, Type::Bool) => left == "true",
            (false, _) => number(left).abs() > 0.0,
        }
    }
}

/// An edit inside an earlier one is dropped.
fn apply(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            text.extend([&source[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    text + &source[copied..]
}

fn take_line(bytes: &mut &[u8]) -> String {
    let length = bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
    String::from_utf8_lossy(bytes.split_off(..length).unwrap_or_default()).trim_end().to_owned()
}
