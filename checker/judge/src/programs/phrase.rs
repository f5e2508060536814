//! Pieces of source text that know their precedence, so that they get only the parentheses needed.

#[derive(Clone)]
pub struct Phrase {
    pub text: String,
    precedence: u8,
    /// Made of whole-number literals alone, so it is an `int` only where one is expected.
    pub is_flexible: bool,
}

const OPEN_ENDED: u8 = 0;
const TIGHTEST: u8 = u8::MAX;

impl Phrase {
    /// A name, literal or call.
    pub fn primary(text: impl Into<String>) -> Phrase {
        let text = text.into();
        let is_flexible = text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        Phrase { text, precedence: TIGHTEST, is_flexible }
    }

    pub fn call(callee: &str, args: impl IntoIterator<Item = Phrase>) -> Phrase {
        Phrase::primary(format!("{callee}({})", phasebook_core::text::commas(args)))
    }

    /// An `if`, a loop or a `var`, which takes in all that follows it.
    pub fn open_ended(text: String) -> Phrase {
        Phrase { text, precedence: OPEN_ENDED, is_flexible: false }
    }

    pub fn prefix(operator: &str, operand: Phrase) -> Phrase {
        let is_flexible = operator == "-" && operand.is_flexible;
        Phrase {
            text: format!("{operator}{}", operand.within(TIGHTEST)),
            precedence: TIGHTEST,
            is_flexible,
        }
    }

    /// A left-associative operator.
    pub fn infix(left: Phrase, operator: &str, precedence: u8, right: Phrase) -> Phrase {
        let is_flexible = "+-*/%".contains(operator) && left.is_flexible && right.is_flexible;
        let text =
            format!("{} {operator} {}", left.within(precedence), right.within(precedence + 1));
        Phrase { text, precedence, is_flexible }
    }

    pub fn assignment(variable: &str, value: Phrase) -> Phrase {
        Phrase {
            text: format!("{variable} = {}", value.within(2)),
            precedence: 2,
            is_flexible: false,
        }
    }

    pub fn then(self, next: Phrase) -> Phrase {
        Phrase::infix(self, ":", 1, next)
    }

    fn within(self, floor: u8) -> String {
        if self.precedence < floor { format!("({})", self.text) } else { self.text }
    }
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
