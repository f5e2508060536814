use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use phasebook_core::front::typed;
use phasebook_draw::graph::Graph;
use phasebook_draw::middle::control_flow_graph;
use phasebook_draw::table::Table;
use phasebook_engine::stage::{MAX_COUNTED_STEPS, PassResult, Stage};
use phasebook_engine::{Compiler, Engine};
use phasebook_pipeline::machine::assemble;
use phasebook_pipeline::middle::{Executable, Pass};

use super::{compiler, prepare, refuse};
use crate::exit::{Outcome, Status, wrong_call, wrong_input};
use crate::io::{Source, print, print_json};
use crate::mine::MineOption;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  phasebook emit fib.ks --stage anf\n  \
    phasebook emit fib.ks --stage opt --passes fold,dead-code --steps\n  \
    phasebook emit fib.ks --stage ssa --function fib --format svg")]
pub struct Emit {
    /// The program, or - for standard input
    file: PathBuf,
    #[arg(long, short, ignore_case = true, value_parser = stage_names())]
    stage: String,
    /// For `opt`: run these passes, in this order [default: those that the engines run]
    #[arg(long, value_name = "PASS,...", value_delimiter = ',', value_parser = pass_names())]
    passes: Option<Vec<String>>,
    /// For `opt`: show the program before and after each pass, and the steps that it takes
    #[arg(long)]
    steps: bool,
    /// For `bytecode` and `asm`: translate straight from A-normal form, as the exercises do
    #[arg(long)]
    plain: bool,
    /// For a drawing of `ssa` or `opt`: the function to draw [default: the first]
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    mine: MineOption,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    /// The text, in a field `text`
    Json,
    /// A drawing, of `ast`, `attributed`, `ssa` or `opt`
    Svg,
    /// The same drawing, for Graphviz
    Dot,
}

fn stage_names() -> PossibleValuesParser {
    let sizes = PossibleValue::new("sizes")
        .help("the size of source, bytecode, machine code and executable");
    PossibleValuesParser::new(
        Stage::ALL
            .iter()
            .map(|&(_, name, what)| PossibleValue::new(name).help(what))
            .chain([sizes]),
    )
}

fn pass_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Pass::all().map(|pass| PossibleValue::new(pass.name()).help(pass.summary())),
    )
}

impl Emit {
    pub fn run(self) -> Outcome {
        // The one name that is no stage is `sizes`.
        let stage: Option<Stage> = self.stage.parse().ok();
        self.check_options(stage)?;
        let last = stage.unwrap_or(Stage::Asm);
        prepare(last.engine())?;
        let source = Source::read(&self.file)?;
        let mine = self.mine.open_on_best(&[last.route(true), last.route(self.plain)])?;
        let mut compiler = compiler(mine.as_ref());
        compiler.is_plain |= self.plain;

        let vet = || match &mine {
            Some(mine) if last <= Stage::Ast => mine.judge(&source.text),
            Some(mine) => mine
                .vet(last.engine(), Some(&source.text), &|compiler| compiler.compile(&source.text)),
            None => Ok(()),
        };
        // A wrong result is shown all the same, since that is what its author needs to see.
        let verdict = vet();
        let shown = match &verdict {
            Ok(()) => self.show(&compiler, &source, stage),
            Err(_) => {
                crate::mine::quietly(|| self.show(&compiler, &source, stage)).unwrap_or(Ok(()))
            }
        };
        verdict?;
        shown
            .map(|()| Status::Success)
            .or_else(|error| error.downcast().map(|failure| refuse(&failure, &source)))
    }

    fn check_options(&self, stage: Option<Stage>) -> anyhow::Result<()> {
        let is_drawn = matches!(self.format, Format::Svg | Format::Dot);
        let complaint = if (self.passes.is_some() || self.steps) && stage != Some(Stage::Opt) {
            "--passes and --steps go with --stage opt"
        } else if self.plain && !matches!(stage, None | Some(Stage::Bytecode | Stage::Asm)) {
            "--plain goes with --stage bytecode, asm or sizes"
        } else if is_drawn
            && (self.steps
                || !matches!(stage, Some(Stage::Ast | Stage::Attributed | Stage::Ssa | Stage::Opt)))
        {
            "only the stages ast, attributed, ssa and opt can be drawn, and without --steps"
        } else if self.function.is_some() && !(is_drawn && stage >= Some(Stage::Ssa)) {
            "--function goes with a drawing of ssa or opt"
        } else {
            return Ok(());
        };
        Err(wrong_call(complaint))
    }

    fn show(
        &self,
        compiler: &Compiler,
        source: &Source,
        stage: Option<Stage>,
    ) -> anyhow::Result<()> {
        let program = || compiler.compile(&source.text);
        let text = match (stage, self.format) {
            (None, _) => return self.show_sizes(compiler, source, &program()?),
            (Some(stage), Format::Dot) => self.draw(compiler, source, stage)?.dot(),
            (Some(stage), Format::Svg) => {
                let too_large = || {
                    wrong_input("this is too large to draw legibly; use --format dot and Graphviz")
                };
                self.draw(compiler, source, stage)?.svg().ok_or_else(too_large)?
            }
            _ if self.steps => steps_text(&compiler.trace_passes(&program()?, &self.passes())?),
            _ if self.passes.is_some() => compiler
                .phases
                .middle
                .optimise(&compiler.anf(&program()?)?, &self.passes())?
                .to_string(),
            (Some(stage), _) => compiler.show(&source.text, stage)?,
        };
        match self.format {
            Format::Json => print_json(&serde_json::json!({ "stage": self.stage, "text": text })),
            _ => Ok(print(text)?),
        }
    }

    fn draw(&self, compiler: &Compiler, source: &Source, stage: Stage) -> anyhow::Result<Graph> {
        if stage < Stage::Ssa {
            return Ok(compiler.draw_tree(&source.text, stage == Stage::Attributed)?);
        }
        let passes = if stage == Stage::Opt { self.passes() } else { Vec::new() };
        let program = compiler
            .phases
            .middle
            .optimise(&compiler.anf(&compiler.compile(&source.text)?)?, &passes)?;
        let mut functions = program.functions.values();
        let found = functions
            .find(|function| self.function.as_ref().is_none_or(|name| *name == function.name));
        let function =
            found.ok_or_else(|| wrong_call("the program has no function of that name"))?;
        Ok(control_flow_graph(&program, function))
    }

    fn show_sizes(
        &self,
        compiler: &Compiler,
        source: &Source,
        program: &typed::Program,
    ) -> anyhow::Result<()> {
        let mut sizes = vec![
            ("source", source.text.len()),
            ("bytecode", Executable::load(&compiler.bytecode(program)?)?.size_in_bytes()),
            ("machine code", assemble(&compiler.machine_code(program)?).bytes().len()),
            ("object file", compiler.object_file(Engine::X86, program)?.0.len()),
        ];
        if Engine::default() == Engine::X86 {
            let folder = tempfile::tempdir()?;
            let executable = folder.path().join("program");
            super::build::link(compiler, Engine::X86, program, &source.name, false, &executable)?;
            sizes.push(("executable", executable.metadata()?.len() as usize));
        }
        if self.format == Format::Json {
            let fields = sizes.iter().map(|&(form, bytes)| (form.replace(' ', "_"), bytes.into()));
            return print_json(&fields.collect::<serde_json::Map<_, _>>());
        }
        let rows = sizes.iter().map(|(form, bytes)| [form.to_string(), bytes.to_string()]);
        Ok(print(Table::new(["form", "bytes"]).align_right([1]).with_rows(rows))?)
    }

    fn passes(&self) -> Vec<Pass> {
        let named =
            |names: &Vec<String>| names.iter().filter_map(|name| name.parse().ok()).collect();
        self.passes.as_ref().map_or(Pass::DEFAULT_ORDER.to_vec(), named)
    }
}

fn steps_text(results: &[PassResult]) -> String {
    let mut text = format!("; before\n{}", results[0].program);
    let mut table = Table::new(["after", "instructions", "steps taken"]).align_right([1, 2]);
    for (index, PassResult { pass, program, steps }) in results.iter().enumerate() {
        let name = pass.map_or("ssa", Pass::name);
        if index > 0 && *program != results[index - 1].program {
            text += &format!("\n; after {name}\n{program}");
        }
        let steps = steps.map_or(format!("over {MAX_COUNTED_STEPS}"), |steps| steps.to_string());
        table.row([name.to_owned(), program.size().to_string(), steps]);
    }
    format!("{text}\n{table}")
}
