//! Name analysis: binds every use of a name to its declaration.
//!
//! Functions and types may be used before they are defined, so a first pass collects them. A second
//! walks each body. The symbol table is one slot per symbol, holding its innermost declaration, and
//! a log of what each declaration hid; so a look-up takes constant time, however deep the scopes.

use phasebook_core::front::ast::{
    EnumId, ExprId, ExprKind, For, FunctionName, Ident, Item, Program, VarId,
};
use phasebook_core::front::{
    Binding, Bindings, Builtin, Checked, Diagnostic, ErrorKind, ResolveNames, Span, Symbol, Type,
};
use phasebook_core::support::{FxHashMap, FxHashSet, Table};

pub struct Names;

impl ResolveNames for Names {
    fn resolve(&self, program: &Program) -> Checked<Bindings> {
        let mut resolver = Resolver::new(program);
        resolver.collect_types();
        resolver.collect_functions();
        let annotations = program.annotations.map(|&name| resolver.type_named(name));
        for prototype in &program.externs {
            resolver.function(&prototype.params, None);
        }
        for item in program.items() {
            match item {
                Item::Function(it) => resolver.function(&it.prototype.params, Some(it.body)),
                Item::TopLevel(id) => resolver.expr(id),
            }
        }

        let Resolver { exprs, errors, .. } = resolver;
        if errors.is_empty() { Ok(Bindings { exprs, annotations }) } else { Err(errors) }
    }
}

/// What a name means everywhere, and where it was defined, if it was.
type Global<Meaning> = Option<(Meaning, Span)>;

struct Resolver<'a> {
    program: &'a Program,
    enums: Table<Symbol, Global<EnumId>>,
    variants: FxHashMap<(EnumId, Symbol), Global<Binding>>,
    functions: Table<Symbol, Global<Binding>>,
    operators: FxHashMap<FunctionName, Global<Binding>>,
    externs: FxHashSet<FunctionName>,
    innermost: Table<Symbol, Option<VarId>>,
    /// For each declaration in scope, its name and the declaration that it hides.
    hidden: Vec<(Symbol, Option<VarId>)>,
    exprs: Table<ExprId, Option<Binding>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Resolver<'a> {
    fn new(program: &'a Program) -> Self {
        Resolver {
            program,
            enums: program.names.map(|_| None),
            variants: FxHashMap::default(),
            functions: program.names.map(|_| None),
            operators: FxHashMap::default(),
            externs: program.externs.iter().map(|prototype| prototype.name).collect(),
            innermost: program.names.map(|_| None),
            hidden: Vec::new(),
            exprs: program.exprs.map(|_| None),
            errors: Vec::new(),
        }
    }

    fn collect_types(&mut self) {
        for (id, enumeration) in self.program.enums.iter() {
            let Ident { symbol, span } = enumeration.name;
            if self.built_in_type(symbol).is_some() {
                let message = format!("`{}` is a built-in type", self.program.names[symbol]);
                self.errors.push(Diagnostic::new(ErrorKind::Duplicate, span, message));
            } else if let Err(first) = define(&mut self.enums[symbol], id, span) {
                self.duplicate(&self.program.names[symbol], span, first);
            }
            for (index, &Ident { symbol, span }) in (0..).zip(&enumeration.variants) {
                let slot = self.variants.entry((id, symbol)).or_default();
                if let Err(first) = define(slot, Binding::Variant(id, index), span) {
                    self.duplicate(&self.program.names[symbol], span, first);
                }
            }
        }
    }

    fn collect_functions(&mut self) {
        for (id, function) in self.program.functions.iter() {
            let (name, span) = (function.prototype.name, function.prototype.name_span);
            if let Err(first) = define(self.function_slot(name), Binding::Function(id), span) {
                self.duplicate(&self.program.spell(name), span, first);
            }
        }
    }

    fn function_slot(&mut self, name: FunctionName) -> &mut Global<Binding> {
        match name {
            FunctionName::Named(symbol) => &mut self.functions[symbol],
            operator => self.operators.entry(operator).or_default(),
        }
    }

    fn function(&mut self, params: &[VarId], body: Option<ExprId>) {
        for &param in params {
            let Ident { symbol, span } = self.program.variables[param].name;
            match self.innermost[symbol].map(|first| self.program.variables[first].name.span) {
                Some(first) => self.duplicate(&self.program.names[symbol], span, first),
                None => self.declare(param),
            }
        }
        body.into_iter().for_each(|body| self.expr(body));
        self.leave_scope(0);
    }

    fn expr(&mut self, id: ExprId) {
        let expr = &self.program[id];
        let scope = self.hidden.len();
        match expr.kind {
            ExprKind::Variable(symbol) => {
                let variable = self.variable(Ident { symbol, span: expr.span });
                self.exprs[id] = variable.map(Binding::Variable);
            }
            ExprKind::Variant(ref it) => self.exprs[id] = self.variant(it.enumeration, it.variant),
            ExprKind::Call(ref call) => {
                self.exprs[id] = self.callee(call.callee, call.callee_span);
                call.args.iter().for_each(|&arg| self.expr(arg));
            }
            ExprKind::For(ref it) => {
                let For { variable, start, end, step, body } = **it;
                self.expr(start);
                self.declare(variable);
                [end].into_iter().chain(step).chain([body]).for_each(|part| self.expr(part));
                self.leave_scope(scope);
            }
            ExprKind::Var(ref it) => {
                for &(variable, initial) in &it.variables {
                    // In `var a = a + 1` the initialiser sees the outer `a`.
                    initial.into_iter().for_each(|initial| self.expr(initial));
                    self.declare(variable);
                }
                self.expr(it.body);
                self.leave_scope(scope);
            }
            _ => expr.kind.for_each_child(|child| self.expr(child)),
        }
    }

    fn declare(&mut self, variable: VarId) {
        let symbol = self.program.variables[variable].name.symbol;
        self.hidden.push((symbol, self.innermost[symbol].replace(variable)));
    }

    /// Undoes every declaration but the first `kept`, latest first.
    fn leave_scope(&mut self, kept: usize) {
        for (symbol, outer) in self.hidden.drain(kept..).rev() {
            self.innermost[symbol] = outer;
        }
    }

    fn variable(&mut self, name: Ident) -> Option<VarId> {
        let found = self.innermost[name.symbol];
        found.or_else(|| self.unknown(ErrorKind::UnknownVariable, "variable", name))
    }

    fn variant(&mut self, enumeration: Ident, variant: Ident) -> Option<Binding> {
        let Some((id, _)) = self.enums[enumeration.symbol] else {
            return self.unknown(ErrorKind::UnknownType, "enum", enumeration);
        };
        let slot = self.variants.get(&(id, variant.symbol)).copied().flatten();
        let found = slot.map(|(binding, _)| binding);
        found.or_else(|| self.unknown(ErrorKind::UnknownVariant, "variant", variant))
    }

    fn callee(&mut self, name: FunctionName, span: Span) -> Option<Binding> {
        if let Some((binding, _)) = *self.function_slot(name) {
            return Some(binding);
        }
        let spelling = self.program.spell(name);
        if let Some(builtin) = Builtin::named(&spelling) {
            // Remembered, so that the next call is one look-up.
            *self.function_slot(name) = Some((Binding::Builtin(builtin), span));
            return Some(Binding::Builtin(builtin));
        }
        let (kind, message) = if self.externs.contains(&name) {
            (ErrorKind::UndefinedExtern, format!("`{spelling}` is declared, but never defined"))
        } else {
            (ErrorKind::UnknownFunction, format!("cannot find the function `{spelling}`"))
        };
        self.errors.push(Diagnostic::new(kind, span, message));
        None
    }

    fn type_named(&mut self, name: Ident) -> Type {
        let own = || self.enums[name.symbol].map(|(id, _)| Type::Enum(id));
        let found = self.built_in_type(name.symbol).or_else(own);
        found.or_else(|| self.unknown(ErrorKind::UnknownType, "type", name)).unwrap_or(Type::Float)
    }

    fn built_in_type(&self, symbol: Symbol) -> Option<Type> {
        let written = &self.program.names[symbol];
        Type::BUILT_IN.into_iter().find_map(|(name, found)| (name == written).then_some(found))
    }

    fn unknown<T>(&mut self, kind: ErrorKind, what: &str, name: Ident) -> Option<T> {
        let message = format!("cannot find the {what} `{}`", self.program.names[name.symbol]);
        self.errors.push(Diagnostic::new(kind, name.span, message));
        None
    }

    fn duplicate(&mut self, name: &str, span: Span, first: Span) {
        let error =
            Diagnostic::new(ErrorKind::Duplicate, span, format!("`{name}` is defined twice"))
                .label(span, "defined again here")
                .label(first, "first defined here");
        self.errors.push(error);
    }
}

/// Adds a definition, or gives the place of the one that is already there.
fn define<Meaning>(slot: &mut Global<Meaning>, meaning: Meaning, span: Span) -> Result<(), Span> {
    if let Some((_, first)) = slot {
        return Err(*first);
    }
    *slot = Some((meaning, span));
    Ok(())
}
