//! Graphs, as SVG and DOT.
