//! The read-evaluate-print loop, through a pipe and in a terminal.

use rexpect::session::{PtySession, spawn_command};

use crate::{ENGINES, command, folder_with, here, phasebook};

#[test]
fn piped_input_is_answered_on_every_engine() {
    for engine in ENGINES {
        let input = "def f(x) x * 2\nf(21)\ndef g(x)\n  f(x) +\n  1\ng(1)\ndef f(x) x * 3\ng(1)";
        assert_eq!(
            phasebook(here(), &format!("repl -e {engine}"), input).succeeds(),
            "=> 42\n=> 3\n=> 4\n"
        );
    }
}

#[test]
fn an_error_loses_nothing() {
    let input = "def f(x) x\ndef g() f(1)\ndef f(x) y\ndef f(a b) 0\nf(1 2)\n\nint(g()) / 0\n:nonsense\ng()";
    let wanted = [
        "variable `y`",
        "break this earlier definition",
        "<repl>:1:1: run-time error",
        "no command `:nonsense`",
    ];
    assert_eq!(phasebook(here(), "repl", input).ends(1, &wanted).stdout, "=> 1\n");
}

#[test]
fn operators_enums_and_declarations_carry_over() {
    let input = "def binary| 5 (a b) a + b\n1 | 2 * 3\ndef binary| 50 (a b) a - b\n1 | 2 * 3\n\
        enum E { A }\nenum E { B, A }\nvar e: E in e\n\
        extern odd(n)\ndef even(n) if n < 1 then 1 else odd(n - 1)\neven(1)\ndef odd(n) if n < 1 then 0 else even(n - 1)\neven(4)";
    let ran = phasebook(here(), "repl", input).ends(1, &["`odd` is declared, but not yet defined"]);
    assert_eq!(ran.stdout, "=> 7\n=> -3\n=> E.B\n=> 1\n");
}

#[test]
fn commands_show_each_stage() {
    let folder = folder_with(&[("lib.ks", "def half(n: int) -> int n / 2")]);
    let commands = [
        (":type half", "half(n: int) -> int"),
        (":type half(1) < 2", "bool"),
        (":tokens a<=1", "`<=`"),
        (":ast 1 + half(2)", "(+ 1 (call half 2))"),
        (":anf half", "idiv"),
        (":ssa half(4)", "@half"),
        (":asm half", "ks.half:"),
        #[cfg(feature = "llvm")]
        (":llvm half", "sdiv"),
        (":engine vm\n:time half(8)", "=> 4\nvm: compiled in"),
        (":help", ":load FILE"),
    ];
    for (line, part) in commands {
        phasebook(folder.path(), "repl", &format!(":load lib.ks\n{line}")).ends(0, &[part]);
    }
}

fn say(terminal: &mut PtySession, keys: &str, answer: &str) {
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    terminal.exp_string(answer).unwrap();
}

#[test]
fn a_terminal_has_editing_history_and_interrupts() {
    let cache = folder_with(&[]);
    let start = |engine| {
        let mut repl = command(here());
        repl.args(["repl", "-e", engine]).env("TERM", "xterm").env("PHASEBOOK_CACHE", cache.path());
        let mut terminal = spawn_command(repl, Some(60_000)).unwrap();
        terminal.exp_string("ks> ").unwrap();
        terminal
    };
    let enter = |terminal: &mut PtySession, keys: &str, answer: &str| {
        say(terminal, keys, answer);
        terminal.exp_string("ks> ").unwrap();
    };
    for engine in ENGINES {
        let mut terminal = start(engine);
        say(&mut terminal, "def f(x)\r", "... ");
        enter(&mut terminal, "x * 2\r", "Defined f.");
        // Left arrow, then a digit inside the call.
        enter(&mut terminal, "f(2)\x1b[D1\r", "=> 42");
        say(&mut terminal, "putd(111 * 3) : while true in 0\r", "333");
        enter(&mut terminal, "\x03", "interrupted");
        // Up twice, past the loop.
        enter(&mut terminal, "\x1b[A\x1b[A\r", "=> 42");
        enter(&mut terminal, "40 + 4\r", "=> 44");
        terminal.send_control('d').unwrap();
        terminal.exp_eof().unwrap();
    }
    enter(&mut start("tree"), "\x1b[A\r", "=> 44");
}
