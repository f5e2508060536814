//! The root of the run-time library in executables. The two modules are the very files that the
//! engines use: the build script copies them here.

mod routines;
mod runtime;

use std::cell::RefCell;
use std::ffi::{CStr, c_char};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::process::exit;
use std::sync::atomic::AtomicBool;

use routines::Activation;
use runtime::{Host, Runtime, STACK_BYTES, Trap};

#[unsafe(no_mangle)]
static rt_stack_bytes: usize = STACK_BYTES;

/// Runs the program, on a thread with a stack of `rt_stack_bytes`, and ends the process.
///
/// # Safety
///
/// `file` and `variants` are C strings, the second with a name on each line.
#[unsafe(no_mangle)]
unsafe extern "C" fn rt_run(
    entry: extern "C" fn(),
    file: *const c_char,
    variants: *const c_char,
    quiet: bool,
) -> ! {
    // SAFETY: the caller promises it.
    let [file, variants] =
        [file, variants].map(|text| unsafe { CStr::from_ptr(text) }.to_string_lossy());
    let variants = Vec::from_iter(variants.lines().map(String::from));
    let output = RefCell::new(BufWriter::new(io::stdout()));
    let finish = |end: Result<(), Trap>| -> ! {
        let flushed = output.borrow_mut().flush().map_err(|_| Trap::OutputRefused);
        if let Err(trap) = end.and(flushed) {
            _ = writeln!(io::stderr(), "{}", trap.report(&file));
            exit(1);
        }
        exit(0)
    };

    let mut host = Console { output: &output, quiet, is_terminal: io::stdout().is_terminal() };
    let runtime = &mut Runtime::new(&mut host, &variants);
    let stack_floor = (&raw const quiet).addr() - STACK_BYTES;
    Activation::new(runtime, stack_floor, &AtomicBool::new(false), &|trap| finish(Err(trap)))
        .run(entry);
    finish(Ok(()))
}

/// Compiled code touches no memory but its stack, so any fault in it is an overflow.
#[unsafe(no_mangle)]
extern "C" fn rt_on_fault(_signal: i32) {
    Activation::stop_if(|_| Some(Trap::StackOverflow));
}

struct Console<'a> {
    output: &'a RefCell<BufWriter<Stdout>>,
    quiet: bool,
    is_terminal: bool,
}

impl Host for Console<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Trap> {
        let mut output = self.output.borrow_mut();
        let flushes = self.is_terminal && bytes.ends_with(b"\n");
        let written =
            output.write_all(bytes).and_then(|()| if flushes { output.flush() } else { Ok(()) });
        written.map_err(|_| Trap::OutputRefused)
    }

    fn show(&mut self, value: &str) -> Result<(), Trap> {
        if self.quiet { Ok(()) } else { self.print(format!("=> {value}\n").as_bytes()) }
    }
}
