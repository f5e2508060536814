//! LR parser generators.
