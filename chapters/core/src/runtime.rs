//! The language's run-time support: values, their printing, library routines and run-time errors.
//!
//! Every engine calls this one file, and stand-alone executables are linked with it, which is why
//! it imports only `std`.

use std::fmt;

/// The stack that engines expect of the thread that runs them.
pub const STACK_BYTES: usize = 256 << 20;

/// A value at run time. A `bool` is the integer 0 or 1, and an enum variant is its number among
/// all the variants of the program.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Int(i64),
    Float(f64),
}

/// A function of the run-time library. Each returns a float: 0, unless it is mathematical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Routine {
    /// `(x)` or `(x, y)`. These have no effect, so a call whose result is unused may go.
    Math(Math),
    /// `(code)`: prints one byte.
    PutChar,
    /// `(x)`: prints as C's `%f` does, then a newline.
    PrintFixed,
    /// `(value)`: prints the shortest text that reads back, then a newline.
    Put(Kind),
    /// `(value)`: reports the value of a top-level expression.
    Show(Kind),
    /// `(condition, position)`, the position as [`Position::pack`] gives it.
    Assert,
    /// `(left, right, position)`
    AssertEq(Kind),
}

/// The source type of a value, as far as printing it needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Float,
    Int,
    Bool,
    Variant,
}

/// The functions of C's mathematics library that programs may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Sin,
    Cos,
    Tan,
    Atan,
    Atan2,
    Exp,
    Log,
    Pow,
    Sqrt,
    Fabs,
    Floor,
    Ceil,
    Fmod,
}

/// A place in the source, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Why a program stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trap {
    DivisionByZero(Position),
    /// With the two values of an `assert_eq`, as they print.
    AssertionFailed(Position, Option<[String; 2]>),
    StackOverflow,
    OutOfSteps,
    /// The host takes no more output.
    OutputRefused,
    Interrupted,
}

/// Where a running program's effects go: a terminal, a test runner, a judge.
pub trait Host {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Trap>;

    /// Receives the value of a top-level expression.
    fn show(&mut self, value: &str) -> Result<(), Trap> {
        self.print(format!("=> {value}\n").as_bytes())
    }

    /// Receives a failed assertion. Returning `Ok` lets the program go on.
    fn assertion_failed(&mut self, failure: Trap) -> Result<(), Trap> {
        Err(failure)
    }

    /// How many more steps an interpreter may take before it asks again. Never 0.
    fn grant_steps(&mut self) -> Result<u64, Trap> {
        Ok(u64::MAX)
    }
}

/// An engine's link to the world outside the program.
pub struct Runtime<'a> {
    host: &'a mut dyn Host,
    variants: &'a [String],
    steps_granted: u64,
    steps_left: u64,
    stack_floor: usize,
}

impl<'a> Runtime<'a> {
    /// `variants` are the names of the program's enum variants, such as `Day.Monday`, by number.
    pub fn new(host: &'a mut dyn Host, variants: &'a [String]) -> Self {
        // The last quarter is for the expressions nested between one call and the next.
        let runtime = Runtime { host, variants, steps_granted: 0, steps_left: 0, stack_floor: 0 };
        runtime.with_stack(STACK_BYTES / 4 * 3)
    }

    /// Sets how much stack, from here down, [`check_stack`](Self::check_stack) allows.
    pub fn with_stack(self, bytes: usize) -> Self {
        Runtime { stack_floor: stack_address().saturating_sub(bytes), ..self }
    }

    /// Calls a library routine with arguments of the types that it takes.
    pub fn call(&mut self, routine: Routine, args: &[Value]) -> Result<Value, Trap> {
        match routine {
            Routine::Math(function) => {
                let y = args.get(1).map_or(0.0, |y| y.float());
                return Ok(Value::Float(function.apply(args[0].float(), y)));
            }
            Routine::PutChar => self.host.print(&[args[0].float() as i64 as u8])?,
            Routine::PrintFixed => self.print_line(fixed_text(args[0].float()))?,
            Routine::Put(kind) => self.print_line(self.text(kind, args[0]))?,
            Routine::Show(kind) => self.host.show(&self.text(kind, args[0]))?,
            Routine::Assert if args[0].int() != 0 => {}
            Routine::Assert => self.fail(args[1], None)?,
            Routine::AssertEq(Kind::Float) if args[0].float() == args[1].float() => {}
            Routine::AssertEq(kind) if kind != Kind::Float && args[0].int() == args[1].int() => {}
            Routine::AssertEq(kind) => {
                self.fail(args[2], Some([self.text(kind, args[0]), self.text(kind, args[1])]))?
            }
        }
        Ok(Value::Float(0.0))
    }

    /// Counts one step. An interpreter takes one at least per call and per pass of a loop, so that
    /// the host can stop a program that never ends.
    #[inline]
    pub fn step(&mut self) -> Result<(), Trap> {
        if self.steps_left == 0 {
            self.refill_steps()?;
        }
        self.steps_left -= 1;
        Ok(())
    }

    /// Counts several steps at once.
    pub fn steps(&mut self, mut count: u64) -> Result<(), Trap> {
        while count > self.steps_left {
            count -= std::mem::take(&mut self.steps_left);
            self.refill_steps()?;
        }
        self.steps_left -= count;
        Ok(())
    }

    pub fn host(&mut self) -> &mut dyn Host {
        self.host
    }

    pub fn steps_taken(&self) -> u64 {
        self.steps_granted - self.steps_left
    }

    /// A recursive interpreter calls this at each call, to report an overflow before it happens.
    #[inline]
    pub fn check_stack(&self) -> Result<(), Trap> {
        if stack_address() < self.stack_floor { Err(Trap::StackOverflow) } else { Ok(()) }
    }

    #[cold]
    fn refill_steps(&mut self) -> Result<(), Trap> {
        self.steps_left = self.host.grant_steps()?;
        self.steps_granted += self.steps_left;
        Ok(())
    }

    fn print_line(&mut self, text: String) -> Result<(), Trap> {
        self.host.print((text + "\n").as_bytes())
    }

    fn fail(&mut self, position: Value, values: Option<[String; 2]>) -> Result<(), Trap> {
        self.host.assertion_failed(Trap::AssertionFailed(Position::unpack(position.int()), values))
    }

    fn text(&self, kind: Kind, value: Value) -> String {
        match kind {
            Kind::Float => shortest_text(value.float()),
            Kind::Int => value.int().to_string(),
            Kind::Bool if matches!(value.int(), 0 | 1) => (value.int() == 1).to_string(),
            Kind::Bool => format!("<bool {}>", value.int()),
            Kind::Variant => match self.variants.get(value.int() as usize) {
                Some(name) => name.clone(),
                None => format!("<variant {}>", value.int()),
            },
        }
    }
}

#[inline(always)]
fn stack_address() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}

fn fixed_text(x: f64) -> String {
    if x.is_nan() { "nan".into() } else { format!("{x:.6}") }
}

/// The fewest digits that read back as `x`, with an exponent only where zeros would pile up.
fn shortest_text(x: f64) -> String {
    match x.abs() {
        size if size.is_nan() => "nan".into(),
        0.0 | 1e-6..1e21 => format!("{x}"),
        _ => format!("{x:e}"),
    }
}

impl Value {
    /// The integer inside. Panics on a float, which a well-typed program never passes.
    #[inline]
    #[track_caller]
    pub fn int(self) -> i64 {
        match self {
            Value::Int(n) => n,
            Value::Float(_) => panic!("expected an integer, found a float"),
        }
    }

    /// The float inside. Panics on an integer, which a well-typed program never passes.
    #[inline]
    #[track_caller]
    pub fn float(self) -> f64 {
        match self {
            Value::Float(x) => x,
            Value::Int(_) => panic!("expected a float, found an integer"),
        }
    }
}

impl Math {
    /// Functions of one argument ignore `y`.
    #[inline]
    pub fn apply(self, x: f64, y: f64) -> f64 {
        match self {
            Math::Sin => x.sin(),
            Math::Cos => x.cos(),
            Math::Tan => x.tan(),
            Math::Atan => x.atan(),
            Math::Atan2 => x.atan2(y),
            Math::Exp => x.exp(),
            Math::Log => x.ln(),
            Math::Pow => x.powf(y),
            Math::Sqrt => x.sqrt(),
            Math::Fabs => x.abs(),
            Math::Floor => x.floor(),
            Math::Ceil => x.ceil(),
            Math::Fmod => x % y,
        }
    }
}

impl Position {
    /// The position as one integer, so that compiled code can pass it in a register.
    pub fn pack(self) -> i64 {
        i64::from(self.line) << 32 | i64::from(self.column)
    }

    pub fn unpack(packed: i64) -> Position {
        Position { line: (packed >> 32) as u32, column: packed as u32 }
    }
}

impl Trap {
    pub fn position(&self) -> Option<Position> {
        match self {
            Trap::DivisionByZero(at) | Trap::AssertionFailed(at, _) => Some(*at),
            _ => None,
        }
    }

    /// The message for users, the same from every engine and executable.
    pub fn report(&self, file: &str) -> String {
        match self.position() {
            Some(at) => format!("{file}:{at}: run-time error: {self}"),
            None => format!("{file}: run-time error: {self}"),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Trap::DivisionByZero(_) => f.write_str("division by zero"),
            Trap::AssertionFailed(_, None) => f.write_str("assertion failed"),
            Trap::AssertionFailed(_, Some([left, right])) => {
                write!(f, "assertion failed: left is {left}, right is {right}")
            }
            Trap::StackOverflow => f.write_str("stack overflow"),
            Trap::OutOfSteps => f.write_str("the program took too many steps"),
            Trap::OutputRefused => f.write_str("the program printed more than could be taken"),
            Trap::Interrupted => f.write_str("interrupted"),
        }
    }
}
