//! The views of a program: what it does, and what it looks like after each phase.

mod back;
mod front;
mod middle;
mod run;

use phasebook_core::front::typed;
use phasebook_core::machine;
use phasebook_core::prim::FunctionId;
use phasebook_draw::table::Table;
use phasebook_engine::stage::Stage;
use phasebook_engine::{Compiler, Failure};
use phasebook_pipeline::machine::assemble;
use phasebook_pipeline::middle::Executable;

pub use run::{behaviour, output};

use crate::{Cell, Shown, assembly, html};

/// What errors call a cell's text.
const FILE: &str = "cell.ks";

pub fn show(cell: &Cell, view: &str, compiler: &Compiler) -> Shown {
    let source = cell.source.as_str();
    let shown = match view {
        "tokens" => front::tokens(compiler, source),
        "ast" => compiler.show(source, Stage::Ast).map(html::code),
        "tree" | "types" => compiler.draw_tree(source, view == "types").map(html::drawing),
        "names" => front::names(compiler, source),
        _ => {
            let subject = Subject { cell, compiler, program: compile(compiler, source)? };
            match view {
                "output" => {
                    return output(&behaviour(
                        compiler,
                        &subject.program,
                        cell.parsed_setting("engine")?,
                    )?);
                }
                "tests" => {
                    return run::tests(compiler, &subject.program, cell.parsed_setting("engine")?);
                }
                _ => subject.show(view),
            }
        }
    };
    shown.map_err(|failure| failure.render(FILE, source, false))
}

pub fn compile(compiler: &Compiler, source: &str) -> Result<typed::Program, String> {
    compiler.compile(source).map_err(|failure| failure.render(FILE, source, false))
}

/// A cell whose program has passed the front end.
struct Subject<'a> {
    cell: &'a Cell,
    compiler: &'a Compiler,
    program: typed::Program,
}

type Viewed = Result<String, Failure>;

impl Subject<'_> {
    fn show(&self, view: &str) -> Viewed {
        let Subject { compiler, program, cell } = self;
        let only = cell.setting("function");
        if !only.is_empty() && program.functions.values().all(|function| function.name != only) {
            return Err(Failure::Unavailable(format!("there is no function `{only}` to show")));
        }
        Ok(match view {
            "cfg" => self.control_flow()?,
            "dominators" => self.dominators()?,
            "passes" => self.pass_by_pass()?,
            "costs" => self.costs()?,
            "opt" => self.listing(self.optimised()?),
            "plain-bytecode" => self.listing(
                compiler.phases.middle.bytecode.compile_to_bytecode(&compiler.anf(program)?),
            ),
            "plain-asm" => self.listing(self.plain_code()?),
            "peephole" => self.peephole()?,
            "selected" => self.listing(self.selected()?),
            "liveness" => self.liveness()?,
            "allocated" => self.listing(self.allocated()?),
            "scheduled" => self.scheduled()?,
            "bytes" => assembly::bytes(&compiler.machine_code(program)?, only),
            "sizes" => self.sizes()?,
            stage => {
                self.listing(compiler.show(&cell.source, stage.parse().map_err(Failure::Broken)?)?)
            }
        })
    }

    fn sizes(&self) -> Viewed {
        let Subject { compiler, program, cell } = self;
        let (anf, bytecode) = (compiler.anf(program)?, compiler.bytecode(program)?);
        let code = |name, code: machine::Program| {
            let instructions = code.functions.values().flat_map(|function| &function.code);
            let count = instructions
                .filter(|inst| !matches!(inst, machine::Inst::Label(_) | machine::Inst::Align))
                .count();
            (name, count, "instructions", Some(assemble(&code).bytes().len()))
        };
        let levels = [
            (
                "source",
                compiler.phases.front.lexer.lex(&cell.source)?.tokens.len() - 1,
                "tokens",
                Some(cell.source.len()),
            ),
            (
                "typed tree",
                program.functions.values().map(|function| function.nodes.len()).sum(),
                "nodes",
                None,
            ),
            (
                "A-normal form",
                anf.functions.values().map(|function| function.body.size()).sum(),
                "bindings",
                None,
            ),
            ("SSA, optimised", compiler.optimised(program)?.size(), "instructions", None),
            (
                "bytecode",
                bytecode.size(),
                "instructions",
                Some(Executable::load(&bytecode)?.size_in_bytes()),
            ),
            code("x86-64, plain", self.plain_code()?),
            code("x86-64, optimised", compiler.machine_code(program)?),
        ];
        let row = |(name, count, unit, bytes): (&str, usize, &str, Option<usize>)| {
            [
                name.to_owned(),
                count.to_string(),
                unit.to_owned(),
                bytes.map(|bytes| bytes.to_string()).unwrap_or_default(),
            ]
        };
        Ok(Table::new(["level", "size", "in", "bytes"])
            .align_right([1, 3])
            .with_rows(levels.map(row))
            .html())
    }

    fn listing(&self, dump: impl ToString) -> String {
        html::code(self.excerpt(dump))
    }

    /// The chosen function's part of a dump, or all of it.
    fn excerpt(&self, dump: impl ToString) -> String {
        let (dump, name) = (dump.to_string(), self.cell.setting("function"));
        let heads = [format!("fn @{name}("), format!("@ks.{name}("), format!("ks.{name}:")];
        let opens = |line: &str| {
            !line.starts_with([' ', '\t']) && heads.iter().any(|head| line.contains(head))
        };
        let mut lines = dump.split_inclusive('\n').skip_while(|line| !opens(line));
        let Some(head) = lines.next() else { return dump };
        let (end, closing) =
            if head.trim_end().ends_with('{') { ("}\n", "}\n") } else { ("\n", "") };
        [head].into_iter().chain(lines.take_while(|&line| line != end)).chain([closing]).collect()
    }

    /// The function to draw: the chosen one, or else the first.
    fn focus(&self) -> FunctionId {
        let chosen =
            self.program.functions.iter().find(|(_, it)| it.name == self.cell.setting("function"));
        chosen.map_or(FunctionId(0), |(id, _)| id)
    }
}
