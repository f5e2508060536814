//! A grammar made ready for analysis: read, transformed, and rid of its useless symbols.

use phasebook_core::support::Table;
use phasebook_core::theory::{Goal, Grammar, Precedence, Sets, Terminal};
use phasebook_grammar::notation::{self, Definition};
use phasebook_grammar::useless::{self, Reduced};
use phasebook_pipeline::theory::Theory;

use crate::{Error, Limits, verified};

/// Several analyses take time or space quadratic in the number of symbols.
pub const MAX_GRAMMAR_SYMBOLS: usize = 20_000;

pub struct Source {
    pub grammar: Grammar,
    pub precedence: Precedence,
    pub aliases: Vec<(String, Terminal)>,
    /// The names of the nonterminals that were left out, in alphabetical order.
    pub useless: Vec<String>,
    pub notes: Vec<String>,
}

impl Source {
    pub fn read(
        theory: &Theory,
        text: &str,
        goals: &[Goal],
        limits: Limits,
    ) -> Result<Source, Error> {
        let Definition { grammar, mut precedence, aliases, notes } =
            notation::read(text).map_err(|error| Error::on_line(text, error))?;
        if grammar.symbol_count() > MAX_GRAMMAR_SYMBOLS {
            return Err(Error::new(format!(
                "the grammar has more than {MAX_GRAMMAR_SYMBOLS} symbols"
            )));
        }
        let mut notes: Vec<String> = notes.iter().map(ToString::to_string).collect();
        let Reduced { mut grammar, origins, unproductive, unreachable } = reduce(&grammar)?;
        for (names, why) in [(&unproductive, "deriving no word"), (&unreachable, "unreachable")] {
            notes.extend(
                (!names.is_empty())
                    .then(|| format!("useless, and left out as {why}: {}", names.join(", "))),
            );
        }
        let mut useless = [unproductive, unreachable].concat();
        useless.sort();
        precedence.rules = origins.map(|&rule| precedence.rules[rule]);

        for &goal in goals {
            let limit = limits.max_size;
            let result = theory.transform.transform(&grammar, goal, limit).ok_or_else(|| {
                let message = format!("the grammar grows past the limit of {limit} symbols");
                Error::past_limit(message, "--max-size")
            })?;
            verified("transform", result.verify())?;
            grammar = reduce(&result)?.grammar;
            precedence.rules = Table::filled(grammar.rules.len(), None);
        }
        Ok(Source { grammar, precedence, aliases, useless, notes })
    }
}

pub fn sets(theory: &Theory, grammar: &Grammar) -> Result<Sets, Error> {
    let sets = theory.first_follow.compute(grammar);
    verified("first-follow", sets.verify(grammar)).map(|()| sets)
}

fn reduce(grammar: &Grammar) -> Result<Reduced, Error> {
    useless::reduce(grammar).ok_or_else(|| {
        let start = grammar.name(grammar.start);
        Error::new(format!("the language is empty: the start symbol `{start}` derives no word"))
    })
}
