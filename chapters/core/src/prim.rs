//! The primitive operations, shared by every representation from the typed tree down.
//!
//! Below the type checker there are two types, [`Scalar::Int`] and [`Scalar::Float`], and each
//! operator works on one of them. The `apply` functions define what the operators mean.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

pub use crate::runtime::{Kind, Math, Position, Routine, Value};
use crate::support::define_id;
use crate::text::{ReadError, Reader, serialize_as_text, word_enum};

define_id! {
    /// A function. It has the same id in every representation of a program.
    FunctionId, "f"
}

word_enum! {
    /// The type of a value at run time. Truth values and enum variants are integers.
    Scalar {
        Int = "int",
        Float = "float",
    }
}

word_enum! {
    UnaryOp {
        /// Wraps: the negation of the least integer is itself.
        IntNeg = "ineg",
        /// Flips the sign, of zero too.
        FloatNeg = "fneg",
        /// 1 if the integer is 0, else 0.
        Not = "not",
        IntToFloat = "itof",
        /// Truncates, saturates, and maps NaN to 0.
        FloatToInt = "ftoi",
        /// 0 if the float is zero or NaN, else 1.
        FloatToBool = "ftob",
    }
}

word_enum! {
    /// The operators that cannot fail. Integer arithmetic wraps. A comparison gives the integer 0
    /// or 1; on floats, every comparison but `FloatEq` is *true* when either side is NaN.
    BinaryOp {
        IntAdd = "iadd",
        IntSub = "isub",
        IntMul = "imul",
        IntEq = "ieq",
        IntNe = "ine",
        IntLt = "ilt",
        IntLe = "ile",
        IntGt = "igt",
        IntGe = "ige",
        FloatAdd = "fadd",
        FloatSub = "fsub",
        FloatMul = "fmul",
        FloatDiv = "fdiv",
        FloatEq = "feq",
        FloatNe = "fne",
        FloatLt = "flt",
        FloatLe = "fle",
        FloatGt = "fgt",
        FloatGe = "fge",
    }
}

word_enum! {
    /// Integer division: the one operator that can fail, so it is kept apart from the others.
    Division {
        /// Truncates. The least integer divided by -1 wraps to itself.
        Quotient = "idiv",
        /// Has the sign of the dividend.
        Remainder = "irem",
    }
}

/// The symbol that machine code calls, with a packed [`Position`], when a divisor is zero. It does
/// not return.
pub const DIVISION_BY_ZERO_SYMBOL: &str = "rt_division_by_zero";

/// The linker symbol of a program's function. The prefix keeps a user's `sin` apart from C's.
pub fn function_symbol(name: &str) -> String {
    format!("ks.{name}")
}

impl UnaryOp {
    #[inline]
    pub fn apply(self, operand: Value) -> Value {
        match self {
            UnaryOp::IntNeg => Value::Int(operand.int().wrapping_neg()),
            UnaryOp::FloatNeg => Value::Float(-operand.float()),
            UnaryOp::Not => (operand.int() == 0).into(),
            UnaryOp::IntToFloat => Value::Float(operand.int() as f64),
            UnaryOp::FloatToInt => Value::Int(operand.float() as i64),
            UnaryOp::FloatToBool => (operand.float().abs() > 0.0).into(),
        }
    }

    pub fn operand(self) -> Scalar {
        match self {
            UnaryOp::IntNeg | UnaryOp::Not | UnaryOp::IntToFloat => Scalar::Int,
            UnaryOp::FloatNeg | UnaryOp::FloatToInt | UnaryOp::FloatToBool => Scalar::Float,
        }
    }

    pub fn result(self) -> Scalar {
        match self {
            UnaryOp::FloatNeg | UnaryOp::IntToFloat => Scalar::Float,
            _ => Scalar::Int,
        }
    }
}

impl BinaryOp {
    #[inline(always)]
    #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "the negation is what makes NaN true")]
    pub fn apply(self, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        match self {
            IntAdd => Value::Int(left.int().wrapping_add(right.int())),
            IntSub => Value::Int(left.int().wrapping_sub(right.int())),
            IntMul => Value::Int(left.int().wrapping_mul(right.int())),
            IntEq => (left.int() == right.int()).into(),
            IntNe => (left.int() != right.int()).into(),
            IntLt => (left.int() < right.int()).into(),
            IntLe => (left.int() <= right.int()).into(),
            IntGt => (left.int() > right.int()).into(),
            IntGe => (left.int() >= right.int()).into(),
            FloatAdd => Value::Float(left.float() + right.float()),
            FloatSub => Value::Float(left.float() - right.float()),
            FloatMul => Value::Float(left.float() * right.float()),
            FloatDiv => Value::Float(left.float() / right.float()),
            FloatEq => (left.float() == right.float()).into(),
            FloatNe => (left.float() != right.float()).into(),
            FloatLt => (!(left.float() >= right.float())).into(),
            FloatLe => (!(left.float() > right.float())).into(),
            FloatGt => (!(left.float() <= right.float())).into(),
            FloatGe => (!(left.float() < right.float())).into(),
        }
    }

    /// The type of both operands.
    pub fn operand(self) -> Scalar {
        use BinaryOp::*;
        match self {
            IntAdd | IntSub | IntMul | IntEq | IntNe | IntLt | IntLe | IntGt | IntGe => Scalar::Int,
            _ => Scalar::Float,
        }
    }

    pub fn result(self) -> Scalar {
        if self.is_comparison() { Scalar::Int } else { self.operand() }
    }

    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        !matches!(self, IntAdd | IntSub | IntMul | FloatAdd | FloatSub | FloatMul | FloatDiv)
    }

    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, IntAdd | IntMul | IntEq | IntNe | FloatAdd | FloatMul | FloatEq | FloatNe)
    }
}

impl Division {
    /// `None` if the divisor is zero.
    #[inline]
    pub fn apply(self, dividend: i64, divisor: i64) -> Option<i64> {
        (divisor != 0).then(|| match self {
            Division::Quotient => dividend.wrapping_div(divisor),
            Division::Remainder => dividend.wrapping_rem(divisor),
        })
    }
}

impl Scalar {
    pub fn zero(self) -> Value {
        self.from_bits(0)
    }

    /// The value of this type that a register holding `bits` stands for.
    #[inline]
    pub fn from_bits(self, bits: u64) -> Value {
        match self {
            Scalar::Int => Value::Int(bits as i64),
            Scalar::Float => Value::Float(f64::from_bits(bits)),
        }
    }
}

impl Value {
    #[inline]
    pub fn scalar(self) -> Scalar {
        match self {
            Value::Int(_) => Scalar::Int,
            Value::Float(_) => Scalar::Float,
        }
    }

    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Value::Int(n) => n as u64,
            Value::Float(x) => x.to_bits(),
        }
    }

    /// What equality and hashing look at. No program can tell one NaN from another.
    fn identity(self) -> (Scalar, u64) {
        match self {
            Value::Float(x) if x.is_nan() => (Scalar::Float, f64::NAN.to_bits()),
            _ => (self.scalar(), self.bits()),
        }
    }
}

/// Sameness of constants, not the language's `==`: NaN equals NaN, and 0.0 differs from -0.0.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Value {
        Value::Int(truth.into())
    }
}

/// Every routine, with its linker symbol. Its name in dumps is the symbol without `rt_`.
const ROUTINES: [(Routine, &str); 28] = [
    (Routine::Math(Math::Sin), "rt_sin"),
    (Routine::Math(Math::Cos), "rt_cos"),
    (Routine::Math(Math::Tan), "rt_tan"),
    (Routine::Math(Math::Atan), "rt_atan"),
    (Routine::Math(Math::Atan2), "rt_atan2"),
    (Routine::Math(Math::Exp), "rt_exp"),
    (Routine::Math(Math::Log), "rt_log"),
    (Routine::Math(Math::Pow), "rt_pow"),
    (Routine::Math(Math::Sqrt), "rt_sqrt"),
    (Routine::Math(Math::Fabs), "rt_fabs"),
    (Routine::Math(Math::Floor), "rt_floor"),
    (Routine::Math(Math::Ceil), "rt_ceil"),
    (Routine::Math(Math::Fmod), "rt_fmod"),
    (Routine::PutChar, "rt_putchard"),
    (Routine::PrintFixed, "rt_printd"),
    (Routine::Put(Kind::Float), "rt_put_float"),
    (Routine::Put(Kind::Int), "rt_put_int"),
    (Routine::Put(Kind::Bool), "rt_put_bool"),
    (Routine::Put(Kind::Variant), "rt_put_variant"),
    (Routine::Show(Kind::Float), "rt_show_float"),
    (Routine::Show(Kind::Int), "rt_show_int"),
    (Routine::Show(Kind::Bool), "rt_show_bool"),
    (Routine::Show(Kind::Variant), "rt_show_variant"),
    (Routine::Assert, "rt_assert"),
    (Routine::AssertEq(Kind::Float), "rt_assert_eq_float"),
    (Routine::AssertEq(Kind::Int), "rt_assert_eq_int"),
    (Routine::AssertEq(Kind::Bool), "rt_assert_eq_bool"),
    (Routine::AssertEq(Kind::Variant), "rt_assert_eq_variant"),
];

impl Routine {
    pub fn all() -> impl Iterator<Item = Routine> {
        ROUTINES.iter().map(|&(routine, _)| routine)
    }

    /// The C function that machine code calls. It takes [`params`](Self::params) and returns a
    /// `double`.
    pub fn symbol(self) -> &'static str {
        let row = ROUTINES.iter().find(|&&(routine, _)| routine == self);
        row.expect("the table lists every routine").1
    }

    /// Its name in dumps.
    pub fn name(self) -> &'static str {
        &self.symbol()["rt_".len()..]
    }

    pub fn params(self) -> &'static [Scalar] {
        use Scalar::{Float, Int};
        match self {
            Routine::Math(Math::Atan2 | Math::Pow | Math::Fmod) => &[Float, Float],
            Routine::Math(_) | Routine::PutChar | Routine::PrintFixed => &[Float],
            Routine::Put(Kind::Float) | Routine::Show(Kind::Float) => &[Float],
            Routine::Put(_) | Routine::Show(_) => &[Int],
            Routine::Assert => &[Int, Int],
            Routine::AssertEq(Kind::Float) => &[Float, Float, Int],
            Routine::AssertEq(_) => &[Int, Int, Int],
        }
    }

    /// Whether a call has no effect, and gives equal results for equal arguments.
    pub fn is_pure(self) -> bool {
        matches!(self, Routine::Math(_))
    }
}

impl fmt::Display for Routine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Routine {
    type Err = ();

    fn from_str(name: &str) -> Result<Routine, ()> {
        let row = ROUTINES.iter().find(|(_, symbol)| symbol.strip_prefix("rt_") == Some(name));
        row.map(|&(routine, _)| routine).ok_or(())
    }
}

/// A float always shows that it is one: `1.0`, `1e300`, `inf`, `NaN`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Int(n) => write!(f, "{n}"),
            Value::Float(x) => write!(f, "{x:?}"),
        }
    }
}

impl FromStr for Value {
    type Err = ();

    fn from_str(word: &str) -> Result<Value, ()> {
        word.parse().map(Value::Int).or_else(|_| word.parse().map(Value::Float)).map_err(drop)
    }
}

impl FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Position, ()> {
        let (line, column) = text.split_once(':').ok_or(())?;
        Ok(Position { line: line.parse().map_err(drop)?, column: column.parse().map_err(drop)? })
    }
}

impl Reader<'_> {
    /// Reads `at 3:14`.
    pub fn position(&mut self) -> Result<Position, ReadError> {
        self.expect("at")?;
        let line = self.read("a line number")?;
        self.expect(":")?;
        Ok(Position { line, column: self.read("a column")? })
    }
}

serialize_as_text!(Value, Routine, Position);
