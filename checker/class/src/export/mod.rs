//! Handing the work to other systems: autograding services, and similarity checkers.

mod autograde;
mod bundle;
mod similarity;

pub use autograde::{classroom50_result, gradescope_results};
pub use bundle::{classroom50_bundle, gradescope_bundle};
pub use similarity::similarity;
