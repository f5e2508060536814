//! Bundles, run as their services run them.

use serde_json::json;

use crate::{Desk, assert_has, cache, reference};

fn course() -> Desk {
    let desk = Desk::new();
    let course = "format = 1\nseed = 987654321\n[[assignment]]\nname = 'sets'\n\
                  exercises = { lexer = 1, first-follow = 1.5 }";
    desk.write("course.toml", course);
    desk
}

#[test]
fn the_gradescope_bundle_sets_up_and_grades() {
    let desk = course();
    desk.expect(0, "phasebook export gradescope --course course.toml");
    desk.expect(0, "python3 -m zipfile -e autograder.zip autograder/source");
    desk.write("autograder/submission/kit/src/first_follow.rs", reference("first-follow"));
    desk.expect(
        0,
        &format!("mkdir -p opt/phasebook {0} && ln -s {0} opt/phasebook/cache", cache().display()),
    );
    desk.expect(
        0,
        "export PHASEBOOK_ROOT=$PWD; cd autograder/source; bash setup.sh && bash run_autograder",
    );
    let results = desk.json("autograder/results/results.json");
    assert_eq!([&results["output_format"], &results["output"]], ["text", ""]);
    let marks = |at: usize| {
        json!(["name", "score", "max_score", "status"].map(|key| &results["tests"][at][key]))
    };
    assert_eq!(marks(0), json!(["lexer", 0, 10, "failed"]));
    assert_eq!(marks(1), json!(["first-follow", 15, 15, "passed"]));
}

#[test]
fn the_classroom50_bundle_grades_and_holds_no_seed() {
    let desk = course();
    desk.expect(0, "phasebook export classroom50 --course course.toml --out bundle");
    assert!(!desk.read("bundle/course.toml").contains("987654321"));
    desk.write("checkout/src/first_follow.rs", reference("first-follow"));
    desk.expect(
        0,
        "cd checkout; CLASSROOM=c ASSIGNMENT=a ASSIGNMENT_TYPE=individual OWNER=o \
        SUBMISSION_TAG=s COMMIT_URL=u RELEASE_URL=v REVIEW_URL=w python3 ../bundle/autograder.py",
    );
    let mut result = desk.json("checkout/result.json");
    assert_eq!(result["datetime"].take().as_str().unwrap().len(), "2030-03-01T12:00:00Z".len());
    assert_eq!(
        result,
        json!({
            "schema": "classroom50/result/v1", "classroom": "c", "assignment": "a", "owner": "o",
            "assignment_type": "individual", "submission": "s", "commit": "u", "release": "v",
            "review": "w", "datetime": null, "score": 15, "max-score": 25,
            "tests": [
                { "test-name": "lexer", "passed": false, "score": 0, "max-score": 10 },
                { "test-name": "first-follow", "passed": true, "score": 15, "max-score": 15 },
            ],
        })
    );
}

#[test]
fn the_similarity_folder_has_the_graded_files_and_the_reference() {
    let desk = course();
    desk.write("class/student-01/src/first_follow.rs", "// mine");
    desk.write("class/student-01/src/scratch.rs", "// not graded");
    desk.write("class/student-02/first_follow.py", "# mine");
    let ran = desk.expect(0, "phasebook export similarity class --out similar");
    assert_has(&ran.err, "left out: student-02");
    let files = desk.expect(0, "cd similar/first-follow && find . -type f | LC_ALL=C sort").out;
    assert_eq!(
        files,
        "./dolos.zip\n./starter/first_follow.rs\n\
        ./submissions/(reference solution)/first_follow.rs\n./submissions/student-01/first_follow.rs\n"
    );
    desk.expect(0, "python3 -m zipfile -e similar/first-follow/dolos.zip dolos");
    assert_has(
        &desk.read("dolos/info.csv"),
        "submissions/student-01/first_follow.rs,student,student-01",
    );
}
