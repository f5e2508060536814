//! From source text to the typed tree, and the traits of the exercises on the way.
//!
//! ```text
//! text ─Lex→ Tokens ─Parse→ ast::Program ─ResolveNames→ Bindings ─CheckTypes→ Types
//! ```
//!
//! The syntax tree with its bindings and types is the *attributed tree*. It is elaborated into a
//! [`typed::Program`], which [`Interpret`] runs and [`Normalize`] translates.

pub mod ast;
mod attributes;
mod diagnostic;
mod operators;
pub mod sexp;
mod span;
mod token;
pub mod typed;

pub use attributes::{Attributed, Binding, Bindings, Builtin, Type, Types};
pub use diagnostic::{Diagnostic, ErrorKind};
pub use operators::{Infix, Operators, Prefix};
pub use span::{Lines, Span};
pub use token::{Digraph, Keyword, Names, Number, Symbol, Token, TokenKind, Tokens};

use crate::anf;
use crate::prim::FunctionId;
use crate::runtime::{Runtime, Trap};

/// What a phase of the front end gives: its product, or at least one error. Each [`ErrorKind`] says
/// where its error is placed. The wording of messages is yours.
pub type Checked<T> = Result<T, Vec<Diagnostic>>;

/// The exercise `lexer`.
pub trait Lex {
    /// Cuts `source` into tokens, always taking the longest, and ends them with
    /// [`TokenKind::End`], whose span is empty and at the end of the text.
    ///
    /// - White space separates tokens: the blank, and `\t`, `\n`, `\x0b`, `\x0c` and `\r`. `#` starts
    ///   a comment, which `\n` or `\r` ends.
    /// - A word is an ASCII letter or `_`, then letters, digits and `_`. It is a [`Keyword`] or a
    ///   name. Equal names have one [`Symbol`], and one entry in the string table.
    /// - A number starts with a digit, or with `.` and a digit. It takes every digit and `.` that
    ///   follows, then an exponent if there is a whole one: `e` or `E`, perhaps a sign, and digits.
    ///   So `1e5` is one token, and `1else` two.
    /// - Any other ASCII punctuation is a [`Digraph`] if it starts one, and else stands alone.
    ///
    /// Reports every [`ErrorKind::BadNumber`] and [`ErrorKind::BadCharacter`].
    fn lex(&self, source: &str) -> Checked<Tokens>;
}

/// The exercise `parser`.
pub trait Parse {
    /// Builds the syntax tree of this grammar, where [`Operators`] says what is a prefix or an
    /// infix operator, and how tightly it binds:
    ///
    /// ```text
    /// program    := (";" | "pub"? "def" prototype expression | "extern" prototype | enum | expression)*
    /// enum       := "enum" name "{" name ("," name)* ","? "}"
    /// prototype  := (name | "unary" operator | "binary" operator number?)
    ///               "(" (variable ","?)* ")" ("->" name)?
    /// variable   := name (":" name)?
    /// expression := operand (infix operand)*
    /// operand    := prefix operand | primary
    /// primary    := number | "true" | "false" | "(" expression ")"
    ///             | name | name "." name | name "(" (expression ("," expression)*)? ")"
    ///             | "if" expression "then" expression "else" expression
    ///             | "for" variable "=" expression "," expression ("," expression)? "in" expression
    ///             | "while" expression "in" expression
    ///             | "var" variable ("=" expression)? ("," variable ("=" expression)?)* "in" expression
    /// ```
    ///
    /// An expression extends as far right as it can. An operator's prototype takes effect at its
    /// end, and a use of that operator becomes a call. Parentheses leave no node, and whether a span
    /// takes in those at its edges is not judged.
    ///
    /// After an error, give up on the item: skip to the next `;`, `pub`, `def`, `extern` or `enum`
    /// and go on, so that one run reports an error in each broken item.
    fn parse(&self, tokens: &Tokens) -> Checked<ast::Program>;
}

/// The exercise `peg`, whose solution is a pest grammar. It gives the same tree as [`Lex`] and
/// [`Parse`] together.
pub trait ParseText {
    fn parse_text(&self, source: &str) -> Checked<ast::Program>;
}

/// The exercise `names`.
pub trait ResolveNames {
    /// Finds what every name means. Variables, functions and types have separate name spaces.
    ///
    /// - A parameter is visible in its function's body. A `var` variable is visible in the later
    ///   initialisers and the body; a `for` variable in the end, the step and the body. The
    ///   innermost, latest declaration wins. A function sees no variable from outside.
    /// - A call means the program's own function, wherever it is defined; else the
    ///   [`Builtin`] of that name. An `extern` only promises that one of these
    ///   exists, and may be repeated.
    /// - A type's name is `float`, `int`, `bool` or an enum, wherever it is defined.
    ///
    /// Reports every error of the kinds from [`ErrorKind::UnknownVariable`] to
    /// [`ErrorKind::Duplicate`]. Of two definitions of a name, the first counts.
    fn resolve(&self, program: &ast::Program) -> Checked<Bindings>;
}

/// The exercise `types`.
pub trait CheckTypes {
    /// Gives a type to every expression and variable. An expression's type is its own, before any
    /// widening: where a `float` is wanted a `bool` *fits* too, and nothing else converts.
    ///
    /// | expression | needs | has type |
    /// |---|---|---|
    /// | `1.5`, `true`, `Day.Monday` | | `float`, `bool`, `Day` |
    /// | `12` | | `int` if that is expected, else `float` |
    /// | `-a` | no enum | `a`'s, with `bool` widened |
    /// | `a + b`, `-`, `*`, `/` | a common type, no enum | that type, with `bool` widened |
    /// | `a % b` | both `int` | `int` |
    /// | `a < b`, `<=`, `>`, `>=` | a common type, no enum | `bool` |
    /// | `a == b`, `!=` | a common type | `bool` |
    /// | `!a`, `a && b`, `a \|\| b` | conditions: anything but an enum | `bool` |
    /// | `a : b`, `var ... in b` | | `b`'s |
    /// | `x = a` | `a` fits `x` | `x`'s |
    /// | `if c then a else b` | a condition; a common type | that type |
    /// | `while c in a` | a condition | `float` |
    /// | `for i = a, end, step in b` | `i` is `int` or `float`, or else `a` is wrong; `step` fits it; `end` is a condition, and fits `i` if it is a number literal | `float` |
    /// | `f(a, ...)` | each argument fits its parameter | `f`'s result |
    /// | a call of a [`Builtin`] | see there | `float`, but `int` for `int(a)` |
    ///
    /// Two types have a *common type* if they are equal, or are `bool` and `float`, which gives
    /// `float`. A function's body fits its result. A parameter or result with no annotation is
    /// `float`. Any other variable with none has its initialiser's type with `bool` widened, or
    /// `float` if it has no initialiser; with one, its initialiser fits it.
    ///
    /// **Expected types** decide what a whole-number literal is. An expression that must fit a
    /// type expects it. The expectation passes down through unary `-`, `+ - * / %`, both branches of
    /// `if`, the body of `var` and the right of `:`, and nowhere else. An expression is *flexible*
    /// if it is a whole-number literal, or unary `-`, arithmetic or an `if` whose operands or
    /// branches are all flexible. Where a common type is needed and just one side is flexible, that
    /// side expects the other's type instead.
    ///
    /// Reports at least the first [`ErrorKind::TypeMismatch`] or [`ErrorKind::ArgumentCount`] of
    /// each function and top-level expression, working from left to right and inside out.
    fn check(&self, program: &ast::Program, bindings: &Bindings) -> Checked<Types>;
}

/// The exercise `interp`.
pub trait Interpret {
    /// Runs `entry`, a function without parameters. Each [`typed::Expr`] says what it means.
    ///
    /// Call [`Runtime::step`] at each call and each pass of a loop, and
    /// [`Runtime::check_stack`] at each call, and pass on any [`Trap`].
    fn run(
        &self,
        program: &typed::Program,
        entry: FunctionId,
        runtime: &mut Runtime,
    ) -> Result<(), Trap>;
}

/// The exercise `anf`.
pub trait Normalize {
    /// Translates each function into A-normal form, keeping its id, name, signature and whether it
    /// is an entry. The result verifies, behaves as the tree does, and is linear in size: for
    /// each node and local of the tree, it has at most ten bindings, ten temporaries and ten cells.
    fn normalize(&self, program: &typed::Program) -> anf::Program;
}

/// The exercise `llvm`.
pub trait GenerateLlvm {
    /// Translates the program into the text of an LLVM module that verifies and behaves alike.
    ///
    /// `int` is `i64` and `float` is `double`. Name each function with
    /// [`function_symbol`](crate::prim::function_symbol), and give entries external linkage. The
    /// module may declare LLVM's intrinsics, each [`Routine::symbol`](crate::prim::Routine::symbol)
    /// and [`DIVISION_BY_ZERO_SYMBOL`](crate::prim::DIVISION_BY_ZERO_SYMBOL), and nothing else. It
    /// is optimised before it runs, so it must not rely on undefined behaviour.
    fn generate(&self, program: &anf::Program) -> String;
}
