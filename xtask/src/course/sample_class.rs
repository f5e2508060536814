//! A made-up class, for the demonstration and for measuring.

use std::path::PathBuf;

use phasebook_exercises::Exercise;

use super::variants::{self, Kind, Variant};
use super::{refuse_to_overwrite, select, write};

/// Write different submissions: right, partly right, blank, broken and runaway
#[derive(clap::Args)]
pub struct SampleClass {
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub students: usize,
    /// Only these exercises
    #[arg(long, value_name = "ID,ID", value_delimiter = ',')]
    pub exercises: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Student {
    Right,
    PartlyRight,
    Blank,
    Broken,
    Runaway,
}

impl SampleClass {
    pub fn run(&self) -> anyhow::Result<()> {
        refuse_to_overwrite(&self.folder)?;
        let exercises = select(&self.exercises)?;
        let variants =
            exercises.iter().map(|it| variants::of(it)).collect::<Result<Vec<_>, _>>()?;
        let in_rust: Vec<_> = exercises.iter().filter(|it| it.extension == "rs").collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for index in 0..self.students {
            let width = self.students.to_string().len().max(2);
            let name = format!("student-{:0width$}", index + 1);
            let student = Student::at(index);
            let unlucky = rng.choice(&in_rust).map(|exercise| exercise.id);
            for (exercise, variants) in exercises.iter().zip(&variants) {
                let is_unlucky = unlucky == Some(exercise.id);
                let source = match student.source(exercise, variants, is_unlucky, &mut rng)? {
                    Some(source) => format!("{source}\n// Handed in by {name}.\n"),
                    None => exercise.starter.to_owned(),
                };
                write(&self.folder.join(&name).join(exercise.path()), &source)?;
            }
        }
        Ok(())
    }
}

impl Student {
    /// The first five are one of each kind. In fifty, one is a runaway, two are blank, and five
    /// have a file that does not compile.
    fn at(index: usize) -> Student {
        match index {
            _ if index % 50 == 4 => Student::Runaway,
            _ if index % 25 == 2 => Student::Blank,
            _ if index % 10 == 3 => Student::Broken,
            _ if index.is_multiple_of(3) => Student::Right,
            _ => Student::PartlyRight,
        }
    }

    fn source(
        self,
        exercise: &Exercise,
        variants: &[Variant],
        is_unlucky: bool,
        rng: &mut fastrand::Rng,
    ) -> anyhow::Result<Option<String>> {
        let has_bug = self != Student::Right && (is_unlucky || rng.u8(..4) == 0);
        let kind = if has_bug { Kind::Bug } else { Kind::Correct };
        let choices: Vec<_> = variants.iter().filter(|variant| variant.kind == kind).collect();
        let source = rng.choice(choices).unwrap_or(&variants[0]).source.clone();
        Ok(Some(match self {
            Student::Blank => return Ok(None),
            Student::Broken if is_unlucky => source + "\nfn unfinished() -> usize { \"later\" }\n",
            Student::Runaway if is_unlucky => variants::with_body(exercise, "loop {}")?,
            _ => source,
        }))
    }
}
