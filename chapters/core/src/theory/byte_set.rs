//! Sets of bytes: what a character class means, and what labels an edge.

use std::fmt;
use std::ops::{BitAnd, BitOr, Not};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A set of bytes. `|`, `&` and `!` are union, intersection and complement. In JSON it is a list
/// of inclusive ranges, such as `[[97, 122]]`.
///
/// ```
/// use phasebook_core::theory::ByteSet;
///
/// let name = ByteSet::range(b'a', b'z') | ByteSet::single(b'_');
/// assert!(name.contains(b'q'));
/// assert_eq!(name.to_string(), "[_a-z]");
/// assert_eq!((!name).to_string(), "[^_a-z]");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<(u8, u8)>", into = "Vec<(u8, u8)>")]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: ByteSet = ByteSet([0; 4]);
    pub const ALL: ByteSet = ByteSet([u64::MAX; 4]);

    pub fn single(byte: u8) -> ByteSet {
        ByteSet::from_iter([byte])
    }

    /// The bytes from `first` to `last`, both included.
    pub fn range(first: u8, last: u8) -> ByteSet {
        (first..=last).collect()
    }

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        *self == ByteSet::EMPTY
    }

    /// The smallest member.
    pub fn first(&self) -> Option<u8> {
        let index = self.0.iter().position(|&word| word != 0)?;
        Some(index as u8 * 64 + self.0[index].trailing_zeros() as u8)
    }

    /// The members, in increasing order.
    pub fn iter(&self) -> impl Iterator<Item = u8> + use<> {
        let mut rest = *self;
        std::iter::from_fn(move || {
            let byte = rest.first()?;
            rest.0[usize::from(byte / 64)] ^= 1 << (byte % 64);
            Some(byte)
        })
    }

    /// Reads the printed form from the front of `text`, and leaves the rest there.
    pub(super) fn take(text: &mut &str) -> Option<ByteSet> {
        if !eat(text, '[') {
            return take_byte(text).map(ByteSet::single);
        }
        let is_negated = eat(text, '^');
        let mut set = ByteSet::EMPTY;
        while !eat(text, ']') {
            let first = take_byte(text)?;
            let last = if eat(text, '-') { take_byte(text)? } else { first };
            set = set | ByteSet::range(first, last);
        }
        Some(if is_negated { !set } else { set })
    }
}

pub(super) fn eat(text: &mut &str, mark: char) -> bool {
    text.strip_prefix(mark).map(|rest| *text = rest).is_some()
}

fn take_byte(text: &mut &str) -> Option<u8> {
    let (byte, length) = match text.as_bytes() {
        [b'\\', b'x', ..] => (u8::from_str_radix(text.get(2..4)?, 16).ok()?, 4),
        [b'\\', b'n', ..] => (b'\n', 2),
        [b'\\', b'r', ..] => (b'\r', 2),
        [b'\\', b't', ..] => (b'\t', 2),
        [b'\\', byte, ..] => (*byte, 2),
        [byte, ..] => (*byte, 1),
        [] => return None,
    };
    *text = text.get(length..)?;
    Some(byte)
}

fn show_byte(byte: u8, special: &[u8]) -> String {
    match byte {
        _ if special.contains(&byte) => format!("\\{}", char::from(byte)),
        b' ' => "\\x20".into(),
        b'\'' | b'"' => char::from(byte).into(),
        _ => byte.escape_ascii().to_string(),
    }
}

impl fmt::Display for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let (1, Some(byte)) = (self.len(), self.first()) {
            return f.pad(&show_byte(byte, b"["));
        }
        let (open, listed) = if self.len() > 128 { ("[^", !*self) } else { ("[", *self) };
        let show = |byte| show_byte(byte, b"]^-");
        let ranges = Vec::from(listed).into_iter().map(|(first, last)| match last - first {
            0 => show(first),
            1 => show(first) + &show(last),
            _ => show(first) + "-" + &show(last),
        });
        f.pad(&format!("{open}{}]", ranges.collect::<String>()))
    }
}

impl fmt::Debug for ByteSet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for ByteSet {
    type Err = ();

    fn from_str(mut text: &str) -> Result<ByteSet, ()> {
        ByteSet::take(&mut text).filter(|_| text.is_empty()).ok_or(())
    }
}

impl FromIterator<u8> for ByteSet {
    fn from_iter<Bytes: IntoIterator<Item = u8>>(bytes: Bytes) -> ByteSet {
        let mut set = ByteSet::EMPTY;
        bytes.into_iter().for_each(|byte| set.insert(byte));
        set
    }
}

impl From<Vec<(u8, u8)>> for ByteSet {
    fn from(ranges: Vec<(u8, u8)>) -> ByteSet {
        ranges.into_iter().flat_map(|(first, last)| first..=last).collect()
    }
}

impl From<ByteSet> for Vec<(u8, u8)> {
    fn from(set: ByteSet) -> Self {
        let bytes: Vec<u8> = set.iter().collect();
        bytes.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1])).collect()
    }
}

impl BitOr for ByteSet {
    type Output = ByteSet;

    fn bitor(self, other: ByteSet) -> ByteSet {
        ByteSet(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for ByteSet {
    type Output = ByteSet;

    fn bitand(self, other: ByteSet) -> ByteSet {
        ByteSet(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Not for ByteSet {
    type Output = ByteSet;

    fn not(self) -> ByteSet {
        ByteSet(self.0.map(|word| !word))
    }
}
