//! Timing whole processes side by side.

mod race;
pub mod theory;

pub use race::{Lap, Race, Timing, geometric_mean, run_once};
