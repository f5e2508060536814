//! `phasebook export`, and `phasebook autograde`, which the exported bundles run.

use std::path::PathBuf;

use phasebook_class::{Assignment, Grader, export};

use super::{Choice, existing};
use crate::exit::{Outcome, Status, wrong_call};
use crate::io::{note, print};

#[derive(clap::Subcommand)]
pub enum Export {
    /// The autograder zip to upload to Gradescope
    #[command(after_help = "Example:\n  \
        phasebook export gradescope --course course.toml --assignment parsing --out parsing.zip")]
    Gradescope {
        #[command(flatten)]
        choice: Choice,
        #[arg(long, short, value_name = "FILE", default_value = "autograder.zip")]
        out: PathBuf,
    },
    /// The grading bundle for Classroom 50. It is public, so it has no secret seed or cases
    #[command(after_help = "Example:\n  phasebook export classroom50 --exercises slr --out bundle")]
    Classroom50 {
        #[command(flatten)]
        choice: Choice,
        #[arg(long, short, value_name = "DIR")]
        out: PathBuf,
    },
    /// Students' files and the reference solutions, laid out for JPlag and Dolos
    #[command(
        after_help = "Example:\n  phasebook export similarity download.zip --out similar\n  \
        java -jar jplag.jar -l rust -bc similar/slr/starter similar/slr/submissions"
    )]
    Similarity {
        submissions: PathBuf,
        #[command(flatten)]
        choice: Choice,
        #[arg(long, short, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Autograde {
    service: Service,
    submission: PathBuf,
    #[arg(long)]
    course: PathBuf,
    #[arg(long)]
    out: PathBuf,
}

#[derive(Clone, clap::ValueEnum)]
enum Service {
    Gradescope,
    Classroom50,
}

impl Export {
    pub fn run(self) -> Outcome {
        let out = match self {
            Export::Gradescope { choice, out } => {
                if out.extension().is_none_or(|extension| extension != "zip") {
                    return Err(wrong_call("the bundle's name must end in .zip"));
                }
                export::gradescope_bundle(&choice.assignment()?, &out)?;
                out
            }
            Export::Classroom50 { choice, out } => {
                export::classroom50_bundle(&choice.assignment()?, &out)?;
                out
            }
            Export::Similarity { submissions, choice, out } => {
                for left_out in
                    export::similarity(&choice.assignment()?, existing(&submissions)?, &out)?
                {
                    note(format!("note: left out: {left_out}"));
                }
                out
            }
        };
        print(format!("Wrote {}\n", out.display()))?;
        Ok(Status::Success)
    }
}

impl Autograde {
    pub fn run(self) -> Outcome {
        let Autograde { service, submission, course, out } = &self;
        let grader =
            || Grader::new(Assignment::read(course, None)?, false, &[course], |news| note(news));
        match service {
            Service::Gradescope => export::gradescope_results(grader, submission, out)?,
            Service::Classroom50 => {
                print(export::classroom50_result(&grader()?, submission, out)?)?
            }
        }
        Ok(Status::Success)
    }
}
