//! From a pattern to a DFA, and from a DFA to the minimal one.

use fastrand::Rng;
use phasebook_automata::minimize::Minimize;
use phasebook_automata::moore;
use phasebook_core::support::Table;
use phasebook_core::text::commas;
use phasebook_core::theory::{Alphabet, ByteSet, Dfa, MinimizeDfa, State, Token};
use phasebook_explain::regex::{
    Analysis, Options, Stage, dfa_graph, dfa_table, letter, number, steps,
};
use phasebook_explain::{Detail, Document, Limits};
use phasebook_judge::theory::compare;
use phasebook_judge::theory::patterns::Shape;
use phasebook_pipeline::theory::Theory;

use crate::sheet::{Line, Sheet, is_any_of, words};
use crate::{Difficulty, Mistake, Task, search};

const NOTATION: &str = "start: P\naccept: Q, R\nP: a -> Q, b -> P\nQ: b -> R";
const LETTERS: &[&str] = &["a", "b", "c"];

pub struct FromPattern(Analysis);

impl FromPattern {
    /// The difficulty is the size of the pattern and of its DFAs, and whether a group is repeated.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (size, subsets) = difficulty.pick([(4, 4..=5), (5, 5..=7), (7, 8..=10)]);
        let shape = Shape { atoms: LETTERS, postfixes: &["*", "*", "?"], size };
        let star = difficulty.pick(["*", ")*", ")*"]);
        let theory = Theory::reference();
        FromPattern(search(|| {
            let pattern = shape.generate(rng);
            let is_tidy = pattern.contains(star)
                && !["**", "*?", "?*", "??"].iter().any(|s| pattern.contains(s));
            let analysis =
                Analysis::new(&theory, is_tidy.then_some(&pattern)?, Limits::default()).ok()?;
            let fits = subsets.contains(&analysis.dfa.states.len())
                && analysis.min_states() >= difficulty.pick([3, 4, 5]);
            (fits && analysis.dfa.alphabet.letters.len() > 1).then_some(analysis)
        }))
    }
}

impl Task for FromPattern {
    fn ask(&self, document: &mut Document, _: Detail) {
        document.text("Give a DFA for this regular expression. It need not be minimal, and a missing move rejects.");
        document.code(&self.0.pattern);
    }

    fn notation(&self) -> &'static str {
        NOTATION
    }

    fn work(&self, detail: Detail) -> Document {
        let options = Options { show: vec![Stage::Nfa, Stage::Dfa], detail, ..Options::default() };
        self.0.document(&options).expect("the automata are small")
    }

    fn answer(&self) -> String {
        typed(&self.0.dfa, letter)
    }

    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        compare::languages(&self.0.minimal, &Answer::read(sheet)?.dfa)
    }
}

pub struct Minimisation {
    dfa: Dfa,
    minimal: Dfa,
}

impl Minimisation {
    /// A random DFA is nearly always minimal, so states of a smaller one are copied. The difficulty
    /// is the number of states, and of rounds.
    pub fn new(difficulty: Difficulty, rng: &mut Rng) -> Self {
        let (blocks, states, rounds) = difficulty.pick([(3, 5, 2), (4, 7, 3), (6, 9, 4)]);
        search(|| {
            let mut dfa = Dfa::new(Alphabet::of(b"ab".map(ByteSet::single)));
            let block_of = Vec::from_iter((0..states).map(|_| rng.u32(..blocks) as usize));
            let plan = Vec::from_iter(
                (0..blocks).map(|_| (rng.bool(), [(); 2].map(|()| rng.u32(..blocks) as usize))),
            );
            for &block in &block_of {
                let (accepts, targets) = plan[block];
                let state = dfa.add_state(accepts.then_some(Token(0)));
                for (next, target) in dfa.states[state].next.values_mut().zip(targets) {
                    let copies = Vec::from_iter(
                        (0..states).filter(|&copy| block_of[copy as usize] == target),
                    );
                    *next =
                        Some(State(*copies.get(rng.u32(..copies.len().max(1) as u32) as usize)?));
                }
            }
            let minimal = Minimize.minimize(&dfa);
            let fits =
                minimal.states.len() == blocks as usize && moore::rounds(&dfa).len() == rounds;
            (fits && is_connected(&dfa)).then_some(Minimisation { dfa, minimal })
        })
    }
}

fn is_connected(dfa: &Dfa) -> bool {
    // With a token of its own, no state is merged, and only the unreachable are dropped.
    let mut distinct = dfa.clone();
    (0..)
        .zip(distinct.states.values_mut())
        .for_each(|(token, state)| state.accept = Some(Token(token)));
    Minimize.minimize(&distinct).states.len() == dfa.states.len()
}

impl Task for Minimisation {
    fn ask(&self, document: &mut Document, detail: Detail) {
        document.text(
            "Give the minimal DFA for this one. → marks the start, and * an accepting state.",
        );
        document.table(dfa_table(&self.dfa, letter));
        document.draw(detail, || dfa_graph(&self.dfa, letter));
    }

    fn notation(&self) -> &'static str {
        NOTATION
    }

    fn work(&self, detail: Detail) -> Document {
        let mut document = Document::default();
        document.heading("Partition rounds");
        steps::partitions(&mut document, detail, &self.dfa);
        document.table(dfa_table(&self.minimal, number));
        document.draw(detail, || dfa_graph(&self.minimal, number));
        document
    }

    fn answer(&self) -> String {
        typed(&self.minimal, number)
    }

    /// The given DFA has no dead state and no missing move, so the minimal one is the same in
    /// either convention.
    fn check(&self, sheet: &Sheet) -> Result<(), Mistake> {
        let Answer { dfa, names } = Answer::read(sheet)?;
        compare::languages(&self.minimal, &dfa)?;
        compare::sizes(&self.minimal, &dfa, |state| names[state].clone())
    }
}

fn typed(dfa: &Dfa, name: fn(State) -> String) -> String {
    let accepting = dfa.states.ids().filter(|&state| dfa.states[state].accept.is_some());
    let mut text = format!("start: {}\naccept: {}\n", name(dfa.start), commas(accepting.map(name)));
    for (id, state) in dfa.states.iter() {
        let moves = dfa.alphabet.letters.values().zip(state.next.values());
        let moves = commas(moves.filter_map(|(on, &to)| Some(format!("{on} -> {}", name(to?)))));
        text.extend((!moves.is_empty()).then(|| format!("{}: {moves}\n", name(id))));
    }
    text
}

/// A typed DFA: moves as `P: a -> Q`, `P a Q` or `δ(P, a) = Q`, or a table with `->` and `*`.
struct Answer {
    dfa: Dfa,
    names: Table<State, String>,
}

impl Answer {
    fn read(sheet: &Sheet) -> Result<Answer, Mistake> {
        let alphabet = Alphabet::of(b"abc".map(ByteSet::single));
        let mut answer = Answer { dfa: Dfa::new(alphabet), names: Table::new() };
        let (cells, lines) = sheet.table(|label| LETTERS.contains(&label))?;
        let mut start = None;
        let mut mentioned = Vec::new();
        for line in lines {
            let text = with_sets_as_names(&line.text);
            let mut words = words(&text, "*∅");
            words.retain(|&word| word != "δ" && !is_any_of(word, &["delta", "state", "states"]));
            match words.split_first() {
                Some((word, names)) if is_any_of(word, &["start", "initial"]) => {
                    let [name] = names else { return Err(line.unclear("one start state")) };
                    start = Some(answer.state(name));
                }
                Some((word, _))
                    if is_any_of(word, &["accept", "accepts", "accepting", "final", "finals"]) =>
                {
                    mentioned.push(line);
                }
                _ => answer.moves(line, &words, &mut start)?,
            }
        }
        for cell in cells {
            let text = with_sets_as_names(
                &[cell.row, cell.column, if cell.text.is_empty() { "∅" } else { cell.text }]
                    .join(" "),
            );
            answer.moves(cell.line, &words(&text, "*∅"), &mut start)?;
        }
        for line in mentioned {
            answer.accept(&line.text);
        }
        if answer.names.is_empty() {
            return Err(Mistake::new("the answer has no states"));
        }
        answer.dfa.start = start.unwrap_or(State(0));
        Ok(answer)
    }

    /// `accept: {P, Q}` lists two states, unless some state is called `{P, Q}`.
    fn accept(&mut self, line: &str) {
        let list = line
            .split_once([':', '='])
            .or(line.trim().split_once(' '))
            .map_or("", |(_, list)| list);
        let sets = with_sets_as_names(list);
        let mut names = words(&sets, "");
        if !names.iter().all(|name| self.names.values().any(|known| known == name)) {
            names = words(list, "");
        }
        for name in names {
            let state = self.state(name);
            self.dfa.states[state].accept = Some(Token(0));
        }
    }

    /// A state with its marks, then letters, each group of them followed by where it leads.
    fn moves(
        &mut self,
        line: &Line,
        words: &[&str],
        start: &mut Option<State>,
    ) -> Result<(), Mistake> {
        let unclear = || line.unclear("moves like `P: a -> Q, b -> P`, on the letters a, b and c");
        let marks = words.iter().take_while(|&&word| word == "->" || word == "*").count();
        let name = words.get(marks).ok_or_else(unclear)?;
        if *name == "∅" {
            return Ok(());
        }
        let from = self.state(name);
        if words[..marks].contains(&"->") {
            *start = Some(from);
        }
        if words[..marks].contains(&"*") || words.get(marks + 1) == Some(&"*") {
            self.dfa.states[from].accept = Some(Token(0));
        }
        let rest =
            Vec::from_iter(words[marks + 1..].iter().filter(|&&word| word != "->" && word != "*"));
        for group in rest.split_inclusive(|word| !LETTERS.contains(word)) {
            let Some((target, letters @ [_, ..])) = group.split_last() else {
                return Err(unclear());
            };
            let to = (**target != "∅").then(|| self.state(target));
            for on in letters {
                let letter = self.dfa.alphabet.letter(on.as_bytes()[0]).ok_or_else(unclear)?;
                if std::mem::replace(&mut self.dfa.states[from].next[letter], to)
                    .is_some_and(|old| Some(old) != to)
                {
                    return Err(Mistake::new(format!(
                        "{name} has two moves on {on}, so it is no DFA"
                    )));
                }
            }
        }
        Ok(())
    }

    fn state(&mut self, name: &str) -> State {
        self.names.ids().find(|&state| self.names[state] == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.dfa.add_state(None)
        })
    }
}

/// Makes each innermost `{2, 1}` into the one word `1_2`, and `{}` into `∅`.
fn with_sets_as_names(text: &str) -> String {
    let piece = |piece: &str| match piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'))
    {
        Some((before, members)) => {
            let mut members = words(members, "");
            members.sort();
            format!("{before} {} ", if members.is_empty() { "∅".into() } else { members.join("_") })
        }
        None => piece.to_owned(),
    };
    text.split_inclusive('}').map(piece).collect()
}
