//! Benchmarks of every phase, and against peers.
