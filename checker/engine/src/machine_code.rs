//! The engines that run machine code, and stopping any engine from another thread.

#![allow(unsafe_code)]

use phasebook_core::front::typed;
use phasebook_core::prim::{FunctionId, function_symbol};
use phasebook_core::recorder::End;
use phasebook_core::runtime::{Host, Runtime, Trap};
use phasebook_core::support::Table;
use phasebook_native::{Image, Interrupt, symbol_address};
use phasebook_pipeline::machine::assemble;

use crate::{Code, Compiler, Failure, Loaded, Lookup};

/// An interpreter looks for an interrupt after so many steps.
const STEPS_BETWEEN_LOOKS: u64 = 10_000;

/// The address of each entry of a program. It never outlives the code: see [`Compiler::load`].
pub struct Entries(Table<FunctionId, Option<usize>>);

impl Entries {
    fn find(program: &typed::Program, lookup: Lookup) -> Result<Entries, Failure> {
        let address = |function: &typed::Function| {
            let symbol = function_symbol(&function.name);
            let missing =
                || Failure::Broken(format!("the compiled program has no entry `{symbol}`"));
            function.is_entry.then(|| lookup(&symbol).ok_or_else(missing)).transpose()
        };
        program.functions.values().map(address).collect::<Result<_, _>>().map(Entries)
    }

    pub fn call(&self, entry: FunctionId, runtime: &mut Runtime, interrupt: &Interrupt) -> End {
        let address = self.0[entry].expect("only an entry is called from outside");
        // SAFETY: our back ends made this code from a checked program, and an entry has no
        // parameters. A student's back end runs only for that student, or in a confined process.
        unsafe { phasebook_native::call(address, runtime, interrupt) }
    }
}

impl Compiler {
    pub(crate) fn load_x86<T>(
        &self,
        program: &typed::Program,
        run: impl FnOnce(&Loaded) -> T,
    ) -> Result<T, Failure> {
        let assembled = assemble(&self.machine_code(program)?);
        let bytes = assembled.image(|symbol| {
            symbol_address(symbol).expect("the verifier allows only run-time symbols")
        });
        let image = Image::load(&bytes).map_err(|error| Failure::Unavailable(error.to_string()))?;
        let address = |(id, function): (_, &typed::Function)| {
            function.is_entry.then(|| image.address(assembled.span(id).start))
        };
        let entries = Entries(program.functions.iter().map(address).collect());
        Ok(run(&Loaded { program, code: Code::Machine(entries) }))
    }

    pub(crate) fn load_llvm<T>(
        &self,
        program: &typed::Program,
        run: impl FnOnce(&Loaded) -> T,
    ) -> Result<T, Failure> {
        let (llvm, ir) = self.llvm_module(program)?;
        let (mut run, mut result) = (Some(run), None);
        let mut run_once = |lookup: Lookup| {
            let loaded = Entries::find(program, lookup)
                .map(|entries| Loaded { program, code: Code::Machine(entries) });
            result = run.take().map(|run| loaded.map(|loaded| run(&loaded)));
        };
        (llvm.with_machine_code)(&ir, &symbol_address, &mut run_once).map_err(Failure::Broken)?;
        result.expect("LLVM calls back unless it fails")
    }
}

impl Loaded<'_> {
    /// Runs an entry until it ends, or until `interrupt` is requested.
    pub fn call_until(&self, entry: FunctionId, host: &mut dyn Host, interrupt: &Interrupt) -> End {
        let mut host = Watchful { host, interrupt };
        let mut runtime = Runtime::new(&mut host, &self.program.variants);
        match &self.code {
            Code::Interpreted(_) => self.call(entry, &mut runtime),
            Code::Machine(entries) => entries.call(entry, &mut runtime, interrupt),
        }
    }
}

struct Watchful<'a> {
    host: &'a mut dyn Host,
    interrupt: &'a Interrupt,
}

impl Host for Watchful<'_> {
    fn print(&mut self, bytes: &[u8]) -> End {
        self.host.print(bytes)
    }

    fn show(&mut self, value: &str) -> End {
        self.host.show(value)
    }

    fn assertion_failed(&mut self, failure: Trap) -> End {
        self.host.assertion_failed(failure)
    }

    fn grant_steps(&mut self) -> Result<u64, Trap> {
        if self.interrupt.is_requested() { Err(Trap::Interrupted) } else { Ok(STEPS_BETWEEN_LOOKS) }
    }
}
