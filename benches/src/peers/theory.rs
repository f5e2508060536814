//! Against flex, bison and regex-automata.
