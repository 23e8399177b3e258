//! What can be told of a claim without a search: by testing it, and by rewriting it.

mod generalise;
mod instances;
mod simplify;
mod test_record;
mod tester;
mod testers;

pub use generalise::{generalisations, generalise};
pub use simplify::Simplifier;
pub use test_record::TestRecord;
pub use tester::{Effort, Method, TestResult};
pub use testers::Testers;
