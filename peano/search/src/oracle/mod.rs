//! What can be told of a claim without a search: by testing it, and by rewriting it.

mod canonical;
mod generalisations;
mod generalise;
mod instances;
mod simplify;
mod test_record;
mod tester;
mod testers;

pub use canonical::{canonical, canonical_text};
pub use generalisations::generalisations;
pub use generalise::generalise;
pub use simplify::Simplifier;
pub use test_record::TestRecord;
pub use tester::{CASES, Effort, Method, TestResult};
pub use testers::Testers;
