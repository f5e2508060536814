//! Mistakes found in published notes and tools, each with its right answer.

use std::assert_matches;

use phasebook_core::theory::Goal;
use phasebook_explain::grammar::Convention;
use phasebook_explain::{Block, Detail, Format, Limits, grammar, lex, lr, regex};
use phasebook_pipeline::theory::Theory;
use serde_json::{Value, json};

fn pattern(text: &str) -> Result<regex::Analysis, String> {
    regex::Analysis::new(&Theory::reference(), text, Limits::default()).map_err(|e| e.to_string())
}

#[track_caller]
fn matches(text: &str, yes: &[&str], no: &[&str]) {
    let dfa = pattern(text).unwrap().minimal;
    let matching = yes.iter().chain(no).filter(|word| dfa.run(word.as_bytes()).is_some());
    assert_eq!(Vec::from_iter(matching.copied()), yes, "{text}");
}

fn summary(text: &str, options: grammar::Options) -> Result<Value, String> {
    let analysis = grammar::Analysis::new(&Theory::reference(), text, options);
    analysis.map(|analysis| analysis.summary()).map_err(|error| error.to_string())
}

fn sets(text: &str) -> Value {
    summary(text, grammar::Options::default()).unwrap()
}

fn table(text: &str, options: lr::Options) -> Result<Value, String> {
    let analysis = lr::Analysis::new(&Theory::reference(), text, options);
    analysis.map(|analysis| analysis.summary()).map_err(|error| error.to_string())
}

fn tokens(spec: &str, input: &str) -> String {
    let analysis = lex::Analysis::new(&Theory::reference(), spec, Limits::default()).unwrap();
    let blocks = analysis.document(input.as_bytes(), Detail::default()).unwrap().blocks;
    let [Block::Table(table)] = &blocks[..] else { panic!("{blocks:?}") };
    Vec::from_iter(table.rows.iter().map(|row| format!("{}{}", row[0], row[1]))).join(" ")
}

#[test]
fn a_cycle_of_empty_edges_ends() {
    matches("(a*)*", &["", "aaa"], &["b"]);
}

#[test]
fn the_fractional_form_is_not_all_of_a_floating_constant() {
    matches(r"[0-9]*\.[0-9]+|[0-9]+\.", &[".5", "1.", "1.5"], &["12", "1e10", "1.0f", "0x1.8p3"]);
    matches(r"[0-9]*.[0-9]+|[0-9]+.", &["12"], &[]);
}

#[test]
fn minimising_keeps_tokens_apart() {
    assert_eq!(tokens("%%\na return A;\nb return B;", "ab"), r#"A"a" B"b""#);
}

#[test]
fn patterns_mean_what_they_do_in_flex() {
    matches(".", &["a"], &["\n"]);
    matches("[^a]", &["\n"], &["a"]);
    matches("a+?", &["", "aa"], &[]);
    assert_eq!(tokens("AB a|b\n%%\nx{AB}+ return X;", "xab"), r#"X"xab""#);
    matches("(?i:[^a]b)(?x: c /* d */ )(?#e)", &["bBc"], &["Abc", "bbC"]);
    matches(r"[[:^alpha:]]{-}[0-8]{+}[x]\101", &["9A", "xA"], &["1A", "aA"]);
}

#[test]
fn the_syntax_beyond_the_exercise_means_what_it_does_in_flex() {
    for (short, long) in [
        ("[[:alnum:]]", "[0-9A-Za-z]"),
        ("[[:alpha:]]", "[A-Za-z]"),
        ("[[:blank:]]", r"[ \t]"),
        ("[[:cntrl:]]", r"[\x00-\x1f\x7f]"),
        ("[[:digit:]]", "[0-9]"),
        ("[[:graph:]]", "[!-~]"),
        ("[[:lower:]]", "[a-z]"),
        ("[[:print:]]", "[ -~]"),
        ("[[:punct:]]", r"[!-/:-@\[-`{-~]"),
        ("[[:space:]]", r"[ \x09-\x0d]"),
        ("[[:upper:]]", "[A-Z]"),
        ("[[:xdigit:]]", "[0-9A-Fa-f]"),
        ("[[:^digit:]]", "[^0-9]"),
        ("[a-d]{-}[b]{+}[x]", "[acdx]"),
        (r"\a\b\v\f\0\18", r"\x07\x08\x0b\x0c\x00\x018"),
        ("(?s:.)(?i:a(?-i:b))", r"[\x00-\xff][Aa]b"),
        ("a ⋅ b∗ ∪ λ ∪ ϵ", "(ab*)?"),
    ] {
        let other = pattern(long).unwrap();
        let options = regex::Options { other: Some(&other), ..Default::default() };
        assert_eq!(pattern(short).unwrap().summary(&options)["equivalent"], true, "{short}");
    }
    for (text, cause) in [("a b", "blank"), ("a/b", "trailing"), ("[[:word:]]", "no class")] {
        assert!(pattern(text).err().unwrap().contains(cause), "{text}");
    }
}

#[test]
fn patterns_may_be_written_as_in_textbooks() {
    matches("(a ∪ ε) · b* ∪ ∅", &["", "abb"], &["aa", "a b"]);
    matches("^é+$", &["éé"], &[""]);
    assert_eq!(pattern("∅").unwrap().min_states(), 0);
    let compare = |left, right| {
        let other = pattern(right).unwrap();
        pattern(left)
            .unwrap()
            .summary(&regex::Options { other: Some(&other), ..Default::default() })
    };
    assert_eq!(compare("(a|b)*", "(a*b*)*")["equivalent"], true);
    assert_eq!(
        compare("a*b*", "(a|b)*")["difference"],
        json!({"word": "ba", "matched_by": "(a|b)*"})
    );
}

#[test]
fn what_explodes_is_refused_with_the_flag_that_raises_the_limit() {
    for text in ["(a|b)*a(a|b){30}", "a{1000}{1000}{1000}", "(a?){50000}"] {
        assert!(pattern(text).err().unwrap().contains("100000 states; `--max-states`"), "{text}");
    }
    assert!(pattern(&"(".repeat(100_000)).err().unwrap().contains("deep"));
    let limits = Limits { max_states: 500, max_words: 5_000, max_size: 5_000 };
    for k in [30, usize::MAX] {
        let options = grammar::Options { k, limits, ..Default::default() };
        assert!(summary("S -> a S | b S | ε", options).unwrap_err().contains("--max-words"));
    }
    // Even with k = 1, the sets or the table can grow as the square of the grammar.
    let each = |rule: fn(usize) -> String| String::from_iter((0..200).map(rule));
    for square in [
        each(|n| format!("A{n} -> A{} | t{n}\n", (n + 1) % 200)),
        each(|n| format!("S -> A x{n}\nA -> t{n}\n")),
    ] {
        let options = grammar::Options { limits, ..Default::default() };
        assert!(summary(&square, options).unwrap_err().contains("--max-words"));
        assert!(summary(&square, Default::default()).is_ok());
    }
    let cycle = String::from_iter(
        (0..30).map(|n| format!("N{n} -> N{m} a | N{m} b | c\n", m = (n + 1) % 30)),
    );
    let options =
        grammar::Options { transforms: vec![Goal::NoLeftRecursion], limits, ..Default::default() };
    assert!(summary(&cycle, options).unwrap_err().contains("--max-size"));
    // A state has to know which of twenty letters have not been seen yet.
    let rule = |(n, m)| {
        if n == m { format!("S -> N{n}\nN{n} -> end{n}\n") } else { format!("N{n} -> t{m} N{n}\n") }
    };
    let subsets = String::from_iter((0..400).map(|at| rule((at / 20, at % 20))));
    assert!(
        table(&subsets, lr::Options { limits, ..Default::default() })
            .unwrap_err()
            .contains("--max-states")
    );
}

const EXPRESSIONS: &str =
    "E -> T E'; E' -> + T E' | ε; T -> F T'; T' -> * F T' | ε; F -> id | ( E )";

#[test]
fn the_expression_grammar_in_both_conventions() {
    let found = sets(EXPRESSIONS);
    assert_eq!(
        [&found["first"]["E"], &found["first"]["E'"]],
        [&json!(["(", "id"]), &json!(["+", "ε"])]
    );
    let follow = ["E", "T", "F"].map(|name| found["follow"][name].clone());
    assert_eq!(json!(follow), json!([["#", ")"], ["#", ")", "+"], ["#", ")", "*", "+"]]));
    let options = grammar::Options { convention: Convention::EndMarker, ..Default::default() };
    assert_eq!(summary(EXPRESSIONS, options).unwrap()["first"]["E'"], json!(["#", "+"]));
}

#[test]
fn sets_that_are_often_got_wrong() {
    assert_eq!(
        sets("S -> A B C; A -> a a | a b; B -> A C; C -> c")["follow"]["A"],
        json!(["a", "c"])
    );
    assert_eq!(sets("S -> A B c; A -> a; B -> b | ε")["follow"]["A"], json!(["b", "c"]));
    assert_eq!(sets("S -> L c; L -> L b | ε")["first"]["L"], json!(["b", "ε"]));
    assert_eq!(sets("S -> P z; P -> x Q | ε; Q -> y P | ε")["follow"]["Q"], json!(["z"]));
}

#[test]
fn the_empty_word_is_never_an_lr_lookahead() {
    for method in [lr::Method::Lalr, lr::Method::Lr1] {
        let options = lr::Options { method, show: vec![lr::Part::Table], ..Default::default() };
        let found = table("S -> X Y; X -> x X | ε; Y -> y Y | ε", options).unwrap();
        assert_eq!(found["table"][0], json!({"#": "r3", "x": "s3", "y": "r3", "S": "1", "X": "2"}));
    }
}

#[test]
fn useless_symbols_are_reported_and_left_out() {
    let found = sets("S -> A a; A -> b | ε; U -> A b");
    assert_eq!(
        json!([found["useless"], found["follow"]["A"], found["ll1"]]),
        json!([["U"], ["a"], true])
    );
    assert_eq!(sets("S -> a | A B; A -> A; B -> b")["useless"], json!(["A", "B"]));
    assert!(
        summary("S -> T; T -> T", Default::default()).unwrap_err().contains("language is empty")
    );
}

#[test]
fn a_prefix_ends_in_the_marker_only_if_it_is_short() {
    let prefix = |k| {
        let options =
            grammar::Options { k, convention: Convention::EndMarker, ..Default::default() };
        summary("S -> a b a", options).unwrap()["first"]["S"][0].clone()
    };
    assert_eq!([2, 3, 4].map(prefix), ["a b", "a b a", "a b a #"]);
}

#[test]
fn states_that_precedence_cuts_off_are_dropped() {
    let rules = "S -> A x | a x y z; A -> a";
    let states = |text: &str| table(text, Default::default()).unwrap()["states"].clone();
    assert_eq!([states(rules), states(&format!("%left a x\n{rules}"))], [8, 5]);
}

#[test]
fn a_conflict_comes_with_an_input_that_needs_both_actions() {
    let found = table("S -> i S | i S e S | a", Default::default()).unwrap();
    assert_eq!(found["conflicts"][0]["example"], json!(["i", "i", "a"]));
}

#[test]
fn a_parser_that_goes_round_in_a_circle_is_stopped() {
    let options = grammar::Options { sentence: Some("b a".into()), ..Default::default() };
    let verdict = summary("S -> S a | b", options).unwrap()["parse"]["verdict"].to_string();
    assert!(verdict.contains("given up"), "{verdict}");
}

#[test]
fn a_longer_lookahead_settles_what_one_terminal_cannot() {
    let options = grammar::Options { k: 2, sentence: Some("ac".into()), ..Default::default() };
    let found = summary("S -> a b | a c", options).unwrap();
    assert_eq!(
        [&found["ll1"], &found["strong_llk"], &found["parse"]["accepted"]],
        [false, true, true]
    );
}

#[test]
fn every_construction_has_frames_and_names_stay_text() {
    let (theory, detail) =
        (Theory::reference(), Detail { steps: true, drawings: true, frames: true });
    let (text, sentence) = ("S -> '<i>' S | ε", Some("<i>".to_owned()));
    let show = grammar::Part::ALL.to_vec();
    let down = grammar::Options { show, sentence: sentence.clone(), detail, ..Default::default() };
    let up = lr::Options { show: lr::Part::ALL.to_vec(), sentence, detail, ..Default::default() };
    let options = regex::Options { matches: vec!["<i>".into()], detail, ..Default::default() };
    let documents = [
        (pattern("(<i>)*").unwrap().document(&options), 4),
        (grammar::Analysis::new(&theory, text, down).unwrap().document(), 2),
        (lr::Analysis::new(&theory, text, up).unwrap().document(), 2),
    ];
    for (document, sequences) in documents {
        let html = document.unwrap().render(Format::Html);
        assert_eq!(html.matches("<div class=\"steps\">").count(), sequences);
        assert!(html.contains("&lt;i&gt;") && !html.contains("<i>"));
    }
}

#[test]
fn a_new_nonterminal_is_listed_next_to_its_original() {
    let options = grammar::Options { transforms: Goal::ALL.to_vec(), ..Default::default() };
    let rules = &summary("E -> E + T | T; T -> a | a b", options).unwrap()["rules"];
    let expected = ["E -> T E'", "E' -> + T E'", "E' -> ε", "T -> a T'", "T' -> ε", "T' -> b"];
    assert_eq!(*rules, json!(expected));
}

#[test]
fn flags_are_named_only_in_tips() {
    let theory = Theory::reference();
    let text = "S -> S a | A; A -> b c | b d";
    let top_down = grammar::Analysis::new(&theory, text, Default::default()).unwrap().document();
    let options = lr::Options { method: lr::Method::Slr, ..Default::default() };
    let text = "S -> L = R | R; L -> * R | id; R -> L";
    let bottom_up = lr::Analysis::new(&theory, text, options).unwrap().document();
    let blocks = [top_down.unwrap().blocks, bottom_up.unwrap().blocks].concat();
    let with_flags =
        Vec::from_iter(blocks.iter().filter(|b| b.render(Format::Text).contains("`--")));
    assert_matches!(with_flags[..], [Block::Tip(_), Block::Tip(_), Block::Tip(_)]);
}
