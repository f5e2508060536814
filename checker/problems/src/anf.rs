//! A-normal form, as it is written on paper: `let t1 = f(x) in t1 + 2`.
//!
//! An answer must have the form, which a small parser checks as it translates it into the course
//! language. Then it must behave as the expression does, the order of its calls included.

use fastrand::Rng;
use phasebook_draw::table::Table;
use phasebook_explain::{Detail, Document};
use phasebook_judge::programs::Sample;

use crate::sheet::{Line, Sheet, words};
use crate::{Difficulty, Mistake, Task, search};

const VARIABLES: [&str; 3] = ["x", "y", "z"];
const KEYWORDS: [&str; 7] = ["let", "var", "in", "if", "then", "else", "end"];
/// Each call prints which function it is and its argument, so the order of calls shows.
const FUNCTIONS: &str = "def f(v) putchard(102) : putd(v) : 3 * v + 1;
                         def g(v) putchard(103) : putd(v) : 5 * v + 2;
                         def h(v, w) putchard(104) : putd(v) : putd(w) : 7 * v - 2 * w;";
/// Every order of three values, and a tie, so that each branch is taken.
const ARGUMENTS: [&str; 7] =
    ["2, 11, 29", "3, 31, 13", "17, 5, 37", "19, 41, 7", "43, 2, 23", "47, 13, 3", "5, 5, 5"];
const MAX_NESTING: usize = 50;

pub struct Normalisation {
    expression: String,
    /// Each subexpression in the order of evaluation, with its name and what is bound to that.
    steps: Vec<[String; 3]>,
    answer: String,
}

impl Normalisation {
    /// The difficulty is the number of operations and of calls. A hard one has an `if`.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (size, calls, ifs) = difficulty.pick([(3, 1, 0), (6, 3, 0), (9, 3, 1)]);
        search(|| {
            let mut builder = Builder { rng, steps: Vec::new(), calls: 0, ifs_left: ifs };
            let mut lines = Vec::new();
            let Built { text, atom, .. } = builder.expression(size, &mut lines);
            lines.push(atom);
            let fits = builder.calls == calls && builder.ifs_left == 0;
            fits.then(|| Normalisation {
                expression: text,
                steps: builder.steps,
                answer: lines.join("\n"),
            })
        })
    }
}

impl Task for Normalisation {
    fn ask(&self, document: &mut Document, _: Detail) {
        document.text(
            "Put this expression in A-normal form: every operand, argument and condition is a name or \
             a number. Evaluation is from left to right, and f, g and h have side effects.",
        );
        document.code(&self.expression);
    }

    fn notation(&self) -> &'static str {
        "let t1 = p < q in\nlet t2 = if t1 then (let t3 = k(p) in t3) else (q) in\nt2 * 2"
    }

    fn work(&self, _: Detail) -> Document {
        let mut document = Document::default();
        document
            .text("Name each subexpression as it is finished. A branch keeps its own bindings.");
        document.table(Table::new(["subexpression", "name", "bound to"]).with_rows(&self.steps));
        document
    }

    fn answer(&self) -> String {
        self.answer.clone()
    }

    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        let on_lines = sheet.lines.iter().map(|line| (line, words(&line.text, "+-−*×/<>=(){}")));
        let words: Vec<_> =
            on_lines.flat_map(|(line, words)| words.into_iter().map(move |w| (w, line))).collect();
        let mut parser =
            Parser { words: &words, last: &sheet.lines[sheet.lines.len() - 1], depth: 0 };
        let answer = parser.block()?;
        if !parser.words.is_empty() {
            return Err(parser.unclear());
        }
        ARGUMENTS.iter().try_for_each(|arguments| {
            let [wanted, got] = [&self.expression, &answer].map(|body| run(body, arguments));
            let (wanted, got) = (wanted?, got?);
            if wanted == got {
                return Ok(());
            }
            let summary =
                format!("with x, y, z = {arguments} it does not behave as the expression does");
            Err(Mistake::new(summary).with("expected", wanted).with("found", got))
        })
    }
}

/// The calls that `body` makes, and its value.
fn run(body: &str, arguments: &str) -> Result<String, Mistake> {
    let source = format!(
        "{FUNCTIONS} def body(x y z) {body}; var v = body({arguments}) in putchard(61) : putd(v)"
    );
    let output = Sample::new(&source).map_err(Mistake::new)?.behaviour.output;
    let output = String::from_utf8_lossy(&output).replace("\n", ", ");
    let (calls, value) = output.trim_end_matches([',', ' ']).split_once('=').unwrap_or_default();
    let calls = calls.split(['f', 'g', 'h']).skip(1).zip(calls.matches(['f', 'g', 'h']));
    let calls = calls.map(|(arguments, name)| {
        format!("calls {name}({})\n", arguments.trim_end_matches([',', ' ']))
    });
    Ok(format!("{}yields {value}", String::from_iter(calls)))
}

/// Makes an expression and its normal form together.
struct Builder<'a> {
    rng: &'a mut Rng,
    steps: Vec<[String; 3]>,
    calls: u32,
    ifs_left: u32,
}

struct Built {
    text: String,
    /// 0 for an `if`, 1 for a sum, 2 for a product, and 3 for what never needs parentheses.
    tightness: u8,
    atom: String,
}

impl Builder<'_> {
    /// An expression of `size` operations, whose bindings are added to `lines`.
    fn expression(&mut self, size: u32, lines: &mut Vec<String>) -> Built {
        if size == 0 {
            let pick = self.rng.u8(..4);
            let text = VARIABLES
                .get(usize::from(pick))
                .map_or(self.rng.u8(2..10).to_string(), |v| v.to_string());
            return Built { atom: text.clone(), text, tightness: 3 };
        }
        let left_size = self.rng.u32(..size);
        let (text, tightness, computation) = match self.rng.u8(..8) {
            0..3 if self.ifs_left > 0 && (4..7).contains(&size) => {
                return self.branches(size, lines);
            }
            pick @ 0..2 => {
                self.calls += 1;
                let (name, inner) =
                    (["f", "g"][usize::from(pick)], self.expression(size - 1, lines));
                (format!("{name}({})", inner.text), 3, format!("{name}({})", inner.atom))
            }
            pick => {
                let [left, right] =
                    [left_size, size - 1 - left_size].map(|size| self.expression(size, lines));
                self.calls += u32::from(pick == 2);
                let (operator, level) = [("+", 1), ("-", 1), ("*", 2)][usize::from(pick % 3)];
                match pick {
                    2 => (
                        format!("h({}, {})", left.text, right.text),
                        3,
                        format!("h({}, {})", left.atom, right.atom),
                    ),
                    _ => {
                        let text = format!(
                            "{} {operator} {}",
                            left.within(level),
                            right.within(level + 1)
                        );
                        (text, level, format!("{} {operator} {}", left.atom, right.atom))
                    }
                }
            }
        };
        Built { atom: self.bind(&text, &computation, lines), text, tightness }
    }

    fn branches(&mut self, size: u32, lines: &mut Vec<String>) -> Built {
        self.ifs_left -= 1;
        let (first, step) = (usize::from(self.rng.u8(..3)), usize::from(self.rng.u8(1..3)));
        let test = format!("{} < {}", VARIABLES[first], VARIABLES[(first + step) % 3]);
        let condition = self.bind(&test, &test, lines);
        let [(then, then_block), (otherwise, else_block)] =
            [(size - 2) / 2, (size - 1) / 2].map(|size| {
                let mut inner = Vec::new();
                let built = self.expression(size, &mut inner);
                inner.push(built.atom);
                (built.text, format!("(\n    {}\n)", inner.join("\n    ")))
            });
        let text = format!("if {test} then {then} else {otherwise}");
        let computation = format!("if {condition} then {then_block} else {else_block}");
        Built { atom: self.bind(&text, &computation, lines), text, tightness: 0 }
    }

    fn bind(&mut self, text: &str, computation: &str, lines: &mut Vec<String>) -> String {
        let name = format!("t{}", self.steps.len() + 1);
        lines.push(format!("let {name} = {computation} in"));
        self.steps.push([text.to_owned(), name.clone(), computation.to_owned()]);
        name
    }
}

impl Built {
    fn within(&self, level: u8) -> String {
        if self.tightness < level { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// Each method returns what it read, in the course language.
struct Parser<'a> {
    words: &'a [(&'a str, &'a Line)],
    last: &'a Line,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// block -> ('let'? NAME '=' computation 'in'?)* computation?
    fn block(&mut self) -> Result<String, Mistake> {
        let (mut text, mut last_name) = (String::from("("), None);
        let outer_depth = self.depth;
        while self.eat(&["let", "var"]) || self.peek(1) == "=" {
            let name = self.atom()?;
            self.expect(&["="])?;
            text += &format!("var {name} = {} in ", self.computation()?);
            self.eat(&["in"]);
            last_name = Some(name);
            self.depth += 1;
        }
        // Three-address code ends with its last assignment.
        let has_ended = ["", ")", "}", "else", "end"].contains(&self.peek(0));
        self.eat(&["return", "yield"]);
        let result = last_name.filter(|_| has_ended).map_or_else(|| self.computation(), Ok)?;
        self.depth = outer_depth;
        Ok(text + &result + ")")
    }

    /// computation -> 'if' atom 'then' branch 'else' branch | NAME '(' atom* ')' | atom (OP atom)?
    fn computation(&mut self) -> Result<String, Mistake> {
        if self.depth > MAX_NESTING {
            return Err(Mistake::new(format!(
                "it has more than {MAX_NESTING} bindings or branches"
            )));
        } else if self.eat(&["if"]) {
            let condition = self.atom()?;
            self.expect(&["then"])?;
            let then = self.branch()?;
            self.expect(&["else"])?;
            return Ok(format!("(if {condition} then {then} else {})", self.branch()?));
        } else if self.peek(1) == "(" {
            let (function, mut arguments) = (self.take(), Vec::new());
            self.take();
            while !self.eat(&[")"]) {
                arguments.push(self.atom()?);
            }
            return Ok(format!("{function}({})", arguments.join(", ")));
        }
        let left = self.atom()?;
        if !["+", "-", "−", "*", "×", "/", "<", ">"].contains(&self.peek(0)) {
            return Ok(left);
        }
        let operator = self.take().replace('−', "-").replace('×', "*");
        Ok(format!("{left} {operator} {}", self.atom()?))
    }

    /// branch -> '(' block ')' | '{' block '}' | block
    fn branch(&mut self) -> Result<String, Mistake> {
        self.depth += 1;
        let is_bracketed = self.eat(&["(", "{"]);
        let block = self.block()?;
        self.depth -= 1;
        if is_bracketed { self.expect(&[")", "}"]) } else { Ok(()) }.map(|()| block)
    }

    fn atom(&mut self) -> Result<String, Mistake> {
        let word = self.peek(0);
        if !word.starts_with(char::is_alphanumeric) || KEYWORDS.contains(&word) {
            return Err(self.unclear());
        }
        self.take();
        if self.peek(0) == "(" { Err(self.unclear()) } else { Ok(word.replace('\'', "_")) }
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.words.get(ahead).map_or("", |&(word, _)| word)
    }

    fn take(&mut self) -> &'a str {
        self.words.split_off_first().map_or("", |&(word, _)| word)
    }

    fn eat(&mut self, spellings: &[&str]) -> bool {
        spellings.contains(&self.peek(0)) && !self.take().is_empty()
    }

    fn expect(&mut self, spellings: &[&str]) -> Result<(), Mistake> {
        if self.eat(spellings) { Ok(()) } else { Err(self.unclear()) }
    }

    fn unclear(&self) -> Mistake {
        let (found, line) = self.words.first().copied().unwrap_or(("the end", self.last));
        line.unclear(&format!("one operation on names and numbers at a time, but found `{found}`"))
    }
}
