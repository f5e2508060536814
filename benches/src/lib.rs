//! What the benchmarks share: their inputs, and timing against peers.

pub mod peers;
