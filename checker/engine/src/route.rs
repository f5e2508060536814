//! The roads from the typed tree to each engine.
//!
//! With the reference alone, an engine takes its tuned road. Once a student's phase is on the way,
//! it takes the road that the exercises describe, and verifies after each step.

use phasebook_core::front::typed;
use phasebook_core::middle::{bytecode, ssa};
use phasebook_core::prim::function_symbol;
use phasebook_core::{anf, machine};
use phasebook_pipeline::middle::{self, Pass, blame};
use phasebook_protocol::Remote;

use crate::{Compiler, Engine, Failure, Llvm};

const FRONT_END: &[&str] = &["lexer", "parser", "peg", "names", "types"];
const OPTIMISER: &[&str] = &["anf", "ssa", "copy-prop", "fold", "inline", "licm", "cse"];
const ALLOCATOR: &[&str] = &["regalloc", "schedule", "peephole"];

impl Engine {
    /// The exercises on the way to this engine, in order. The plain route goes straight from
    /// A-normal form, through the exercise `bytecode` or `x86`.
    pub fn route(self, is_plain: bool) -> Vec<&'static str> {
        let back_end: &[&[&str]] = match self {
            Engine::Tree => &[&["interp"]],
            Engine::Vm if is_plain => &[&["anf", "bytecode"]],
            Engine::Vm => &[OPTIMISER],
            Engine::X86 if is_plain => &[&["anf", "x86"]],
            Engine::X86 => &[OPTIMISER, ALLOCATOR],
            Engine::Llvm => &[&["anf", "llvm"]],
        };
        [FRONT_END, &back_end.concat()].concat()
    }
}

impl Compiler {
    /// Puts a student's solution in the place of the reference.
    pub fn substitute(&mut self, id: &'static str, remote: &Remote) {
        match &mut self.llvm {
            Some((_, generator)) if id == "llvm" => *generator = Box::new(remote.clone()),
            _ => _ = self.phases.substitute(id, remote),
        }
        self.is_plain |= ["bytecode", "x86"].contains(&id);
        self.mine.push(id);
    }

    pub(crate) fn has_any(&self, ids: &[&str]) -> bool {
        self.mine.iter().any(|id| ids.contains(id))
    }

    pub fn anf(&self, program: &typed::Program) -> Result<anf::Program, Failure> {
        let anf = self.phases.front.anf.normalize(program);
        if self.has_any(&["anf"]) {
            blame("anf", anf.verify())?;
        }
        Ok(anf)
    }

    pub fn optimised(&self, program: &typed::Program) -> Result<ssa::Program, Failure> {
        let anf = self.anf(program)?;
        match self.has_any(OPTIMISER) {
            true => Ok(self.phases.middle.optimise(&anf, Pass::DEFAULT_ORDER)?),
            false => Ok(middle::optimise(&anf)),
        }
    }

    pub fn bytecode(&self, program: &typed::Program) -> Result<bytecode::Program, Failure> {
        Ok(if self.is_plain {
            self.phases.middle.compile_plainly(&self.anf(program)?)?
        } else {
            phasebook_vm::compile(&self.optimised(program)?)
        })
    }

    pub fn machine_code(&self, program: &typed::Program) -> Result<machine::Program, Failure> {
        Ok(if self.is_plain {
            self.phases.machine.compile_plainly(&self.anf(program)?)?
        } else if self.has_any(ALLOCATOR) {
            self.phases.machine.compile(&self.optimised(program)?)?
        } else {
            phasebook_pipeline::machine::compile(&self.optimised(program)?)
        })
    }

    pub(crate) fn llvm_module(&self, program: &typed::Program) -> Result<(&Llvm, String), Failure> {
        let (llvm, generator) =
            self.llvm.as_ref().ok_or(Failure::Unavailable("this needs LLVM".into()))?;
        Ok((*llvm, generator.generate(&self.anf(program)?)))
    }

    /// An object file, and the symbol of its top level. Any engine but `llvm` means our own back end.
    pub fn object_file(
        &self,
        engine: Engine,
        program: &typed::Program,
    ) -> Result<(Vec<u8>, String), Failure> {
        let object = if engine == Engine::Llvm {
            let (llvm, ir) = self.llvm_module(program)?;
            (llvm.object_file)(&ir).map_err(Failure::Broken)?
        } else {
            phasebook_pipeline::machine::assemble(&self.machine_code(program)?).object_file()
        };
        Ok((object, function_symbol(&program.functions[program.main()].name)))
    }
}
