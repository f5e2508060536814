//! The exercises on automata and grammars.
