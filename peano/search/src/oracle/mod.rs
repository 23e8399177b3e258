//! What can be told of a claim without a search: by testing it, and by rewriting it.

mod generalise;
mod simplify;
mod tester;
mod testers;

pub use generalise::generalise;
pub use simplify::Simplifier;
pub use tester::{Effort, Method, TestResult};
pub use testers::Testers;
