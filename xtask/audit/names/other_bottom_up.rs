//! Name analysis from the leaves up, with no symbol table for variables.
//!
//! Children have smaller ids than their parents, so one loop finds the *free* uses of variables in
//! every expression. A declaration captures the free uses of its name in the parts where it is
//! visible. What is still free at a root is unknown. The smaller of two collections is always
//! merged into the larger, which keeps the work near linear.

use std::collections::{HashMap, HashSet};
use std::mem::{swap, take};

use phasebook_core::front::ast::*;
use phasebook_core::front::*;
use phasebook_core::prim::FunctionId;
use phasebook_core::support::Table;

pub struct Names;

impl ResolveNames for Names {
    fn resolve(&self, program: &Program) -> Checked<Bindings> {
        let mut resolver = Resolver {
            program,
            types: HashMap::from(Type::BUILT_IN),
            functions: HashMap::new(),
            exprs: program.exprs.map(|_| None),
            errors: Vec::new(),
        };
        resolver.collect_definitions();
        resolver.resolve_expressions();
        let annotations = program.annotations.map(|&name| resolver.annotation(name));
        let Resolver { exprs, errors, .. } = resolver;
        if errors.is_empty() { Ok(Bindings { exprs, annotations }) } else { Err(errors) }
    }
}

/// The uses of each name that no declaration has captured yet.
#[derive(Default)]
struct Free(HashMap<Symbol, Vec<ExprId>>);

impl Free {
    fn merge(&mut self, mut other: Free) {
        if self.0.len() < other.0.len() {
            swap(self, &mut other);
        }
        for (symbol, mut more) in other.0 {
            let uses = self.0.entry(symbol).or_default();
            if uses.len() < more.len() {
                swap(uses, &mut more);
            }
            uses.append(&mut more);
        }
    }
}

struct Resolver<'a> {
    program: &'a Program,
    types: HashMap<&'a str, Type>,
    functions: HashMap<FunctionName, FunctionId>,
    exprs: Table<ExprId, Option<Binding>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    fn collect_definitions(&mut self) {
        let program = self.program;
        for (id, Enum { name, variants }) in program.enums.iter() {
            let text = self.text(*name);
            if *self.types.entry(text).or_insert(Type::Enum(id)) != Type::Enum(id) {
                self.report(ErrorKind::Duplicate, name.span);
            }
            self.require_distinct(variants.iter().copied());
        }
        for (id, Function { prototype, .. }) in program.functions.iter() {
            if *self.functions.entry(prototype.name).or_insert(id) != id {
                self.report(ErrorKind::Duplicate, prototype.name_span);
            }
        }
        for prototype in program.prototypes() {
            self.require_distinct(prototype.params.iter().map(|&id| program.variables[id].name));
        }
    }

    fn require_distinct(&mut self, names: impl Iterator<Item = Ident>) {
        let mut seen = HashSet::new();
        for name in names.filter(|name| !seen.insert(name.symbol)) {
            self.report(ErrorKind::Duplicate, name.span);
        }
    }

    fn resolve_expressions(&mut self) {
        let program = self.program;
        let mut free = program.exprs.map(|_| Free::default());
        for id in program.exprs.ids() {
            free[id] = self.expression(id, |child| take(&mut free[child]));
        }
        for function in program.functions.values() {
            for &param in &function.prototype.params {
                self.capture(param, &mut free[function.body]);
            }
        }
        for id in program.roots().flat_map(|root| free[root].0.values().flatten()) {
            self.report(ErrorKind::UnknownVariable, program[*id].span);
        }
    }

    /// Binds what can be bound at this node, and gives its free uses.
    fn expression(&mut self, id: ExprId, mut free_in: impl FnMut(ExprId) -> Free) -> Free {
        let mut free = Free::default();
        let kind = &self.program[id].kind;
        match *kind {
            ExprKind::Variable(symbol) => free.0.extend([(symbol, vec![id])]),
            ExprKind::Variant(ref it) => self.exprs[id] = self.variant(it.enumeration, it.variant),
            ExprKind::Call(ref call) => {
                let Call { callee, callee_span, ref args } = **call;
                self.exprs[id] = self.callee(callee, callee_span);
                args.iter().for_each(|&arg| free.merge(free_in(arg)));
            }
            ExprKind::For(ref it) => {
                let For { variable, start, end, step, body } = **it;
                [end, body].into_iter().chain(step).for_each(|part| free.merge(free_in(part)));
                self.capture(variable, &mut free);
                free.merge(free_in(start));
            }
            ExprKind::Var(ref it) => {
                let Var { ref variables, body } = **it;
                free = free_in(body);
                for &(variable, initial) in variables.iter().rev() {
                    self.capture(variable, &mut free);
                    free.merge(initial.map(&mut free_in).unwrap_or_default());
                }
            }
            _ => kind.for_each_child(|child| free.merge(free_in(child))),
        }
        free
    }

    fn capture(&mut self, variable: VarId, free: &mut Free) {
        let symbol = self.program.variables[variable].name.symbol;
        for id in free.0.remove(&symbol).unwrap_or_default() {
            self.exprs[id] = Some(Binding::Variable(variable));
        }
    }

    fn callee(&mut self, name: FunctionName, span: Span) -> Option<Binding> {
        let own = self.functions.get(&name).copied().map(Binding::Function);
        let found = own.or_else(|| Builtin::named(&self.program.spell(name)).map(Binding::Builtin));
        if found.is_none() {
            if self.program.externs.iter().any(|prototype| prototype.name == name) {
                self.report(ErrorKind::UndefinedExtern, span);
            } else {
                self.report(ErrorKind::UnknownFunction, span);
            }
        }
        found
    }

    fn variant(&mut self, enumeration: Ident, variant: Ident) -> Option<Binding> {
        let Some(&Type::Enum(id)) = self.types.get(self.text(enumeration)) else {
            self.report(ErrorKind::UnknownType, enumeration.span);
            return None;
        };
        let variants = &self.program.enums[id].variants;
        let place = variants.iter().position(|known| known.symbol == variant.symbol);
        if place.is_none() {
            self.report(ErrorKind::UnknownVariant, variant.span);
        }
        place.map(|place| Binding::Variant(id, place as u32))
    }

    fn annotation(&mut self, name: Ident) -> Type {
        self.types.get(self.text(name)).copied().unwrap_or_else(|| {
            self.report(ErrorKind::UnknownType, name.span);
            Type::Float
        })
    }

    fn text(&self, name: Ident) -> &'a str {
        &self.program.names[name.symbol]
    }

    fn report(&mut self, kind: ErrorKind, span: Span) {
        self.errors.push(Diagnostic::new(kind, span, kind.to_string().replace('-', " ")));
    }
}
