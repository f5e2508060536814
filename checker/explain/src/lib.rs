//! Step-by-step accounts of automata, scanners and grammars.
