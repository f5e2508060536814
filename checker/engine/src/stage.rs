//! A program as it stands after each phase.

use phasebook_core::front::sexp::Sexp;
use phasebook_core::front::{Attributed, typed};
use phasebook_core::middle::ssa;
use phasebook_core::recorder::record;
use phasebook_core::runtime::Trap;
use phasebook_draw::graph::Graph;
use phasebook_draw::theory::forest;
use phasebook_pipeline::front::elaborate;
use phasebook_pipeline::middle::{self, Pass};

use crate::{Compiler, Engine, Failure};

/// Steps are counted only for programs that take no more than this.
pub const MAX_COUNTED_STEPS: u64 = 50_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Tokens,
    Ast,
    Attributed,
    Typed,
    Anf,
    Ssa,
    Opt,
    Bytecode,
    Asm,
    Llvm,
    LlvmOpt,
}

/// The program after one pass, or before the first.
pub struct PassResult {
    pub pass: Option<Pass>,
    pub program: ssa::Program,
    /// The instructions that the top level executes, if it ends within [`MAX_COUNTED_STEPS`].
    pub steps: Option<u64>,
}

impl Compiler {
    /// The text form of `source` at `stage`.
    pub fn show(&self, source: &str, stage: Stage) -> Result<String, Failure> {
        Ok(match stage {
            Stage::Tokens => self.phases.front.lexer.lex(source)?.to_string(),
            Stage::Ast => self.parse(source)?.to_string(),
            _ => {
                let tree = self.analyse(source)?;
                self.show_analysed(&tree, &elaborate(source, &tree), stage)?
            }
        })
    }

    /// Like [`show`](Self::show), for the stages that need no source text.
    pub fn show_analysed(
        &self,
        tree: &Attributed,
        program: &typed::Program,
        stage: Stage,
    ) -> Result<String, Failure> {
        Ok(match stage {
            Stage::Tokens | Stage::Ast => tree.program.to_string(),
            Stage::Attributed => tree.to_string(),
            Stage::Typed => program.to_string(),
            Stage::Anf => self.anf(program)?.to_string(),
            Stage::Ssa => self.phases.middle.optimise(&self.anf(program)?, &[])?.to_string(),
            Stage::Opt => self.optimised(program)?.to_string(),
            Stage::Bytecode => self.bytecode(program)?.to_string(),
            Stage::Asm => self.machine_code(program)?.to_string(),
            Stage::Llvm => self.llvm_module(program)?.1,
            Stage::LlvmOpt => {
                let (llvm, ir) = self.llvm_module(program)?;
                (llvm.optimised_text)(&ir).map_err(Failure::Broken)?
            }
        })
    }

    /// The syntax tree, with or without its types.
    pub fn draw_tree(&self, source: &str, with_types: bool) -> Result<Graph, Failure> {
        let items = match with_types {
            true => self.analyse(source).map(|tree| tree.program.sexps(Some(&tree.types)))?,
            false => self.parse(source)?.sexps(None),
        };
        Ok(forest(items.iter().collect(), |sexp: &Sexp| match sexp.as_node() {
            Some((head, children)) => (head.to_owned(), children.iter().collect()),
            None => (sexp.to_string(), Vec::new()),
        }))
    }

    /// SSA form as it is built, and after each of `passes`.
    pub fn trace_passes(
        &self,
        program: &typed::Program,
        passes: &[Pass],
    ) -> Result<Vec<PassResult>, Failure> {
        let count = |code: &ssa::Program| {
            let (run, steps) = record(&program.variants, MAX_COUNTED_STEPS, |runtime| {
                middle::evaluate(code, program.main(), runtime).0.map(drop)
            });
            (!matches!(run.end, Err(Trap::OutOfSteps | Trap::StackOverflow | Trap::OutputRefused)))
                .then_some(steps)
        };
        let first = self.phases.middle.optimise(&self.anf(program)?, &[])?;
        let mut results = vec![PassResult { pass: None, steps: count(&first), program: first }];
        for &pass in passes {
            let before = &results[results.len() - 1];
            let after = self.phases.middle.run_pass(pass, before.program.clone())?;
            let steps = before.steps.and_then(|steps| {
                if after == before.program { Some(steps) } else { count(&after) }
            });
            results.push(PassResult { pass: Some(pass), program: after, steps });
        }
        Ok(results)
    }
}

impl Stage {
    /// Each stage, with its name and what it is.
    pub const ALL: [(Stage, &str, &str); 11] = [
        (Stage::Tokens, "tokens", "what the lexer gives"),
        (Stage::Ast, "ast", "the syntax tree"),
        (Stage::Attributed, "attributed", "the syntax tree with its types"),
        (Stage::Typed, "typed", "the typed tree, with every conversion written out"),
        (Stage::Anf, "anf", "A-normal form"),
        (Stage::Ssa, "ssa", "SSA form, as it is built"),
        (Stage::Opt, "opt", "SSA form, optimised"),
        (Stage::Bytecode, "bytecode", "what the virtual machine runs"),
        (Stage::Asm, "asm", "x86-64 assembly, for GNU as"),
        (Stage::Llvm, "llvm", "LLVM's IR, as it is generated"),
        (Stage::LlvmOpt, "llvm-opt", "LLVM's IR, optimised"),
    ];

    pub fn name(self) -> &'static str {
        Stage::ALL[self as usize].1
    }

    /// An engine whose route passes through this stage.
    pub fn engine(self) -> Engine {
        match self {
            Stage::Llvm | Stage::LlvmOpt => Engine::Llvm,
            Stage::Asm => Engine::X86,
            _ => Engine::Vm,
        }
    }

    /// The exercises on the way to this stage, in order.
    pub fn route(self, is_plain: bool) -> Vec<&'static str> {
        let mut route = self.engine().route(is_plain && self >= Stage::Bytecode);
        let last = match self {
            Stage::Tokens => "lexer",
            Stage::Ast => "peg",
            Stage::Attributed | Stage::Typed => "types",
            Stage::Anf => "anf",
            Stage::Ssa => "ssa",
            _ => return route,
        };
        route.truncate(route.iter().take_while(|&&id| id != last).count() + 1);
        route
    }
}

impl std::str::FromStr for Stage {
    type Err = String;

    fn from_str(name: &str) -> Result<Stage, String> {
        let found = Stage::ALL.iter().find(|(_, own, _)| own.eq_ignore_ascii_case(name));
        found.map(|&(stage, ..)| stage).ok_or_else(|| format!("there is no stage `{name}`"))
    }
}
