//! Runs the commands that the README and the manual show, page by page, each page in a fresh folder.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::mine::reference;
use crate::{PHASEBOOK, cache, folder_with, here, run};

/// Stands in for `phasebook` on the path. Two commands run until they are stopped, and a new kit
/// rightly fails its check.
const WRAPPER: &str = r#"#!/bin/sh
case $1 in
    watch | serve) timeout 3 "$REAL" "$@" || [ $? = 124 ] ;;
    check) "$REAL" "$@" || [ $? = 1 ] ;;
    *) exec "$REAL" "$@" ;;
esac
"#;

/// What pages take for granted: started kits, and a download from Moodle.
const PREPARATION: &str = "for kit in . my-compiler; do phasebook init $kit; cp solved/* $kit/src/; done; cd moodle && python3 -m zipfile -c ../download.zip *";

const WORKSHEET: &str = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n\
    Participant 7,student-07,,100.00,\nParticipant 8,student-08,,100.00,\nParticipant 9,student-09,,100.00,\n";

/// The fenced blocks of shell commands that call `phasebook`.
fn scripts(page: &str) -> Vec<&str> {
    let blocks = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let calls = |script: &str| {
        script.lines().any(|line| line.starts_with("phasebook ") || line.contains("| phasebook "))
    };
    blocks
        .filter(|&(language, script)| ["", "sh"].contains(&language) && calls(script))
        .map(|(_, script)| script)
        .collect()
}

#[test]
fn the_commands_in_the_manual_work() {
    let root = here().join("../..");
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let (program, slr) = (include_str!("../language/example.ks"), reference("slr"));
    let mut count = 0;
    for path in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let page = std::fs::read_to_string(&path).unwrap();
        let folder = folder_with(&[
            ("bin/phasebook", WRAPPER),
            ("fib.ks", program),
            ("prog.ks", program),
            ("tests/gcd.ks", program),
            ("solved/lexer.rs", &reference("lexer")),
            ("solved/anf.rs", &reference("anf")),
            ("solved/first_follow.rs", &reference("first-follow")),
            ("worksheet.csv", WORKSHEET),
            ("moodle/student-07_7_assignsubmission_file/week3/src/slr.rs", &slr),
            ("moodle/student-08_8_assignsubmission_file/slr.rs", &slr),
            ("moodle/student-09_9_assignsubmission_file/slr.rs", &slr),
        ]);
        let bin = folder.path().join("bin");
        std::fs::set_permissions(bin.join("phasebook"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        let search_path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        let scripts = scripts(&page);
        count += scripts.len();
        for script in [PREPARATION].into_iter().chain(scripts) {
            let mut shell = Command::new("sh");
            shell.args(["-ec", script]).current_dir(folder.path());
            let ran = run(
                shell
                    .env("PATH", &search_path)
                    .env("REAL", PHASEBOOK)
                    .env("PHASEBOOK_CACHE", cache()),
                "",
            );
            assert_eq!(ran.status, Some(0), "in {path:?}:\n{script}\n{}", ran.stderr);
        }
    }
    assert!(count >= 15, "only {count} blocks were found");
}
