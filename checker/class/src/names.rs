//! Students' names, which may be in any script and may hold anything.

use phasebook_kit::files;
use unicode_normalization::UnicodeNormalization;

/// File systems allow 255 bytes.
const MAX_FILE_NAME_BYTES: usize = 120;

/// What two spellings of one name have in common. macOS stores accents apart from their letters.
pub fn key(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfkc().collect()
}

/// A name as it is shown: on one line, with its accents composed.
pub fn tidy(name: &str) -> String {
    name.nfc()
        .map(|character| if character.is_control() { '\u{fffd}' } else { character })
        .collect()
}

/// A name with its number in the LMS, which tells namesakes apart.
pub fn numbered(name: &str, lms_id: &str) -> String {
    let number = format!(" ({lms_id})");
    name.trim_end_matches(&number).to_owned() + &number
}

/// A name for a file or folder. Different names give different ones.
pub fn for_file(name: &str) -> String {
    let plain = |c: char| if c.is_control() || r#"/\:*?"<>|"#.contains(c) { '_' } else { c };
    let mut safe: String = name.trim_matches(['.', ' ', '-']).chars().map(plain).collect();
    safe.truncate(safe.floor_char_boundary(MAX_FILE_NAME_BYTES));
    if safe == name && !name.is_empty() {
        safe
    } else {
        format!("{safe}~{}", &files::hash(name)[..8])
    }
}

/// Text for a cell, which a spreadsheet will not take for a formula.
pub fn for_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

/// The one student that a person means by `name`: their name, or their number in the LMS.
pub fn is_meant(name: &str, student: &str, lms_id: Option<&str>) -> bool {
    key(name) == key(student) || lms_id == Some(name.trim())
}
