//! Scanning, against the installed flex.

use std::process::Command;

use fastrand::Rng;
use phasebook_explain::Limits;
use phasebook_explain::lex::{Analysis, Listing};
use phasebook_pipeline::theory::Theory;

fn analyse(spec: &str) -> Result<Analysis, String> {
    let analysis = Analysis::new(&Theory::reference(), spec, Limits::default());
    analysis.map_err(|error| error.render("spec", spec, false))
}

/// A line for each token, from scanning `step` more bytes at a time.
fn scan(analysis: &Analysis, input: &[u8], step: usize) -> Result<String, &'static str> {
    let (mut run, mut listing) = (analysis.engine.start(), Listing::new(analysis, false));
    let (mut start, mut end) = (0, 0);
    while !run.is_over {
        end = input.len().min(end + step);
        let piece = &input[start..end];
        let report = |rule, span: std::ops::Range<usize>| {
            listing.add(rule, start + span.start, &piece[span])
        };
        start += run.scan(piece, end == input.len(), report).map_err(|jam| jam.cause)?;
    }
    Ok(String::from_utf8(listing.text).unwrap())
}

fn tokens(spec: &str, input: &str) -> String {
    scan(&analyse(spec).unwrap(), input.as_bytes(), input.len()).unwrap().replace(['\t', '\n'], " ")
}

fn pattern(size: u8, rng: &mut Rng) -> String {
    let atoms = [
        "a",
        "b",
        "a",
        "b",
        "B",
        "0",
        ".",
        r"\n",
        "[ab]",
        "[^a]",
        "[a-c0 ]",
        r#""a b""#,
        "{AB}",
        "{RUN}",
        "[[:upper:][:digit:]]",
        "([a-c]{-}[b])",
        "(?i:b)",
        "(?s:.)",
        r"\x61",
        "(?x: a  b )",
    ];
    let text = match size {
        0 => rng.choice(atoms).unwrap().to_owned(),
        _ if rng.u8(..3) == 0 => format!("({}|{})", pattern(size - 1, rng), pattern(0, rng)),
        _ => format!("({}{})", pattern(0, rng), pattern(size - 1, rng)),
    };
    text + rng.choice(["", "", "", "", "", "", "*", "+", "?", "{2}", "{1,2}"]).unwrap()
}

fn specification(rng: &mut Rng) -> String {
    let mut rules = String::new();
    for token in 1..=12 {
        let conditions = rng.choice(["", "", "", "<S>", "<X>", "<INITIAL,X>", "<*>"]).unwrap();
        let begin = rng
            .choice(["", "", "", "BEGIN(S);", "BEGIN X;", "BEGIN(INITIAL);", "yy_push_state(X);"])
            .unwrap();
        // The head is never empty, and it or the context has a fixed length: flex is exact then.
        let (first, rest) =
            (rng.choice(["a", "b", "[ab]", "."]).unwrap(), pattern(rng.u8(..3), rng));
        let (text, can_share) = match rng.u8(..10) {
            0 => (format!("^{first}{rest}"), true),
            1 => (format!("{first}{rest}$"), false),
            2 => (format!("{first}{rest}/b"), false),
            3 => (format!("{first}/{rest}"), false),
            4..7 => (rest, true),
            _ => (format!("{first}{rest}"), true),
        };
        if can_share && rng.u8(..5) == 0 {
            rules += &format!("{conditions}b{} |\n", pattern(1, rng));
        }
        let action = if rng.u8(..5) == 0 {
            format!("{{ {begin} }}")
        } else {
            format!("{{ {begin}\n return {token}; }}")
        };
        rules += &format!("{conditions}{text}\t{action}\n");
    }
    let case = if rng.u8(..4) == 0 { "case-insensitive" } else { "" };
    format!(
        r#"%option noyywrap stack {case}
%{{
static int offset;
#define YY_USER_ACTION offset += yyleng;
#define ECHO
%}}
%s S
%x X
AB   a|b
RUN  {{AB}}0*
%%
{rules}<X>{{
    c   BEGIN(0); return 99;
}}
%%
int main(void) {{
    for (int token; (token = yylex());) printf("%d\t%d\t%d\n", token, offset - yyleng, yyleng);
}}
"#
    )
}

#[test]
fn generated_specifications_scan_as_in_flex() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    for _ in 0..30 {
        let spec = specification(&mut rng);
        let input = Vec::from_iter((0..3_000).map(|_| rng.choice(*b"aaaabbbbcB0 \n").unwrap()));
        std::fs::write(folder.path().join("spec.l"), &spec).unwrap();
        std::fs::write(folder.path().join("input"), &input).unwrap();
        let script = "flex spec.l && cc -w lex.yy.c && ./a.out < input";
        let flex = Command::new("sh").args(["-c", script]).current_dir(&folder).output().unwrap();
        let complaints = String::from_utf8_lossy(&flex.stderr);
        assert!(flex.status.success(), "{spec}{complaints}");

        let analysis = analyse(&spec).unwrap();
        for step in [1, 7, input.len()] {
            let (found, expected) =
                (scan(&analysis, &input, step).unwrap(), String::from_utf8_lossy(&flex.stdout));
            assert_eq!(found.lines().zip(expected.lines()).find(|(a, b)| a != b), None, "{spec}");
            assert_eq!(found.len(), expected.len(), "{spec}");
        }
        // flex is silent about a rule that wins only on the empty word, which never comes to pass.
        for warning in complaints.lines().filter(|line| line.ends_with("rule cannot be matched")) {
            let line: usize = warning.split(':').nth(1).unwrap().parse().unwrap();
            assert!(
                analysis.notes.iter().any(|note| note.line.abs_diff(line) < 2),
                "{spec}{warning}"
            );
        }
    }
}

#[test]
fn files_are_read_as_people_write_them() {
    let spec = "\u{feff}/* a scanner\n%% */\n%top{\n#include <x.h>\n}\n  int depth;\nD\t[0-9]  /* digit */\n\
                %x C\n%%\n%{\n int local;\n%}\n  /* comment\n more */\n{D}+ { puts(\"}\"); /* } */\n return (NUM); }\n\
                [-+] return yytext[0];\n\"/*\" yy_push_state(C);\n<C>{\n  /* inside */\n  \"*/\" yy_pop_state();\n\
                \t.\n  <<EOF>> { return UNCLOSED; }\n}\né+ return E;\n! { if (depth) return A; else return B; }";
    let expected = "NUM 0 2 '+' 2 1 E 8 2 A|B 10 1 UNCLOSED 13 0 ";
    assert_eq!(tokens(spec, "12+/*1*/é!/*"), expected);
    assert_eq!(tokens(&spec.replace('\n', "\r\n"), "12+/*1*/é!/*"), expected);
    assert_eq!(Vec::from_iter(analyse(spec).unwrap().notes.iter().map(|note| note.line)), [15, 26]);
}

#[test]
fn a_rule_that_never_wins_is_named() {
    let notes = analyse("%%\n[a-z]+ return ID;\nif return IF;\n").unwrap().notes;
    assert_eq!(
        notes[0].to_string(),
        "line 3: the rule `if` can never match: other rules always win"
    );
}

#[test]
fn what_flex_would_take_amiss_gets_a_warning() {
    for (spec, expected) in [
        ("%%\n  a return A;\n", "line 2: an indented line"),
        ("%%\n  int depth;\na\n  { depth++; }\n  // fine\n", "line 4: an indented line"),
        ("%% a return A;\n", "line 1: what follows `%%`"),
        ("%% /* fine */\n“if” return IF;\n", "line 2: curly quotes"),
    ] {
        let notes = analyse(spec).unwrap().notes;
        assert!(notes.len() == 1 && notes[0].to_string().starts_with(expected), "{notes:?}");
    }
}

#[test]
fn trailing_context_is_exact_where_flex_calls_it_dangerous() {
    assert_eq!(tokens("%%\nzx*/xy* return Z;\n", "zxxy"), "Z 0 2 ");
}

#[test]
fn backing_up_does_not_take_quadratic_time() {
    let lines =
        scan(&analyse("%%\n(aa)*b return B;\na return A;").unwrap(), &[b'a'; 300_000], 300_000);
    assert_eq!(lines.unwrap().lines().count(), 300_000);
}

#[test]
fn a_scan_that_cannot_go_on_says_why() {
    let jam = |spec| scan(&analyse(spec).unwrap(), b"ab", 2).unwrap_err();
    assert!(jam("%option nodefault\n%%\na ;").contains("no rule matches"));
    assert!(jam("%%\na*/b ;").contains("again and again"));
    assert!(jam("%%\na*/b yy_push_state(INITIAL);").contains("again and again"));
    assert!(jam("%%\na yy_pop_state();").contains("yy_pop_state"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let doubling = String::from_iter((0..40).map(|n| format!("D{} {{D{n}}}{{D{n}}}\n", n + 1)));
    for (spec, place, cause) in [
        ("[a] return A;", "spec:1", "expected a definition"),
        ("A a\n", "spec:1", "no `%%`"),
        ("%%\n\n{X} ;", "spec:3", "`{X}` is not defined"),
        ("X a{X}\n%%\n{X} ;", "spec:3", "in terms of itself"),
        ("%%\n<Y>a ;", "spec:2", "declares the condition `Y`"),
        ("%%\na { b;\n", "spec:2", "never closed"),
        ("%%\n[z-a] ;", "spec:2", "runs backwards"),
        ("  %%\na ;", "spec:1", "must not be indented"),
        ("  D a\n%%\n{D} ;", "spec:3", "unindented"),
        ("D = a\n%%\n{D} ;", "spec:3", "is `= a`"),
        ("D\u{a0}a\n%%", "spec:1", "no-break space"),
        ("%%\na\u{a0}return A;", "spec:2", "no-break space"),
        ("%%\n\"\u{fffd}\" ;", "spec:2", "not UTF-8"),
        ("%%\na\n{ return A; }", "spec:3", "on its pattern's line"),
        ("%%\na{ return A; }", "spec:2", "after a blank"),
        ("%%\r\r{X} ;\r", "line 3", "not defined"),
        ("%%\na |\n", "spec:2", "no rule follows"),
        (&format!("D0 aaaaaaaa\n{doubling}%%\n{{D40}} ;"), "spec:43", "expand to more than"),
    ] {
        let error = analyse(spec).err().unwrap();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}
