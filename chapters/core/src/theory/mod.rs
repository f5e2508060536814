//! Regular expressions, automata, scanners, grammars and parse tables.
