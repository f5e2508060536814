//! LL(1) and SLR(1) tables.

use std::collections::BTreeSet;

use fastrand::Rng;
use phasebook_core::support::Table;
use phasebook_core::text::commas;
use phasebook_core::theory::{
    Action, BuildLl1, BuildSlr, ComputeSets, Grammar, LlTable, Lr0, LrRow, LrTable, Nonterminal,
    RuleId, Sets, State, Symbol,
};
use phasebook_explain::grammar::Part;
use phasebook_explain::{Detail, Document, lr};
use phasebook_grammar::{first_follow::FirstFollow, ll1::Ll1, notation};
use phasebook_judge::theory::compare;
use phasebook_judge::theory::grammars::Shape;
use phasebook_lr::slr::{Slr, lr0};
use phasebook_pipeline::theory::Theory;

use crate::sets::{as_printed, worked};
use crate::sheet::{Line, Sheet, words};
use crate::{Difficulty, Mistake, Task, search};

pub struct TopDown {
    grammar: Grammar,
    sets: Sets,
    table: LlTable,
}

impl TopDown {
    /// The difficulty is the number of nonterminals and of nullable ones. A hard one has a conflict.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (nonterminals, nullable, conflicts) =
            difficulty.pick([(3, 1, 0..=0), (4, 2, 0..=0), (4, 3, 1..=2)]);
        let shape =
            Shape { nonterminals, terminals: 6, alternatives: 2, nested: 45, ..Shape::NULLABLE };
        search(|| {
            let grammar = as_printed(&shape.generate(rng));
            let sets = FirstFollow.compute(&grammar);
            let table = Ll1.build(&grammar, &sets);
            let contested =
                table.rows.values().flat_map(|row| row.values()).filter(|cell| cell.len() > 1);
            let fits = sets.nullable.len() == nullable && conflicts.contains(&contested.count());
            (fits && grammar.rules.len() >= nonterminals + 2).then_some(TopDown {
                grammar,
                sets,
                table,
            })
        })
    }

    /// A cell lists rules of its row: by number, in full, or by their right sides.
    fn fill(
        &self,
        table: &mut LlTable,
        line: &Line,
        [row, column, cell]: [&str; 3],
    ) -> Result<(), Mistake> {
        let grammar = &self.grammar;
        let (Some(Symbol::Nonterminal(row)), Some(Symbol::Terminal(next))) =
            (symbol(grammar, row), symbol(grammar, column))
        else {
            return Err(line.unclear("a cell like `[S, a] = S -> a S`"));
        };
        for entry in
            cell.split(['/', ',', ';', '|']).flat_map(|text| text.split("<br>")).map(str::trim)
        {
            let numbers: Result<Vec<u32>, _> =
                words(entry, "").into_iter().map(str::parse).collect();
            let rules = match numbers {
                Ok(numbers) => {
                    numbers.into_iter().map(|number| number.checked_sub(1).map(RuleId)).collect()
                }
                Err(_) => vec![self.rule(row, entry)],
            };
            for rule in rules {
                let is_own =
                    |rule: &RuleId| grammar.rules.get(*rule).is_some_and(|rule| rule.lhs == row);
                let unclear =
                    || line.unclear(&format!("a rule of {}, not `{entry}`", grammar.name(row)));
                table.insert(row, next, rule.filter(is_own).ok_or_else(unclear)?);
            }
        }
        Ok(())
    }

    fn rule(&self, row: Nonterminal, text: &str) -> Option<RuleId> {
        let (lhs, rhs) = text.split_once("->").unwrap_or((self.grammar.name(row), text));
        let (lhs, rhs) =
            (symbol(&self.grammar, lhs)?, notation::symbols(&self.grammar, &[], rhs).ok()?);
        self.grammar
            .rules
            .iter()
            .find(|(_, rule)| lhs == rule.lhs.into() && rule.rhs == rhs)
            .map(|(id, _)| id)
    }
}

impl Task for TopDown {
    fn ask(&self, document: &mut Document, _: Detail) {
        document.text(
            "Give the LL(1) table of this grammar. If a cell has several rules, give them all.",
        );
        document.code(numbered(&self.grammar, 1));
    }

    fn notation(&self) -> &'static str {
        "[X, x] = X -> x Y\n[X, #] = X -> ε\n[Y, y] = 7, 8"
    }

    fn work(&self, detail: Detail) -> Document {
        worked(&self.grammar, &[Part::Sets, Part::Table, Part::Conflicts], detail)
    }

    fn answer(&self) -> String {
        self.table.show(&self.grammar).replace("] ", "] = ")
    }

    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        let mut found = LlTable::empty(&self.grammar);
        let is_column =
            |label: &str| symbol(&self.grammar, label).and_then(Symbol::terminal).is_some();
        let (cells, lines) = sheet.table(is_column)?;
        for cell in cells {
            self.fill(&mut found, cell.line, [cell.row, cell.column, cell.text])?;
        }
        for line in lines {
            let (place, cell) = line.text.split_once([']', ')', '=', ':']).unwrap_or_default();
            let [.., row, column] = words(place, "#$")[..] else {
                return Err(line.unclear("a cell like `[S, a] = S -> a S`"));
            };
            self.fill(&mut found, line, [row, column, cell.trim_start_matches([' ', '=', ':'])])?;
        }
        compare::ll_tables(&self.grammar, &self.sets, &self.table, &found)
    }
}

pub struct BottomUp {
    given: Grammar,
    /// Augmented.
    grammar: Grammar,
    automaton: Lr0,
    table: LrTable,
}

impl BottomUp {
    /// The difficulty is the number of states. A hard one has an ε-rule and a conflict.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (nonterminals, empty, states, conflicts) = difficulty.pick([
            (2, 0, 6..=7, 0..=0),
            (3, 30, 8..=10, 0..=0),
            (3, 50, 11..=13, 1..=2),
        ]);
        let shape = Shape { nonterminals, empty, alternatives: 2, ..Shape::PLAIN };
        search(|| {
            let given = as_printed(&shape.generate(rng));
            let grammar = given.augmented();
            let automaton =
                lr0(&grammar, *states.end()).filter(|lr0| states.contains(&lr0.states.len()))?;
            let table = Slr.build(&grammar, &FirstFollow.compute(&grammar));
            let extra = |row: &LrRow| {
                row.actions.len() - BTreeSet::from_iter(row.actions.iter().map(|e| e.0)).len()
            };
            let fits = conflicts.contains(&table.rows.values().map(extra).sum::<usize>())
                && given.rules.len() > nonterminals;
            fits.then_some(BottomUp { given, grammar, automaton, table })
        })
    }
}

impl Task for BottomUp {
    fn ask(&self, document: &mut Document, _: Detail) {
        document.text(
            "Give the SLR(1) table of this grammar. Start in state 0, and number the other states in \
             any order. If a cell has several actions, give them all.",
        );
        document.code(numbered(&self.grammar, 0));
    }

    fn notation(&self) -> &'static str {
        "0: x s2, X 1\n1: # acc\n2: x s2/r3, # r3"
    }

    fn work(&self, detail: Detail) -> Document {
        let mut document = worked(&self.given, &[Part::Sets], Detail { steps: false, ..detail });
        let show = vec![lr::Part::Items, lr::Part::Table, lr::Part::Conflicts];
        let options =
            lr::Options { method: lr::Method::Slr, show, detail, ..lr::Options::default() };
        let analysis = lr::Analysis::new(&Theory::reference(), &self.given.to_string(), options);
        document
            .blocks
            .extend(analysis.and_then(|lr| lr.document()).expect("the grammar is small").blocks);
        document
    }

    fn answer(&self) -> String {
        let line = |(state, row): (State, &LrRow)| {
            let cells =
                lr::entries(row).map(|(on, cell)| format!("{} {cell}", self.grammar.name(on)));
            format!("{}: {}\n", state.0, commas(cells))
        };
        self.table.rows.iter().map(line).collect()
    }

    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        let mut found = Typed { grammar: &self.grammar, rows: Table::new() };
        let (cells, mut lines) = sheet.table(|label| symbol(&self.grammar, label).is_some())?;
        for cell in &cells {
            found.add(cell.line, &[cell.row, cell.column, cell.text].join(" "))?;
        }
        // Above a table, `ACTION` and `GOTO` may head its two halves.
        lines.retain(|line| cells.is_empty() || line.text.contains(|c: char| c.is_ascii_digit()));
        for line in lines {
            found.add(line, &line.text)?;
        }
        let table = LrTable { rows: found.rows };
        table.verify(&self.grammar)?;
        compare::lr_tables(&self.grammar, &self.table, &table, |state| {
            self.automaton.show_items(&self.grammar, state)
        })
    }
}

/// A typed table has state numbers below this.
const MAX_TYPED_STATE: u32 = 1_000;

struct Typed<'a> {
    grammar: &'a Grammar,
    rows: Table<State, LrRow>,
}

impl Typed<'_> {
    /// A state, then symbols, each group of them followed by its actions.
    fn add(&mut self, line: &Line, text: &str) -> Result<(), Mistake> {
        let unclear = || line.unclear("a row like `0: a s2, # r1, S 3`");
        let spelt_out =
            [("shift ", "s"), ("reduce ", "r"), ("goto ", ""), ("Shift ", "s"), ("Reduce ", "r")];
        let text =
            spelt_out.iter().fold(text.to_owned(), |text, (long, short)| text.replace(long, short));
        let mut words = words(&text, "#$").into_iter().filter(|word| {
            !["->", "state", "action", "goto", "on"].contains(&word.to_lowercase().as_str())
        });
        let from = words.next().and_then(|word| self.state(word)).ok_or_else(unclear)?;
        let (mut symbols, mut after_action) = (Vec::new(), false);
        for word in words {
            if let Some(symbol) = symbol(self.grammar, word) {
                symbols.retain(|_| !after_action);
                symbols.push(symbol);
                after_action = false;
                continue;
            }
            let word = word.to_lowercase();
            let action = match word.strip_prefix('r') {
                _ if word.starts_with("acc") || word == "r0" => Action::Accept,
                Some(rule) => Action::Reduce(RuleId(rule.parse().map_err(|_| unclear())?)),
                None => Action::Shift(
                    self.state(word.trim_start_matches(['s', 'g'])).ok_or_else(unclear)?,
                ),
            };
            after_action = true;
            for &symbol in Some(&symbols).filter(|all| !all.is_empty()).ok_or_else(unclear)? {
                match (symbol, action) {
                    (Symbol::Terminal(on), _) => self.rows[from].actions.push((on, action)),
                    (Symbol::Nonterminal(on), Action::Shift(to)) => {
                        self.rows[from].gotos.push((on, to))
                    }
                    _ => return Err(unclear()),
                }
            }
        }
        Ok(())
    }

    /// `3`, `I3` or `q3`.
    fn state(&mut self, word: &str) -> Option<State> {
        let number = word.trim_start_matches(['I', 'i', 'q', 'S', 's']).parse().ok();
        let state = State(number.filter(|&number| number < MAX_TYPED_STATE)?);
        while self.rows.get(state).is_none() {
            self.rows.push(LrRow::default());
        }
        Some(state)
    }
}

fn symbol(grammar: &Grammar, text: &str) -> Option<Symbol> {
    match notation::symbols(grammar, &[], text).ok()?[..] {
        [symbol] => Some(symbol),
        _ => None,
    }
}

fn numbered(grammar: &Grammar, first: u32) -> String {
    grammar
        .rules
        .ids()
        .map(|rule| format!("{}. {}\n", first + rule.0, grammar.show_rule(rule)))
        .collect()
}
