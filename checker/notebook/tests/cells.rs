//! Cells in, panes out.

use phasebook_engine::Compiler;
use phasebook_notebook::{Cell, Kind, MAX_CELL_BYTES, Pane, evaluate};

const PROGRAM: &str = "def f(n: int) -> int  if n < 1 then 0 else n + f(n - 1)\npub def test() assert_eq(f(3), 7)\nf(4)";
const ASSEMBLY: &str =
    "ks.top.level:  # pub () -> float\n push rbp\n mov rdi, 42\n call rt_put_int\n pop rbp\n ret";

/// `text` is the source, then perhaps `---` and the input. `settings` are like `k=2&show=sets`.
fn run(kind: Kind, text: &str, settings: &str) -> Vec<Pane> {
    let (source, input) = text.split_once("\n---\n").unwrap_or((text, ""));
    let pairs = settings.split('&').filter_map(|pair| pair.split_once('='));
    let mut cell = Cell {
        kind,
        source: source.into(),
        input: input.into(),
        views: Vec::new(),
        settings: pairs.map(|(name, value)| (name.into(), value.into())).collect(),
    };
    cell.views = match cell.setting("show") {
        "" => kind.views().iter().map(|view| view.name.into()).collect(),
        views => views.split(',').map(String::from).collect(),
    };
    phasebook_core::support::on_large_stack(|| evaluate(&cell, &Compiler::new(None)))
}

fn html(kind: Kind, text: &str, settings: &str) -> String {
    run(kind, text, settings).into_iter().map(|pane| pane.html).collect()
}

fn error(kind: Kind, text: &str, settings: &str) -> String {
    let [pane] = &run(kind, text, settings)[..] else { panic!("expected one pane") };
    pane.error.clone().expect("it fails")
}

#[test]
fn every_view_shows_something_of_its_own() {
    let cells = [
        (Kind::Regex, "(a|b)*abb\n---\nabb", "other=a"),
        (Kind::Flex, "%%\n[a-z]+ return NAME;\n---\nab cd", ""),
        (Kind::Grammar, "S -> a S b | ε\n---\na b", "follow=S"),
        (Kind::Peg, "word = { ASCII_ALPHA+ }\n---\nab", ""),
        (Kind::Program, PROGRAM, ""),
        (Kind::Asm, ASSEMBLY, ""),
    ];
    for (kind, text, settings) in cells {
        let panes = run(kind, text, settings);
        assert_eq!(panes.len(), kind.views().len());
        let mut bodies = std::collections::HashSet::new();
        for pane in panes.iter().filter(|pane| !pane.lacks_llvm) {
            assert_eq!(pane.error, None, "{}", pane.view);
            let body = pane.html.split_once("</header>").unwrap().1;
            assert!(!body.contains("\"0\"></div>"), "{} is empty", pane.view);
            assert!(bodies.insert(body), "{} repeats another view", pane.view);
        }
    }
}

#[test]
fn the_readers_text_stays_text() {
    let cells = [
        (Kind::Regex, "<script>\n---\n<script>", "other=<script>x"),
        (Kind::Regex, "<script>(", ""),
        (Kind::Flex, "%%\n\"<script>\" return TAG;\n---\n<script>", ""),
        (Kind::Grammar, "S -> <script> '<script>'\n<script> -> a\n---\n<script>", "first=<script>"),
        (Kind::Peg, "all = { ANY* }\n---\n<script>", ""),
        (Kind::Program, "1<script>", "function=<script>"),
        (Kind::Program, "putchard(60) : putchard(115) : putchard(99)", "passes=<script>"),
        (Kind::Asm, "<script>", ""),
        (Kind::Problem, "1 # <script>", "type=output&action=check&answer=</textarea><script>"),
        (Kind::Problem, "", "type=dfa&seed=1&action=check&answer=<script>"),
        (Kind::Program, "1", "show=<script>"),
    ];
    for (kind, text, settings) in cells {
        let html = html(kind, text, settings);
        assert!(html.contains("&lt;sc") && !html.contains("<sc"), "{html}");
    }
}

#[test]
fn an_error_is_shown_once_with_its_place() {
    assert!(error(Kind::Program, "1 +\n  )", "show=output,anf,asm").contains("cell.ks:2:3"));
}

#[test]
fn what_would_never_end_is_stopped() {
    for engine in ["tree", "vm"] {
        let settings = format!("show=output&engine={engine}");
        assert!(error(Kind::Program, "while true in 0", &settings).contains("more steps"));
        assert!(error(Kind::Program, "while true in putd(1)", &settings).contains("prints more"));
    }
    assert!(error(Kind::Regex, "(a|b)*a(a|b){30}", "").contains("limit"));
    assert!(error(Kind::Regex, &"a".repeat(MAX_CELL_BYTES + 1), "").contains("at most"));
    let nested = format!("{}n{}", "(".repeat(20), ")".repeat(20));
    let backtracking = format!(
        "s = {{ a ~ \"+\" | a ~ \"-\" | a }}\na = {{ \"(\" ~ s ~ \")\" | \"n\" }}\n---\n{nested}"
    );
    assert!(error(Kind::Peg, &backtracking, "").contains("limit"));
}

#[test]
fn one_function_can_be_shown_alone() {
    for view in ["anf", "ssa", "opt", "bytecode", "plain-asm", "asm"] {
        let html = html(Kind::Program, PROGRAM, &format!("show={view}&function=f"));
        assert!(!html.contains("top.level") && html.lines().count() > 4, "{html}");
    }
}

#[test]
fn answers_are_checked_by_their_meaning() {
    let is_right = |source, kind: &str, answer: &str| {
        html(Kind::Problem, source, &format!("type={kind}&seed=1&action=check&answer={answer}"))
            .contains("verdict right")
    };
    assert!(is_right("putd(1) : 2", "output", "1.0, => 2"));
    assert!(!is_right("putd(1) : 2", "output", "1"));
    assert!(!is_right("putd(1) : 2", "output", "2 1"));
    assert!(is_right("a*", "pattern", "(aa*)?"));
    assert!(!is_right("a*", "pattern", "a+"));
    for &kind in phasebook_problems::Kind::ALL {
        let answer = |seed| {
            phasebook_problems::Problem::new(kind, phasebook_problems::Difficulty::Easy, seed)
                .answer()
        };
        assert!(is_right("", kind.word(), &answer(1)), "{kind:?}");
        assert!(!is_right("", kind.word(), &answer(2)), "{kind:?}");
    }
}
