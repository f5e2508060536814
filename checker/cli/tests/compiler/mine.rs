//! `--mine`: a solved kit draws the Mandelbrot set, and a bug in any phase is traced to that phase.

use std::path::Path;

use crate::{folder_with, here, phasebook};

/// For each phase, an engine whose route it is on, and an edit that spoils the picture.
const BUGS: &[(&str, &str, &str, &str)] = &[
    (
        "lexer",
        "",
        "self.text().parse().map(TokenKind::Number)",
        "self.text().replace('2', \"3\").parse().map(TokenKind::Number)",
    ),
    ("parser", "", "{ power } else { power + 1 }", "{ power } else { power }"),
    (
        "names",
        "",
        "variable.map(Binding::Variable)",
        "variable.map(|_| Binding::Variable(VarId(0)))",
    ),
    (
        "types",
        "",
        "if expected == Some(Type::Int) => Type::Int",
        "if expected.is_none() => Type::Int",
    ),
    (
        "interp",
        "-e tree",
        "greater.apply(next, bound).int() == 0",
        "greater.apply(bound, next).int() != 0",
    ),
    (
        "anf",
        "",
        "Computation::Binary(greater, next, bound.into())",
        "Computation::Binary(greater, bound.into(), next)",
    ),
    #[cfg(feature = "llvm")]
    ("llvm", "-e llvm", "Opcode::FSub", "Opcode::FAdd"),
];

/// Phases whose output can be spoilt through its text form: the method, the flags, and the change.
const SPOILT: &[(&str, &str, &str, &str)] = &[
    ("ssa", "", "fsub", "fadd"),
    ("fold", "", "fsub", "fadd"),
    ("copy-prop", "", "fsub", "fadd"),
    ("cse", "", "fsub", "fadd"),
    ("licm", "", "fsub", "fadd"),
    ("inline", "", "fsub", "fadd"),
    ("bytecode", "=lexer,bytecode", "fsub", "fadd"),
    ("x86", "=anf,x86", "subsd", "addsd"),
    ("regalloc", "", "subsd", "addsd"),
    ("schedule", "", "subsd", "addsd"),
    ("peephole", "", "subsd", "addsd"),
];

pub fn reference(id: &str) -> String {
    std::fs::read_to_string(
        here().join("../..").join(&phasebook_exercises::find(id).unwrap().solution),
    )
    .unwrap()
}

fn write(kit: &Path, id: &str, text: &str) {
    std::fs::write(kit.join(phasebook_exercises::find(id).unwrap().path()), text).unwrap();
}

fn solved_kit() -> tempfile::TempDir {
    let kit = folder_with(&[]);
    phasebook(kit.path(), "init .", "").succeeds();
    phasebook_exercises::all()
        .iter()
        .for_each(|exercise| write(kit.path(), exercise.id, &reference(exercise.id)));
    std::fs::copy(here().join("samples/mandelbrot.ks"), kit.path().join("picture.ks")).unwrap();
    kit
}

/// The reference, with the result of its trait's method printed, changed and read back.
fn spoilt(id: &str, from: &str, to: &str) -> String {
    let source = reference(id);
    let implementation = source
        .find(&format!(" for {} {{", phasebook_exercises::find(id).unwrap().type_name()))
        .unwrap();
    let method = implementation + source[implementation..].find("fn ").unwrap();
    let (open, close) = (
        method + source[method..].find(" {\n").unwrap(),
        method + source[method..].find("\n    }\n").unwrap(),
    );
    let (before, body, after) = (&source[..open], &source[open + 2..close], &source[close..]);
    format!(
        "{before} {{ let right = {{ {body} }}; right.to_string().replace({from:?}, {to:?}).parse().unwrap(){after}"
    )
}

#[test]
fn a_solved_kit_draws_the_picture_and_a_planted_bug_is_traced() {
    let kit = solved_kit();
    let picture = phasebook(kit.path(), "run picture.ks", "").succeeds();
    assert!(picture.contains("##########"));
    let ran = phasebook(kit.path(), "run --mine picture.ks", "")
        .ends(0, &["Using your lexer, parser, names, types, anf, ssa"]);
    assert_eq!(ran.stdout, picture);
    for flags in ["--mine peg,interp", "--mine bytecode", "--mine x86"] {
        assert_eq!(
            phasebook(kit.path(), &format!("run picture.ks {flags}"), "").succeeds(),
            picture
        );
    }

    let edited = BUGS.iter().map(|&(id, flags, from, to)| {
        assert!(reference(id).contains(from), "`{id}` no longer has `{from}`");
        (id, format!(" {flags}"), reference(id).replacen(from, to, 1))
    });
    let changed =
        SPOILT.iter().map(|&(id, flags, from, to)| (id, flags.to_owned(), spoilt(id, from, to)));
    for (id, flags, text) in edited.chain(changed) {
        write(kit.path(), id, &text);
        phasebook(kit.path(), &format!("run picture.ks --mine{flags}"), "")
            .ends(1, &[&format!("your `{id}` is the first phase that goes wrong")]);
        write(kit.path(), id, &reference(id));
    }
}

#[test]
fn the_other_commands_take_a_students_phases() {
    let kit = solved_kit();
    let (folder, program) = (kit.path(), "pub def t() assert_eq(5 - 2 - 1, 2)");
    phasebook(folder, "test - --mine parser,anf", program).ends(0, &["1 passed"]);
    phasebook(folder, "repl --mine parser", "def f(x)\n x - 2 - 1\nf(5)").ends(0, &["=> 2"]);
    phasebook(folder, "bench --mine lexer", "").ends(0, &["lexer", "reference"]);

    write(
        folder,
        "parser",
        &reference("parser").replace("{ power } else { power + 1 }", "{ power } else { power }"),
    );
    let blame = "your `parser` is the first phase that goes wrong";
    phasebook(folder, "test - --mine parser,anf", program).ends(1, &[blame]);
    phasebook(folder, "emit - -s ast --mine", "5 - 2 - 1").ends(1, &["(- 5 (- 2 1))\n", blame]);
    phasebook(folder, "repl --mine parser", "5 - 2 - 1\n7").ends(1, &[blame, "=> 7"]);
    phasebook(folder, "bench --mine parser", "").ends(1, &["phasebook check parser"]);

    write(
        folder,
        "lexer",
        &reference("lexer")
            .replace("self.start = self.offset;", "if self.offset > 0 { panic!(\"lost\") }"),
    );
    phasebook(folder, "run - --mine lexer", "1 + 2").ends(1, &["your `lexer`", "lost"]);
    write(folder, "lexer", "not Rust");
    phasebook(folder, "run - --mine lexer", "1").ends(1, &["your `lexer`: it does not compile"]);
    phasebook(here(), "run - --mine", "1").ends(2, &["not in a kit"]);
}
