//! Which entries of a download are whose.

use std::collections::{BTreeMap, BTreeSet};

use super::archive::Format;
use super::collect::{CLUTTER, is_clutter_file, is_clutter_folder};
use super::{Entry, Fate, Source, Submission, Wanted};
use crate::gradebook::STATE_FILE;
use crate::names;

/// What the name of a top-level entry says.
struct Label<'a> {
    name: &'a str,
    lms_id: Option<&'a str>,
    feedback_prefix: String,
    is_flagged_late: bool,
    /// The name of the student's own file, or nothing for a folder.
    file: String,
}

pub(super) fn group(
    mut entries: Vec<Entry>,
    wanted: &[Wanted],
) -> Result<(Vec<Submission>, Vec<Fate>), String> {
    let mut strays = BTreeSet::new();
    loop {
        let clutter = entries.extract_if(.., |entry| is_system(split(&entry.path).0));
        strays.extend(clutter.map(|entry| Fate::new(split(&entry.path).0, CLUTTER)));
        for folder in output_folders(&entries) {
            entries.retain(|entry| split(&entry.path).0 != folder);
            strays.insert(Fate::new(&folder, "an earlier run's output"));
        }
        if !is_wrapped(&entries, wanted) {
            break;
        }
        // It could also be the only student's, with a folder for each attempt.
        strays.insert(Fate::new(split(&entries[0].path).0, "taken for a folder of students"));
        entries.iter_mut().for_each(|entry| entry.path = split(&entry.path).1.to_owned());
    }
    if entries.iter().any(|entry| ["phasebook.toml", "src"].contains(&split(&entry.path).0)) {
        return Err("it is one student's work; grade a folder that holds it".into());
    }

    let is_canvas = is_canvas(&entries);
    let mut submissions = BTreeMap::<_, Submission>::new();
    for Entry { path, source } in entries {
        let (top, rest) = split(&path);
        let is_file = rest.is_empty() && matches!(source, Source::Disk(_) | Source::Zip(_));
        let label =
            moodle(top, is_file).or_else(|| canvas(top).filter(|_| is_canvas).map(|it| it.0));
        let is_link = rest.is_empty() && matches!(source, Source::Special);
        let Some(label) = label.or_else(|| plain(top, is_file, wanted)).filter(|_| !is_link) else {
            strays.insert(Fate::new(top, "not a student's folder, archive or solution"));
            continue;
        };
        let who =
            label.lms_id.map_or_else(|| (names::tidy(label.name), false), |id| (id.into(), true));
        let submission = submissions.entry(who).or_insert_with(|| Submission {
            student: names::tidy(label.name),
            lms_id: label.lms_id.map(String::from),
            feedback_prefix: label.feedback_prefix,
            ..Submission::default()
        });
        submission.is_flagged_late |= label.is_flagged_late;
        let path = format!("{}/{rest}", label.file).trim_matches('/').to_owned();
        submission.entries.push(Entry { path, source });
    }
    if submissions.is_empty() {
        return Err("it holds no submissions: it needs a folder or an archive per student".into());
    }
    Ok((with_unique_names(submissions.into_values().collect()), strays.into_iter().collect()))
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn is_system(name: &str) -> bool {
    name == "__MACOSX" || name.is_empty() || name.starts_with('.') || is_clutter_file(name)
}

/// The top-level folders that `grade` wrote. What an LMS has labelled is a student's, whatever it holds.
fn output_folders(entries: &[Entry]) -> Vec<String> {
    let paths = entries.iter().map(|entry| split(&entry.path));
    let outputs = paths.filter(|&(top, rest)| rest == STATE_FILE && moodle(top, false).is_none());
    outputs.map(|(top, _)| top.to_owned()).collect()
}

/// Whether everything is in one folder that holds students, and is not itself a student's.
fn is_wrapped(entries: &[Entry], wanted: &[Wanted]) -> bool {
    let tops: BTreeSet<_> = entries.iter().map(|entry| split(&entry.path).0).collect();
    if tops.len() != 1 || tops.iter().any(|top| moodle(top, false).is_some()) {
        return false;
    }
    let inner = entries.iter().map(|entry| split(split(&entry.path).1).0);
    let inner: BTreeSet<_> = inner.filter(|name| !is_system(name)).collect();
    let is_of_a_kit = |name: &&str| {
        ["src", "cargo.toml"].contains(&name.to_lowercase().as_str())
            || is_clutter_folder(name)
            || wanted.iter().any(|wanted| wanted.extension_of(name).is_some())
    };
    // Two names below which there is work, or that are archives.
    let with_work = entries.iter().filter(|entry| {
        let name = entry.path.rsplit('/').next().unwrap_or_default();
        Format::of(name).is_some() || wanted.iter().any(|it| it.extension_of(name).is_some())
    });
    let with_work: BTreeSet<_> = with_work.map(|entry| split(split(&entry.path).1).0).collect();
    inner.iter().any(|name| moodle(name, false).is_some() || canvas(name).is_some())
        || with_work.len() > 1 && !inner.iter().any(is_of_a_kit)
}

/// `Name_123_assignsubmission_file`, then perhaps `_` and a file's name.
fn moodle(top: &str, is_file: bool) -> Option<Label<'_>> {
    let (who, rest) = top.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once('_').map_or("", |(_, file)| file);
    let ending = match (is_file, rest.contains('_')) {
        (true, _) => "_",
        (false, true) => "_/",
        (false, false) => "/",
    };
    let feedback_prefix = format!("{who}_assignsubmission_file{ending}");
    Some(Label {
        name,
        lms_id: Some(id),
        feedback_prefix,
        is_flagged_late: false,
        file: file.into(),
    })
}

/// `name_[LATE_]user_attachment_file` or `[LATE_]anon_id_attachment_file`; with the attachment.
fn canvas(top: &str) -> Option<(Label<'_>, &str)> {
    let parts: Vec<&str> = top.split('_').collect();
    let is_anonymous = |at: usize| parts[at - 1] == "anon";
    // What a student typed in has no attachment.
    let is_typed = |at: usize| matches!(parts[at + 1..], ["text.html" | "link.html"]);
    let has_attachment = |at: usize| at + 2 < parts.len() && is_number(parts[at + 1]);
    let at = (1..parts.len()).find(|&at| {
        (is_number(parts[at]) || is_anonymous(at)) && (is_typed(at) || has_attachment(at))
    })?;
    let before = &top[..parts[..at].join("_").len()];
    let (attachment, file) = if is_typed(at) { (top, at + 1) } else { (parts[at + 1], at + 2) };
    let label = Label {
        name: if is_anonymous(at) { parts[at] } else { before.trim_end_matches("_LATE") },
        lms_id: Some(parts[at]),
        feedback_prefix: parts[..file].join("_") + "_",
        is_flagged_late: parts[..at].contains(&"LATE"),
        file: parts[file..].join("_"),
    };
    Some((label, attachment))
}

/// A name such as `hw_2030_03_ada.zip` fits Canvas's pattern too, so the whole download decides:
/// most names must fit, no attachment may come twice, and each number must be one person's.
fn is_canvas(entries: &[Entry]) -> bool {
    let tops: BTreeSet<_> = entries.iter().map(|entry| split(&entry.path).0).collect();
    let labels: Vec<_> = tops.iter().filter_map(|top| canvas(top)).collect();
    let attachments: BTreeSet<_> = labels.iter().map(|(_, attachment)| attachment).collect();
    let ids: BTreeSet<_> = labels.iter().map(|(label, _)| label.lms_id).collect();
    let people: BTreeSet<_> = labels.iter().map(|(label, _)| (label.lms_id, label.name)).collect();
    2 * labels.len() > tops.len() && attachments.len() == labels.len() && ids.len() == people.len()
}

/// A folder or an archive named after the student; or, where only one file is wanted, that file.
fn plain<'a>(top: &'a str, is_file: bool, wanted: &[Wanted]) -> Option<Label<'a>> {
    let (name, file) = match (is_file, top.rsplit_once('.'), wanted) {
        (false, ..) => (top, String::new()),
        (_, Some((stem, _)), _) if Format::of(top).is_some() => {
            (stem.trim_suffix(".tar"), top.to_owned())
        }
        (_, Some((stem, extension)), [only]) if only.extension_of(top).is_none() => {
            let file = format!("{}.{extension}", only.id);
            only.extension_of(&file)?;
            (stem, format!("{top}/{file}"))
        }
        _ => return None,
    };
    let feedback_prefix = names::for_file(&names::tidy(name)) + "/";
    Some(Label { name, lms_id: None, feedback_prefix, is_flagged_late: false, file })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Namesakes are told apart by their numbers in the LMS.
fn with_unique_names(mut submissions: Vec<Submission>) -> Vec<Submission> {
    let mut bearers = BTreeMap::<_, usize>::new();
    submissions.iter().for_each(|it| *bearers.entry(names::key(&it.student)).or_default() += 1);
    for Submission { student, lms_id, entries, .. } in &mut submissions {
        if let Some(id) = lms_id.as_ref().filter(|_| bearers[&names::key(student)] > 1) {
            *student = names::numbered(student, id);
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
    }
    submissions.sort_by_cached_key(|it| (names::key(&it.student), it.student.clone()));
    submissions
}
