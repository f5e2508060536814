//! Every reader of text that someone else wrote, with the work that follows a successful read.
//! None may panic, hang or run away with memory, whatever it is fed.

use std::sync::LazyLock;

use fastrand::Rng;
use phasebook_core::front::{ast, typed};
use phasebook_core::middle::{bytecode, ssa};
use phasebook_core::recorder::record;
use phasebook_core::support::on_large_stack;
use phasebook_core::theory::{Dfa, Grammar, Nfa, Regex};
use phasebook_core::{anf, machine};
use phasebook_engine::stage::Stage;
use phasebook_engine::{Compiler, Engine, Loaded};
use phasebook_explain::{Detail, Limits, grammar, lex, lr, regex};
use phasebook_judge::{Problem, exam, exams};
use phasebook_pipeline::middle::{Executable, evaluate};
use phasebook_pipeline::theory::Theory;
use phasebook_problems::{Difficulty, Kind};

pub struct Reader {
    pub name: &'static str,
    read: fn(&str),
    /// Valid inputs to start from.
    pub seeds: fn() -> Vec<String>,
}

pub const READERS: &[Reader] = &[
    Reader { name: "regex", read: read_regex, seeds: || cases("regex-parse") },
    Reader { name: "flex", read: read_flex, seeds: || vec![FLEX.into()] },
    Reader {
        name: "grammar",
        read: read_grammar,
        seeds: || [cases("first-follow"), vec![TEXTBOOK.into()]].concat(),
    },
    Reader { name: "yacc", read: read_yacc, seeds: || vec![YACC.into()] },
    Reader {
        name: "language",
        read: read_program,
        seeds: || [cases("interp"), cases("parser"), cases("types")].concat(),
    },
    Reader { name: "dumps", read: read_dumps, seeds: dumps },
    Reader { name: "anf", read: read_anf, seeds: || shown(Stage::Anf) },
    Reader { name: "ssa", read: read_ssa, seeds: || shown(Stage::Opt) },
    Reader { name: "bytecode", read: read_bytecode, seeds: || shown(Stage::Bytecode) },
    Reader { name: "assembly", read: read_assembly, seeds: || shown(Stage::Asm) },
    Reader {
        name: "answers",
        read: read_typed_answer,
        seeds: || SHEETS.iter().map(|sheet| sheet.answer()).collect(),
    },
    Reader { name: "protocol", read: read_reply, seeds: replies },
];

/// Low, so that an explosion is refused before it looks like a hang.
const LIMITS: Limits = Limits { max_states: 500, max_words: 5_000, max_size: 2_000 };
const STEPS: u64 = 2_000;

const FLEX: &str = "%option caseless noyywrap\n%x NOTE\n%{\nint n;\n%}\nD [[:digit:]]\n%%\n\
    ^{D}+/\".\" |\n\"if\"$ { return IF; }\n\"/*\" BEGIN(NOTE);\n<NOTE>{\n\"*/\" BEGIN(INITIAL);\n<<EOF>> return END;\n}\n\
    <*>[^a-c]{1,3} ;\n%%\nint main() {}\n";
const TEXTBOOK: &str = "<e> ::= <t> E'\nE' → '+' <t> E'\n  | eps\n<t> -> ( <e> ) | id\n";
const YACC: &str = "%{\nint n;\n%}\n%union { int n; }\n%token <n> NUM 300 \"number\"\n%left '+'\n%nonassoc NEG\n%start s\n%%\n\
    s: %empty | s e[v] { n = $v; } ';' | error '\\n' ;\ne: \"number\" | e '+' e | '-' e %prec NEG /* } */\n%%\n";

impl Reader {
    pub fn feed(&self, text: &str) {
        on_large_stack(|| (self.read)(text));
    }
}

fn cases(id: &str) -> Vec<String> {
    let skills = exam(id).expect("there is such an exam").skills;
    let drawn = skills.iter().map(|skill| (skill.generate)(&mut Rng::with_seed(0)));
    skills
        .iter()
        .flat_map(|skill| skill.curated)
        .map(|case| case.to_string())
        .chain(drawn)
        .collect()
}

fn read_regex(pattern: &str) {
    match regex::Analysis::new(&Theory::reference(), pattern, LIMITS) {
        Ok(analysis) => _ = analysis.document(&regex::Options::default()),
        Err(error) => _ = error.render("pattern", pattern, false),
    }
}

fn read_flex(specification: &str) {
    match lex::Analysis::new(&Theory::reference(), specification, LIMITS) {
        Ok(analysis) => _ = analysis.document(b"12. if\n/* a */ x", Detail::default()),
        Err(error) => _ = error.render("scanner", specification, false),
    }
}

fn read_grammar(text: &str) {
    match grammar::Analysis::new(
        &Theory::reference(),
        text,
        grammar::Options { limits: LIMITS, ..Default::default() },
    ) {
        Ok(analysis) => _ = analysis.document(),
        Err(error) => _ = error.render("grammar", text, false),
    }
}

fn read_yacc(text: &str) {
    match lr::Analysis::new(
        &Theory::reference(),
        text,
        lr::Options { limits: LIMITS, ..Default::default() },
    ) {
        Ok(analysis) => _ = analysis.document(),
        Err(error) => _ = error.render("grammar", text, false),
    }
}

/// A program that compiles also goes through both back ends, and the interpreters must agree on it.
fn read_program(source: &str) {
    let compiler = Compiler::new(None);
    let program = match compiler.compile(source) {
        Ok(program) => program,
        Err(failure) => return drop(failure.render("program", source, false)),
    };
    let run = |loaded: &Loaded| {
        record(&program.variants, STEPS, |runtime| loaded.call(program.main(), runtime)).0
    };
    let [tree, vm] = [Engine::Tree, Engine::Vm]
        .map(|engine| compiler.load(engine, &program, run).expect("it compiles"));
    assert!(tree.end.is_err() || vm.end.is_err() || tree == vm);
    compiler
        .machine_code(&program)
        .expect("it compiles")
        .verify()
        .expect("the code is well formed");
}

fn shown(stage: Stage) -> Vec<String> {
    let compiler = Compiler::new(None);
    cases("anf").iter().map(|case| compiler.show(case, stage).expect("a case compiles")).collect()
}

fn dumps() -> Vec<String> {
    let mut dumps = [cases("first-follow"), shown(Stage::Ast), shown(Stage::Typed)].concat();
    let theory = Theory::reference();
    for regex in cases("subset").iter().filter_map(|pattern| theory.regex_parse.parse(pattern).ok())
    {
        let nfa = theory.thompson.build(&regex);
        dumps.extend([regex.to_string(), nfa.to_string()]);
        dumps.extend(theory.subset.build(&nfa, LIMITS.max_states).map(|dfa| dfa.to_string()));
    }
    dumps
}

/// The dumps of patterns, automata, grammars and trees.
fn read_dumps(dump: &str) {
    _ = dump.parse::<Regex>().map(|regex| regex.verify());
    _ = dump.parse::<Nfa>().map(|nfa| nfa.verify());
    _ = dump.parse::<Dfa>().map(|dfa| dfa.verify());
    _ = dump.parse::<Grammar>().map(|grammar| grammar.verify());
    _ = dump.parse::<ast::Program>().map(|program| (program.verify(), program.to_string()));
    _ = dump.parse::<typed::Program>().map(|program| program.to_string());
}

fn read_anf(dump: &str) {
    if let Ok(program) = dump.parse::<anf::Program>() {
        _ = (program.verify(), program.to_string());
    }
}

/// Here and below, what verifies is also run, since the verifier is what makes running safe.
fn read_ssa(dump: &str) {
    if let Ok(program) = dump.parse::<ssa::Program>()
        && program.verify().is_ok()
    {
        record(&[], STEPS, |runtime| evaluate(&program, program.main(), runtime).0.map(drop));
    }
}

fn read_bytecode(dump: &str) {
    if let Ok(program) = dump.parse::<bytecode::Program>()
        && let Ok(code) = Executable::load(&program)
    {
        record(&[], STEPS, |runtime| code.run(program.main(), runtime).map(drop));
    }
}

fn read_assembly(dump: &str) {
    if let Ok(program) = dump.parse::<machine::Program>()
        && program.verify().is_ok()
    {
        _ = program.run(&[], STEPS);
    }
}

static SHEETS: LazyLock<Vec<phasebook_problems::Problem>> = LazyLock::new(|| {
    Kind::ALL
        .iter()
        .map(|&kind| phasebook_problems::Problem::new(kind, Difficulty::Medium, 0))
        .collect()
});

fn read_typed_answer(answer: &str) {
    SHEETS.iter().for_each(|sheet| _ = sheet.check(answer));
}

/// The first case of each skill of each exam.
static PROBLEMS: LazyLock<Vec<(&str, Problem)>> = LazyLock::new(|| {
    let of_exam = |exam: phasebook_judge::Exam| {
        exam.skills
            .iter()
            .filter_map(move |skill| Some((exam.id, (exam.pose)(skill.curated.first()?).ok()?)))
    };
    exams().into_iter().flat_map(of_exam).collect()
});

/// A reply is a problem's number, a space, and the worker's line.
fn replies() -> Vec<String> {
    let phases = Compiler::new(None).phases;
    let reply = |(number, (id, problem)): (usize, &(&str, Problem))| {
        Some(format!("{number} {}", phases.answer(id, &problem.question).ok()?))
    };
    PROBLEMS.iter().enumerate().filter_map(reply).collect()
}

fn read_reply(reply: &str) {
    if let Some((number, line)) = reply.split_once(' ')
        && let Some((_, problem)) = number.parse().ok().and_then(|n: usize| PROBLEMS.get(n))
    {
        _ = problem.judge(line);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file in `findings/` is named after its reader, and once made that reader fail.
    #[test]
    fn seeds_and_past_findings_are_read_without_a_panic() {
        let findings = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/findings")).unwrap();
        let findings: Vec<_> = findings.map(|entry| entry.unwrap().path()).collect();
        for reader in READERS {
            let own = findings.iter().filter(|path| {
                path.file_name().unwrap().to_string_lossy().starts_with(reader.name)
            });
            let texts = own.map(|path| String::from_utf8_lossy_owned(std::fs::read(path).unwrap()));
            let seeds = (reader.seeds)();
            assert!(!seeds.is_empty());
            texts.chain(seeds).for_each(|text| reader.feed(&text));
        }
    }
}
