//! Finding a file's tests, and which expectations are whose.

use phasebook_core::front::{Attributed, Diagnostic, Lines, Span, typed};
use phasebook_core::prim::FunctionId;
use phasebook_engine::{Compiler, Failure};
use phasebook_pipeline::front::elaborate;

use crate::expectation::{Expect, Expectation, expectations};
use crate::report::Problem;

pub enum Suite {
    Tests(Box<Tests>),
    /// The file must not compile. `found` are the errors that it has.
    Rejection {
        expected: Vec<Expectation>,
        found: Vec<Diagnostic>,
    },
}

pub struct Tests {
    pub tree: Attributed,
    pub program: typed::Program,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    pub line: u32,
    pub entry: FunctionId,
    pub expectations: Vec<Expectation>,
}

impl Suite {
    pub fn read(compiler: &Compiler, source: &str) -> Result<Suite, Vec<Problem>> {
        let mut expected = expectations(source).map_err(|problem| vec![problem])?;
        let analysed = match compiler.analyse(source) {
            Ok(tree) => Ok(tree),
            Err(Failure::Rejected(errors)) => Err(errors),
            Err(other) => return Err(vec![Problem::new(1, other.to_string())]),
        };
        if expected.iter().any(|expectation| expectation.kind == Expect::Error) {
            expected.retain(|expectation| expectation.kind == Expect::Error);
            return Ok(Suite::Rejection { expected, found: analysed.err().unwrap_or_default() });
        }
        let lines = Lines::new(source);
        let tree = analysed.map_err(|errors| {
            errors.iter().map(|error| Problem::of_error(&lines, error)).collect::<Vec<_>>()
        })?;
        let program = elaborate(source, &tree);

        // An expectation on a test's own lines is that test's. Any other is the top level's.
        let mut cases = Vec::new();
        for (entry, function) in
            tree.program.functions.iter().filter(|&(id, _)| program.functions[id].is_entry)
        {
            let end = tree.program[function.body].span.end;
            let [line, last] = [function.prototype.name_span, Span { start: end, end }]
                .map(|span| lines.position(span).line);
            let expectations = expected
                .extract_if(.., |expectation| (line..=last).contains(&expectation.line))
                .collect();
            cases.push(Case {
                name: program.functions[entry].name.clone(),
                line,
                entry,
                expectations,
            });
        }
        let first_expression =
            tree.program.top_level.first().map(|&id| lines.position(tree.program[id].span).line);
        if let Some(line) =
            first_expression.or(expected.first().map(|expectation| expectation.line))
        {
            cases.push(Case {
                name: "top level".into(),
                line,
                entry: program.main(),
                expectations: expected,
            });
        }
        cases.sort_by_key(|case| case.line);
        Ok(Suite::Tests(Tests { tree, program, cases }.into()))
    }
}

impl Case {
    pub fn expected(&self, kind: Expect) -> impl Iterator<Item = &Expectation> {
        self.expectations.iter().filter(move |expectation| expectation.kind == kind)
    }
}
