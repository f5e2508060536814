//! Automata and grammars.

use phasebook_core::theory::*;

phases! {
    Theory {
        regex_parse: ParseRegex = phasebook_automata::regex_parse::RegexParse,
        thompson: BuildNfa = phasebook_automata::thompson::Thompson,
        subset: BuildDfa = phasebook_automata::subset::Subset,
        minimize: MinimizeDfa = phasebook_automata::minimize::Minimize,
        scanner: Scan = phasebook_scanner::scanner::Scanner,
        first_follow: ComputeSets = phasebook_grammar::first_follow::FirstFollow,
        first_follow_k: ComputeSetsK = phasebook_grammar::first_follow_k::FirstFollowK,
        ll1: BuildLl1 = phasebook_grammar::ll1::Ll1,
        transform: TransformGrammar = phasebook_grammar::transform::Transform,
        slr: BuildSlr = phasebook_lr::slr::Slr,
        lalr: BuildLalr = phasebook_lr::lalr::Lalr,
    }
}
