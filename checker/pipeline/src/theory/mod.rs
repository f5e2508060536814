//! Automata and grammars.

phases! {
    Theory {}
}
