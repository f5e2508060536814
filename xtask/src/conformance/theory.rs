//! Patterns, scanners and grammars, with answers from Python, Grammophone, flex and bison.

use std::collections::BTreeMap;
use std::fs::read_to_string;
use std::path::Path;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::{Suite, files};

pub fn check(suite: &mut Suite, data: &Path) -> anyhow::Result<()> {
    for line in read(&data.join("regex/cases.jsonl"))?.lines() {
        let case: Value = serde_json::from_str(line)?;
        suite.record(&format!("regex {}", case["regex"]), regex(suite, &case));
    }
    let answers: BTreeMap<String, Value> =
        serde_json::from_str(&read(&data.join("grammars/expected.json"))?)?;
    for (name, expected) in answers {
        let file = data.join("grammars").join(name).display().to_string();
        suite.record(&file, grammar(suite, &file, &expected));
    }
    for row in read(&data.join("yacc/expected.tsv"))?.lines().skip(1) {
        let (name, counts) = row.split_once('\t').context("a row has no counts")?;
        let file = data.join("yacc").join(name).display().to_string();
        suite.record(&file, yacc(suite, &file, counts));
    }
    for spec in files(&data.join("flex"), ".l")? {
        suite.record(&spec, flex(suite, &spec));
    }
    Ok(())
}

fn regex(suite: &Suite, case: &Value) -> anyhow::Result<()> {
    let mut arguments = vec!["regex", case["regex"].as_str().context("no pattern")?];
    let mut matches = Vec::new();
    for (field, verdict) in [("accept", true), ("reject", false)] {
        for text in case[field].as_array().context("no examples")? {
            arguments.extend(["--match", text.as_str().context("an example is no string")?]);
            matches.push(verdict);
        }
    }
    let found = summary(suite, &arguments)?;
    same("min_states", &found["min_states"], &case["min_states"])?;
    same("matches", &found["matches"], &json!(matches))
}

fn grammar(suite: &Suite, file: &str, expected: &Value) -> anyhow::Result<()> {
    let mut found = summary(suite, &["grammar", file])?;
    for (method, class) in [("slr", "slr1"), ("lalr", "lalr1"), ("lr1", "lr1")] {
        let table = summary(suite, &["lr", file, "--method", method])?;
        found[class] = json!(table["shift_reduce"] == 0 && table["reduce_reduce"] == 0);
    }
    for method in ["lr0", "lr1"] {
        let table = summary(suite, &["lr", file, "--method", method])?;
        found[format!("{method}_states")] = table["states"].clone();
    }
    let mut fields = expected.as_object().context("the answers are no object")?.iter();
    fields.try_for_each(|(field, value)| same(field, &found[field], value))
}

/// `counts` are the rules, the LALR states, the two kinds of conflict, and perhaps the LR(1) states.
fn yacc(suite: &Suite, file: &str, counts: &str) -> anyhow::Result<()> {
    let counts: Vec<Value> = counts.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    ensure!(counts.len() >= 4, "the row has too few counts");
    let lalr = summary(suite, &["lr", file])?;
    for (field, count) in ["rules", "states", "shift_reduce", "reduce_reduce"].iter().zip(&counts) {
        same(field, &lalr[field], count)?;
    }
    counts.get(4).map_or(Ok(()), |states| {
        same("lr1 states", &summary(suite, &["lr", file, "--method", "lr1"])?["states"], states)
    })
}

fn flex(suite: &Suite, spec: &str) -> anyhow::Result<()> {
    let input = Path::new(spec).with_extension("input").display().to_string();
    let expected = read(&Path::new(spec).with_extension("tokens"))?;
    let found = suite.output(&["lex", spec, &input, "--format", "tsv"])?;
    ensure!(found == expected, "the tokens are\n{found}instead of\n{expected}");
    Ok(())
}

fn summary(suite: &Suite, arguments: &[&str]) -> anyhow::Result<Value> {
    Ok(serde_json::from_str(&suite.output(&[arguments, &["--format", "json"]].concat())?)?)
}

fn same(field: &str, found: &Value, expected: &Value) -> anyhow::Result<()> {
    ensure!(found == expected, "{field} is {found} instead of {expected}");
    Ok(())
}

fn read(path: &Path) -> anyhow::Result<String> {
    read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
