//! From source text to A-normal form.

use phasebook_core::front::{
    Attributed, CheckTypes, Checked, Diagnostic, ErrorKind, Interpret, Lex, Lines, Normalize,
    Parse, ParseText, ResolveNames, ast, typed,
};
use phasebook_protocol::task::peg;
use phasebook_protocol::{Fault, decode, encode};
pub use phasebook_sema::TOP_LEVEL;
use phasebook_syntax::{OnePass, TwoThreads};

/// Only so many of a program's errors are kept: past these, most follow from earlier ones.
pub const MAX_ERRORS: usize = 50;

/// From so many bytes of source on, a thread for the lexer saves more time than it takes to start.
pub const TWO_THREADS_FROM: usize = 128 << 10;

phases! {
    Front {
        lexer: Lex = phasebook_syntax::Lexer,
        parser: Parse = phasebook_syntax::Parser,
        peg: ParseText = phasebook_syntax::Peg,
        names: ResolveNames = phasebook_sema::Names,
        types: CheckTypes = phasebook_sema::Types,
        interp: Interpret = phasebook_interp::Interp,
        anf: Normalize = phasebook_anf::Anf,
    }
}

pub enum Parser {
    Descent,
    Peg,
}

impl Front {
    pub fn parse(&self, source: &str) -> Checked<ast::Program> {
        within_depth(self.parse_unverified(source, Parser::Descent)?)
    }

    /// A student's parser may give anything, so its tree must be verified before it is used.
    pub fn parse_unverified(&self, source: &str, parser: Parser) -> Checked<ast::Program> {
        match parser {
            Parser::Descent => self.lexer.lex(source).and_then(|it| self.parser.parse(&it)),
            Parser::Peg => self.peg.parse_text(source),
        }
        .map_err(in_source_order)
    }

    pub fn analyse(&self, source: &str) -> Checked<Attributed> {
        self.attribute(source, self.parse(source)?)
    }

    /// Analyses a program that was parsed from `source`.
    pub fn attribute(&self, source: &str, program: ast::Program) -> Checked<Attributed> {
        each_enum_has_an_id(&program)?;
        let bindings = self.names.resolve(&program).map_err(|errors| {
            let mut errors = in_source_order(errors);
            phasebook_sema::suggest_spellings(source, &program, &mut errors);
            errors
        })?;
        let types = self.types.check(&program, &bindings).map_err(in_source_order)?;
        let tree = Attributed { program, bindings, types };
        phasebook_sema::check_consistency(&tree).map_err(in_source_order)?;
        Ok(tree)
    }

    pub fn compile(&self, source: &str) -> Checked<typed::Program> {
        Ok(elaborate(source, &self.analyse(source)?))
    }
}

/// What [`Front::parse`] gives with the reference's lexer and parser, without a list of tokens.
pub fn parse_in_one_pass(source: &str) -> Checked<ast::Program> {
    let parser: &dyn ParseText =
        if source.len() < TWO_THREADS_FROM { &OnePass } else { &TwoThreads };
    let program = parser.parse_text(source).map_err(in_source_order)?;
    // Each level takes at least a byte, so only a long item can be deep.
    let is_long = |root| program[root].span.range().len() >= ast::MAX_NESTING;
    if program.roots().any(is_long) { within_depth(program) } else { Ok(program) }
}

/// Refuses a tree that is too deep for the later phases to recurse over.
pub fn within_depth(program: ast::Program) -> Checked<ast::Program> {
    match program.too_deep() {
        Some(id) => Err(vec![Diagnostic::too_deep(program[id].span)]),
        None => Ok(program),
    }
}

fn each_enum_has_an_id(program: &ast::Program) -> Checked<()> {
    let Some(extra) = program.enums.values().nth(ast::MAX_ENUMS) else { return Ok(()) };
    let message = format!("a program has at most {} enums", ast::MAX_ENUMS);
    Err(vec![Diagnostic::new(ErrorKind::TooManyEnums, extra.name.span, message)])
}

/// The typed tree of a program that was analysed from `source`.
pub fn elaborate(source: &str, tree: &Attributed) -> typed::Program {
    phasebook_sema::elaborate(tree, &Lines::new(source))
}

fn in_source_order(mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
    errors.sort_by_key(|error| error.span.start);
    errors.truncate(MAX_ERRORS);
    errors
}

/// Answers the questions of `peg` with a student's grammar, or says why pest refuses it.
pub fn peg_solver(grammar: &str) -> Result<impl Fn(&str) -> Result<String, Fault> + use<>, String> {
    let parser = phasebook_syntax::peg::Interpreted::new(grammar)?;
    Ok(move |line: &str| {
        let question: peg::Question = decode(line).map_err(Fault::Checker)?;
        let misfit = |why| Fault::Crash(format!("the parse tree has the wrong shape: {why}"));
        Ok(encode(&parser.parse_text(&question.source).map_err(misfit)?))
    })
}
