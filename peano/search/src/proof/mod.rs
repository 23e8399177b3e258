//! What a finished search has proved and teaches: extracting, minimising, printing and checking.

mod certify;
mod derivation;
mod extract;
mod hindsight;
mod lessons;
mod script;

pub use certify::certify;
pub use extract::Solutions;
pub use hindsight::hindsight;
pub use lessons::lessons;
pub use script::{Lesson, Line, Proof, declare};
