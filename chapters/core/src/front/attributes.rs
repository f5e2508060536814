//! What analysis attaches to the syntax tree: the meaning of each name, the type of each node.

use serde::{Deserialize, Serialize};

use super::ast::{AnnotationId, EnumId, ExprId, Program, VarId};
use crate::prim::{FunctionId, Routine};
use crate::support::Table;

/// The attributed tree.
#[derive(Clone, Debug)]
pub struct Attributed {
    pub program: Program,
    pub bindings: Bindings,
    pub types: Types,
}

/// What every name means. Each table is as long as the program's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bindings {
    /// `Some` for each variable, variant and call; `None` for other expressions.
    pub exprs: Table<ExprId, Option<Binding>>,
    pub annotations: Table<AnnotationId, Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    Variable(VarId),
    /// An enum, and the variant's place in it, from 0.
    Variant(EnumId, u32),
    Function(FunctionId),
    Builtin(Builtin),
}

/// The type of everything. Each table is as long as the program's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Types {
    pub exprs: Table<ExprId, Type>,
    /// The parameters of an `extern` included.
    pub variables: Table<VarId, Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Type {
    Float,
    Int,
    Bool,
    Enum(EnumId),
}

/// A function that every program has, unless it defines that name itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Builtin {
    /// `putchard`, `printd`, `sin` and the rest of mathematics. Each argument fits `float`.
    Routine(Routine),
    /// `putd(a)`, for any type. It expects none.
    Put,
    /// `assert(c)`, for a condition.
    Assert,
    /// `assert_eq(a, b)`, which is typed as `a == b` is.
    AssertEq,
    /// `float(a)`, for anything but an enum. It expects no type.
    ToFloat,
    /// `int(a)`, for anything but an enum. It expects no type.
    ToInt,
}

impl Bindings {
    /// The type that an annotation names, or `float` where there is none.
    pub fn declared(&self, annotation: Option<AnnotationId>) -> Type {
        annotation.map_or(Type::Float, |id| self.annotations[id])
    }

    /// The declaration that a variable refers to. Panics on any other expression.
    #[inline]
    #[track_caller]
    pub fn variable(&self, id: ExprId) -> VarId {
        match self.exprs[id] {
            Some(Binding::Variable(variable)) => variable,
            other => panic!("{id} is bound to {other:?}, not to a variable"),
        }
    }
}

impl Type {
    /// The types that every program has, by name.
    pub const BUILT_IN: [(&str, Type); 3] =
        [("float", Type::Float), ("int", Type::Int), ("bool", Type::Bool)];

    pub fn name(self, program: &Program) -> &str {
        match self {
            Type::Float => "float",
            Type::Int => "int",
            Type::Bool => "bool",
            Type::Enum(id) => &program.names[program.enums[id].name.symbol],
        }
    }

    /// `float` for `bool`; any other type is itself.
    pub fn widened(self) -> Type {
        if self == Type::Bool { Type::Float } else { self }
    }
}

impl Builtin {
    /// Every built-in function, with its name.
    pub fn all() -> impl Iterator<Item = (&'static str, Builtin)> {
        let routines = Routine::all()
            .filter(|routine| {
                matches!(routine, Routine::Math(_) | Routine::PutChar | Routine::PrintFixed)
            })
            .map(|routine| (routine.name(), Builtin::Routine(routine)));
        routines.chain([
            ("putd", Builtin::Put),
            ("assert", Builtin::Assert),
            ("assert_eq", Builtin::AssertEq),
            ("float", Builtin::ToFloat),
            ("int", Builtin::ToInt),
        ])
    }

    pub fn named(name: &str) -> Option<Builtin> {
        Builtin::all().find(|&(own_name, _)| own_name == name).map(|(_, builtin)| builtin)
    }

    pub fn arity(self) -> usize {
        match self {
            Builtin::Routine(routine) => routine.params().len(),
            Builtin::AssertEq => 2,
            Builtin::Put | Builtin::Assert | Builtin::ToFloat | Builtin::ToInt => 1,
        }
    }
}

impl std::fmt::Display for Attributed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.program.sexps(Some(&self.types)).iter().try_for_each(|item| writeln!(f, "{item}"))
    }
}
