//! Compiles a program for any of the four engines, and runs it.
//!
//! On WebAssembly only the two interpreters exist, and every stage but LLVM's can still be shown.

mod failure;
#[cfg(unix)]
mod machine_code;
mod prune;
mod route;
pub mod session;
pub mod stage;

use phasebook_core::front::{Attributed, GenerateLlvm, ast, typed};
use phasebook_core::prim::FunctionId;
use phasebook_core::recorder::End;
use phasebook_core::runtime::Runtime;
#[cfg(unix)]
pub use phasebook_native::Interrupt;
use phasebook_pipeline::Phases;
use phasebook_pipeline::front::{Parser, elaborate, parse_in_one_pass, within_depth};

pub use failure::{Failure, render_diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Tree,
    Vm,
    X86,
    Llvm,
}

/// Finds the address of a symbol.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// What LLVM does with a module's text. Only the program `phasebook-llvm` has one of these.
pub struct Llvm {
    pub generator: fn() -> Box<dyn GenerateLlvm + Send + Sync>,
    pub optimised_text: fn(&str) -> Result<String, String>,
    pub object_file: fn(&str) -> Result<Vec<u8>, String>,
    pub with_machine_code: Jit,
}

/// Compiles a module into memory, given the addresses of its imports, and calls back once with the
/// addresses of its functions.
type Jit = fn(&str, Lookup, &mut dyn FnMut(Lookup)) -> Result<(), String>;

/// The [`Llvm`] of the crate `phasebook_llvm`. It is a macro so that only the programs that use it,
/// and not this crate, are linked with LLVM.
#[macro_export]
macro_rules! link_llvm {
    ($llvm:ident) => {
        $crate::Llvm {
            generator: || Box::new($llvm::Llvm),
            optimised_text: $llvm::jit::optimised_text,
            object_file: $llvm::jit::object_file,
            with_machine_code: |ir, imports, run| $llvm::jit::with_machine_code(ir, imports, run),
        }
    };
}

pub struct Compiler {
    pub phases: Phases,
    /// Whether `vm` and `x86` take the plain route from A-normal form, with no optimiser.
    pub is_plain: bool,
    /// The exercises whose phases are a student's.
    mine: Vec<&'static str>,
    llvm: Option<(&'static Llvm, Box<dyn GenerateLlvm + Send + Sync>)>,
}

/// A program that is ready to run.
pub struct Loaded<'a> {
    pub program: &'a typed::Program,
    code: Code<'a>,
}

enum Code<'a> {
    Interpreted(&'a dyn Fn(FunctionId, &mut Runtime) -> End),
    #[cfg(unix)]
    Machine(machine_code::Entries),
}

impl Compiler {
    /// The reference compiler.
    pub fn new(llvm: Option<&'static Llvm>) -> Compiler {
        Compiler {
            phases: Phases::reference(),
            is_plain: false,
            mine: Vec::new(),
            llvm: llvm.map(|llvm| (llvm, (llvm.generator)())),
        }
    }

    pub fn compile(&self, source: &str) -> Result<typed::Program, Failure> {
        Ok(elaborate(source, &self.analyse(source)?))
    }

    pub fn analyse(&self, source: &str) -> Result<Attributed, Failure> {
        Ok(self.phases.front.attribute(source, self.parse(source)?)?)
    }

    pub fn parse(&self, source: &str) -> Result<ast::Program, Failure> {
        if !self.has_any(&["lexer", "parser", "peg"]) {
            return Ok(parse_in_one_pass(source)?);
        }
        let parser = if self.has_any(&["peg"]) { Parser::Peg } else { Parser::Descent };
        let program = self.phases.front.parse_unverified(source, parser)?;
        if self.has_any(&["parser", "peg"]) {
            program.verify()?;
        }
        Ok(within_depth(program)?)
    }

    /// Compiles `program` for `engine`, and lends the result to `run`.
    pub fn load<T>(
        &self,
        engine: Engine,
        program: &typed::Program,
        run: impl FnOnce(&Loaded) -> T,
    ) -> Result<T, Failure> {
        match engine {
            Engine::Tree => {
                let interpret = |entry, runtime: &mut Runtime| {
                    self.phases.front.interp.run(program, entry, runtime)
                };
                Ok(run(&Loaded { program, code: Code::Interpreted(&interpret) }))
            }
            Engine::Vm => {
                let code = phasebook_vm::Executable::load(&self.bytecode(program)?)?;
                let interpret = |entry, runtime: &mut Runtime| code.run(entry, runtime).map(drop);
                Ok(run(&Loaded { program, code: Code::Interpreted(&interpret) }))
            }
            #[cfg(unix)]
            Engine::X86 if engine.suits_this_platform() => self.load_x86(program, run),
            #[cfg(unix)]
            Engine::Llvm => self.load_llvm(program, run),
            _ => Err(Failure::Unavailable(format!(
                "the engine `{engine}` is unavailable on this platform"
            ))),
        }
    }

    /// The engines that work here.
    pub fn engines(&self) -> Vec<Engine> {
        let works = |&engine: &Engine| {
            engine.suits_this_platform() && (engine != Engine::Llvm || self.llvm.is_some())
        };
        Engine::ALL.into_iter().filter(works).collect()
    }
}

impl Loaded<'_> {
    /// Runs an entry of the program. Machine code takes no steps, so only `call_until` can stop it.
    pub fn call(&self, entry: FunctionId, runtime: &mut Runtime) -> End {
        match &self.code {
            Code::Interpreted(interpret) => interpret(entry, runtime),
            #[cfg(unix)]
            Code::Machine(entries) => entries.call(entry, runtime, &Interrupt::default()),
        }
    }
}

impl Engine {
    pub const ALL: [Engine; 4] = [Engine::Tree, Engine::Vm, Engine::X86, Engine::Llvm];

    fn suits_this_platform(self) -> bool {
        match self {
            Engine::Tree | Engine::Vm => true,
            Engine::X86 => cfg_select! {
                unix => phasebook_native::x86_is_available(),
                _ => false,
            },
            Engine::Llvm => cfg!(unix),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Engine::Tree => "tree",
            Engine::Vm => "vm",
            Engine::X86 => "x86",
            Engine::Llvm => "llvm",
        }
    }
}

impl Default for Engine {
    /// The fastest engine that needs no LLVM.
    fn default() -> Engine {
        if Engine::X86.suits_this_platform() { Engine::X86 } else { Engine::Vm }
    }
}

impl std::fmt::Display for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self.name())
    }
}

impl std::str::FromStr for Engine {
    type Err = String;

    fn from_str(name: &str) -> Result<Engine, String> {
        let found = Engine::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
        found
            .ok_or_else(|| format!("there is no engine `{name}`; there are tree, vm, x86 and llvm"))
    }
}
