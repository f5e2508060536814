//! Sets Phasebook beside other tools in one run, checks that the answers agree, and prints Markdown.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use phasebook_benches::peers::{engines, front_end, instructions, scaling, theory, tools};
use phasebook_core::runtime::STACK_BYTES;

#[derive(Parser)]
struct Peers {
    /// The release binary
    phasebook: PathBuf,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// How many times each contestant runs
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// The programs: `first` and `second` guided the tuning, and `third` did not
    #[arg(long, default_value = "third", value_parser = ["first", "second", "third"])]
    set: String,
    /// Leave out CPython, which takes longer than all the rest
    #[arg(long)]
    no_python: bool,
    /// A folder of outside grammars and scanners, laid out as for `./x conformance`
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Engines,
    FrontEnd,
    Instructions,
    Scaling,
    Theory,
    Tools,
}

fn main() -> anyhow::Result<()> {
    if let [_, word, workload, size] = &Vec::from_iter(std::env::args())[..]
        && word == instructions::SUBCOMMAND
    {
        return stacker::grow(STACK_BYTES, || instructions::walk(workload, size.parse()?));
    }
    let Peers { phasebook, only, rounds, set, no_python, data } = Peers::parse();
    let rounds = rounds.into();
    for part in Part::value_variants().iter().filter(|part| only.is_empty() || only.contains(part))
    {
        let report = stacker::grow(STACK_BYTES, || match part {
            Part::Engines => engines::run(&phasebook, &set, rounds, !no_python),
            Part::FrontEnd => front_end::run(&set, rounds),
            Part::Instructions => instructions::run(),
            Part::Scaling => Ok(scaling::run()),
            Part::Theory => theory::run(&phasebook, data.as_deref(), rounds),
            Part::Tools => tools::run(&phasebook, rounds),
        })?;
        println!("{report}");
    }
    Ok(())
}
