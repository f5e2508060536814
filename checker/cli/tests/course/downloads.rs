//! Submissions as they really arrive.

use crate::{Desk, assert_has, pairs, partly_right, reference};

const GRADE: &str = "phasebook grade --exercises first-follow";

#[test]
fn untidy_downloads_give_the_marks_of_the_clean_folder() {
    let desk = Desk::new();
    let (right, partly) = (reference("first-follow"), partly_right());
    let starter = phasebook_exercises::find("first-follow").unwrap().starter;
    desk.write("clean/student-é/src/first_follow.rs", &right);
    desk.write("clean/学生-02/src/first_follow.rs", &partly);
    desk.write("clean/student-03/src/first_follow.rs", &right);
    desk.write("clean/student-04/src/first_follow.rs", starter);
    desk.expect(0, &format!("{GRADE} clean --out clean-marks"));
    let clean = desk.grades("clean-marks", "score");
    assert!(!["0", "10"].contains(&&*clean["学生-02"]));

    let windows = format!("\u{feff}{}", right.replace('\n', "\r\n"));
    let zip = desk.zip(
        "kit.zip",
        &[
            ("week 3\\kit\\src\\First_Follow.RS", windows.as_bytes()),
            ("__MACOSX/kit/src/._first_follow.rs", b"\0"),
            ("kit/src/first_follow.rs~", b"old"),
            ("kit/target/debug/first_follow.rs", b"built"),
            ("../../../escaped", b"out"),
        ],
    );
    desk.write("git/src/first_follow.rs", &partly);
    desk.write("git/.git/first_follow.rs", "old");
    desk.expect(0, "ln -s /etc git/link && tar czf kit.tar.gz git");
    let tar = std::fs::read(desk.path("kit.tar.gz")).unwrap();
    let (right, starter) = (right.as_bytes(), starter.replace('\n', "\r\n").into_bytes());
    desk.zip(
        "moodle.zip",
        &[
            ("student-e\u{301}_11_assignsubmission_file/kit.zip", &zip),
            ("学生-02_12_assignsubmission_file_/kit.tar.gz", &tar),
            ("student-03_13_assignsubmission_file_first_follow (1).rs", right),
            ("student-03_13_assignsubmission_onlinetext/onlinetext.html", b"hello"),
            ("student-04_14_assignsubmission_file/first_follow.rs", &starter),
            ("__MACOSX/._x", b""),
        ],
    );
    desk.zip(
        "canvas.zip",
        &[
            ("submissions/student-é_11_901_kit.zip", &zip),
            ("submissions/学生-02_LATE_12_902_kit.tar-1.gz", &tar),
            ("submissions/student-03_13_903_first_follow-2.rs", right),
            ("submissions/student-04_14_text.html", b"no time"),
            ("submissions/readme.txt", b""),
        ],
    );
    for download in ["moodle", "canvas"] {
        desk.expect(0, &format!("{GRADE} {download}.zip --out {download}"));
        assert_eq!(desk.grades(download, "score"), clean, "{download}");
        assert_eq!(desk.grades(download, "lms_id")["学生-02"], "12");
    }
    let fates = desk.read("canvas/files.csv");
    for line in
        [",readme.txt,", "kit.zip/kit/target/,clutter", "kit.zip/escaped,not asked for", "git/link"]
    {
        assert_has(&fates, line);
    }
    assert_has(&desk.grades("canvas", "attention")["学生-02"], "late");
    let names = |zip| desk.expect(0, &format!("python3 -m zipfile -l {zip}/feedback.zip")).out;
    assert_has(&names("moodle"), "学生-02_12_assignsubmission_file_/feedback.txt");
    assert_has(&names("canvas"), "学生-02_LATE_12_902_feedback.txt");
}

#[test]
fn what_is_unclear_is_left_to_the_instructor() {
    let desk = Desk::new();
    desk.write("class/twice/old/first_follow.rs", partly_right());
    desk.write("class/twice/new/first_follow.rs", reference("first-follow"));
    desk.write("class/corrupt.zip", "not a zip");
    desk.write("class/exotic.7z", "7z");
    desk.write("class/misnamed/solution.rs", reference("first-follow"));
    let (right, wrong) = (reference("first-follow"), partly_right());
    let entries =
        [("1/first_follow.rs", right.as_bytes()), ("2/first_follow.rs", wrong.as_bytes())];
    let mut appended = desk.zip("class/appended.zip", &entries);
    while let Some(at) = appended.windows(7).position(|bytes| bytes == b"2/first") {
        appended[at] = b'1';
    }
    desk.write("class/appended.zip", appended);
    let mut nested = Vec::new();
    for _ in 0..5 {
        nested = desk.zip("class/nested.zip", &[("again.zip", &nested)]);
    }
    let grade = format!("{GRADE} class --out marks");
    assert_has(&desk.expect(1, &grade).err, "new/first_follow.rs, old/first_follow.rs");
    let mut scores = pairs(["appended", "corrupt", "exotic", "nested", "twice"].map(|it| (it, "")));
    scores.insert("misnamed".into(), "0".into());
    assert_eq!(desk.grades("marks", "score"), scores);
    assert_has(&desk.grades("marks", "attention")["appended"], "the same name");
    assert_has(&desk.grades("marks", "attention")["misnamed"], "solution.rs");

    desk.expect(1, "phasebook adjust marks twice --use newer/first_follow.rs");
    desk.expect(0, "phasebook adjust marks twice --use new/first_follow.rs");
    let misnamed = "phasebook adjust marks misnamed --use solution.rs";
    assert_has(&desk.expect(1, misnamed).err, "--as");
    assert_has(&desk.expect(1, &format!("{misnamed} --as lexer")).err, "but: first-follow");
    desk.expect(0, &format!("{misnamed} --as first-follow"));
    for student in ["appended", "corrupt", "exotic", "nested"] {
        desk.expect(0, &format!("phasebook adjust marks {student} --total 0 --reason unreadable"));
    }
    desk.expect(0, &grade);
    let scores = desk.grades("marks", "score");
    assert_eq!([&scores["twice"], &scores["misnamed"]], ["10", "10"]);
}

#[test]
fn the_latest_choice_of_a_file_holds_even_if_it_has_a_twin() {
    let desk = Desk::new();
    desk.write("class/a/1/first_follow.rs", reference("first-follow"));
    desk.write("class/a/2/first_follow.rs", "fn");
    desk.write("class/a/3/first_follow.rs", "fn");
    let alone = desk.expect(0, &format!("{GRADE} class --out alone"));
    assert_has(&alone.err, "a is taken for a folder of students");
    desk.write("class/b/FirstFollow.java", "");
    let grade = format!("{GRADE} class --out marks");
    desk.expect(1, &grade);
    assert_has(&desk.grades("marks", "attention")["b"], "takes only .rs");
    for (folder, score) in [(3, "0"), (1, "10"), (2, "0")] {
        desk.expect(
            0,
            &format!("phasebook adjust marks a --use {folder}/first_follow.rs && {grade}"),
        );
        assert_eq!(desk.grades("marks", "score")["a"], score);
    }
}

#[test]
fn one_students_work_is_not_taken_for_a_class() {
    let desk = Desk::new();
    desk.zip("submission.zip", &[("src/first_follow.rs", b"fn"), ("problem_dfa.txt", b"")]);
    assert_has(&desk.expect(1, &format!("{GRADE} submission.zip --out a")).err, "one student's");
}

#[test]
fn namesakes_and_numbers_in_names_stay_apart() {
    let desk = Desk::new();
    desk.write("moodle/student_1_assignsubmission_file/notes.txt", "");
    desk.write("moodle/student_2_assignsubmission_file/notes.txt", "");
    desk.expect(0, &format!("{GRADE} moodle --out a"));
    assert_eq!(desk.grades("a", "lms_id"), pairs([("student (1)", "1"), ("student (2)", "2")]));
    desk.expect(0, "mkdir -p plain/hw_2030_03_one plain/hw_2030_03_two");
    desk.expect(0, &format!("{GRADE} plain --out b"));
    assert_eq!(desk.grades("b", "lms_id"), pairs([("hw_2030_03_one", ""), ("hw_2030_03_two", "")]));
}

#[test]
fn an_earlier_output_folder_is_no_student() {
    let desk = Desk::new();
    desk.expect(0, &format!("mkdir -p class/a class/b && {GRADE} class --out class/old"));
    let notes = desk.expect(0, &format!("{GRADE} class --out new")).err;
    assert_has(&notes, "old is an earlier run's output");
    assert_eq!(desk.grades("new", "score"), pairs([("a", "0"), ("b", "0")]));
}

#[test]
fn a_folder_may_be_deeper_than_the_limit_on_open_files() {
    let desk = Desk::new();
    let deep = format!("class/student-01/{}first_follow.rs", "d/".repeat(300));
    desk.write(&deep, reference("first-follow"));
    desk.write("class/student-02/first_follow.rs", reference("first-follow"));
    desk.expect(0, "ulimit -n 256 && phasebook grade class --exercises first-follow --out marks");
    assert_eq!(desk.grades("marks", "score"), pairs([("student-01", "10"), ("student-02", "10")]));
}
