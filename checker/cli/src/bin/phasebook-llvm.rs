//! `phasebook`, linked with LLVM.

use std::process::ExitCode;

use phasebook_core::prim::function_symbol;
use phasebook_core::recorder::record;
use phasebook_engine::{Interrupt, link_llvm};
use phasebook_judge::front::llvm::Execution;
use phasebook_llvm::jit;
use phasebook_native::symbol_address;
use phasebook_pipeline::front::TOP_LEVEL;
use phasebook_protocol::{Fault, decode, encode, worker};

fn main() -> ExitCode {
    match std::env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [word] if word == "inkwell-feature" => println!("{}", jit::inkwell_feature()),
        [word] if word == "worker" => {
            worker::serve("llvm", &|line| {
                Ok(encode(&execute(&decode::<String>(line).map_err(Fault::Crash)?)))
            });
        }
        _ => return phasebook::main(Some(&link_llvm!(phasebook_llvm))),
    }
    ExitCode::SUCCESS
}

/// Runs a student's module for the exam of `llvm`.
#[allow(unsafe_code)]
fn execute(ir: &str) -> Execution {
    let entry = function_symbol(TOP_LEVEL);
    jit::with_machine_code(ir, &symbol_address, |lookup| {
        let address =
            lookup(&entry).ok_or(format!("it does not define `{entry}` with external linkage"))?;
        let (behaviour, _) = record(&[], u64::MAX, |runtime| {
            // SAFETY: the code may do anything, which is why this process is confined and disposable.
            unsafe { phasebook_native::call(address, runtime, &Interrupt::default()) }
        });
        Ok(behaviour)
    })?
}
