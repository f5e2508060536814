use phasebook_grammar::notation::{read, symbols};

/// The grammar on one line, or the error.
fn reading(text: &str) -> String {
    read(text).map_or_else(
        |error| error.to_string(),
        |d| d.grammar.to_string().trim().replace('\n', "; "),
    )
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(text, expected)| (text, reading(text), expected));
    assert_eq!(Vec::from_iter(wrong.filter(|(_, found, expected)| found != expected)), []);
}

#[track_caller]
fn refuses(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .filter(|(text, cause)| !read(text).is_err_and(|e| e.to_string().contains(cause)));
    assert_eq!(Vec::from_iter(wrong.map(|(text, _)| (text, reading(text)))), []);
}

#[test]
fn every_spelling_gives_the_same_grammar() {
    let spellings = [
        "S → a S' | ϵ\nS' → b",
        "S ::= a S' | eps\nS' ::= b",
        "\u{feff}# A title\r\n\r\nS -> a S'\r\n  | EPSILON\r\nS' -> b\r\n",
        "S -> a S’ |\nS′ -> b",
        "S -> a S' |\n  λ\nS' -> b",
        "S -> a S' |\n  | ε\nS' -> b",
        "S ->\n  a S'\n  -> ε\nS' -> b",
        "1. S -> a S'\n2. S' -> b\n3. S ->",
        "S->'a' S'|\"\", S'->\"b\"",
        "S -> a S' | ε .\nS' -> b .",
        "S = a S' | ε;\nS' = b;",
        "/* a\n comment */\nS\t=>\taS' | ε\rS' --> b",
    ];
    check(&spellings.map(|text| (text, "S -> a S' | ε; S' -> b")));
}

#[test]
fn names_and_quotes() {
    check(&[
        (
            "<a list> ::= <item>\",\"<a list> | <empty>\n<item> ::= x",
            "<a list> -> <item> , <a list> | ε; <item> -> x",
        ),
        ("E -> E < E | E > E | n", "E -> E < E | E > E | n"),
        ("E -> E '|' E | 'E' | 'eps' | #", "E -> E '|' E | 'E' | 'eps' | '#'"),
        ("stmt-seq -> s ; stmt-seq | end-if", "stmt-seq -> s ; stmt-seq | end-if"),
        ("T -> T -> T | (* T *) | ID", "T -> T -> T | (* T *) | ID"),
    ]);
}

#[test]
fn symbols_run_together_are_split() {
    check(&[
        ("S -> aSb | ab", "S -> a S b | a b"),
        ("E -> TE'; E' -> +TE' | ε; T -> (E) | id", "E -> T E'; E' -> + T E' | ε; T -> ( E ) | id"),
        ("S -> SS+ | SS* | a", "S -> S S + | S S * | a"),
        ("S -> (S)S | ()", "S -> ( S ) S | ( )"),
        ("S -> 0S1 | 01", "S -> 0 S 1 | 0 1"),
        ("S -> iEtS | a; E -> b", "S -> i E t S | a; E -> b"),
        ("S -> A1A2; A1 -> a; A2 -> b", "S -> A1 A2; A1 -> a; A2 -> b"),
        (
            "expr -> expr+term | expr-term; term -> (expr) | n",
            "expr -> expr + term | expr - term; term -> ( expr ) | n",
        ),
        ("S -> id=E; E -> id[E]|num", "S -> id = E; E -> id [ E ] | num"),
    ]);
}

#[test]
fn a_doubtful_word_is_never_taken_silently() {
    refuses(&[
        ("S -> a S b | ab", "line 1: `ab` could be symbols run together: write `a b`"),
        ("S -> A B\nA -> aa\nB -> b", "line 2: `aa`"),
        ("S -> aSB", "write `a S B`"),
        ("Expr -> TermRest; Term -> n; Rest -> ε", "write `Term Rest`"),
    ]);
    for text in [
        "S -> aSb",
        "S -> xy",
        "E -> ELSE",
        "S -> a B",
        "S -> a // b",
        "s -> <undefined>",
        "S -> pqr",
    ] {
        assert_eq!(read(text).unwrap().notes.len(), 1, "{text}");
    }
    assert_eq!(read("E -> E + E | id | NUM | 'ab'").unwrap().notes, []);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    refuses(&[
        ("", "there is no rule"),
        ("Exercise 3\nS -> a", "line 1: this line has no `->`"),
        ("S -> a\na S -> b", "line 2: a rule has one nonterminal"),
        ("%start T\nS -> a", "line 1: the start symbol `T` has no rule"),
        ("%%\ns : a { b ;\n", "line 2: this `{` is never closed"),
        ("%token a\n%%\na : ;", "line 3: `a` is declared as a token"),
        ("%%\ns : a* ;", "line 2: `*` cannot stand in a rule"),
    ]);
}

const BISON: &str = r#"
%{
char *odd = "%}"; /* %% */
%}
%code requires { struct s { int a; }; }
%define api.value.type {std::vector<int>}
%token <std::pair<int, int>> LE 300 "<=" NUM _("number")
%token END 0 "end of file"
%left '+' "<="
%start sum
%%
unused: %empty
sum[result] : sum[left] '\53' { if (x) { puts("}"); c = '}'; } /* } */ } term { $$ = $1; }
    | sum "<=" term %prec '+' // it's a comment
    ; | error { a(); } <int>{ b(); }
term : "number" | '{' sum '}'
%%
int main() { "
"#;

#[test]
fn bison_files_are_read_as_they_are() {
    let expected = "sum -> sum '+' $@1 term | sum LE term | error $@2; unused -> ε; $@1 -> ε; \
                    $@2 -> ε; term -> NUM | '{' sum '}'";
    check(&[(BISON, expected), (&BISON.replace('\n', "\r\n"), expected)]);
    check(&[("list : list item | ;\nitem : 'x' ;", "list -> list item | ε; item -> 'x'")]);
}

#[test]
fn sentences_need_no_blanks_or_quotes() {
    let definition = read(BISON).unwrap();
    let sentence = |text| {
        symbols(&definition.grammar, &definition.aliases, text).map(|s| definition.grammar.show(&s))
    };
    assert_eq!(sentence("NUM+{number}<= term $").unwrap(), "NUM '+' '{' NUM '}' LE term #");
    assert_eq!(sentence("NUM + NUMBER").unwrap_err(), "`NUMBER` is not a symbol of the grammar");
}
