//! The instructor's own sheets, and deadlines.

use crate::{Desk, assert_has, pairs, reference};

const COURSE: &str = r#"format = 1
seed = 5
timezone = "Europe/Berlin"
late = { percent-per-day = 25 }
[[assignment]]
name = "Sets"
exercises = { first-follow = 2, lexer = 0 }
deadline = 2030-03-01T12:00:00
extensions = { "13" = "2030-03-09 12:00" }
"#;

const GRADE: &str = "phasebook grade class --course course.toml --sheet in.csv --out marks";

fn class(names: [&str; 3]) -> Desk {
    let desk = Desk::new();
    desk.write("course.toml", COURSE);
    for name in names {
        desk.write(&format!("class/{name}first_follow.rs"), reference("first-follow"));
    }
    desk
}

/// Fills in `sheet`, in which `{a|b}` stands for `a` before and `b` after.
#[track_caller]
fn fill(desk: &Desk, sheet: &str) -> String {
    let side = |side: usize| -> String {
        let parts = sheet.split(['{', '}']).enumerate();
        parts
            .map(|(at, it)| if at % 2 == 0 { it } else { it.split('|').nth(side).unwrap() })
            .collect()
    };
    desk.write("in.csv", side(0));
    let notes = desk.expect(0, GRADE).err;
    assert_eq!(desk.read("marks/sheet.csv"), side(1));
    notes
}

#[test]
fn a_moodle_worksheet_is_filled_in_and_otherwise_untouched() {
    let desk = class([
        "a_11_assignsubmission_file/",
        "b_12_assignsubmission_file/",
        "c_13_assignsubmission_file/",
    ]);
    let notes = fill(
        &desk,
        "\u{feff}Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Feedback comments\"\r\n\
        \"Participant 11\",=SUM(A1),{|100.00},100.00,\"Friday, 1 March 2030, 12:00 PM\",\"mine,\nall mine\"\r\n\
        \"Participant 12\",b,{\"3\"|50.00},100.00,\"Saturday, 2 March 2030, 1:00 PM\",kept\r\n\r\n\
        \"Participant 14\",d,,100.00,-,\r\n\
        \"Participant 13\",c,{|100.00},100.00,\"Saturday, 2 March 2030, 1:00 PM\"{|,Phasebook: 20/20. \
        lexer 0/10; first-follow 10/10}",
    );
    assert_has(&notes, "no submission, left as they were: 1");
    assert_eq!(desk.grades("marks", "score"), pairs([("a", "20"), ("b", "10"), ("c", "20")]));
    assert_has(&desk.read("marks/feedback/b.txt"), "2 days late: 50% off");

    let notes = fill(
        &desk,
        "Kurs\nID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Abgabe)\n\
        Teilnehmer/in11;a;{|15,00};15,00;Freitag, 1. März 2030, 11:00\n\
        Teilnehmer/in12;b;{|11,25};15,00;Freitag, 1. März 2030, 12:01\n",
    );
    assert_has(&notes, "c has no single row");
}

#[test]
fn a_canvas_gradebook_gets_only_its_assignments_column() {
    let desk = class(["a_11_1_", "b_LATE_12_2_", "c_13_3_"]);
    let notes = fill(
        &desk,
        "Student,ID,Section,Essay (7),Sets (8),Current Score\n\
        \x20   Points Possible,,,10.00,40.00,(read only)\n\
        \"Student, A\",11,One,9,{|40.00},90\nB,12,One,,{|40.00},\nC,13,One,,{|40.00},",
    );
    assert_has(&notes, "no late penalty was applied");

    let notes = fill(&desk, "Student,ID,Sets (8)\nPoints Possible,,10\nA,11,EX\nB,12,{3|10.00}\n");
    assert_has(&notes, "a is excused");
    assert_has(&notes, "another grade in in.csv: b");

    desk.write(
        "times.csv",
        "Student;Submitted\nB;2030-03-01T11:00:01Z\n11;2030-02-01 10:00\ncc;2030-02-01 10:00\n",
    );
    assert_has(&desk.expect(0, &format!("{GRADE} --times times.csv")).err, "`cc` fits no");
    assert_has(&desk.expect(1, GRADE).err, "late penalties in marks would be lost");
    assert_eq!(desk.grades("marks", "score"), pairs([("a", "20"), ("b", "15"), ("c", "20")]));
    assert_has(&desk.grades("marks", "attention")["c"], "time of submission is not known");

    desk.write("in.csv", "Student,ID,Essay (7),Quiz (9)\nA,11,,\n");
    assert_has(&desk.expect(1, GRADE).err, "--column: Essay (7); Quiz (9)");
    desk.write("in.csv", "Student,ID,Essay (7)\nPoints Possible,,10\nA,11,9\n");
    assert_has(&desk.expect(1, GRADE).err, "no assignment `Sets`");
    desk.expect(0, &format!("{GRADE} --times times.csv --column essay"));
    desk.zip("in.csv", &[("xl/workbook.xml", b"")]);
    assert_has(&desk.expect(1, GRADE).err, "save it as CSV");
}

#[test]
fn later_commands_lose_no_penalty_adjustment_or_edit() {
    let desk = class(["a/", "b/", "c/"]);
    fill(
        &desk,
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n\
        Participant 1,a,{|75.00},100,2030-03-01 13:00\nParticipant 4,d,,100,-\n",
    );
    let sheet = desk.read("marks/sheet.csv");
    let without_sheet = "phasebook grade class --course course.toml --out marks";
    assert_has(&desk.expect(1, without_sheet).err, "--sheet again");
    assert_has(&desk.expect(1, &format!("{GRADE} --shard 1/2")).err, "whole class");
    assert_eq!(desk.read("marks/sheet.csv"), sheet);

    let edited = sheet.replace("d,,", "d,77,");
    desk.write("marks/sheet.csv", &edited);
    desk.write("marks/feedback/mine.txt", "mine");
    let adjust = |change| desk.expect(0, &format!("phasebook adjust marks a {change}"));
    assert_has(&adjust("--points 2 --reason brace").err, "marks/edited/1");
    assert_has(&adjust("--points 1 --reason brace").out, "a: 16/20");
    assert_has(&adjust("--points 0.5 --reason style").out, "adjusted by +1.5: brace; style");
    desk.expect(1, "phasebook adjust marks a --points 2 --reason brace");
    let ran = adjust("--total 85 --reason 'a percentage'");
    assert_has(&ran.out, "above the maximum");
    assert_has(&ran.err, "a gets the maximum");
    assert_eq!(desk.read("marks/edited/1/sheet.csv"), edited);
    assert_eq!(desk.read("marks/edited/1/feedback/mine.txt"), "mine");
    assert!(!desk.path("marks/edited/2").exists());

    desk.write("course.toml", COURSE.replace("2030-03-09", "2029-03-09"));
    assert_has(&desk.expect(0, "phasebook course check").err, "`13` ends before the deadline");
}

#[test]
fn a_mistake_in_the_course_file_is_named() {
    let desk = Desk::new();
    desk.expect(0, "phasebook course init && phasebook course check");
    desk.expect(2, "phasebook course init");
    desk.expect(0, "phasebook init kit --course course.toml --assignment parsing");
    let course = desk.read("course.toml");
    let seed = course.lines().find_map(|line| line.strip_prefix("seed = ")).unwrap();
    desk.expect(1, &format!("grep -r -e {seed} -e 'A B C d' kit"));

    let case = |skill, text| {
        format!(
            "{COURSE}cases = [{{ exercise = 'first-follow', skill = '{skill}', text = '{text}' }}]"
        )
    };
    for (course, cause) in [
        (COURSE.replace("lexer", "lexxer"), "no exercise `lexxer`"),
        (COURSE.replace("= 2,", "= -2,"), "weight of `first-follow`"),
        (COURSE.replace("seed", "sead"), "line 2"),
        (COURSE.replace("timezone", "# "), "needs an offset"),
        (case("magic", "S -> a"), "nullable symbols"),
        (case("recursion", "-> ->"), "no case of `first-follow`"),
    ] {
        desk.write("course.toml", course);
        assert_has(&desk.expect(1, "phasebook course check").err, cause);
    }
}

#[test]
fn what_the_instructor_adds_to_our_comment_stays() {
    let desk = class(["a/", "b/", "c/"]);
    let sheet = |[a, b, c]: [&[u8]; 3]| {
        let heading: &[u8] =
            b"Identifier,Full name,Grade,Maximum Grade,Feedback comments\n1,a,20.00,20,";
        [heading, a, b"\n2,b,20.00,20,", b, b"\n3,c,20.00,20,", c, b"\n"].concat()
    };
    desk.write(
        "in.csv",
        sheet([
            b"\"Phasebook: 3.5/20. first-follow 2/10; late: 12.5% off; sch\xf6n, \"\"so\"\"\"",
            b"Phasebook: not marked yet. lexer 0/10; adjusted by hand",
            b"Phasebook: is wrong here",
        ]),
    );
    desk.expect(0, GRADE);
    let expected = sheet([
        b"\"Phasebook: 20/20. lexer 0/10; first-follow 10/10; sch\xf6n, \"\"so\"\"\"",
        b"Phasebook: 20/20. lexer 0/10; first-follow 10/10",
        b"Phasebook: is wrong here",
    ]);
    let found = std::fs::read(desk.path("marks/sheet.csv")).unwrap();
    assert_eq!(found.escape_ascii().to_string(), expected.escape_ascii().to_string());
}

#[test]
fn names_that_differ_only_in_letter_case_are_never_confused() {
    let desk = class(["ab/", "AB/", "zo\u{eb}/"]);
    let grade = format!("{GRADE} --times times.csv");
    let extend = |names| desk.write("course.toml", COURSE.replace("\"13\"", names));
    extend("\"ZOE\u{308}\" = '2030-03-09 12:00', AB");
    desk.write("in.csv", "Identifier,Full name,Grade,Maximum Grade\n1,Ab,,20\n");
    desk.write(
        "times.csv",
        "student,submitted\nab,2030-03-02 13:00\nAB,2030-03-09 13:00\nAb,2030-04-01 12:00\n\
        Zo\u{eb},2030-03-09 12:00\n",
    );
    let notes = desk.expect(0, &grade).err;
    assert_eq!(
        desk.grades("marks", "score"),
        pairs([("ab", "10"), ("AB", "15"), ("zo\u{eb}", "20")])
    );
    assert_has(&notes, "a time was not used: `Ab` could be AB or ab");
    assert_has(&notes, "ab has no single row");
    assert_eq!(desk.read("marks/sheet.csv"), desk.read("in.csv"));

    let adjust = "phasebook adjust marks Ab --total 1 --reason which";
    assert_has(&desk.expect(1, adjust).err, "could be AB or ab");
    assert_has(&desk.expect(1, &format!("{grade} --regrade Ab")).err, "could be AB or ab");
    assert_has(&desk.expect(1, GRADE).err, "give --times again");
    extend("Ab");
    assert_has(&desk.expect(1, &grade).err, "the extension for `Ab` could be");
}
