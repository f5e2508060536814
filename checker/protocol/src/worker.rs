//! The solution's side of the protocol.

use crate::Fault;

/// Answers the checker's questions until it has no more.
pub fn serve(exercise: &str, answer: &(dyn Fn(&str) -> Result<String, Fault> + Sync)) {
    for question in std::io::stdin().lines().map_while(Result::ok) {
        eprintln!("{exercise}: {:?}", answer(&question));
    }
}
