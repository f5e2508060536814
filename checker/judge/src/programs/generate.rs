//! Random programs that are well typed and that end.
//!
//! Functions call only earlier ones, or themselves on a smaller count; loops count to a small bound
//! in a variable that nothing else assigns. Names are drawn from a small pool so that they shadow
//! each other, and constants lean towards the edges of their types.

use fastrand::Rng;
use phasebook_core::text::commas;

use super::Shape;
use super::phrase::Phrase;

/// A program with one item on each line.
pub fn generate(rng: &mut Rng, shape: &Shape) -> String {
    let mut generator = Generator {
        rng,
        shape,
        callees: Vec::new(),
        scope: Vec::new(),
        loops: 0,
        lines: Vec::new(),
    };
    if shape.other_types {
        generator.lines.push(format!("enum Suit {{ {} }}", VARIANTS.join(", ")));
    }
    if shape.user_operators && shape.floats && generator.rng.bool() {
        generator.operators();
    }
    let first_function = generator.callees.len();
    (0..shape.functions).for_each(|index| generator.function(format!("f{index}")));
    for index in first_function..generator.callees.len() {
        let call = generator.call(generator.callees[index].clone(), 1);
        generator.lines.push(format!("putd({call});"));
    }
    for _ in 0..shape.statements {
        let statement = generator.any(shape.depth);
        generator.lines.push(format!("{statement};"));
    }
    generator.lines.join("\n") + "\n"
}

const NAMES: [&str; 14] = ["a", "b", "c", "x", "y", "z", "p", "q", "r", "s", "t", "u", "v", "w"];
const VARIANTS: [&str; 3] = ["Clubs", "Hearts", "Spades"];
const EDGE_INTS: [&str; 10] = [
    "-1",
    "-7",
    "64",
    "255",
    "1000003",
    "2147483648",
    "-2147483649",
    "5000000000",
    "9223372036854775807",
    "-9223372036854775808",
];
const EDGE_FLOATS: [&str; 10] =
    ["0.0", "-0.0", "0.1", ".5", "-2.5", "3.", "1e-3", "1e19", "1e308", "(0.0 / 0.0)"];

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Float,
    Int,
    Bool,
    Suit,
}

#[derive(Clone)]
struct Callee {
    name: String,
    params: Vec<Type>,
    result: Type,
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    /// Its first parameter counts the calls left.
    Recursive,
    Prefix,
    Infix(u8),
}

struct Variable {
    name: String,
    of: Type,
    is_assignable: bool,
}

struct Generator<'a> {
    rng: &'a mut Rng,
    shape: &'a Shape,
    callees: Vec<Callee>,
    scope: Vec<Variable>,
    /// How many loops enclose the expression being made.
    loops: usize,
    lines: Vec<String>,
}

impl Generator<'_> {
    fn operators(&mut self) {
        for (name, form) in [("~", Form::Prefix), ("|", Form::Infix(self.rng.u8(3..60)))] {
            let (header, params) = match form {
                Form::Infix(precedence) => (format!("binary{name} {precedence} (a b)"), 2),
                _ => (format!("unary{name}(a)"), 1),
            };
            NAMES[..params].iter().for_each(|name| self.declare(name, Type::Float, true));
            let body = self.expr(Type::Float, 2);
            self.scope.clear();
            self.lines.push(format!("def {header} {body};"));
            self.callees.push(Callee {
                name: name.into(),
                params: vec![Type::Float; params],
                result: Type::Float,
                form,
            });
        }
    }

    fn function(&mut self, name: String) {
        let is_recursive = self.shape.recursion && self.rng.u8(..3) == 0;
        let count = self.rng.usize(1..=self.shape.max_params.clamp(1, NAMES.len()));
        // A run of one type is what fills that type's argument registers.
        let favourite = self.number_type();
        let mut params: Vec<_> =
            (0..count).map(|_| if self.rng.bool() { favourite } else { self.any_type() }).collect();
        if is_recursive {
            params[0] = favourite;
        }
        for (index, &of) in params.iter().enumerate() {
            self.declare(NAMES[index], of, !(is_recursive && index == 0));
        }
        let form = if is_recursive { Form::Recursive } else { Form::Plain };
        let callee = Callee { name, params, result: self.any_type(), form };
        let body = if is_recursive {
            self.recursion(&callee)
        } else {
            self.expr(callee.result, self.shape.depth)
        };
        let params = commas(
            self.scope.drain(..).map(|param| format!("{}: {}", param.name, param.of.name())),
        );
        self.lines.push(format!(
            "def {}({params}) -> {} {body};",
            callee.name,
            callee.result.name()
        ));
        self.callees.push(callee);
    }

    fn recursion(&mut self, callee: &Callee) -> Phrase {
        let rest: Vec<_> = callee.params[1..].iter().map(|&of| self.expr(of, 1)).collect();
        let call = Phrase::call(&callee.name, [Phrase::primary("(a - 1)")].into_iter().chain(rest));
        let other = self.expr(callee.result, self.shape.depth.saturating_sub(1));
        let (operator, precedence) = self.pick(&[("+", 20), ("-", 20), ("*", 40)]);
        let step = match (callee.result, self.rng.u8(..4)) {
            (Type::Float | Type::Int, 0) => Phrase::infix(call, operator, precedence, other),
            (Type::Float | Type::Int, 1) => Phrase::infix(other, operator, precedence, call),
            (_, 2) => self.anchored(callee.result, 1).then(call),
            _ => call,
        };
        Phrase::open_ended(format!("if a < 1 then {} else {step}", self.expr(callee.result, 2)))
    }

    /// An expression that has type `of` where that type is expected.
    fn expr(&mut self, of: Type, depth: u32) -> Phrase {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(of) };
        let shape = self.shape;
        match self.rng.u8(..20) {
            0 => self.leaf(of),
            1..=3 if shape.branches => {
                let (condition, then, otherwise) =
                    (self.condition(depth), self.expr(of, depth), self.expr(of, depth));
                let mut phrase =
                    Phrase::open_ended(format!("if {condition} then {then} else {otherwise}"));
                phrase.is_flexible = then.is_flexible && otherwise.is_flexible;
                phrase
            }
            4..=5 if shape.variables => self.var(of, depth),
            6 if shape.variables
                && let Some(name) = self.variable(of, true) =>
            {
                Phrase::assignment(&name, self.expr(of, depth))
            }
            7..=8 if shape.effects || shape.variables => {
                self.effect(depth).then(self.anchored(of, depth))
            }
            9..=10 if shape.loops && self.loops < 2 => self.accumulation(of, depth),
            11..=12 if let Some(callee) = self.callee(of) => self.call(callee, depth.min(1)),
            _ => match of {
                Type::Float => self.float(depth),
                Type::Int => self.int(depth),
                Type::Bool => self.truth(depth),
                Type::Suit => self.leaf(of),
            },
        }
    }

    /// An expression that has type `of` wherever it stands.
    fn anchored(&mut self, of: Type, depth: u32) -> Phrase {
        let phrase = self.expr(of, depth);
        match of {
            Type::Int if phrase.is_flexible && phrase.text.len() <= 4 => {
                Phrase::call("int", [phrase])
            }
            Type::Int if phrase.is_flexible => {
                Phrase::open_ended(format!("var k: int = {phrase} in k"))
            }
            _ => phrase,
        }
    }

    fn any(&mut self, depth: u32) -> Phrase {
        let of = self.any_type();
        self.anchored(of, depth)
    }

    fn float(&mut self, depth: u32) -> Phrase {
        match self.rng.u8(..16) {
            0 => Phrase::prefix("-", self.expr(Type::Float, depth)),
            1 if self.shape.ints => Phrase::call("float", [self.anchored(Type::Int, depth)]),
            2 => {
                let function = self.pick(&[
                    "sqrt", "fabs", "floor", "ceil", "sin", "cos", "atan", "exp", "log", "tan",
                ]);
                Phrase::call(function, [self.expr(Type::Float, depth)])
            }
            3 if self.rng.bool() => {
                let function = self.pick(&["fmod", "pow", "atan2"]);
                Phrase::call(function, [self.expr(Type::Float, depth), self.leaf(Type::Float)])
            }
            4 => Phrase::infix(self.truth(depth), "+", 20, self.expr(Type::Float, depth)),
            _ => {
                let (operator, precedence) =
                    self.pick(&[("+", 20), ("+", 20), ("-", 20), ("*", 40), ("/", 40)]);
                Phrase::infix(
                    self.expr(Type::Float, depth),
                    operator,
                    precedence,
                    self.expr(Type::Float, depth),
                )
            }
        }
    }

    fn int(&mut self, depth: u32) -> Phrase {
        match self.rng.u8(..16) {
            0 => Phrase::prefix("-", self.expr(Type::Int, depth)),
            1 if self.shape.floats => Phrase::call("int", [self.expr(Type::Float, depth)]),
            2 => Phrase::call("int", [self.truth(depth)]),
            3..=5 => {
                let divisor = match self.rng.u8(..4) {
                    0 if self.shape.traps => self.expr(Type::Int, depth),
                    _ => Phrase::primary(
                        self.pick(&["1", "2", "3", "7", "8", "10", "-1", "-4", "-5", "1000003"]),
                    ),
                };
                Phrase::infix(self.expr(Type::Int, depth), self.pick(&["/", "%"]), 40, divisor)
            }
            _ => {
                let (operator, precedence) = self.pick(&[("+", 20), ("-", 20), ("*", 40)]);
                Phrase::infix(
                    self.expr(Type::Int, depth),
                    operator,
                    precedence,
                    self.expr(Type::Int, depth),
                )
            }
        }
    }

    fn truth(&mut self, depth: u32) -> Phrase {
        let inner = depth.saturating_sub(1);
        match self.rng.u8(..10) {
            0 if depth > 0 => Phrase::prefix("!", self.condition(inner)),
            1..=2 if depth > 0 && self.shape.branches => {
                let (operator, precedence) = self.pick(&[("&&", 6), ("||", 5)]);
                Phrase::infix(self.condition(inner), operator, precedence, self.condition(inner))
            }
            3..=4 => {
                let of = self.any_type();
                Phrase::infix(
                    self.anchored(of, inner),
                    self.pick(&["==", "!="]),
                    9,
                    self.expr(of, inner),
                )
            }
            _ => {
                let of = self.number_type();
                Phrase::infix(
                    self.anchored(of, depth),
                    self.pick(&["<", "<=", ">", ">="]),
                    10,
                    self.expr(of, inner),
                )
            }
        }
    }

    fn condition(&mut self, depth: u32) -> Phrase {
        let of = self.number_type();
        if self.rng.u8(..5) == 0 { self.anchored(of, depth) } else { self.truth(depth) }
    }

    fn effect(&mut self, depth: u32) -> Phrase {
        let of = self.any_type();
        match self.rng.u8(..32) {
            0 if self.shape.traps => Phrase::call("assert", [self.condition(depth)]),
            1 if self.shape.traps => {
                Phrase::call("assert_eq", [self.anchored(of, 0), self.leaf(of)])
            }
            2..=3 if self.shape.effects && self.shape.floats => {
                Phrase::call("printd", [self.expr(Type::Float, depth)])
            }
            4 if self.shape.effects => {
                Phrase::call("putchard", [Phrase::primary(self.rng.u8(65..91).to_string())])
            }
            5..=20
                if self.shape.variables
                    && let Some(name) = self.variable(of, true) =>
            {
                Phrase::assignment(&name, self.expr(of, depth))
            }
            _ if self.shape.effects => Phrase::call("putd", [self.anchored(of, depth)]),
            _ => self.anchored(of, depth),
        }
    }

    fn var(&mut self, of: Type, depth: u32) -> Phrase {
        let outer = self.scope.len();
        let declarations: Vec<_> =
            (0..self.rng.usize(1..=3)).map(|_| self.declaration(depth.min(2))).collect();
        let body = self.anchored(of, depth);
        self.scope.truncate(outer);
        Phrase::open_ended(format!("var {} in {body}", commas(declarations)))
    }

    fn declaration(&mut self, depth: u32) -> String {
        let (name, of) = (self.pick(&NAMES[..6]), self.any_type());
        let text = match self.rng.u8(..8) {
            0 if of == Type::Float => name.to_owned(),
            0 => format!("{name}: {}", of.name()),
            1..=4 if of != Type::Bool => format!("{name} = {}", self.anchored(of, depth)),
            _ => format!("{name}: {} = {}", of.name(), self.expr(of, depth)),
        };
        self.declare(name, of, true);
        text
    }

    /// `var sum = ... in (loop that assigns sum) : sum`, so that the loop's work is observed.
    fn accumulation(&mut self, of: Type, depth: u32) -> Phrase {
        let (outer, level) = (self.scope.len(), self.loops);
        let (sum, counter, counts_in) =
            (format!("sum{level}"), ["i", "j"][level], self.number_type());
        let initial = self.leaf(of);
        self.declare(&sum, of, true);
        self.declare(counter, counts_in, false);
        self.loops += 1;
        let update = match (of, self.expr(of, depth)) {
            (Type::Float | Type::Int, term) => Phrase::infix(Phrase::primary(&sum), "+", 20, term),
            (_, value) => value,
        };
        let mut body = Phrase::assignment(&sum, update);
        if self.rng.bool() {
            body = self.effect(depth.min(1)).then(body);
        }
        let (header, bound) =
            (format!("{counter}: {} = {}", counts_in.name(), self.rng.u8(..3)), self.rng.u8(..5));
        let repetition = match self.rng.u8(..6) {
            0 => format!("for {header}, {bound} in {body}"),
            1 => format!("for {header}, {counter} < {bound}, 2 in {body}"),
            2 => format!(
                "for {header}, ({}) : {counter} < {bound}, ({}) : 1 in {body}",
                self.effect(0),
                self.effect(0)
            ),
            3 => format!("for {header}, {counter} < {bound} in {body}"),
            _ => format!(
                "var {header} in while {counter} < {bound} in ({body}) : {counter} = {counter} + 1"
            ),
        };
        self.loops -= 1;
        self.scope.truncate(outer);
        Phrase::open_ended(format!(
            "var {sum}: {} = {initial} in ({repetition}) : {sum}",
            of.name()
        ))
    }

    fn call(&mut self, callee: Callee, depth: u32) -> Phrase {
        let mut args: Vec<_> = callee.params.iter().map(|&of| self.expr(of, depth)).collect();
        match callee.form {
            Form::Plain => {}
            Form::Recursive => args[0] = Phrase::primary(self.rng.u8(..5).to_string()),
            Form::Prefix => return Phrase::prefix(&callee.name, args.remove(0)),
            Form::Infix(precedence) => {
                return Phrase::infix(args.remove(0), &callee.name, precedence, args.remove(0));
            }
        }
        Phrase::call(&callee.name, args)
    }

    fn leaf(&mut self, of: Type) -> Phrase {
        if self.rng.u8(..4) > 0
            && let Some(name) = self.variable(of, false)
        {
            return Phrase::primary(name);
        }
        let is_edge = self.rng.u8(..4) == 0;
        Phrase::primary(match of {
            Type::Float if is_edge => self.pick(&EDGE_FLOATS).to_owned(),
            Type::Int if is_edge => self.pick(&EDGE_INTS).to_owned(),
            Type::Float | Type::Int => self.rng.u8(..10).to_string(),
            Type::Bool => self.rng.bool().to_string(),
            Type::Suit => format!("Suit.{}", self.pick(&VARIANTS)),
        })
    }

    fn variable(&mut self, of: Type, to_assign: bool) -> Option<String> {
        let is_hidden = |index: usize| {
            self.scope[index + 1..].iter().any(|later| later.name == self.scope[index].name)
        };
        let usable = self.scope.iter().enumerate().filter(|&(index, variable)| {
            variable.of == of && (variable.is_assignable || !to_assign) && !is_hidden(index)
        });
        let names: Vec<_> = usable.map(|(_, variable)| &variable.name).collect();
        self.rng.choice(names).cloned()
    }

    fn callee(&mut self, result: Type) -> Option<Callee> {
        let fitting: Vec<_> =
            self.callees.iter().filter(|callee| callee.result == result).collect();
        self.rng.choice(fitting).cloned()
    }

    fn declare(&mut self, name: &str, of: Type, is_assignable: bool) {
        self.scope.push(Variable { name: name.to_owned(), of, is_assignable });
    }

    fn number_type(&mut self) -> Type {
        if self.shape.ints && (!self.shape.floats || self.rng.bool()) {
            Type::Int
        } else {
            Type::Float
        }
    }

    fn any_type(&mut self) -> Type {
        match self.rng.u8(..8) {
            0 if self.shape.other_types => Type::Bool,
            1 if self.shape.other_types => Type::Suit,
            _ => self.number_type(),
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Type::Float => "float",
            Type::Int => "int",
            Type::Bool => "bool",
            Type::Suit => "Suit",
        }
    }
}
