//! Timing whole processes side by side.

pub mod theory;
