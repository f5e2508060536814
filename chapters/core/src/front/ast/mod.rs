//! The abstract syntax tree.
//!
//! Nodes live in tables and refer to each other by id. So a later phase can attach what it learns
//! in a table of its own, and dropping a deep tree needs no recursion.
//!
//! ```
//! use phasebook_core::front::ast::{ExprKind, Program};
//!
//! let program: Program = "(def twice (x) (* x 2)) (call twice 21)".parse()?;
//! assert!(matches!(program[program.top_level[0]].kind, ExprKind::Call(_)));
//! # Ok::<(), phasebook_core::text::ReadError>(())
//! ```

mod print;
mod read;
mod verify;

use serde::{Deserialize, Serialize};

use super::{Names, Number, Span, Symbol};
use crate::prim::FunctionId;
use crate::support::{Id, Table, define_id};
use crate::text::word_enum;

/// Expressions may nest this deep; a sum of n terms is n deep. The phases recurse, and their stack
/// is sized for this.
pub const MAX_NESTING: usize = 50_000;

/// A program may have so many enums, which is as many as [`EnumId`] can tell apart.
pub const MAX_ENUMS: usize = 1 << u16::BITS;

/// So many nodes fit in a processor's second-level cache, with room for what a phase attaches.
const READ_AHEAD: usize = 2_048;

define_id! {
    /// An expression. Its id is greater than those of its children.
    ExprId, "e"
}
define_id! {
    /// The declaration of a parameter, or of a `var` or `for` variable.
    VarId, "v"
}
define_id! {
    /// A place where a type is named after `:` or `->`.
    AnnotationId, "a"
}
define_id! {
    /// An enum. The id is narrow because the type and the binding of every expression have room
    /// for one.
    EnumId(u16), "enum"
}

/// Items of each kind are in source order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    pub enums: Table<EnumId, Enum>,
    pub externs: Vec<Prototype>,
    pub functions: Table<FunctionId, Function>,
    pub top_level: Vec<ExprId>,
    pub exprs: Table<ExprId, Expr>,
    pub variables: Table<VarId, Variable>,
    pub annotations: Table<AnnotationId, Ident>,
    pub names: Names,
}

/// A name where it is written.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enum {
    pub name: Ident,
    pub variants: Vec<Ident>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    pub is_pub: bool,
    pub prototype: Prototype,
    pub body: ExprId,
}

/// A part of a program that has expressions in it.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Function(&'a Function),
    TopLevel(ExprId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prototype {
    pub name: FunctionName,
    /// For an operator, from the keyword to the operator's character.
    pub name_span: Span,
    pub params: Vec<VarId>,
    pub result: Option<AnnotationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FunctionName {
    Named(Symbol),
    Unary(char),
    Binary(char),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: Ident,
    pub annotation: Option<AnnotationId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    /// From its first token to its last, without any parentheses around the whole.
    pub span: Span,
}

/// Every node takes as much room as the largest kind, so the large kinds are boxed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Number(Number),
    Bool(bool),
    Variable(Symbol),
    Variant(Box<Variant>),
    Unary(UnaryOperator, ExprId),
    Binary(BinaryOperator, ExprId, ExprId),
    /// The target is an [`ExprKind::Variable`].
    Assign {
        target: ExprId,
        value: ExprId,
    },
    Call(Box<Call>),
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    For(Box<For>),
    While {
        condition: ExprId,
        body: ExprId,
    },
    Var(Box<Var>),
}

/// `Day.Monday`
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Variant {
    pub enumeration: Ident,
    pub variant: Ident,
}

/// `f(a, b)`, or the use of an operator that the program defines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub callee: FunctionName,
    pub callee_span: Span,
    pub args: Vec<ExprId>,
}

/// `for variable = start, end, step in body`
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct For {
    pub variable: VarId,
    pub start: ExprId,
    pub end: ExprId,
    pub step: Option<ExprId>,
    pub body: ExprId,
}

/// `var a = 1, b in body`
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Var {
    /// Each variable with its initialiser.
    pub variables: Vec<(VarId, Option<ExprId>)>,
    pub body: ExprId,
}

word_enum! {
    UnaryOperator {
        Negate = "-",
        Not = "!",
    }
}

word_enum! {
    BinaryOperator {
        Sequence = ":",
        Or = "||",
        And = "&&",
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
    }
}

impl Program {
    /// Adds an expression, whose children must have been added before.
    #[inline]
    pub fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.exprs.push(Expr { kind, span })
    }

    /// Each function and top-level expression, for a phase that is about to walk them all. They
    /// come in the order of their nodes, so the phase passes through the table only once.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let functions = self.functions.values().map(Item::Function);
        let mut items: Vec<_> =
            functions.chain(self.top_level.iter().map(|&id| Item::TopLevel(id))).collect();
        items.sort_by_key(|item| item.root());
        let mut read_to = self.read_ahead();
        items.into_iter().inspect(move |item| read_to(item.root()))
    }

    /// Each function, in order, for a phase that is about to walk its body.
    pub fn definitions(&self) -> impl Iterator<Item = &Function> {
        let mut read_to = self.read_ahead();
        self.functions.values().inspect(move |function| read_to(function.body))
    }

    /// A walk jumps about in the table, so in a large program it would often wait for memory. The
    /// closure reads up to a node in order, which is quick, and leaves the nodes in the cache.
    fn read_ahead(&self) -> impl FnMut(ExprId) {
        let mut stretches = self.exprs.values().as_slice().chunks(READ_AHEAD);
        let mut read = 0;
        move |root| {
            while read <= root.index()
                && let Some(stretch) = stretches.next()
            {
                stretch.iter().for_each(|expr| _ = std::hint::black_box(expr.span));
                read += stretch.len();
            }
        }
    }

    /// The body of each function, then each top-level expression.
    pub fn roots(&self) -> impl Iterator<Item = ExprId> {
        self.functions.values().map(|function| function.body).chain(self.top_level.iter().copied())
    }

    /// The prototype of each function, then of each `extern`.
    pub fn prototypes(&self) -> impl Iterator<Item = &Prototype> {
        self.functions.values().map(|function| &function.prototype).chain(&self.externs)
    }

    /// As it is written after `def`: `fib`, `binary|`.
    pub fn spell(&self, name: FunctionName) -> String {
        match name {
            FunctionName::Named(symbol) => self.names[symbol].clone(),
            FunctionName::Unary(operator) => format!("unary{operator}"),
            FunctionName::Binary(operator) => format!("binary{operator}"),
        }
    }
}

impl std::ops::Index<ExprId> for Program {
    type Output = Expr;

    #[inline]
    #[track_caller]
    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id]
    }
}

impl Item<'_> {
    fn root(self) -> ExprId {
        match self {
            Item::Function(function) => function.body,
            Item::TopLevel(root) => root,
        }
    }
}

impl ExprKind {
    /// Visits the expressions directly inside this one, in source order.
    #[inline]
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        match *self {
            Self::Number(_) | Self::Bool(_) | Self::Variable(_) | Self::Variant(_) => {}
            Self::Unary(_, operand) => visit(operand),
            Self::Binary(_, first, second)
            | Self::Assign { target: first, value: second }
            | Self::While { condition: first, body: second } => {
                [first, second].into_iter().for_each(visit)
            }
            Self::Call(ref call) => call.args.iter().copied().for_each(visit),
            Self::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(visit)
            }
            Self::For(ref it) => {
                [it.start, it.end].into_iter().chain(it.step).chain([it.body]).for_each(visit)
            }
            Self::Var(ref it) => {
                let initialisers = it.variables.iter().filter_map(|&(_, initial)| initial);
                initialisers.chain([it.body]).for_each(visit)
            }
        }
    }
}

impl BinaryOperator {
    /// `+ - * / %`
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder)
    }
}
