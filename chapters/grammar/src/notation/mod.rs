//! Reading grammars as people write them: in textbook notation, or as yacc and bison files.

mod run_together;
mod sentence;
mod textbook;
mod yacc;

use std::collections::HashMap;

use phasebook_core::support::Table;
use phasebook_core::text::ReadError;
use phasebook_core::theory::{Associativity, END, Grammar, Precedence, RuleId, Symbol, Terminal};

pub use sentence::symbols;

/// A grammar with what else its file says.
#[derive(Clone, Debug)]
pub struct Definition {
    pub grammar: Grammar,
    pub precedence: Precedence,
    /// Other spellings of terminals, such as bison's `"<="` for `LE`.
    pub aliases: Vec<(String, Terminal)>,
    /// How the reader took what could have been meant otherwise.
    pub notes: Vec<ReadError>,
}

pub fn read(text: &str) -> Result<Definition, ReadError> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if yacc::is_yacc(&text) { yacc::read(&text) } else { textbook::read(&text) }?.resolve()
}

/// What both readers produce: rules whose symbols are still names.
#[derive(Default)]
struct Named {
    rules: Vec<NamedRule>,
    start: Option<(usize, String)>,
    /// Declared terminals, in order, each with its precedence.
    terminals: Vec<(String, Option<(u32, Associativity)>)>,
    /// An alias, and the name that it stands for.
    aliases: Vec<(String, String)>,
    /// Whether a rule without `%prec` has no precedence, rather than that of its last terminal.
    no_default_precedence: bool,
    notes: Vec<ReadError>,
}

struct NamedRule {
    line: usize,
    lhs: String,
    rhs: Vec<String>,
    precedence_of: Option<String>,
}

impl Named {
    fn resolve(self) -> Result<Definition, ReadError> {
        if self.rules.is_empty() {
            return fail(1, "there is no rule; write one like `S -> a S b | ε`");
        }
        let mut symbols = Symbols::new(&self)?;
        let mut levels = HashMap::new();
        for (name, level) in &self.terminals {
            let declared = symbols.get(name);
            if declared.nonterminal().is_some() {
                let line = self.rules.iter().find(|rule| rule.lhs == *name).map_or(1, |r| r.line);
                return fail(line, format!("`{name}` is declared as a token, but has a rule"));
            }
            levels.extend(level.map(|level| (declared, level)));
        }

        // A rule has the level of the terminal that `%prec` names, or else that of its last one.
        let mut rule_levels: Table<RuleId, Option<u32>> = Table::new();
        for rule in &self.rules {
            let rhs = Vec::from_iter(rule.rhs.iter().map(|name| symbols.get(name)));
            let last = rhs.iter().copied().rfind(|symbol| symbol.terminal().is_some());
            let named = rule.precedence_of.as_ref().map(|name| symbols.get(name));
            let source = named.or(last.filter(|_| !self.no_default_precedence));
            rule_levels.push(source.and_then(|source| Some(levels.get(&source)?.0)));
            let lhs = symbols.known[&*rule.lhs].nonterminal().expect("it has a rule");
            symbols.grammar.add_rule(lhs, rhs);
        }

        let aliases = self.aliases.iter().map(|(alias, _)| (alias, symbols.get(alias)));
        let aliases =
            aliases.filter_map(|(alias, of)| Some((alias.clone(), of.terminal()?))).collect();
        let grammar = symbols.grammar;
        let terminals = grammar.terminals.ids().map(|id| levels.get(&id.into()).copied()).collect();
        let precedence = Precedence { terminals, rules: rule_levels };
        Ok(Definition { grammar, precedence, aliases, notes: self.notes })
    }

    /// Declares `names` as terminals that bind tighter than all before them.
    fn declare_level(&mut self, associativity: Associativity, names: Vec<String>) {
        let level = Some((self.terminals.len() as u32, associativity));
        self.terminals.extend(names.into_iter().map(|name| (name, level)));
    }

    fn note(&mut self, line: usize, message: String) {
        self.notes.push(ReadError { line, message });
    }
}

/// Makes names into the symbols of a grammar.
struct Symbols<'a> {
    grammar: Grammar,
    known: HashMap<&'a str, Symbol>,
    aliases: HashMap<&'a str, &'a str>,
}

impl<'a> Symbols<'a> {
    /// Begins with the nonterminals, which are the names that have rules.
    fn new(named: &'a Named) -> Result<Self, ReadError> {
        let mut grammar = Grammar { nonterminals: Table::new(), ..Grammar::new("") };
        let mut known = HashMap::from([("#", Symbol::from(END))]);
        for NamedRule { line, lhs, .. } in &named.rules {
            if lhs == "#" {
                return fail(*line, "`#` is the end of the input");
            }
            known.entry(lhs).or_insert_with(|| grammar.nonterminals.push(lhs.clone()).into());
        }
        if let Some((line, name)) = &named.start {
            let Some(start) = grammar.nonterminal(name) else {
                return fail(*line, format!("the start symbol `{name}` has no rule"));
            };
            grammar.start = start;
        }
        let aliases = named.aliases.iter().map(|(alias, name)| (&**alias, &**name)).collect();
        Ok(Symbols { grammar, known, aliases })
    }

    /// A name that is new becomes a terminal.
    fn get(&mut self, name: &'a str) -> Symbol {
        // `%token END 0 "end of file"` takes two steps: from the string to `END`, and on to `#`.
        let follow = |name| self.aliases.get(name).copied().unwrap_or(name);
        let name = follow(follow(name));
        *self.known.entry(name).or_insert_with(|| self.grammar.terminals.push(name.into()).into())
    }
}

fn associativity(directive: &str) -> Option<Associativity> {
    match directive {
        "%left" => Some(Associativity::Left),
        "%right" => Some(Associativity::Right),
        "%nonassoc" | "%binary" => Some(Associativity::Forbidden),
        "%precedence" => Some(Associativity::Undeclared),
        _ => None,
    }
}

fn fail<T>(line: usize, message: impl Into<String>) -> Result<T, ReadError> {
    Err(ReadError { line, message: message.into() })
}
