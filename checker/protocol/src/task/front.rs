//! The exercises from source text to A-normal form, and LLVM.

use phasebook_core::front::{
    Bindings, CheckTypes, Checked, GenerateLlvm, Lex, Normalize, Parse, ParseText, ResolveNames,
    Tokens, Types, ast, typed,
};

task!("lexer" lexer: Lex::lex(source: &str) -> Checked<Tokens>);
task!("parser" parser: Parse::parse(tokens: &Tokens) -> Checked<ast::Program>);
task!("peg" peg: ParseText::parse_text(source: &str) -> Checked<ast::Program>);
task!("names" names: ResolveNames::resolve(program: &ast::Program) -> Checked<Bindings>);
task!("types" types: CheckTypes::check(program: &ast::Program, bindings: &Bindings) -> Checked<Types>);
task!("anf" anf: Normalize::normalize(program: &typed::Program) -> phasebook_core::anf::Program);
task!("llvm" llvm: GenerateLlvm::generate(program: &phasebook_core::anf::Program) -> String);

/// The exercise `interp`. A runtime cannot cross a pipe, so the answer is a recording of the run.
pub mod interp {
    use phasebook_core::front::{Interpret, typed};
    use phasebook_core::prim::FunctionId;
    use phasebook_core::recorder::{Recording, record_events};
    use phasebook_core::runtime::{Runtime, Trap};

    #[derive(serde::Serialize, serde::Deserialize)]
    pub struct Question {
        pub program: typed::Program,
        pub entry: FunctionId,
        pub max_steps: u64,
    }

    pub struct Task;

    impl crate::Task for Task {
        const ID: &str = "interp";
        type Phase = dyn Interpret;
        type Question = Question;
        type Answer = Recording;

        fn solve(
            phase: &Self::Phase,
            Question { program, entry, max_steps }: Question,
        ) -> Recording {
            record_events(&program.variants, max_steps, |runtime| {
                phase.run(&program, entry, runtime)
            })
        }
    }

    /// The `main` of a worker.
    #[inline(never)]
    pub fn serve(phase: &(dyn Interpret + Sync + 'static)) {
        crate::worker::serve("interp", &|line| <Task as crate::Task>::answer(phase, line));
    }

    impl Interpret for crate::Remote {
        fn run(
            &self,
            program: &typed::Program,
            entry: FunctionId,
            runtime: &mut Runtime,
        ) -> Result<(), Trap> {
            let question = Question { program: program.clone(), entry, max_steps: u64::MAX };
            self.call::<Task>(&question).replay(runtime.host())
        }
    }
}
