//! Programs to time: the sets in `programs/`, and large ones of any size.

use std::path::{Path, PathBuf};

use fastrand::Rng;
use phasebook_core::front::{Builtin, Keyword};
use phasebook_judge::programs::{Shape, generate};

/// The `.ks` files of a set, each of which has equivalents beside it in other languages.
pub fn set(name: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(name);
    let entries = folder
        .read_dir()
        .expect("the set exists")
        .map(|entry| entry.expect("it can be read").path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension().is_some_and(|it| it == "ks")).collect();
    files.sort();
    files
}

pub fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn name(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// Copies of the second set's programs.
    Realistic,
    /// Seeded random programs, whose lines are long.
    Generated,
    /// A single function, of branches and loops over a few variables.
    OneFunction,
}

impl Kind {
    /// A program of about so many lines.
    pub fn source(self, lines: usize) -> String {
        let mut rng = Rng::with_seed(lines as u64);
        match self {
            Kind::Realistic => realistic("second", lines, "ks"),
            Kind::Generated => {
                let shape = Shape { user_operators: false, ..Shape::SMALL };
                (0..lines / 6).map(|copy| renamed(&generate(&mut rng, &shape), copy)).collect()
            }
            Kind::OneFunction => {
                let body: String = (0..lines).map(|_| statement(&mut rng)).collect();
                format!("def long(a b c d e f g h)\n{body}  a;\nlong(1, 2, 3, 4, 5, 6, 7, 8)\n")
            }
        }
    }
}

/// A set, copied until its `.ks` text has so many lines, in the language `extension`.
pub fn realistic(name: &str, lines: usize, extension: &str) -> String {
    // Operators cannot be renamed, so they could be defined only once.
    let files: Vec<_> =
        set(name).into_iter().filter(|file| !read(file).contains("def binary")).collect();
    let texts: Vec<_> = files
        .iter()
        .map(|file| (read(file).lines().count(), read(&file.with_extension(extension))))
        .collect();
    let (mut text, mut so_far) = (String::new(), 0);
    for (copy, (length, program)) in texts.iter().cycle().enumerate() {
        if so_far >= lines {
            break;
        }
        let without_includes: String =
            program.split_inclusive('\n').filter(|line| !line.starts_with("#include")).collect();
        text += &renamed(&without_includes, copy);
        so_far += length;
    }
    text
}

/// Gives the functions and enums of a program, in the course language or in C, a suffix.
fn renamed(program: &str, copy: usize) -> String {
    let is_given = |word: &str| {
        word.parse::<Keyword>().is_ok() || Builtin::named(word).is_some() || word == "printf"
    };
    // Only enums and their variants have capitals.
    let has_enums = program.contains("enum ");
    let is_break = |c: char| !c.is_alphanumeric() && c != '_';
    let pieces = program.split_inclusive(is_break).map(|piece| {
        let (word, after) = piece.split_at(piece.trim_end_matches(is_break).len());
        let is_function = after == "(" && !word.is_empty() && !is_given(word);
        if is_function || has_enums && word.starts_with(char::is_uppercase) {
            format!("{word}_{copy}{after}")
        } else {
            piece.to_owned()
        }
    });
    pieces.collect()
}

fn statement(rng: &mut Rng) -> String {
    let [x, y, z] = [(); 3].map(|()| rng.char('a'..='h'));
    match rng.u8(..8) {
        0 => format!("  (if {x} < {y} then {z} = {z} + 1 else {x} = {y} * {z}) :\n"),
        1 => format!("  (for i = 1, 3 in {x} = {x} + {y} * i) :\n"),
        2 => format!("  putd({x}) :\n"),
        _ => format!("  {x} = {y} * 0.5 + {z} :\n"),
    }
}
