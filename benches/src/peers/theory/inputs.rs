//! Seeded patterns, scanners, texts and grammars, of any size.

use fastrand::Rng;

/// A scanner for a language like C.
pub const SCANNER: &str = include_str!("tokens.l");

pub const PATTERNS: [(&str, &str); 5] = [
    (
        "a floating constant",
        r"([0-9]*\.[0-9]+|[0-9]+\.)([eE][-+]?[0-9]+)?[fFlL]?|[0-9]+[eE][-+]?[0-9]+[fFlL]?",
    ),
    (
        "an IPv4 address",
        r"((25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])",
    ),
    ("a mail address", r"[a-z0-9._%+-]{1,64}@([a-z0-9-]{1,20}\.){1,4}[a-z]{2,6}"),
    (
        "a time stamp",
        r"[0-9]{4}-(0[1-9]|1[0-2])-([0-2][0-9]|3[01])T([01][0-9]|2[0-3])(:[0-5][0-9]){2}(Z|[-+][0-9]{4})",
    ),
    ("the 13th letter from the end", "(a|b)*a(a|b){12}"),
];

/// A pattern that matches any of `count` words.
pub fn keywords(count: usize) -> String {
    let mut rng = Rng::with_seed(1);
    Vec::from_iter((0..count).map(|_| word(&mut rng))).join("|")
}

fn word(rng: &mut Rng) -> String {
    (0..rng.u8(2..10)).map(|_| rng.lowercase()).collect()
}

/// About `bytes` of C: functions with comments, declarations, loops and calls.
pub fn c_text(bytes: usize) -> String {
    let rng = &mut Rng::with_seed(2);
    let mut names = Vec::from_iter((0..300).map(|_| format!("{}_{}", word(rng), word(rng))));
    names.extend(
        (0..600)
            .map(|_| word(rng))
            .chain(["i", "n", "p"].repeat(100).into_iter().map(String::from)),
    );
    let mut text = String::new();
    while text.len() < bytes {
        let [name, first, second] = [(); 3].map(|()| &names[rng.usize(..names.len())]);
        let remark = Vec::from_iter((0..rng.u8(4..30)).map(|_| word(rng))).join(" ");
        text +=
            &format!("/* {remark} */\nstatic int {name}(const char *{first}, long {second})\n{{\n");
        for _ in 0..rng.u8(2..12) {
            let [a, b] = [(); 2].map(|()| expression(&names, 2, rng));
            let name = &names[rng.usize(..names.len())];
            text += &match rng.u8(..6) {
                0 => format!("    unsigned {name} = {a};\n"),
                1 => format!("    if ({a})\n        return {b};\n"),
                2 => format!("    for (int i = 0; i < {a}; i++)\n        {name}[i] += {b};\n"),
                3 => format!("    {name}(\"{}: %d\\n\", {a}); // {}\n", word(rng), word(rng)),
                _ => format!("    {first}->{name} = {a};\n"),
            };
        }
        text += "}\n\n";
    }
    text
}

fn expression(names: &[String], depth: u8, rng: &mut Rng) -> String {
    let name = &names[rng.usize(..names.len())];
    match rng.u8(..if depth == 0 { 5 } else { 10 }) {
        0..3 => name.clone(),
        3 => rng.u16(..300).to_string(),
        4 => rng.choice(["0", "1", "0x7f", "'a'", "1.5e3"]).unwrap_or_default().into(),
        5 => format!("{name}({})", expression(names, depth - 1, rng)),
        _ => {
            let operator =
                rng.choice(["+", "-", "*", "<", "==", "&&", ">>", "|"]).unwrap_or_default();
            let [left, right] = [(); 2].map(|()| expression(names, depth - 1, rng));
            format!("{left} {operator} {right}")
        }
    }
}

/// A yacc file in the manner of SQL, with about five rules for each of its `commands`. They share
/// an expression grammar, and each has a keyword that can also be a name.
pub fn query_language(commands: usize) -> String {
    let mut rng = Rng::with_seed(3);
    let keywords = Vec::from_iter((0..commands.min(400)).map(|index| format!("K{index}")));
    let mut text = format!(
        "%token NAME NUMBER {}\n%left '|'\n%left '&'\n%nonassoc '<' '='\n%left '+' '-'\n%left '*' '/'\n%%\n\
         script : %empty | script command ';' ;\nname : NAME | {} ;\nlist : value | list ',' value ;\n\
         value : name | NUMBER | name '(' list ')' | '(' value ')' | '-' value",
        keywords.join(" "),
        keywords.join(" | ")
    );
    text.extend("|&<=+-*/".chars().map(|operator| format!(" | value '{operator}' value")));
    for index in 0..commands {
        let [own, other] = [index % keywords.len(), index / keywords.len()].map(|at| &keywords[at]);
        let mut part = || {
            let operand = rng.choice(["name", "name", "NUMBER", "'(' list ')'", "'[' value ']'"]);
            format!("{} {}", keywords[rng.usize(..keywords.len())], operand.unwrap_or_default())
        };
        text += &format!(
            " ;\ncommand : {own} {other} {} options{index} ;\n\
             options{index} : %empty | options{index} ',' {} | options{index} ':' {}",
            part(),
            part(),
            part()
        );
    }
    text + " ;\n"
}

/// A grammar with `lists` left-recursive nonterminals, each of which uses the one before.
pub fn nested_lists(lists: usize) -> String {
    let rules =
        (1..=lists).rev().map(|n| format!("L{n} -> L{n} , ( L{m} ) | ( L{m} ) | ( )\n", m = n - 1));
    rules.chain(["L0 -> id | ε\n".into()]).collect()
}
