//! S-expressions, the text form of trees: `1 + 2 * 3` prints as `(+ 1 (* 2 3))`.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use crate::text::{ReadError, Reader};

const LINE_WIDTH: usize = 80;
/// Lines are indented no further, so that a dump stays linear in the size of its tree.
const MAX_INDENT: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Sexp {
    Word(String),
    List(Vec<Sexp>),
}

impl Sexp {
    pub fn word(word: impl ToString) -> Sexp {
        Sexp::Word(word.to_string())
    }

    /// `(head rest...)`
    pub fn node(head: impl ToString, rest: impl IntoIterator<Item = Sexp>) -> Sexp {
        Sexp::List(std::iter::once(Sexp::word(head)).chain(rest).collect())
    }

    /// Gives each top-level S-expression of `dump` to `item`, whose error gets that one's line.
    pub(crate) fn read_each(
        dump: &str,
        mut item: impl FnMut(&Sexp) -> Result<(), String>,
    ) -> Result<(), ReadError> {
        let mut reader = Reader::with_punctuation(dump, "()")?;
        while !reader.at_end() {
            let place = reader.error(String::new());
            item(&Sexp::read(&mut reader)?).map_err(|message| ReadError { message, ..place })?;
        }
        Ok(())
    }

    fn read(reader: &mut Reader) -> Result<Sexp, ReadError> {
        if reader.peek() == ")" {
            return Err(reader.expected("a word or `(`"));
        }
        if !reader.eat("(") {
            return reader.read("`)`").map(Sexp::Word);
        }
        let mut items = Vec::new();
        while !reader.eat(")") {
            items.push(Sexp::read(reader)?);
        }
        Ok(Sexp::List(items))
    }

    /// The head and the rest of `(head rest...)`.
    pub fn as_node(&self) -> Option<(&str, &[Sexp])> {
        match self {
            Sexp::List(items) => match items.split_first()? {
                (Sexp::Word(head), rest) => Some((head, rest)),
                _ => None,
            },
            Sexp::Word(_) => None,
        }
    }

    pub(crate) fn as_list(&self) -> Result<&[Sexp], String> {
        match self {
            Sexp::List(items) => Ok(items),
            Sexp::Word(word) => Err(format!("expected a list, found `{word}`")),
        }
    }

    /// This word as a `T`, which an error calls `what`.
    pub(crate) fn parse<T: FromStr>(&self, what: &str) -> Result<T, String> {
        let value = if let Sexp::Word(word) = self { word.parse().ok() } else { None };
        value.ok_or_else(|| format!("expected {what}, found `{self}`"))
    }

    /// What is left of `room` after printing on one line, if it fits.
    fn fit(&self, room: usize) -> Option<usize> {
        match self {
            Sexp::Word(word) => room.checked_sub(word.len() + 1),
            Sexp::List(items) => {
                items.iter().try_fold(room.checked_sub(2)?, |room, item| item.fit(room))
            }
        }
    }

    fn print(&self, f: &mut Formatter, indent: usize) -> fmt::Result {
        let items = match self {
            Sexp::Word(word) => return f.write_str(word),
            Sexp::List(items) => items,
        };
        // A list that is too long keeps only its leading words on its first line.
        let on_first_line = match self.fit(LINE_WIDTH - indent) {
            Some(_) => items.len(),
            None => items.iter().take_while(|item| matches!(item, Sexp::Word(_))).count(),
        };
        let inner = (indent + 2).min(MAX_INDENT);
        f.write_str("(")?;
        for (index, item) in items.iter().enumerate() {
            match index {
                0 => {}
                _ if index < on_first_line => f.write_str(" ")?,
                _ => write!(f, "\n{:inner$}", "")?,
            }
            item.print(f, if on_first_line == items.len() { 0 } else { inner })?;
        }
        f.write_str(")")
    }
}

impl Display for Sexp {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.print(f, 0)
    }
}
