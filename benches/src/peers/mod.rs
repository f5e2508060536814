//! Timing whole processes side by side.

pub mod engines;
pub mod front_end;
pub mod instructions;
mod race;
pub mod scaling;
pub mod theory;
pub mod tools;

pub use race::{Lap, Race, Timing, command, geometric_mean, run_once};
