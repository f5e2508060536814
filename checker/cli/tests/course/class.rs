//! Running, resuming, sharing out and reading a class's grading.

use std::process::Stdio;
use std::time::Duration;

use phasebook_problems::{Difficulty, Kind, Problem, seed_for};

use crate::{Desk, after, assert_has, pairs, partly_right, reference};

const GRADE: &str = "phasebook grade class --exercises first-follow";

fn class() -> Desk {
    let desk = Desk::new();
    let sources =
        [reference("first-follow"), partly_right(), "fn".into(), after("todo!()"), "".into()];
    for (source, number) in sources.iter().zip(1..) {
        desk.write(&format!("class/student-0{number}/src/first_follow.rs"), source);
    }
    desk
}

#[test]
fn killed_runs_and_merged_shards_end_as_an_unbroken_run_does() {
    let desk = class();
    desk.expect(0, &format!("{GRADE} --out whole"));
    desk.expect(0, "mkdir tmp");
    for moment in [10, 150, 400, 800] {
        let mut run = desk.command(&format!("exec {GRADE} --out broken"));
        let mut run = run.env("TMPDIR", desk.path("tmp")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(moment));
        run.kill().unwrap();
        run.wait().unwrap();
    }
    desk.expect(0, &format!("TMPDIR=$PWD/tmp {GRADE} --out broken"));
    desk.expect(0, "diff -r -x scratch whole broken");

    for shard in 1..=3 {
        desk.expect(0, &format!("{GRADE} --shard {shard}/3 --out shard-{shard}"));
    }
    assert_has(
        &desk.expect(1, "phasebook merge shard-1 shard-3 --out merged").err,
        "2/3 is missing",
    );
    desk.expect(0, "phasebook merge shard-* --out merged && diff -r -x scratch whole merged");
    let of_others = "format = 1\nstudent = { student-02 = { total = 7 }, gone = { total = 1 } }";
    desk.write("shard-1/adjustments.toml", of_others);
    assert_has(&desk.expect(0, "phasebook merge shard-* --out merged").err, "`gone` fits no");
    assert_eq!(desk.grades("merged", "score")["student-02"], "7");
    desk.expect(0, &format!("{GRADE} --shard 2/3 --seed 9 --out shard-2"));
    assert_has(&desk.expect(1, "phasebook merge shard-* --out merged").err, "not of one run");
}

#[test]
fn a_killed_run_leaves_no_process_behind() {
    let desk = Desk::new();
    desk.write("class/a/first_follow.rs", after("std::thread::sleep(std::time::Duration::MAX)"));
    desk.expect(0, "mkdir tmp && chmod 755 . tmp");
    let mut run =
        desk.command(&format!("TMPDIR=$PWD/tmp exec {GRADE} --out marks")).spawn().unwrap();
    // The worker of the starter, which is tried first, is not in the class's scratch folder.
    let has_worker = || {
        let programs =
            std::fs::read_dir("/proc").unwrap().flat_map(|it| it?.path().join("exe").read_link());
        let scratch = desk.path("tmp/phasebook-class-").display().to_string();
        programs.into_iter().any(|program| program.display().to_string().starts_with(&scratch))
    };
    while !has_worker() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert!((0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        !has_worker()
    }));
}

#[test]
fn only_what_has_changed_is_graded_again_and_adjustments_stay() {
    let desk = class();
    // Its feedback is different each time that it really runs.
    desk.write(
        "class/student-04/src/first_follow.rs",
        after("panic!(\"{:?}\", std::time::SystemTime::now())"),
    );
    let feedback_after = |options| {
        desk.expect(0, &format!("{GRADE} --out marks {options}"));
        desk.read("marks/feedback/student-04.txt")
    };
    let first = feedback_after("");
    desk.expect(0, "phasebook adjust marks STUDENT-01 --points -1.5 --reason 'no comments'");
    desk.write("class/student-03/src/first_follow.rs", reference("first-follow"));
    assert_eq!(feedback_after(""), first);
    let forced = feedback_after("--regrade student-04");
    assert_ne!(forced, first);
    assert_ne!(feedback_after("--seed 77"), forced);

    let scores = desk.grades("marks", "score");
    assert_eq!([&scores["student-01"], &scores["student-03"]], ["8.5", "10"]);
    let result = &desk.json("marks/results.json")["students"][0]["exercises"][0];
    assert_eq!(result["seed"], "77");
    assert_eq!(result["sha256"], phasebook_kit::files::hash(reference("first-follow")));
    assert_eq!(result["confinement"], phasebook_sandbox::Confinement::best().to_string());
}

#[test]
fn a_fault_of_the_machine_is_no_zero_and_spoils_no_mark() {
    let desk = class();
    desk.expect(0, &format!("{GRADE} --out marks && cp -r marks before"));
    let without_rust =
        GRADE.replace("phasebook", concat!("PATH=/nowhere ", env!("CARGO_BIN_EXE_phasebook")));
    assert_has(&desk.expect(3, &format!("{without_rust} --seed 1 --out marks")).err, "rustc");
    desk.expect(0, "diff -r before marks");

    desk.write(
        "course.toml",
        "format = 1\nseed = 1\nlanguages.x.command = ['no-such-language']\n\
        [[assignment]]\nname = 'sets'\nexercises = { first-follow = 1 }",
    );
    desk.write("other/a/first_follow.x", "an answer");
    desk.write("other/b/first_follow.rs", reference("first-follow"));
    desk.expect(3, "phasebook grade other --course course.toml --out second");
    assert_eq!(desk.grades("second", "score"), pairs([("a", ""), ("b", "10")]));
    assert_has(
        &desk.expect(1, "phasebook grade other --course course.toml --out marks").err,
        "of its own",
    );
}

#[test]
fn an_instructors_own_case_counts() {
    let desk = Desk::new();
    desk.write(
        "class/a/first_follow.rs",
        after("assert!(!grammar.to_string().contains(\"unheard\"))"),
    );
    desk.write(
        "course.toml",
        "format = 1\nseed = 1\n[[assignment]]\nname = 'sets'\nexercises = { first-follow = 1 }\n\
        cases = [{ exercise = 'first-follow', skill = 'recursion', text = 'S -> S unheard | a' }]",
    );
    desk.expect(0, "phasebook grade class --course course.toml --out marks");
    let feedback = desk.read("marks/feedback/a.txt");
    assert_eq!(feedback.matches('✗').count(), 1);
    assert_has(&feedback, "✗ recursion (");
}

#[test]
fn the_report_works_in_a_browser_and_names_stay_text() {
    let desk = class();
    let (formula, markup) = ("=SUM(A1)", "<img src=x onerror=document.title=1><script>");
    desk.write(
        &format!("class/{formula}/first_follow.rs"),
        after("panic!(\"</pre><script>document.title=1</script>\")"),
    );
    desk.write(&format!("class/{markup}/first_follow.rs"), partly_right());
    desk.expect(0, &format!("{GRADE} --out marks"));
    assert_eq!(desk.grades("marks", "score")["'=SUM(A1)"], "0");
    assert_has(&desk.read("marks/files.csv"), "\n'=SUM(A1),");

    let visit = r##"<script>
        const all = (css) => [...document.querySelectorAll(css)].filter((it) => it.checkVisibility());
        const texts = (css) => all(css).map((it) => it.textContent);
        const seen = { title: document.title, names: texts("#marks tbody th"), bars: texts(".histogram span") };
        seen.mistake = texts("#mistakes td")[0];
        for (const _ of [1, 2]) all("#marks button")[1].click();
        seen.best = texts("#marks tbody th")[0];
        Object.assign(all("#filter")[0], { value: "sum" }).dispatchEvent(new Event("input"));
        seen.found = texts("#marks tbody th");
        all("#marks a")[0].click();
        setTimeout(() => {
            Object.assign(seen, { page: texts("h1"), feedback: texts("pre")[0] });
            document.documentElement.textContent = encodeURIComponent(JSON.stringify(seen));
        });
    </script>"##;
    desk.write("visit.html", desk.read("marks/report.html") + visit);
    let browse = r#"chromium --headless --disable-gpu --disable-background-networking --no-first-run \
        --disable-component-update --user-data-dir=profile $([ "$(id -u)" = 0 ] && echo --no-sandbox) \
        --virtual-time-budget=5000 --dump-dom "file://$PWD/visit.html" > dom &&
        python3 -c 'import urllib.parse as p; print(p.unquote(open("dom").read().split(">")[-2][:-6]))'"#;
    let seen: serde_json::Value = serde_json::from_str(&desk.expect(0, browse).out).unwrap();
    assert_eq!(seen["title"], "exercises · Phasebook");
    assert_eq!([&seen["names"][0], &seen["names"][1]], [markup, formula]);
    assert_eq!([&seen["bars"][0], &seen["bars"][9], &seen["mistake"]], ["4", "1", "2"]);
    assert_eq!(seen["best"], "student-01");
    assert_eq!([&seen["found"], &seen["page"]], [&serde_json::json!([formula]); 2]);
    assert_has(seen["feedback"].as_str().unwrap(), "</pre><script>document.title=1</script>");
}

#[test]
fn a_typed_answer_is_marked_against_the_students_own_problem() {
    let desk = Desk::new();
    desk.write(
        "course.toml",
        "format = 1\nseed = 1\n[[assignment]]\nname = 'paper'\n\
        problems.first-follow = { seed = 42, difficulty = 'hard', weight = 2 }",
    );
    let problem = |name| Problem::new(Kind::FirstFollow, Difficulty::Hard, seed_for(42, name));
    let answer = |name| problem(name).answer();
    desk.write(
        "class/student-01_11_assignsubmission_file/problem_first_follow.txt",
        answer("student-01"),
    );
    desk.write("class/student-02_12_assignsubmission_file/Problem-First-Follow.md", answer("12"));
    desk.write(
        "class/student-03_13_assignsubmission_file/problem_first_follow.txt",
        answer("student-01"),
    );
    desk.expect(0, "phasebook grade class --course course.toml --out marks");
    let scores = [("student-01", "20"), ("student-02", "20"), ("student-03", "0")];
    assert_eq!(desk.grades("marks", "score"), pairs(scores));
    assert_has(&desk.read("marks/feedback/student-03.txt"), "the problem for “student-03”");

    desk.expect(0, "cd class && mv student-01_11_assign* renamed_11_assignsubmission_file");
    desk.expect(0, "phasebook grade class --course course.toml --out marks");
    assert_eq!(desk.grades("marks", "score")["renamed"], "20");
}

#[test]
fn an_adjustment_follows_the_number_when_names_change() {
    let desk = Desk::new();
    let hand_in = |download: &str, students: &[&str]| {
        for student in students {
            desk.write(
                &format!("{download}/{student}_assignsubmission_file/first_follow.rs"),
                "fn",
            );
        }
        desk.expect(0, &format!("phasebook grade {download} --exercises first-follow --out marks"))
    };
    hand_in("early", &["a_1", "b_2", "c_3", "d_4"]);
    // As 0.1.0 stored them, and as people type them.
    desk.expect(0, r#"sed -i 's/"former_names":\[\],//g' marks/state/run.json"#);
    let by_hand = "format = 1\nstudent = { a = { points = 1 }, 2 = { points = 2 } }";
    desk.write("marks/adjustments.toml", by_hand);
    desk.write("early/c_3_assignsubmission_file/first_follow.rs", "fn fn");
    let later = hand_in("later", &["z_1", "b_2", "c_3", "a_5", "b_6"]);
    assert_has(&later.err, "no longer listed: d");
    let scores = [("z", "1"), ("b (2)", "2"), ("c", "0"), ("a", "0"), ("b (6)", "0")];
    assert_eq!(desk.grades("marks", "score"), pairs(scores));
    assert_has(&desk.expect(1, "phasebook adjust marks b --clear").err, "b (2) or b (6)");

    desk.expect(0, "phasebook adjust marks c --total 3 --reason oral");
    desk.expect(0, "phasebook adjust marks a --total 4 --reason oral");
    for _ in 0..2 {
        assert_has(&hand_in("early", &[]).err, "`a (5)` fits no submission");
        assert_has(&desk.grades("marks", "attention")["c"], "changed since");
    }
    desk.expect(0, "phasebook adjust marks 'a (5)' --clear");
    let settled = desk.expect(0, "phasebook adjust marks c --total 3 --reason oral");
    assert_eq!(
        settled.out + &settled.err,
        "c: 3/10\n  total set to 3: oral\n  does not compile: first-follow\n  below 40%\n"
    );
}

#[test]
fn merging_again_keeps_what_was_decided_in_the_merged_folder() {
    let desk = Desk::new();
    desk.expect(0, "mkdir -p class/a class/b class/c class/d");
    desk.expect(0, &format!("{GRADE} --shard 1/1 --out shard"));
    let adjust = |change| desk.expect(0, &format!("phasebook adjust {change}"));
    let merge = || {
        desk.expect(0, "phasebook merge shard --out merged");
        desk.grades("merged", "score").into_values().collect::<Vec<_>>()
    };
    for student in ["a", "b", "c", "d"] {
        adjust(format!("shard {student} --total 1 --reason first"));
    }
    assert_eq!(merge(), ["1", "1", "1", "1"]);
    adjust("merged a --clear".into());
    adjust("merged b --total 2 --reason merged".into());
    adjust("shard b --total 3 --reason shard".into());
    adjust("shard c --total 3 --reason shard".into());
    adjust("shard d --clear".into());
    assert_eq!(merge(), ["0", "2", "3", "0"]);
    assert_eq!(merge(), ["0", "2", "3", "0"]);
}

#[test]
fn comments_among_the_adjustments_are_not_lost() {
    let desk = Desk::new();
    desk.expect(0, &format!("mkdir -p class/a class/b && {GRADE} --out marks"));
    for student in ["a", "b"] {
        desk.expect(0, &format!("phasebook adjust marks {student} --total 1 --reason 'mail #2'"));
    }
    assert!(!desk.path("marks/edited").exists());
    let commented = desk.read("marks/adjustments.toml") + "# ask the office\n";
    desk.write("marks/adjustments.toml", &commented);
    assert_has(&desk.expect(0, "phasebook adjust marks a --clear").err, "marks/edited/1");
    assert_eq!(desk.read("marks/edited/1/adjustments.toml"), commented);
}
