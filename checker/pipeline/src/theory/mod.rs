//! Automata and grammars.

use phasebook_core::theory::*;

phases! {
    Theory {
        first_follow: ComputeSets = phasebook_grammar::first_follow::FirstFollow,
    }
}
