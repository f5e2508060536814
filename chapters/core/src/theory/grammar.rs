//! Context-free grammars.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::FreshNames;
use crate::support::{Table, define_id};
use crate::text::{Malformed, ReadError, require, word_enum};

/// The exercise `transform`.
pub trait TransformGrammar {
    /// Builds a grammar of the same language that has the form `goal`.
    ///
    /// Every nonterminal of `grammar` can be reached and derives some word. Keep its terminals as
    /// they are. Add, drop and rename nonterminals and choose the start as you like.
    ///
    /// Removing left recursion can make a grammar exponentially larger. Return `None` rather than a
    /// grammar whose [`size`](Grammar::size) is above `max_size`. The checker's limit is far above
    /// what the textbook's methods need, so you may ignore it.
    fn transform(&self, grammar: &Grammar, goal: Goal, max_size: usize) -> Option<Grammar>;
}

word_enum! {
    /// A form that a top-down parser needs.
    Goal {
        /// No nonterminal `A` has a derivation `A ⇒+ A α`: not directly, not through other
        /// nonterminals, and not behind symbols that can vanish.
        NoLeftRecursion = "no-left-recursion",
        /// No two rules of a nonterminal begin with the same symbol, and no two are both empty.
        /// Hiding a common prefix behind new names does not count: if factoring the prefixes out
        /// makes the grammar LL(1), the result must be LL(1).
        LeftFactored = "left-factored",
    }
}

/// A context-free grammar. Symbols are numbers; the two tables hold their names.
///
/// It prints as below, and reads back: blanks part the symbols, `;` or a line's end parts the
/// nonterminals, the first is the start, and a symbol without a rule is a terminal.
///
/// ```
/// use phasebook_core::theory::{Grammar, RuleId, Symbol};
///
/// let grammar: Grammar = "S -> a S b | ε".parse().unwrap();
/// let a = grammar.terminal("a").unwrap();
/// assert_eq!(grammar.rules[RuleId(0)].rhs[0], Symbol::Terminal(a));
/// assert_eq!(grammar.show_rule(RuleId(1)), "S -> ε");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grammar {
    /// The first is always [`END`].
    pub terminals: Table<Terminal, String>,
    pub nonterminals: Table<Nonterminal, String>,
    pub rules: Table<RuleId, Rule>,
    pub start: Nonterminal,
}

/// `lhs -> rhs`. An ε-rule has an empty `rhs`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Rule {
    pub lhs: Nonterminal,
    pub rhs: Vec<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symbol {
    Terminal(Terminal),
    Nonterminal(Nonterminal),
}

define_id! {
    /// A symbol that the scanner delivers.
    Terminal, "t"
}

define_id! {
    /// A symbol that rules rewrite.
    Nonterminal, "n"
}

define_id! {
    /// A rule's place in its grammar.
    RuleId, "r"
}

/// The end of the input, written `#`. No rule of an exercise's grammar has it.
pub const END: Terminal = Terminal(0);

/// A derivation tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    /// A terminal, or a nonterminal that is not rewritten.
    Leaf(Symbol),
    /// With a subtree for each symbol of the rule's right side.
    Node(RuleId, Vec<Tree>),
}

impl Grammar {
    /// A grammar with a start symbol and no rules.
    pub fn new(start: &str) -> Grammar {
        Grammar {
            terminals: Table::filled(1, "#".to_owned()),
            nonterminals: Table::filled(1, start.to_owned()),
            rules: Table::new(),
            start: Nonterminal(0),
        }
    }

    pub fn add_rule(&mut self, lhs: Nonterminal, rhs: Vec<Symbol>) -> RuleId {
        self.rules.push(Rule { lhs, rhs })
    }

    /// Adds a nonterminal with an unused name made from that of `like`: `E'`, `E''`, then `E'3`.
    ///
    /// Each call looks at every name. To add thousands, keep a [`FreshNames`].
    pub fn add_nonterminal(&mut self, like: Nonterminal) -> Nonterminal {
        let name = FreshNames::new(self).like(&self.nonterminals[like]);
        self.nonterminals.push(name)
    }

    /// The rules of each nonterminal, in order. Compute it once and keep it.
    pub fn alternatives(&self) -> Table<Nonterminal, Vec<RuleId>> {
        let mut alternatives = self.nonterminals.map(|_| Vec::new());
        for (id, rule) in self.rules.iter() {
            alternatives[rule.lhs].push(id);
        }
        alternatives
    }

    /// The number of symbols in all the rules, left sides included.
    pub fn size(&self) -> usize {
        self.rules.values().map(|rule| 1 + rule.rhs.len()).sum()
    }

    pub fn terminal(&self, name: &str) -> Option<Terminal> {
        self.terminals.ids().find(|&id| self.terminals[id] == name)
    }

    pub fn nonterminal(&self, name: &str) -> Option<Nonterminal> {
        self.nonterminals.ids().find(|&id| self.nonterminals[id] == name)
    }

    /// The number of terminals and nonterminals.
    pub fn symbol_count(&self) -> usize {
        self.terminals.len() + self.nonterminals.len()
    }

    /// A number below [`symbol_count`](Self::symbol_count), to index a flat table with.
    #[inline]
    pub fn symbol_index(&self, symbol: Symbol) -> usize {
        match symbol {
            Symbol::Terminal(terminal) => terminal.0 as usize,
            Symbol::Nonterminal(id) => self.terminals.len() + id.0 as usize,
        }
    }

    pub fn name(&self, symbol: impl Into<Symbol>) -> &str {
        match symbol.into() {
            Symbol::Terminal(terminal) => &self.terminals[terminal],
            Symbol::Nonterminal(nonterminal) => &self.nonterminals[nonterminal],
        }
    }

    /// The names of a string of symbols, or `ε` if it is empty.
    pub fn show<S: Copy + Into<Symbol>>(&self, symbols: &[S]) -> String {
        let names: Vec<&str> = symbols.iter().map(|&symbol| self.name(symbol)).collect();
        if names.is_empty() { "ε".into() } else { names.join(" ") }
    }

    pub fn show_rule(&self, id: RuleId) -> String {
        format!("{} -> {}", self.name(self.rules[id].lhs), self.show(&self.rules[id].rhs))
    }

    /// Checks that every symbol that is used exists.
    pub fn verify(&self) -> Result<(), Malformed> {
        require!(!self.terminals.is_empty(), "the terminal `#` is missing");
        require!(self.has(self.start), "the start symbol {} does not exist", self.start);
        for (id, rule) in self.rules.iter() {
            let is_known = self.has(rule.lhs) && rule.rhs.iter().all(|&symbol| self.has(symbol));
            require!(is_known, "rule {} has a symbol that does not exist", id.0);
        }
        Ok(())
    }

    pub(super) fn has(&self, symbol: impl Into<Symbol>) -> bool {
        match symbol.into() {
            Symbol::Terminal(terminal) => self.terminals.get(terminal).is_some(),
            Symbol::Nonterminal(nonterminal) => self.nonterminals.get(nonterminal).is_some(),
        }
    }
}

impl Symbol {
    #[inline]
    pub fn terminal(self) -> Option<Terminal> {
        match self {
            Symbol::Terminal(terminal) => Some(terminal),
            Symbol::Nonterminal(_) => None,
        }
    }

    #[inline]
    pub fn nonterminal(self) -> Option<Nonterminal> {
        match self {
            Symbol::Terminal(_) => None,
            Symbol::Nonterminal(nonterminal) => Some(nonterminal),
        }
    }
}

impl Rule {
    /// The nonterminals of the right side, in order.
    pub fn nonterminals(&self) -> impl Iterator<Item = Nonterminal> {
        self.rhs.iter().filter_map(|symbol| symbol.nonterminal())
    }
}

impl Tree {
    /// The symbol at the root.
    pub fn symbol(&self, grammar: &Grammar) -> Symbol {
        match *self {
            Tree::Leaf(symbol) => symbol,
            Tree::Node(rule, _) => grammar.rules[rule].lhs.into(),
        }
    }
}

impl From<Terminal> for Symbol {
    #[inline]
    fn from(terminal: Terminal) -> Symbol {
        Symbol::Terminal(terminal)
    }
}

impl From<Nonterminal> for Symbol {
    #[inline]
    fn from(nonterminal: Nonterminal) -> Symbol {
        Symbol::Nonterminal(nonterminal)
    }
}

impl fmt::Display for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let alternatives = self.alternatives();
        let others = self.rules.values().map(|rule| rule.lhs);
        let mut done = BTreeSet::new();
        for lhs in std::iter::once(self.start).chain(others).filter(|&lhs| done.insert(lhs)) {
            let sides: Vec<_> =
                alternatives[lhs].iter().map(|&id| self.show(&self.rules[id].rhs)).collect();
            if !sides.is_empty() {
                writeln!(f, "{} -> {}", self.name(lhs), sides.join(" | "))?;
            }
        }
        Ok(())
    }
}

impl FromStr for Grammar {
    type Err = ReadError;

    fn from_str(dump: &str) -> Result<Grammar, ReadError> {
        let error =
            |line| ReadError { line, message: "expected a rule like `A -> b C | ε`".into() };
        let mut rules = Vec::new();
        for (line, text) in (1..).zip(dump.lines()) {
            let words: Vec<&str> = text.split_whitespace().collect();
            for group in words.split_inclusive(|word| before_semicolon(word).is_some()) {
                let [lhs, "->", sides @ ..] = group else { return Err(error(line)) };
                rules.extend(sides.split(|&word| word == "|").map(|rhs| (*lhs, rhs.to_vec())));
            }
        }
        let mut grammar = Grammar::new(rules.first().ok_or(error(1))?.0);
        let mut sides = Vec::new();
        for (lhs, rhs) in rules {
            let known = grammar.nonterminal(lhs);
            sides.push((known.unwrap_or_else(|| grammar.nonterminals.push(lhs.into())), rhs));
        }
        for (lhs, rhs) in sides {
            let names = rhs.into_iter().map(|word| before_semicolon(word).unwrap_or(word));
            let rhs = names.filter(|&name| name != "ε").map(|name| {
                match (grammar.nonterminal(name), grammar.terminal(name)) {
                    (Some(nonterminal), _) => nonterminal.into(),
                    (None, Some(terminal)) => terminal.into(),
                    (None, None) => grammar.terminals.push(name.into()).into(),
                }
            });
            let rhs = rhs.collect();
            grammar.add_rule(lhs, rhs);
        }
        Ok(grammar)
    }
}

/// A `;` that ends a word parts two rules. One that stands alone is a terminal.
fn before_semicolon(word: &str) -> Option<&str> {
    word.strip_suffix(';').filter(|rest| !rest.is_empty())
}
