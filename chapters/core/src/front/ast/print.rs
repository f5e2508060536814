//! The syntax tree as S-expressions, with or without its types.

use std::fmt;

use super::{AnnotationId, ExprId, ExprKind, Ident, Program, Prototype, VarId};
use crate::front::Types;
use crate::front::sexp::Sexp;

impl Program {
    /// The enums, externs, functions and top-level expressions, in that order. With `types`, every
    /// variable and expression is marked, as in `(+:int n:int 1:int)`.
    pub fn sexps(&self, types: Option<&Types>) -> Vec<Sexp> {
        let printer = Printer { program: self, types };
        let enums = self.enums.values().map(|enumeration| {
            let names = std::iter::once(&enumeration.name).chain(&enumeration.variants);
            Sexp::node("enum", names.map(|&name| Sexp::word(printer.text(name))))
        });
        let externs =
            self.externs.iter().map(|prototype| Sexp::node("extern", printer.prototype(prototype)));
        let functions = self.functions.values().map(|function| {
            let parts = printer
                .prototype(&function.prototype)
                .into_iter()
                .chain([printer.expr(function.body)]);
            Sexp::node(if function.is_pub { "pub-def" } else { "def" }, parts)
        });
        let top_level = self.top_level.iter().map(|&id| printer.expr(id));
        enums.chain(externs).chain(functions).chain(top_level).collect()
    }

    pub fn sexp(&self, id: ExprId) -> Sexp {
        Printer { program: self, types: None }.expr(id)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.sexps(None).iter().try_for_each(|item| writeln!(f, "{item}"))
    }
}

struct Printer<'a> {
    program: &'a Program,
    types: Option<&'a Types>,
}

impl Printer<'_> {
    /// The result's type is joined to the name: `gcd:int (a:int b:int)`.
    fn prototype(&self, prototype: &Prototype) -> [Sexp; 2] {
        let params = prototype.params.iter().map(|&param| self.variable(param));
        [
            self.annotated(&self.program.spell(prototype.name), prototype.result),
            Sexp::List(params.collect()),
        ]
    }

    fn expr(&self, id: ExprId) -> Sexp {
        let kind = &self.program[id].kind;
        let mut parts = Vec::new();
        let head = match kind {
            ExprKind::Number(number) => number.to_string(),
            ExprKind::Bool(truth) => truth.to_string(),
            ExprKind::Variable(symbol) => self.program.names[*symbol].clone(),
            ExprKind::Variant(it) => {
                format!("{}.{}", self.text(it.enumeration), self.text(it.variant))
            }
            ExprKind::Unary(operator, _) => operator.to_string(),
            ExprKind::Binary(operator, ..) => operator.to_string(),
            ExprKind::Assign { .. } => "=".into(),
            ExprKind::If { .. } => "if".into(),
            ExprKind::While { .. } => "while".into(),
            ExprKind::Call(call) => {
                parts.push(Sexp::Word(self.program.spell(call.callee)));
                "call".into()
            }
            ExprKind::For(it) => {
                parts.push(self.variable(it.variable));
                "for".into()
            }
            ExprKind::Var(it) => {
                parts.extend(it.variables.iter().map(|&(variable, initial)| {
                    Sexp::node(self.variable(variable), initial.map(|initial| self.expr(initial)))
                }));
                parts.push(self.expr(it.body));
                return Sexp::node(self.typed("var".into(), id), parts);
            }
        };
        kind.for_each_child(|child| parts.push(self.expr(child)));
        let head = self.typed(head, id);
        if parts.is_empty() { Sexp::Word(head) } else { Sexp::node(head, parts) }
    }

    fn typed(&self, head: String, id: ExprId) -> String {
        match self.types {
            Some(types) => format!("{head}:{}", types.exprs[id].name(self.program)),
            None => head,
        }
    }

    fn variable(&self, id: VarId) -> Sexp {
        let variable = self.program.variables[id];
        let name = self.text(variable.name);
        match self.types {
            Some(types) => Sexp::Word(format!("{name}:{}", types.variables[id].name(self.program))),
            None => self.annotated(name, variable.annotation),
        }
    }

    fn annotated(&self, name: &str, annotation: Option<AnnotationId>) -> Sexp {
        match annotation {
            Some(id) => Sexp::Word(format!("{name}:{}", self.text(self.program.annotations[id]))),
            None => Sexp::word(name),
        }
    }

    fn text(&self, name: Ident) -> &str {
        &self.program.names[name.symbol]
    }
}
