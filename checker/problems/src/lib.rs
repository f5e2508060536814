//! Pen-and-paper problems. A kind, a difficulty and a seed give the same problem on any machine.
//!
//! A typed answer is checked by what it means, with the exercises' own judges.
//!
//! ```
//! use phasebook_problems::{Difficulty, Kind, Problem, seed_for};
//!
//! let problem = Problem::new(Kind::FirstFollow, Difficulty::Easy, seed_for(7, "student-01"));
//! assert_eq!(problem.check(&problem.answer()), Ok(()));
//! assert!(problem.check("First(S) = {}").is_err());
//! ```

mod anf;
mod automata;
mod sets;
mod sheet;
mod tables;

use fastrand::Rng;
use phasebook_explain::{Detail, Document, choices};
pub use phasebook_judge::Mistake;

use sheet::Sheet;

/// A typed answer may be this long.
pub const MAX_ANSWER_BYTES: usize = 20_000;

choices! {
    Kind {
        Dfa = "dfa",
        Minimize = "minimize",
        FirstFollow = "first-follow",
        Ll1 = "ll1",
        Slr = "slr",
        Anf = "anf",
    }
}

choices! {
    Difficulty { Easy = "easy", Medium = "medium", Hard = "hard", }
}

pub struct Problem(Box<dyn Task + Send + Sync>);

trait Task {
    fn ask(&self, document: &mut Document, detail: Detail);
    /// A made-up answer to some other problem, which shows the notation.
    fn notation(&self) -> &'static str;
    fn work(&self, detail: Detail) -> Document;
    fn answer(&self) -> String;
    fn check(&self, sheet: &Sheet) -> Result<(), Mistake>;
}

impl Problem {
    pub fn new(kind: Kind, difficulty: Difficulty, seed: u64) -> Problem {
        // Without the kind, one seed would give the same grammar to several kinds.
        let rng = &mut Rng::with_seed(seed_for(seed, kind.word()));
        Problem(match kind {
            Kind::Dfa => Box::new(automata::FromPattern::new(difficulty, rng)),
            Kind::Minimize => Box::new(automata::Minimisation::new(difficulty, rng)),
            Kind::FirstFollow => Box::new(sets::FirstAndFollow::new(difficulty, rng)),
            Kind::Ll1 => Box::new(tables::TopDown::new(difficulty, rng)),
            Kind::Slr => Box::new(tables::BottomUp::new(difficulty, rng)),
            Kind::Anf => Box::new(anf::Normalisation::new(difficulty, rng)),
        })
    }

    /// The problem, and how to type an answer.
    pub fn question(&self, detail: Detail) -> Document {
        let mut document = Document::default();
        self.0.ask(&mut document, detail);
        document.text("A typed answer looks like this:");
        document.code(self.0.notation());
        document
    }

    /// The problem, worked step by step.
    pub fn solution(&self, detail: Detail) -> Document {
        let mut document = Document::default();
        self.0.ask(&mut document, detail);
        document.blocks.extend(self.0.work(Detail { steps: true, ..detail }).blocks);
        document.heading("Answer");
        document.code(self.answer());
        document
    }

    /// One right answer, as it could be typed.
    pub fn answer(&self) -> String {
        self.0.answer()
    }

    pub fn check(&self, answer: &str) -> Result<(), Mistake> {
        if answer.len() > MAX_ANSWER_BYTES {
            return Err(Mistake::new(format!(
                "the answer is longer than {MAX_ANSWER_BYTES} bytes"
            )));
        }
        let sheet = Sheet::new(answer);
        if sheet.lines.is_empty() {
            return Err(Mistake::new("the answer is blank"));
        }
        self.0.check(&sheet)
    }
}

/// A student's own seed, from the class's. It is the FNV-1a hash of both.
pub fn seed_for(class_seed: u64, student: &str) -> u64 {
    let bytes =
        class_seed.to_le_bytes().into_iter().chain(student.trim().to_lowercase().into_bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl Difficulty {
    fn pick<T: Clone>(self, levels: [T; 3]) -> T {
        levels[self as usize].clone()
    }
}

/// Draws until `draw` gives something of the right difficulty.
fn search<T>(draw: impl FnMut() -> Option<T>) -> T {
    std::iter::repeat_with(draw).flatten().next().expect("the draws have no end")
}
