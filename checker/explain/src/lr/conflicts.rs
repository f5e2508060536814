//! Conflicts, each with an input that reaches it.

use phasebook_core::theory::{Action, Symbol};
use phasebook_grammar::useless::Shortest;
use phasebook_lr::conflicts::Conflict;
use phasebook_lr::examples::Examples;
use serde_json::{Value, json};

use super::{Analysis, Part, describe};
use crate::{Document, MAX_LISTED_CONFLICTS, conflicts_to_list, note_unlisted};

/// An example with more terminals than this is given by its viable prefix alone.
const MAX_EXAMPLE_LENGTH: usize = 200;

/// Each action of a conflict takes a search of the automaton, so only so many are examined.
const MAX_EXAMINED_ACTIONS: usize = 20;

struct Example<'a> {
    conflict: &'a Conflict,
    prefix: Vec<Symbol>,
    /// The terminals that the parser has read by then.
    input: Option<Vec<Symbol>>,
    /// The reductions that no sentence needs here.
    spurious: Vec<Action>,
}

impl Analysis {
    pub(super) fn write_conflicts(&self, document: &mut Document) {
        let is_asked = self.options.show.contains(&Part::Conflicts);
        let listed = conflicts_to_list(is_asked);
        let (grammar, mut has_spurious) = (&self.grammar, false);
        for Example { conflict, prefix, input, spurious } in self.examples(listed) {
            let (state, next) = (conflict.state, grammar.name(conflict.lookahead));
            let mut lines = vec![format!("In state {}, on {next}:", state.0)];
            for &action in &conflict.actions {
                let mut line = format!("  {}", describe(grammar, action));
                if let Action::Shift(_) = action {
                    let mut items = self.items(state).iter();
                    let item =
                        items.find(|item| item.next(grammar) == Some(conflict.lookahead.into()));
                    line.extend(item.map(|item| format!(", for {}", item.show(grammar))));
                } else if spurious.contains(&action) {
                    line += &format!(", though {next} never follows it here, as LALR(1) sees");
                    has_spurious = true;
                }
                lines.push(line);
            }
            let before = |symbols: &[Symbol]| {
                String::from_iter(symbols.iter().map(|&s| format!("{} ", grammar.name(s))))
            };
            lines.push(format!("  stack:   {}• {next}", before(&prefix)));
            lines.extend(input.map(|input| format!("  example: {}• {next}", before(&input))));
            document.code(lines.join("\n"));
        }
        note_unlisted(document, self.settled.conflicts.len(), is_asked);
        if has_spurious {
            document.tip("`--method lalr` builds the LALR(1) table.");
        }
    }

    pub(super) fn conflicts_summary(&self) -> Value {
        let grammar = &self.grammar;
        let names = |symbols: &[Symbol]| Vec::from_iter(symbols.iter().map(|&s| grammar.name(s)));
        let summary = |Example { conflict, prefix, input, .. }| {
            json!({
                "state": conflict.state,
                "lookahead": grammar.name(conflict.lookahead),
                "actions": Vec::from_iter(conflict.actions.iter().map(|&a| describe(grammar, a))),
                "stack": names(&prefix),
                "example": input.as_deref().map(names),
            })
        };
        self.examples(MAX_LISTED_CONFLICTS).into_iter().map(summary).collect()
    }

    fn examples(&self, most: usize) -> Vec<Example<'_>> {
        if self.settled.conflicts.is_empty() {
            return Vec::new();
        }
        let shortest = Shortest::new(&self.grammar);
        let items = self.cores.ids().map(|state| self.items(state)).collect();
        let length = |symbol| shortest.total(&[symbol]);
        let search = Examples::new(&self.grammar, &self.sets, &self.settled.table, items, length);
        let examples = self.settled.conflicts.iter().take(most).map(|conflict| {
            let (mut prefixes, mut spurious) = (Vec::new(), Vec::new());
            for &action in conflict.actions.iter().take(MAX_EXAMINED_ACTIONS) {
                let Action::Reduce(rule) = action else { continue };
                match search.prefix_for(conflict.state, rule, conflict.lookahead) {
                    Some(prefix) => prefixes.push(prefix),
                    None if self.options.method.ignores_context() => spurious.push(action),
                    None => {}
                }
            }
            // The reduction that needs the most context is the one that causes the conflict.
            let prefix = prefixes.into_iter().max_by_key(|prefix| shortest.total(prefix));
            let prefix = prefix.unwrap_or_else(|| search.prefix(conflict.state));
            let input = shortest.word(&prefix, MAX_EXAMPLE_LENGTH);
            let input = input.map(|word| word.into_iter().map(Symbol::from).collect());
            Example { conflict, prefix, input, spurious }
        });
        examples.collect()
    }
}
