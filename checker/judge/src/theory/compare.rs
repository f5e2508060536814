//! Comparing an answer with the reference's by meaning, and saying where they part.
//!
//! Each function takes an answer that has been verified.

use std::collections::{BTreeSet, VecDeque};

use phasebook_automata::compare::{difference, sample};
use phasebook_core::support::Table;
use phasebook_core::theory::{
    Action, Dfa, Grammar, LlTable, LrRow, LrTable, Nfa, Sets, SetsK, State, Symbol, Token,
};
use phasebook_draw::theory::{automaton, derivation as tree};
use phasebook_grammar::derivation;
use phasebook_grammar::lookahead::Lookahead;
use phasebook_grammar::why::Set;

use crate::Mistake;

/// An automaton with more states than this is not shown in feedback.
const SHOWN_STATES: usize = 30;

/// Fails with the shortest word on which the two differ.
pub fn languages(expected: &Dfa, found: &Dfa) -> Result<(), Mistake> {
    let Some(word) = difference(expected, found) else { return Ok(()) };
    let verdicts = [expected.run(&word), found.run(&word)];
    let has_tokens = verdicts.iter().flatten().any(|token| token.0 > 0);
    let [wanted, got] = verdicts.map(|token: Option<Token>| match token {
        Some(token) if has_tokens => format!("accepted as token {token}"),
        Some(_) => "accepted".into(),
        None => "rejected".into(),
    });
    Err(Mistake::new(format!("the word {} is {got}, but should be {wanted}", quoted(&word))))
}

/// Fails unless `found`, which has the language of `minimal`, is as small.
pub fn sizes(minimal: &Dfa, found: &Dfa, name: impl Fn(State) -> String) -> Result<(), Mistake> {
    let (wanted, got) = (minimal.states.len(), found.states.len());
    if got <= wanted {
        return Ok(());
    }
    // Each state, with the shortest word that leads to it, stands for one of the minimal DFA.
    let mut words: Table<State, Option<Vec<u8>>> = found.states.map(|_| None);
    let mut owners = minimal.states.map(|_| None);
    let mut pending = VecDeque::from([(found.start, Some(minimal.start), Vec::new())]);
    let mut cause = None;
    while let (None, Some((state, twin, word))) = (&cause, pending.pop_front()) {
        if words[state].is_some() {
            continue;
        }
        let reached = format!("{}, which {} leads to,", name(state), quoted(&word));
        match twin.map(|twin| owners[twin].replace(state)) {
            None => cause = Some(format!("{reached} is dead: nothing is accepted from it")),
            Some(Some(other)) => {
                cause = Some(format!("no word tells {reached} from {}", name(other)));
            }
            Some(None) => {}
        }
        for (&bytes, &to) in found.alphabet.letters.values().zip(found.states[state].next.values())
        {
            let (byte, twin) =
                (sample(bytes), twin.and_then(|twin| minimal.step(twin, sample(bytes))));
            pending.extend(to.map(|to| (to, twin, [&word[..], &[byte]].concat())));
        }
        words[state] = Some(word);
    }
    let unreached =
        || Some(format!("no word leads to {}", name(words.ids().find(|&s| words[s].is_none())?)));
    let cause = cause.or_else(unreached).unwrap_or_default();
    Err(Mistake::new(format!("it has {got} states where {wanted} would do: {cause}")))
}

/// Adds the automaton to the feedback, as text and as a picture, if it is small.
pub(super) fn showing(mistake: Mistake, label: &str, nfa: &Nfa) -> Mistake {
    if nfa.states.len() > SHOWN_STATES {
        return mistake;
    }
    Mistake { picture: automaton(nfa, |state| state.to_string()).svg(), ..mistake.with(label, nfa) }
}

pub(super) fn quoted(word: &[u8]) -> String {
    format!("\"{}\"", word.escape_ascii())
}

/// Fails with a derivation of a missing word, or with why an extra one cannot occur.
pub fn sets(grammar: &Grammar, k: usize, expected: &SetsK, found: &SetsK) -> Result<(), Mistake> {
    let ids = || grammar.nonterminals.ids();
    let firsts =
        ids().map(|id| (Set::First(vec![id.into()]), &expected.first[id], &found.first[id]));
    let follows = ids().map(|id| (Set::Follow(id.into()), &expected.follow[id], &found.follow[id]));
    // A mistake about ε causes mistakes in First, and those cause mistakes in Follow.
    let differing = firsts.chain(follows).filter(|(_, wanted, got)| wanted != got);
    let is_about_epsilon =
        |wanted: &BTreeSet<_>, got: &BTreeSet<_>| wanted.contains(&vec![]) != got.contains(&vec![]);
    let Some((set, wanted, got)) =
        differing.min_by_key(|(_, wanted, got)| !is_about_epsilon(wanted, got))
    else {
        return Ok(());
    };
    let word = wanted.symmetric_difference(got).next().expect("the sets differ");
    let (name, shown) = (set.name(grammar, k), grammar.show(word));
    let subject = match (&set, word.is_empty() && k == 1) {
        (Set::First(symbols), true) => format!(" (whether {} is nullable)", grammar.show(symbols)),
        _ => String::new(),
    };
    let mistake = if wanted.contains(word) {
        let mut mistake = Mistake::new(format!("{name} lacks {shown}{subject}"));
        if let Some(trees) = set.derivation(grammar, word, k) {
            mistake.picture = tree(grammar, &trees).svg();
            mistake = mistake.with("because", derivation::show(grammar, &trees));
        }
        mistake
    } else {
        let sources = set.sources(&mut Lookahead { grammar, k, words_left: 1 << 20 }, expected);
        Mistake::new(format!("{name} has {shown}{subject}, which no derivation puts there"))
            .with("all its words come from here", sources.unwrap_or_default())
    };
    Err(mistake
        .with("expected", grammar.show_set(wanted))
        .with("found", grammar.show_set(got.iter().take(100))))
}

/// Fails with the first cell that differs.
pub fn ll_tables(
    grammar: &Grammar,
    sets: &Sets,
    expected: &LlTable,
    found: &LlTable,
) -> Result<(), Mistake> {
    let [wanted, got] = [expected, found].map(|table| BTreeSet::from_iter(table.entries()));
    let Some(entry @ &(row, next, rule)) = wanted.symmetric_difference(&got).next() else {
        return Ok(());
    };
    let (sets, rhs) = (sets.to_words(), &grammar.rules[rule].rhs);
    let first =
        Lookahead { grammar, k: 1, words_left: usize::MAX }.first(&sets, rhs).unwrap_or_default();
    let (name, symbol, right) = (grammar.name(row), grammar.name(next), grammar.show(rhs));
    let (verb, cause) =
        match (wanted.contains(entry), first.contains(&vec![next]), first.contains(&vec![])) {
            (true, true, _) => ("lacks", format!("{right} can begin with {symbol}")),
            (true, false, _) => {
                ("lacks", format!("{right} can vanish, and {symbol} can follow {name}"))
            }
            (false, _, true) => {
                ("has", format!("{symbol} can neither begin {right} nor follow {name}"))
            }
            (false, _, false) => {
                ("has", format!("{right} can neither vanish nor begin with {symbol}"))
            }
        };
    let rule = grammar.show_rule(rule);
    Err(Mistake::new(format!("the cell [{name}, {symbol}] {verb} {rule}, but {cause}"))
        .with(&format!("First({right})"), grammar.show_set(&first))
        .with(&format!("Follow({name})"), grammar.show_set(&sets.follow[row])))
}

/// Walks the two tables together, and fails with the shortest viable prefix after which they
/// differ. `items` describes a row of `expected`.
pub fn lr_tables(
    grammar: &Grammar,
    expected: &LrTable,
    found: &LrTable,
    items: impl Fn(State) -> String,
) -> Result<(), Mistake> {
    let mut twins = expected.rows.map(|_| None);
    let mut prefixes: Table<State, Option<Vec<Symbol>>> = found.rows.map(|_| None);
    let mut pending = VecDeque::from([(State(0), State(0), Vec::new())]);
    while let Some((ours, theirs, prefix)) = pending.pop_front() {
        let after = |prefix: &[Symbol]| match prefix {
            [] => "at the start".to_owned(),
            _ => format!("after `{}`", grammar.show(prefix)),
        };
        let fail = |what: String| {
            Mistake::new(format!("{} {what}", after(&prefix))).with("the items there", items(ours))
        };
        match (twins[ours], &prefixes[theirs]) {
            (Some(twin), _) if twin == theirs => continue,
            (_, Some(earlier)) => {
                return Err(fail(format!(
                    "it is in {theirs}, as it is {}, where the items differ",
                    after(earlier)
                )));
            }
            (Some(twin), _) => {
                return Err(fail(format!(
                    "it is in {theirs}, but {twin} already has the same items"
                )));
            }
            (None, None) => {}
        }
        let [wanted, got] = [&expected.rows[ours], &found.rows[theirs]].map(entries);
        if let Some(on) = first_difference(&wanted, &got) {
            let [wanted, got] = [&wanted, &got].map(|entries| cell(grammar, entries, on));
            return Err(fail(format!(
                "(in {theirs}), on `{}` it has {got}, but should have {wanted}",
                grammar.name(on)
            )));
        }
        for (&(on, ours), &(_, theirs)) in wanted.iter().zip(&got) {
            if let (Action::Shift(ours), Action::Shift(theirs)) = (ours, theirs) {
                pending.push_back((ours, theirs, [&prefix[..], &[on]].concat()));
            }
        }
        (twins[ours], prefixes[theirs]) = (Some(theirs), Some(prefix));
    }
    match prefixes.ids().find(|&row| prefixes[row].is_none()) {
        Some(row) => Err(Mistake::new(format!("no viable prefix leads to {row}"))),
        None => Ok(()),
    }
}

/// A row's entries in order, each once, with a goto as the shift of a nonterminal.
fn entries(row: &LrRow) -> Vec<(Symbol, Action)> {
    let actions = row.actions.iter().map(|&(on, action)| (on.into(), action));
    let gotos = row.gotos.iter().map(|&(on, to)| (on.into(), Action::Shift(to)));
    BTreeSet::from_iter(actions.chain(gotos)).into_iter().collect()
}

/// The first symbol on which two rows differ in more than the numbers of states.
fn first_difference(left: &[(Symbol, Action)], right: &[(Symbol, Action)]) -> Option<Symbol> {
    let at = |entries: &[(Symbol, Action)], index: usize| match *entries.get(index)? {
        (on, Action::Shift(_)) => Some((on, Action::Shift(State(0)))),
        entry => Some(entry),
    };
    let pairs = (0..left.len().max(right.len())).map(|index| [at(left, index), at(right, index)]);
    pairs.into_iter().find(|[a, b]| a != b)?.into_iter().flatten().map(|(on, _)| on).min()
}

fn cell(grammar: &Grammar, entries: &[(Symbol, Action)], on: Symbol) -> String {
    let actions =
        entries.iter().filter(|entry| entry.0 == on).take(8).map(|&(_, action)| match action {
            Action::Shift(_) => if on.terminal().is_some() { "a shift" } else { "a goto" }.into(),
            _ => format!("`{}`", action.show(grammar)),
        });
    actions.reduce(|all, action| all + " and " + &action).unwrap_or("nothing".into())
}
