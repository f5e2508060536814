//! The phases from source text to machine code.

use phasebook_core::front::{Attributed, ParseText};
use phasebook_core::machine::GenerateX86;
use phasebook_pipeline::Phases;
use phasebook_pipeline::front::elaborate;
use phasebook_pipeline::middle::Pass;

use super::{Amount, Visit, Walk, time};

/// The amount is in lines.
pub fn each_phase(source: &str, visit: Visit) {
    let Phases { front, middle, machine, .. } = Phases::reference();
    let mut walk = Walk { visit, amount: Amount::Elements(source.lines().count()) };

    let tokens = walk.step("lexer", || front.lexer.lex(source)).expect("it is valid");
    let program = walk.step("parser", || front.parser.parse(&tokens)).expect("it is valid");
    walk.offer("lexer-and-parser", || phasebook_syntax::OnePass.parse_text(source));
    walk.offer("peg", || front.peg.parse_text(source));
    let bindings = walk.step("names", || front.names.resolve(&program)).expect("it is valid");
    let types = walk.step("types", || front.types.check(&program, &bindings)).expect("it is valid");
    let tree = Attributed { program, bindings, types };
    walk.offer("consistency", || phasebook_sema::check_consistency(&tree));
    let typed = walk.step("elaborate", || elaborate(source, &tree));
    let anf = walk.step("anf", || front.anf.normalize(&typed));

    let mut ssa = walk.step("ssa", || middle.ssa.build_ssa(&anf));
    for (index, &pass) in Pass::DEFAULT_ORDER.iter().enumerate() {
        if !Pass::DEFAULT_ORDER[..index].contains(&pass) {
            walk.offer_timed(pass.name(), &|| {
                let input = ssa.clone();
                time(|| pass.run(input))
            });
        }
        ssa = pass.run(ssa);
    }
    walk.offer("all-passes", || phasebook_opt::optimise(&anf));

    walk.offer("bytecode", || middle.bytecode.compile_to_bytecode(&anf));
    walk.offer("fast-bytecode", || phasebook_vm::compile(&ssa));

    walk.offer("x86", || phasebook_x86::X86.generate(&anf));
    let code = walk.step("select", || phasebook_x86::select(&ssa));
    walk.offer("regalloc", || machine.regalloc.allocate(&code));
    let code = walk.step("fast-regalloc", || phasebook_x86::allocate(&code));
    let code = walk.step("schedule", || machine.schedule.schedule(&code));
    let code = walk.step("frames", || phasebook_x86::build_frames(&code));
    let code = walk.step("peephole", || machine.peephole.improve(&code));
    let code = walk.step("polish", || phasebook_x86::polish(&code));
    walk.offer("assemble", || phasebook_x86::assemble(&code));

    #[cfg(feature = "llvm")]
    walk.offer("llvm", || {
        phasebook_core::front::GenerateLlvm::generate(&phasebook_llvm::Llvm, &anf)
    });
}
