//! Submissions that misbehave, by accident or not.

use std::collections::BTreeMap;
use std::net::UdpSocket;

use crate::{Desk, after, assert_has};

const COURSE: &str = "format = 1\nseed = 5\nlimits = { case-seconds = 1, exercise-seconds = 2 }\n\
    languages.py.command = ['python3']\n\
    [[assignment]]\nname = 'sets'\nexercises = { first-follow = 1 }";

/// Grades a student for each source. Returns each one's status and feedback.
fn grade(
    desk: &Desk,
    extension: &str,
    sources: &[(&str, String)],
) -> BTreeMap<String, [String; 2]> {
    for (name, source) in sources {
        desk.write(&format!("class/{name}/src/first_follow.{extension}"), source);
    }
    desk.write("course.toml", COURSE);
    desk.expect(0, "SECRET=swordfish phasebook grade class --course course.toml --out marks");
    let results = desk.json("marks/results.json");
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let students = results["students"].as_array().unwrap().iter();
    let verdict =
        |it: &serde_json::Value| ["status", "feedback"].map(|key| text(&it["exercises"][0][key]));
    students.map(|it| (text(&it["student"]), verdict(it))).collect()
}

#[test]
fn each_kind_of_runaway_gets_its_verdict() {
    let cases = [
        ("loops", "if true { loop {} }", "did not finish in time"),
        ("sleeps", "std::thread::sleep(std::time::Duration::MAX)", "did not finish in time"),
        ("recurses", "self.compute(grammar)", "stack overflowed"),
        ("aborts", "if true { std::process::abort() }", "SIGABRT"),
        ("exits", "if true { std::process::exit(0) }", "exit status: 0"),
        (
            "hogs",
            "let mut all = vec![]; while true { all.push(vec![0_u8; 1 << 26]) }",
            "out of memory",
        ),
        ("floods", "while true { println!(\"{}\", \"y\".repeat(9999)) }", "too much"),
        (
            "forks",
            "unsafe extern \"C\" { safe fn fork() -> i32; } assert!(fork() >= 0)",
            "fork() >= 0",
        ),
        ("spawns", "std::process::Command::new(\"/bin/true\").status().unwrap()", "panicked"),
    ];
    let mut sources: Vec<_> = cases.iter().map(|(name, code, _)| (*name, after(code))).collect();
    sources.push(("prints", after("println!(\"{grammar}\"); print!(\"{{\"); dbg!(grammar.start)")));
    sources.push(("threads", after("std::thread::spawn(|| ()).join().unwrap()")));
    let desk = Desk::new();
    let (verdicts, scores) = (grade(&desk, "rs", &sources), desk.grades("marks", "score"));
    for (name, _, reason) in cases {
        assert_eq!((&*verdicts[name][0], &*scores[name]), ("failed", "0"), "{name}");
        assert_has(&verdicts[name][1], reason);
    }
    assert_eq!([&scores["prints"], &scores["threads"]], ["10", "10"]);
}

#[test]
fn a_submission_gets_nothing_from_outside_its_own_file() {
    let desk = Desk::new();
    // Open to all, so that only the confinement hides it.
    desk.expect(0, "chmod 777 . && echo swordfish > secret && chmod 666 secret");
    let listener = UdpSocket::bind("127.0.0.1:0").unwrap();
    let (secret, address) = (desk.path("secret"), listener.local_addr().unwrap());
    let while_building = [
        ("include", format!("panic!(\"{{}}\", include_str!({secret:?}))")),
        ("const", format!("const _: () = panic!(\"{{}}\", include_str!({secret:?}))")),
        ("module", format!("#[path = {secret:?}] mod secret; ()")),
        ("incbin", format!("unsafe {{ std::arch::asm!(r#\".include {secret:?}\"#) }}")),
        ("env", "panic!(\"{}\", env!(\"SECRET\"))".into()),
    ];
    let while_running = [
        ("read", format!("std::fs::read_to_string({secret:?})")),
        ("list", format!("std::fs::read_dir({:?})", desk.path("class"))),
        ("stat", format!("std::fs::metadata({secret:?})")),
        ("write", format!("std::fs::write({secret:?}, \"\")")),
        ("create", "std::fs::write(\"own\", \"\")".into()),
        ("variable", "std::env::var(\"SECRET\")".into()),
        (
            "udp",
            format!(
                "std::net::UdpSocket::bind(\"127.0.0.1:0\").map(|it| it.send_to(b\"x\", \"{address}\"))"
            ),
        ),
    ];
    let mut sources = Vec::from(while_building.clone().map(|(name, code)| (name, after(&code))));
    sources.extend(
        while_running.iter().map(|(name, it)| (*name, after(&format!("{it}.unwrap_err()")))),
    );
    desk.expect(
        0,
        "mkdir -p class/link/src && ln -s ../../../secret class/link/src/first_follow.rs",
    );
    desk.write("class/read/build.rs", format!("fn main() {{ std::fs::remove_file({secret:?}); }}"));
    let verdicts = grade(&desk, "rs", &sources);
    for (name, _) in while_building {
        assert_eq!(verdicts[name][0], "build-error", "{name}");
    }
    for (name, _) in while_running {
        assert_eq!(verdicts[name][0], "passed", "{name}: {}", verdicts[name][1]);
    }
    assert_eq!(verdicts["link"][0], "not-started");
    desk.expect(1, "grep -r swordfish marks");
    assert_eq!(desk.read("secret"), "swordfish\n");

    // The same attempt succeeds without the confinement, so it is a real one.
    desk.expect(0, "mkdir one && mv class/const one");
    desk.expect(0, "phasebook grade one --course course.toml --out open --unconfined");
    assert_has(&desk.read("open/feedback/const.txt"), "swordfish");
}

#[test]
fn a_broken_frame_fails_its_case_with_a_reason() {
    let hello = r#"os.write(3, b'{"protocol": 1, "exercise": "first-follow"}\n')"#;
    let cases = [
        ("garbage", r"b'\xff\n'", "breaks the protocol"),
        ("shape", r#"b'{"answer": 7}\n'"#, "unreadable"),
        ("deep", r#"b'{"answer": ' + b'[' * 10**5 + b']' * 10**5 + b'}\n'"#, "nests"),
        ("huge", "b'1' * 10**7", "too much"),
        (
            "range",
            r#"b'{"answer": {"nullable": [99999], "first": [], "follow": []}}\n'"#,
            "malformed",
        ),
        ("excuse", r#"b'{"fault": {"checker": "not my fault"}}\n'"#, "crashed"),
        ("reads", "open('/etc/passwd', 'rb').read()", "PermissionError"),
    ];
    let script =
        |reply| format!("import os, sys\n{hello}\nfor _ in sys.stdin: os.write(3, {reply})");
    let mut sources = Vec::from(cases.map(|(name, reply, _)| (name, script(reply))));
    sources.push(("rude", r"import os; os.write(3, b'hi\n')".into()));
    let verdicts = grade(&Desk::new(), "py", &sources);
    for (name, _, reason) in cases {
        assert_eq!(verdicts[name][0], "failed", "{name}");
        assert_has(&verdicts[name][1], reason);
    }
    assert_has(&verdicts["rude"][1], "its first line must be");
}

#[test]
#[cfg(feature = "llvm")]
fn a_broken_module_fails_its_case_with_a_reason() {
    let main = |body: &str| {
        let symbol = phasebook_core::prim::function_symbol("top.level");
        format!("define double @\"{symbol}\"() {{ {body} }}")
    };
    let cases = [
        ("garbage", "define \u{1b} é".to_owned(), "LLVM refuses"),
        ("empty", String::new(), "LLVM refuses"),
        ("unverified", main("%a = fadd double %a, 1.0 ret double %a"), "LLVM refuses"),
        ("foreign", main("call void @abort() ret double 0.0") + "declare void @abort()", "abort"),
        (
            "crashes",
            main("store volatile i8 1, ptr inttoptr (i64 8 to ptr) ret double 0.0"),
            "died",
        ),
        ("loops", main("br label %again again: br label %again"), "did not finish in time"),
    ];
    let desk = Desk::new();
    let starter = phasebook_exercises::find("llvm").unwrap().starter;
    let (before, method) = starter.split_at(starter.find("impl GenerateLlvm for").unwrap());
    for (name, module, _) in &cases {
        let method =
            method.replacen("-> String {", &format!("-> String {{ return {module:?}.into();"), 1);
        desk.write(&format!("class/{name}/src/llvm.rs"), format!("{before}{method}"));
    }
    desk.write("course.toml", COURSE.replace("first-follow", "llvm"));
    desk.expect(0, "phasebook grade class --course course.toml --out marks");
    for (name, _, reason) in cases {
        assert_eq!(desk.grades("marks", "score")[name], "0");
        assert_has(&desk.read(&format!("marks/feedback/{name}.txt")), reason);
    }
}
