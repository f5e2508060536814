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
    format!("{} ({lms_id})", bare(name, lms_id))
}

/// A name without that number.
pub fn bare<'a>(name: &'a str, lms_id: &str) -> &'a str {
    name.trim_end_matches(&format!(" ({lms_id})"))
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
