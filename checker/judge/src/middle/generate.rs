//! Random functions that give an optimisation much to do, which programs drawn evenly from the
//! whole language seldom do: the same few expressions recur, over variables that rarely change.

use fastrand::Rng;

/// Which functions to generate. Start from [`Recipe::STRAIGHT`], and change fields with `..`.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    /// How many leaves in ten are constants.
    pub constants: u32,
    /// How many assignments in ten only copy a variable.
    pub copies: u32,
    /// Commutative operators, with their operands either way round.
    pub commutative: bool,
    /// Divisions by variables, and calls that print, inside expressions.
    pub hazards: bool,
    pub branches: bool,
    pub loop_depth: u32,
}

impl Recipe {
    pub const STRAIGHT: Recipe = Recipe {
        constants: 2,
        copies: 1,
        commutative: true,
        hazards: false,
        branches: false,
        loop_depth: 0,
    };

    /// One function, and three calls of it.
    pub fn generate(self, rng: &mut Rng) -> String {
        let is_int = rng.bool();
        let ty = if is_int { "int" } else { "float" };
        let mut writer = Writer { recipe: self, rng, is_int, seen: Vec::new(), loops: 0 };
        let [x, y, z] = [(); 3].map(|()| writer.leaf(&["a", "b"]));
        let body = writer.statements(4, 2);
        let mut source = format!(
            "def show(v: {ty}) -> {ty} putd(v) : v;\n\
             def f(a: {ty}, b: {ty}) -> {ty} var x: {ty} = {x}, y: {ty} = {y}, z: {ty} = {z} in \
             {body} : show(x) : show(y) : z;\n"
        );
        for _ in 0..3 {
            source += &format!("putd(f({}, {}));\n", rng.i32(-3..9), rng.i32(-2..5));
        }
        source
    }
}

struct Writer<'a> {
    recipe: Recipe,
    rng: &'a mut Rng,
    is_int: bool,
    /// The operations written so far, to write again.
    seen: Vec<(String, &'static str, String)>,
    /// The loops around what is being written.
    loops: u32,
}

const VARIABLES: [&str; 5] = ["a", "b", "x", "y", "z"];

impl Writer<'_> {
    fn statements(&mut self, count: usize, depth: u32) -> String {
        let statements: Vec<String> = (0..count).map(|_| self.statement(depth)).collect();
        statements.join(" : ")
    }

    fn statement(&mut self, depth: u32) -> String {
        let roll = self.rng.u32(..10);
        if depth > 0 && roll < 4 && self.loops < self.recipe.loop_depth {
            self.repetition(depth)
        } else if depth > 0 && roll >= 6 && self.recipe.branches {
            let (left, right) = (self.expression(1), self.expression(0));
            let [then, otherwise] = [2, 1].map(|count| self.statements(count, depth - 1));
            format!("(if {left} < {right} then ({then} : 0) else ({otherwise} : 0))")
        } else if self.rng.u32(..10) < self.recipe.copies {
            format!("{} = {}", self.pick(&VARIABLES[2..]), self.pick(&VARIABLES))
        } else if self.rng.bool() {
            format!("{} = {}", self.pick(&VARIABLES[2..]), self.expression(2))
        } else {
            format!("show({})", self.expression(2))
        }
    }

    fn repetition(&mut self, depth: u32) -> String {
        let counter = format!("i{}", self.loops);
        self.loops += 1;
        let body = self.statements(2, depth - 1);
        self.loops -= 1;
        match self.rng.bool() {
            true => format!("(for {counter} = 0, {counter} < 2 in {body})"),
            false => format!(
                "(var {counter} = b in while {counter} > 0 in {body} : {counter} = {counter} - 1)"
            ),
        }
    }

    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u32(..6) == 0 {
            return self.leaf(&VARIABLES);
        }
        if self.recipe.hazards && self.rng.u32(..8) == 0 {
            return format!("show({})", self.pick(&VARIABLES[..2]));
        }
        if self.seen.is_empty() || self.rng.bool() {
            let operation = self.operation(depth);
            self.seen.push(operation);
            return written(&self.seen[self.seen.len() - 1]);
        }
        let (left, operator, right) = self.seen[self.rng.usize(..self.seen.len())].clone();
        let is_swapped = matches!(operator, "+" | "-" | "*") && self.rng.u32(..3) == 0;
        written(&if is_swapped { (right, operator, left) } else { (left, operator, right) })
    }

    fn operation(&mut self, depth: u32) -> (String, &'static str, String) {
        let remainder = if self.is_int { "%" } else { "/" };
        let operators = ["-", "-", "/", remainder, "+", "+", "*", "*"];
        let operator = self.pick(&operators[..if self.recipe.commutative { 8 } else { 4 }]);
        let may_fail = self.is_int && matches!(operator, "/" | "%") && !self.recipe.hazards;
        let right =
            if may_fail { self.rng.u32(2..9).to_string() } else { self.expression(depth - 1) };
        (self.expression(depth - 1), operator, right)
    }

    fn leaf(&mut self, variables: &[&'static str]) -> String {
        match self.rng.u32(..10) < self.recipe.constants {
            true => self.rng.u32(..6).to_string(),
            false => self.pick(variables).to_owned(),
        }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }
}

fn written((left, operator, right): &(String, &str, String)) -> String {
    format!("({left} {operator} {right})")
}
