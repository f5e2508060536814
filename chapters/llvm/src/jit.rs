//! What LLVM does with a module: optimise it, then run it in memory or write an object file.
//!
//! Modules arrive as text, so a student's takes the same road as the reference's.

use std::sync::LazyLock;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, FileType, InitializationConfig, RelocMode, Target, TargetMachine,
};

/// Finds the address of a symbol.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// The inkwell feature for the LLVM that is linked, which a kit must be built with too.
pub fn inkwell_feature() -> String {
    let (major, _, _) = inkwell::support::get_llvm_version();
    format!("llvm{major}-{}-prefer-dynamic", if major < 18 { 0 } else { 1 })
}

/// The module as it is after optimisation.
pub fn optimised_text(ir: &str) -> Result<String, String> {
    Ok(optimise(&Context::create(), &host_machine()?, ir)?.to_string())
}

pub fn object_file(ir: &str) -> Result<Vec<u8>, String> {
    let (context, machine) = (Context::create(), host_machine()?);
    let object =
        machine.write_to_memory_buffer(&optimise(&context, &machine, ir)?, FileType::Object);
    Ok(object.map_err(|error| error.to_string())?.as_slice().to_vec())
}

/// Compiles the module into memory, and gives `run` the addresses of its functions. They are valid
/// until `run` returns. `imports` has the addresses of the functions that it only declares.
pub fn with_machine_code<T>(
    ir: &str,
    imports: Lookup,
    run: impl FnOnce(Lookup) -> T,
) -> Result<T, String> {
    let context = Context::create();
    let module = optimise(&context, &host_machine()?, ir)?;
    let engine = module
        .create_jit_execution_engine(OptimizationLevel::Default)
        .map_err(|error| error.to_string())?;
    for function in
        module.get_functions().filter(|f| f.count_basic_blocks() == 0 && f.get_intrinsic_id() == 0)
    {
        // Left unmapped, it would be a call to address 0.
        let name = function.get_name().to_string_lossy();
        let address =
            imports(&name).ok_or(format!("`{name}` is declared, but is no run-time routine"))?;
        engine.add_global_mapping(&function, address);
    }
    // MCJIT compiles at the first request for code; this makes it now, before `run`.
    engine.run_static_constructors();
    Ok(run(&|symbol| engine.get_function_address(symbol).ok()))
}

fn optimise<'ctx>(
    context: &'ctx Context,
    machine: &TargetMachine,
    ir: &str,
) -> Result<Module<'ctx>, String> {
    let text = MemoryBuffer::create_from_memory_range_copy(ir.as_bytes(), "module");
    let module = context.create_module_from_ir(text).map_err(|error| error.to_string())?;
    module.verify().map_err(|error| error.to_string())?;
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());

    // As `clang -O2` sets them.
    let options = PassBuilderOptions::create();
    options.set_loop_unrolling(true);
    options.set_loop_vectorization(true);
    options.set_loop_slp_vectorization(true);
    module.run_passes("default<O2>", machine, options).map_err(|error| error.to_string())?;
    Ok(module)
}

/// This kind of processor, with no optional features, so that executables run on any of them.
fn host_machine() -> Result<TargetMachine, String> {
    static INITIALISED: LazyLock<Result<(), String>> =
        LazyLock::new(|| Target::initialize_native(&InitializationConfig::default()));
    INITIALISED.clone()?;
    let triple = TargetMachine::get_default_triple();
    let target = Target::from_triple(&triple).map_err(|error| error.to_string())?;
    let cpu = if cfg!(target_arch = "x86_64") { "x86-64" } else { "generic" };
    let machine = target.create_target_machine(
        &triple,
        cpu,
        "",
        OptimizationLevel::Default,
        RelocMode::PIC,
        CodeModel::Small,
    );
    machine.ok_or(format!("LLVM cannot generate code for {triple}"))
}
