//! LALR and canonical LR(1) tables, against the installed bison.

use std::process::Command;

use fastrand::Rng;
use phasebook_explain::Findings;
use phasebook_explain::lr::{Analysis, Method, Options};
use phasebook_pipeline::theory::Theory;

/// It may have useless symbols, precedence and actions in the middle of rules.
fn grammar(rng: &mut Rng) -> String {
    let mut terminals = ["A", "B", "'+'", "\"star\""];
    rng.shuffle(&mut terminals);
    let mut text = String::from("%token A B STAR \"star\"\n");
    for level in terminals[..rng.usize(..=4)].chunks(rng.usize(1..=2)) {
        let kind = rng.choice(["left", "right", "nonassoc", "precedence"]).unwrap();
        text += &format!("%{kind} {}\n", level.join(" "));
    }
    text += "%%\ns : A ;\n";
    for lhs in ["s", "s", "s", "x", "x", "x", "y", "y", "z"] {
        let symbols = ["s", "s", "x", "y", "z", "A", "B", "'+'", "STAR", "error", "{ f('}'); }"];
        let rhs = Vec::from_iter((0..rng.u8(..4)).map(|_| rng.choice(symbols).unwrap()));
        let precedence =
            if rng.u8(..4) == 0 { format!("%prec {}", terminals[0]) } else { String::new() };
        text += &format!("{lhs} : {} {precedence} ;\n", rhs.join(" "));
    }
    text
}

/// The states, shift/reduce conflicts and reduce/reduce conflicts of bison's report.
fn counts(report: &str) -> [usize; 3] {
    let headings = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("State ")));
    let conflicts = |kind| {
        let count =
            |line: &&str| line.split_once(kind)?.0.split_whitespace().last()?.parse::<usize>().ok();
        headings.iter().filter_map(count).sum()
    };
    let states = headings.iter().filter(|rest| rest.parse::<usize>().is_ok()).count();
    // bison has one state more, which it enters by shifting the end of the input.
    [states - 1, conflicts("shift/reduce"), conflicts("reduce/reduce")]
}

#[test]
fn generated_grammars_have_the_states_and_conflicts_that_bison_finds() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    for (method, kind) in
        [(Method::Lalr, "lalr"), (Method::Lalr, "lalr"), (Method::Lr1, "canonical-lr")].repeat(40)
    {
        let analyse = |text: String| {
            let options = Options { method, ..Options::default() };
            (Analysis::new(&Theory::reference(), &text, options).unwrap(), text)
        };
        // With useless rules, bison's canonical automaton can have more states than without them.
        let mut drawn = std::iter::repeat_with(|| analyse(grammar(&mut rng)));
        let (analysis, text) =
            drawn.find(|(lr, _)| method == Method::Lalr || lr.notes().is_empty()).unwrap();
        std::fs::write(folder.path().join("g.y"), &text).unwrap();
        let mut bison = Command::new("bison");
        bison.args(["-Wnone", "-v", &format!("-Dlr.type={kind}"), "g.y"]).env("LC_ALL", "C");
        assert!(bison.current_dir(&folder).status().unwrap().success(), "{text}");
        let expected = counts(&std::fs::read_to_string(folder.path().join("g.output")).unwrap());

        let summary = analysis.summary();
        let found = ["states", "shift_reduce", "reduce_reduce"].map(|field| summary[field].clone());
        assert_eq!(found, expected, "{kind}\n{text}");
    }
}
