//! The exams of both parsers: the same tree, however its nodes are numbered.

use phasebook_core::front::ast::{ExprId, Program};
use phasebook_core::front::sexp::Sexp;
use phasebook_core::front::{Diagnostic, ErrorKind, Keyword, Span, TokenKind, Tokens};
use phasebook_pipeline::front::Front;
use phasebook_protocol::task::{parser, peg};

use super::mutate::{break_syntax, disguise};
use super::rejection::{self, Required, point_at, with_opening_parentheses};
use crate::programs::{Shape, generate, shrink};
use crate::{Exam, Mistake, Problem, Skill};

pub const EXAM: Exam = Exam {
    id: "parser",
    skills: &[PRECEDENCE, CONSTRUCTS, ITEMS, USER_OPERATORS, SPANS, ERRORS, RECOVERY],
    pose: pose_tokens,
    shrink,
};

pub const PEG_EXAM: Exam = Exam {
    id: "peg",
    skills: &[
        Skill { name: "runs of operators", points: 1, ..PRECEDENCE },
        CONSTRUCTS,
        ITEMS,
        USER_OPERATORS,
        WORDS,
        ERRORS,
        BACKTRACKING,
    ],
    pose: pose_text,
    shrink,
};

/// Spans are judged only in cases that start so: a wrong span then costs one skill, not all.
const SPANS_COUNT: &str = "# Spans count.\n";

const PRECEDENCE: Skill = Skill {
    name: "precedence and associativity",
    points: 2,
    curated: &[
        "1 + 2 * 3",
        "1 - 2 - 3",
        "8 / 4 / 2 % 3",
        "(1 + 2) * 3",
        "-a * b; - -a; !a == b",
        "a = b = c",
        "a = b + 1 : c = d",
        "a || b && c == d < e + f * g",
        "a * b + c <= d != e && f || g >= h > i",
    ],
    generated: 20,
    generate: |rng| {
        let operators =
            [":", "||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"];
        let operands = ["a", "b", "1", "-c", "!d", "(e + f)"];
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        (0..6).fold("x".to_owned(), |run, _| {
            format!("{run} {} {}", pick(&operators), pick(&operands))
        })
    },
};

const CONSTRUCTS: Skill = Skill {
    name: "calls, branches, loops and variables",
    points: 2,
    curated: &[
        "f(); f(1); f(1, g(2, 3), true, false); Day.Monday",
        "if a then b else c + 1",
        "1 + if a then b else c * 2",
        "if a then if b then c else d else e : f",
        "for i = 1, i < n in f(i)",
        "for i: int = 0, 10, 2 in a : b",
        "while a < b in a = a + 1",
        "var a, b = 1, c: int, d: bool = a < b in a : b",
        "-var a = 1 : 2 in a + 1",
    ],
    generated: 25,
    generate: |rng| generate(rng, &Shape { functions: 1, user_operators: false, ..Shape::SMALL }),
};

const ITEMS: Skill = Skill {
    name: "items",
    points: 1,
    curated: &[
        "def f() 1",
        "def f(a b, c) a f(1, 2, 3)",
        "pub def f(a: int b: Day,) -> bool a",
        "extern sin(x) extern g() -> int",
        "enum A { X } enum B { Y, Z, }",
        ";; 1 2 ; 3",
        "def f(x) x -1",
        "def f(x) g (x)",
        "",
    ],
    generated: 8,
    generate: |rng| disguise(rng, ITEMS.curated),
};

const USER_OPERATORS: Skill = Skill {
    name: "user-defined operators",
    points: 1,
    curated: &[
        "def binary| 5 (a b) a; 1 | 2 + 3 | 4",
        "def binary^ (a b) a; 1 + 2 ^ 3 * 4",
        "def unary~(v) v; ~1 + ~~2",
        "1 > 2 * 3; def binary> 50 (a b) a; 1 > 2 * 3",
        "def unary-(v) 0 - v; -1 - -2",
        "def binary@ 100 (a b) a @ b",
        "def binary : 1 (x y) y; def binary= 9 (a b) a; for i = 1, 2 in i : 3",
        "def unary~(v) v ~1",
    ],
    generated: 15,
    generate: |rng| generate(rng, &Shape { functions: 1, ints: false, ..Shape::SMALL }),
};

const SPANS: Skill = Skill {
    name: "spans",
    points: 1,
    curated: &[
        "# Spans count.\n1 + 20 * -x",
        "# Spans count.\nf(a, Day.Monday) : if a then b else c",
    ],
    generated: 5,
    generate: |rng| {
        SPANS_COUNT.to_owned() + &generate(rng, &Shape { functions: 1, ..Shape::SMALL })
    },
};

const ERRORS: Skill = Skill {
    name: "syntax errors",
    points: 2,
    curated: &[
        "f(1, 2)",
        "f(1, 2",
        "f(1 2)",
        "f(1,)",
        "(1 + 2",
        "1 +",
        "1)",
        "if a then b",
        "for i = 1 in i",
        "for i = 1, 2, 3, 4 in i",
        "var in 1",
        "var a, in 1",
        "def (x) x",
        "def f(1) 1",
        "def f(,) 1",
        "def f(x) -> 1",
        "pub extern f()",
        "enum A { }",
        "enum A { X Y }",
        "1 | 2",
        "a + b = 1",
        "def binary+ (a b) a",
        "def unary~(a b) a",
        "def binary| 0 (a b) a",
        "def unary~ 5 (a) a",
        "def binary; (a b) a",
        "def binary= (a b) a; x = 1",
    ],
    generated: 25,
    generate: |rng| {
        let valid = generate(rng, &Shape { functions: 0, ..Shape::SMALL });
        break_syntax(rng, &valid)
    },
};

const RECOVERY: Skill = Skill {
    name: "several errors in one run",
    points: 1,
    curated: &[
        "def f() 1 def g() 2",
        "def f() 1 + def g() (2",
        "def f( 1\ndef g() 2\ndef h() if 3\nenum E { }",
        "1 + * 2; 3; f(4 5); 6",
        "def f() ) extern 1 pub def g() )",
    ],
    generated: 8,
    generate: |rng| disguise(rng, RECOVERY.curated),
};

const WORDS: Skill = Skill {
    name: "keywords, numbers and comments",
    points: 2,
    curated: &[
        "iffy + format + variable + truely + input",
        "define(x) public enumerate",
        "def binaryx(unary_) unary_",
        "ifa then b else c",
        "if a thenb else c",
        "def if(x) x",
        "var then in 1",
        "if 1then 2else 3",
        "12 + 1.5 + .5 + 5. + 1e3 + 1.5E-3",
        "1.2.3",
        "1 + # one\n  2 # two",
        "def f(x)\r\n\tx",
        "a b_1 _c",
        "a\x0b+\x0cb # c\r+ d",
        "def unary>(v) v; 1->2",
        "if a then b elsec",
        "var x = 1 inx",
        "for i = 1, 2 ini",
        "while a ina",
        "fori = 1, 2 in i",
        "whilea in a",
        "vara in a",
        "deff(x) x",
        "pubdef f() 1",
        "externf(x)",
        "enumE { A }",
        "def unaryx(a) a def binary_(a b) a",
        "var a == 1 in a",
        "true1 + falsey",
    ],
    generated: 8,
    generate: |rng| disguise(rng, WORDS.curated),
};

const BACKTRACKING: Skill = Skill {
    name: "no exponential backtracking",
    points: 1,
    curated: &["f(f(1))", "((1))"],
    generated: 2,
    generate: |rng| {
        let frames = [
            ("(", ")"),
            ("f(", ")"),
            ("f(1, ", ")"),
            ("for i = 1, ", " in 2"),
            ("var a = ", " in a"),
            ("1 + (", ") + 2"),
        ];
        let innermost = rng.u16(..);
        frames
            .map(|(open, close)| format!("{}{innermost}{};\n", open.repeat(40), close.repeat(40)))
            .concat()
    },
};

fn pose_tokens(source: &str) -> Result<Problem, String> {
    let front = Front::reference();
    let tokens = front.lexer.lex(source).map_err(|errors| errors[0].message.clone())?;
    let expected = front.parse(source).map_err(|errors| {
        let mut required: Vec<Required> = Vec::new();
        for error in errors {
            let is_own_item = required
                .last()
                .is_none_or(|last| new_item_between(&tokens, last.window, error.span));
            let is_expression = error.kind == ErrorKind::BadAssignment;
            let window = if is_expression {
                with_opening_parentheses(source, error.span)
            } else {
                error.span
            };
            required.extend(is_own_item.then_some(Required { error, window }));
        }
        required
    });
    // What follows the first error depends on the recovery, which may be better than ours.
    let first_error = expected.as_ref().err().map(|required| required[0].window.start);
    let (source, question) = (source.to_owned(), parser::Question { tokens });
    Ok(Problem::new::<parser::Task>(&question, move |found| {
        let after_the_first = |error: &Diagnostic| Some(error.span.start) > first_error;
        rejection::judge(&source, &expected, found, after_the_first, |expected, found| {
            compare_trees(expected, &found)?;
            if source.starts_with(SPANS_COUNT) {
                compare_spans(&source, expected, &found)
            } else {
                Ok(())
            }
        })
    }))
}

fn new_item_between(tokens: &Tokens, earlier: Span, later: Span) -> bool {
    use Keyword::{Def, Enum, Extern};
    let mut between = tokens
        .tokens
        .iter()
        .filter(|token| (earlier.start..later.start).contains(&token.span.start));
    between.any(|token| {
        matches!(token.kind, TokenKind::Punct(';') | TokenKind::Keyword(Def | Enum | Extern))
    })
}

/// pest decides where a PEG fails, so only the verdict is judged, and not its place.
fn pose_text(source: &str) -> Result<Problem, String> {
    let expected = Front::reference().parse(source).map_err(|errors| errors[0].clone());
    let source = source.to_owned();
    Ok(Problem::new::<peg::Task>(&peg::Question { source: source.clone() }, move |found| {
        if expected.is_err() && found.is_err() {
            return Ok(());
        }
        let expected = expected
            .as_ref()
            .map_err(|error| vec![Required::at_its_own_place(error.clone())])
            .cloned();
        rejection::judge(
            &source,
            &expected,
            found,
            |_| true,
            |expected, found| compare_trees(expected, &found),
        )
    }))
}

fn compare_trees(expected: &Program, found: &Program) -> Result<(), Mistake> {
    found.verify()?;
    // This also bounds the depth of the recursion below.
    if found.exprs.len() > 10 * expected.exprs.len() + 100 {
        return Err(Mistake::new(format!(
            "the tree has {} nodes, where {} will do",
            found.exprs.len(),
            expected.exprs.len()
        )));
    }
    let (expected, found) = (Sexp::List(expected.sexps(None)), Sexp::List(found.sexps(None)));
    match smallest_difference(&expected, &found) {
        Some((expected, found)) => {
            Err(Mistake::new("the tree differs").with("expected", expected).with("found", found))
        }
        None => Ok(()),
    }
}

/// The deepest pair of lists outside which the two trees agree.
fn smallest_difference<'a>(expected: &'a Sexp, found: &'a Sexp) -> Option<(&'a Sexp, &'a Sexp)> {
    if let (Sexp::List(ours), Sexp::List(theirs)) = (expected, found)
        && ours.len() == theirs.len()
    {
        let mut differing = ours.iter().zip(theirs).filter(|(ours, theirs)| ours != theirs);
        if let (Some((ours @ Sexp::List(_), theirs)), None) = (differing.next(), differing.next()) {
            return smallest_difference(ours, theirs);
        }
    }
    (expected != found).then_some((expected, found))
}

/// For trees of the same shape.
fn compare_spans(source: &str, expected: &Program, found: &Program) -> Result<(), Mistake> {
    let core = |span: Span| {
        let text = source.get(span.range())?;
        let is_edge = |c: char| c == '(' || c == ')' || c == ' ';
        Some((
            span.range().end - text.trim_start_matches(is_edge).len(),
            text.trim_matches(is_edge),
        ))
    };
    let mut pairs: Vec<(ExprId, ExprId)> = expected.roots().zip(found.roots()).collect();
    while let Some((ours, theirs)) = pairs.pop() {
        let (ours, theirs) = (&expected[ours], &found[theirs]);
        if core(ours.span) != core(theirs.span) {
            let mistake =
                Mistake::new("an expression's span should run from its first token to its last");
            return Err(mistake
                .with("expected", point_at(source, ours.span, ""))
                .with("found", point_at(source, theirs.span, "")));
        }
        let mut children = [Vec::new(), Vec::new()];
        ours.kind.for_each_child(|child| children[0].push(child));
        theirs.kind.for_each_child(|child| children[1].push(child));
        pairs.extend(children[0].iter().copied().zip(children[1].iter().copied()));
    }
    Ok(())
}
