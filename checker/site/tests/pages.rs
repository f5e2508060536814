//! The book itself, and each mistake in a page that must stop a build.

use phasebook_core::support::on_large_stack;
use phasebook_engine::Compiler;
use phasebook_site::{Page, Site};

fn render(site: &Site, page: &Page) -> Result<String, String> {
    on_large_stack(|| site.render(page, &Compiler::new(None)).map_err(|error| format!("{error:#}")))
}

#[test]
fn every_page_builds_and_every_exercise_has_its_card() {
    let site = Site::embedded();
    let book: String = site.pages.iter().map(|page| render(&site, page).unwrap()).collect();
    for exercise in phasebook_exercises::all() {
        assert_eq!(
            book.matches(&format!(r#"id="exercise-{}""#, exercise.id)).count(),
            1,
            "{}",
            exercise.id
        );
    }
}

#[test]
fn a_mistake_stops_the_build_and_names_its_line() {
    let mistakes = [
        ("[text](nowhere.md)", "there is no page `nowhere.md`"),
        ("[text](regex.md#nothing)", "no heading `#nothing`"),
        ("{{#listing thompson nothing}}", "no item `nothing`"),
        ("{{#listing core/nothing.rs Nfa}}", "no file `nothing.rs`"),
        ("{{#exercise thompson}}", "its page is `nfa`"),
        ("{{#nothing}}", "no directive"),
        ("```program\n1 +\n```", "the cell fails"),
        ("```program fails\n1\n```", "but does not"),
        ("```program show=nothing\n1\n```", "no view `nothing`"),
        ("```regex k=2\na\n```", "no setting `k=2`"),
        ("```porgram\n1\n```", "no kind of cell"),
        ("```quiz\nWell?\n- [ ] No :: Why.\n```", "no right choice"),
        ("# Title", "already has a `#title`"),
    ];
    for (markdown, expected) in mistakes {
        let page = Page {
            name: "draft".into(),
            markdown: format!("# Title\n\n{markdown}\n"),
            ..Page::default()
        };
        let error = render(&Site::embedded(), &page).unwrap_err();
        assert!(error.starts_with("draft.md, line 3: ") && error.contains(expected), "{error}");
    }
}

#[test]
fn solutions_are_folded_or_left_out() {
    let page = |has_solutions| {
        let site = Site { has_solutions, ..Site::embedded() };
        render(&site, site.page("scanners").unwrap()).unwrap()
    };
    assert!(
        page(true)
            .split_once(r#"<details class="solution">"#)
            .unwrap()
            .1
            .contains("longest_match(dfa")
    );
    assert!(!page(false).contains("longest_match"));
}
