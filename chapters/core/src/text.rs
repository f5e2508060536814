//! What the text forms share: a reader of words, and the errors of reading and verifying.
//!
//! A dump is words and the punctuation `( ) [ ] { } , : =`. A `;` starts a comment.

use std::fmt;
use std::str::FromStr;

/// Why a dump could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub line: usize,
    pub message: String,
}

/// The rule that a verifier found broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed(pub String);

/// Returns a [`Malformed`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::text::Malformed(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Gives a type with `Display` and `FromStr` that same text as its serialised form.
macro_rules! serialize_as_text {
    ($($name:ty),+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let text = String::deserialize(from)?;
                let refusal = || format!("`{text}` is not a {}", stringify!($name));
                text.parse().map_err(|_| serde::de::Error::custom(refusal()))
            }
        }
    )+};
}
pub(crate) use serialize_as_text;

/// Defines an enum whose variants print, parse and serialise as the given words.
macro_rules! word_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),+];

            pub fn word(self) -> &'static str {
                match self {
                    $($name::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl std::str::FromStr for $name {
            type Err = ();

            #[inline]
            fn from_str(word: &str) -> Result<Self, ()> {
                match word {
                    $($word => Ok($name::$variant),)+
                    _ => Err(()),
                }
            }
        }
    };
}
pub(crate) use word_enum;

/// Brackets may nest this deep in a dump, so that a recursive reader cannot exhaust its stack.
pub const MAX_DUMP_NESTING: usize = 1_000;

const PUNCTUATION: &str = "()[]{},:=";

/// A cursor over the words of a dump.
pub(crate) struct Reader<'a> {
    words: Vec<(usize, &'a str)>,
    next: usize,
}

impl<'a> Reader<'a> {
    pub fn new(dump: &'a str) -> Result<Self, ReadError> {
        Self::with_punctuation(dump, PUNCTUATION)
    }

    pub fn with_punctuation(dump: &'a str, punctuation: &str) -> Result<Self, ReadError> {
        let mut words = Vec::new();
        let mut depth = 0_usize;
        for (line, text) in (1..).zip(dump.lines()) {
            let mut rest = text.split(';').next().unwrap_or_default().trim_start();
            while !rest.is_empty() {
                let ends_word = |c: char| c.is_whitespace() || punctuation.contains(c);
                let (word, after) =
                    rest.split_at(rest.find(ends_word).unwrap_or(rest.len()).max(1));
                match word {
                    "(" | "[" | "{" => depth += 1,
                    ")" | "]" | "}" => depth = depth.saturating_sub(1),
                    _ => {}
                }
                if depth > MAX_DUMP_NESTING {
                    let message = format!("brackets nest more than {MAX_DUMP_NESTING} deep");
                    return Err(ReadError { line, message });
                }
                words.push((line, word));
                rest = after.trim_start();
            }
        }
        Ok(Reader { words, next: 0 })
    }

    /// The next word, or `""` at the end.
    pub fn peek(&self) -> &'a str {
        self.words.get(self.next).map_or("", |&(_, word)| word)
    }

    pub fn at_end(&self) -> bool {
        self.next == self.words.len()
    }

    /// Takes the next word if it is `word`.
    pub fn eat(&mut self, word: &str) -> bool {
        let found = self.peek() == word;
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, word: &str) -> Result<(), ReadError> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// Takes the next word if it reads as a `T`.
    pub fn try_read<T: FromStr>(&mut self) -> Option<T> {
        let value = self.words.get(self.next)?.1.parse().ok()?;
        self.next += 1;
        Some(value)
    }

    /// Takes the next word as a `T`, which an error calls `what`.
    pub fn read<T: FromStr>(&mut self, what: &str) -> Result<T, ReadError> {
        self.try_read().ok_or_else(|| self.expected(what))
    }

    /// Reads `(item, item, ...)`.
    pub fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, ReadError>,
    ) -> Result<Vec<T>, ReadError> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// The word after each `keyword` in the whole dump: how a reader learns names ahead of use.
    pub fn words_after(&self, keyword: &str) -> Vec<&'a str> {
        self.words.windows(2).filter(|pair| pair[0].1 == keyword).map(|pair| pair[1].1).collect()
    }

    /// How many words the dump has: no dense id in it can be larger.
    pub fn word_count(&self) -> usize {
        self.words.len()
    }

    pub fn expected(&self, what: &str) -> ReadError {
        match self.peek() {
            "" => self.error(format!("expected {what}, found the end")),
            word => self.error(format!("expected {what}, found `{word}`")),
        }
    }

    pub fn error(&self, message: String) -> ReadError {
        let word = self.words.get(self.next).or(self.words.last());
        ReadError { line: word.map_or(1, |&(line, _)| line), message }
    }
}

/// Prints the items with `, ` between them.
pub fn commas<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ReadError {}
impl std::error::Error for Malformed {}
