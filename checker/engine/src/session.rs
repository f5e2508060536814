//! What a read-evaluate-print loop remembers.
//!
//! The language has no global variables, so that is only definitions. They are kept as text, and
//! each input is compiled after all of it, so it sees the operators declared so far. The front end
//! takes microseconds per definition; only what the input can reach goes on to a back end.

use std::collections::HashMap;

use phasebook_core::front::ast::{self, ExprKind, FunctionName, Ident, Var, Variable};
use phasebook_core::front::{Attributed, Builtin, Diagnostic, ErrorKind, Span, Symbol, typed};
use phasebook_core::prim::{FunctionId, Position};
use phasebook_core::runtime::Trap;
use phasebook_pipeline::front::elaborate;

use crate::prune::{reachable, restrict};
use crate::{Compiler, Failure, render_diagnostic};

/// Keeps one input's last expression from running on into the next input.
const SEPARATOR: &str = "\n;\n";

#[derive(Clone, Default)]
pub struct Session {
    text: String,
    inputs: Vec<Input>,
}

#[derive(Clone)]
struct Input {
    name: String,
    span: Span,
    lines_before: u32,
}

/// An input that compiled. [`Session::with`] made the session that it belongs to.
pub struct Compiled {
    /// Every definition in force, and the input's own top-level expressions.
    pub tree: Attributed,
    /// Those expressions, and what they can reach.
    pub program: typed::Program,
    /// The functions and enums that the input defines.
    pub defined: Vec<String>,
    pub declares_anything: bool,
}

impl Session {
    /// This session with one more input, which errors will call `name`. To forget the input, drop it.
    pub fn with(&self, name: &str, input: &str) -> Session {
        let span = Span::new(
            self.text.len() + SEPARATOR.len(),
            self.text.len() + SEPARATOR.len() + input.len(),
        );
        let text = [&self.text, SEPARATOR, input].concat();
        let lines_before = text[..span.range().start].matches('\n').count() as u32;
        let input = Input { name: name.to_owned(), span, lines_before };
        Session { text, inputs: self.inputs.iter().cloned().chain([input]).collect() }
    }

    /// For looking at `input`, which is some code or just a function's name: the session to compile,
    /// and the functions that are meant.
    pub fn about(&self, compiler: &Compiler, name: &str, input: &str) -> (Session, Vec<String>) {
        let functions_since = |session: &Session, first_input: usize| -> Vec<String> {
            let program = session.parse(compiler).unwrap_or_default();
            let prototypes = program.functions.values().map(|function| &function.prototype);
            prototypes
                .filter(|own| session.input_at(own.name_span) >= first_input)
                .map(|own| program.spell(own.name))
                .collect()
        };
        let unchanged = self.with(name, "");
        if functions_since(&unchanged, 0).iter().any(|function| function == input) {
            return (unchanged, vec![input.to_owned()]);
        }
        let session = self.with(name, input);
        let functions = functions_since(&session, self.inputs.len());
        (session, functions)
    }

    /// Every definition in force, and the last input's top-level expressions.
    pub fn parse(&self, compiler: &Compiler) -> Result<ast::Program, Failure> {
        let mut program = compiler.parse(&self.text)?;
        self.drop_superseded(&mut program);
        Ok(program)
    }

    /// Compiles the last input. Functions named in `also` are kept even if it does not call them.
    pub fn compile(&self, compiler: &Compiler, also: &[String]) -> Result<Compiled, Failure> {
        let mut program = self.parse(compiler)?;
        let is_new = |span: Span| self.input_at(span) == self.inputs.len() - 1;
        let functions = program.functions.values().map(|function| &function.prototype);
        let enums = program
            .enums
            .values()
            .map(|enumeration| enumeration.name)
            .filter(|name| is_new(name.span));
        let defined: Vec<_> = (enums.map(|name| program.names[name.symbol].clone()))
            .chain(functions.filter(|own| is_new(own.name_span)).map(|own| program.spell(own.name)))
            .collect();
        let declares_anything =
            !defined.is_empty() || program.externs.iter().any(|own| is_new(own.name_span));

        let first_stand_in = program.functions.next_id();
        add_stand_ins(&mut program);
        let tree = compiler.phases.front.attribute(&self.text, program)?;
        let whole = elaborate(&self.text, &tree);
        let reached = reachable(&whole, [whole.main()]);
        if let Some(id) = reached.iter().find(|id| (first_stand_in..whole.main()).contains(id)) {
            let prototype = &tree.program.functions[id].prototype;
            let message = format!(
                "`{}` is declared, but not yet defined",
                tree.program.spell(prototype.name)
            );
            return Err(vec![Diagnostic::new(
                ErrorKind::UndefinedExtern,
                prototype.name_span,
                message,
            )]
            .into());
        }
        let asked_for = |&id: &FunctionId| {
            also.contains(&tree.program.spell(tree.program.functions[id].prototype.name))
        };
        let kept =
            reachable(&whole, tree.program.functions.ids().filter(asked_for).chain([whole.main()]));
        Ok(Compiled { program: restrict(whole, &kept), tree, defined, declares_anything })
    }

    /// Whether the last input stops in the middle of an item, so that another line may complete it.
    pub fn is_unfinished(&self, failure: &Failure) -> bool {
        let at_the_end = |error: &Diagnostic| {
            error.kind == ErrorKind::Syntax && error.span.range().start == self.text.len()
        };
        matches!(failure, Failure::Rejected(errors) if errors.first().is_some_and(at_the_end))
    }

    /// Shows each error in the input where it is, which a redefinition can make an earlier one.
    pub fn render(&self, failure: &Failure, colour: bool) -> String {
        let Failure::Rejected(errors) = failure else { return failure.render("", "", colour) };
        let render = |error: &Diagnostic| {
            let index = self.input_at(error.span);
            let Input { name, span: whole, .. } = &self.inputs[index];
            let shift = |span: Span| Span {
                start: span.start.saturating_sub(whole.start),
                end: span.end.saturating_sub(whole.start),
            };
            let here = error.labels.iter().filter(|(span, _)| self.input_at(*span) == index);
            let labels = here.map(|(span, remark)| (shift(*span), remark.clone())).collect();
            let mut error = Diagnostic { span: shift(error.span), labels, ..error.clone() };
            if index + 1 < self.inputs.len() && error.kind != ErrorKind::UndefinedExtern {
                error = error.help(
                    "your input would break this earlier definition: redefine both in one input",
                );
            }
            render_diagnostic(&error, name, &self.text[whole.range()], colour)
        };
        errors.iter().map(render).collect::<Vec<_>>().join("\n\n")
    }

    pub fn report(&self, trap: &Trap) -> String {
        let line = trap.position().map_or(u32::MAX, |at| at.line);
        let input = &self.inputs
            [self.inputs.partition_point(|input| input.lines_before < line).saturating_sub(1)];
        let shift =
            |at: &Position| Position { line: at.line.saturating_sub(input.lines_before), ..*at };
        match trap {
            Trap::DivisionByZero(at) => Trap::DivisionByZero(shift(at)),
            Trap::AssertionFailed(at, values) => Trap::AssertionFailed(shift(at), values.clone()),
            other => other.clone(),
        }
        .report(&input.name)
    }

    /// Keeps of each name only what the latest input to define it says. Two definitions in one
    /// input are still an error.
    fn drop_superseded(&self, program: &mut ast::Program) {
        let function = |prototype: &ast::Prototype| {
            (Defined::Function(prototype.name), self.input_at(prototype.name_span))
        };
        let enumeration =
            |own: &ast::Enum| (Defined::Enum(own.name.symbol), self.input_at(own.name.span));
        let definitions = program.functions.values().map(|own| function(&own.prototype));
        let latest: HashMap<_, _> =
            definitions.chain(program.enums.values().map(enumeration)).collect();
        let stands = |(name, input): (Defined, usize)| {
            latest.get(&name).is_none_or(|&latest| input >= latest)
        };

        program.functions =
            program.functions.drain().filter(|own| stands(function(&own.prototype))).collect();
        program.enums = program.enums.drain().filter(|own| stands(enumeration(own))).collect();
        program.externs.retain(|own| stands(function(own)));
        program
            .top_level
            .retain(|&id| self.input_at(program.exprs[id].span) == self.inputs.len() - 1);
    }

    fn input_at(&self, span: Span) -> usize {
        self.inputs.partition_point(|input| input.span.start <= span.start).saturating_sub(1)
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Defined {
    Function(FunctionName),
    Enum(Symbol),
}

/// Gives each undefined `extern` a body, so that mutually recursive functions can come one by one.
fn add_stand_ins(program: &mut ast::Program) {
    for prototype in program.externs.clone() {
        let is_defined =
            program.functions.values().any(|function| function.prototype.name == prototype.name);
        if !is_defined && Builtin::named(&program.spell(prototype.name)).is_none() {
            // `var zero: Result in zero`
            let (symbol, span) = (program.names.push(String::new()), prototype.name_span);
            let zero = program
                .variables
                .push(Variable { name: Ident { symbol, span }, annotation: prototype.result });
            let body = program.add(ExprKind::Variable(symbol), span);
            let body = program
                .add(ExprKind::Var(Box::new(Var { variables: vec![(zero, None)], body })), span);
            program.functions.push(ast::Function { is_pub: false, prototype, body });
        }
    }
}
