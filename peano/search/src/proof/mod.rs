//! What a finished search has proved and teaches: extracting, minimising, printing and checking.

mod certify;
mod derivation;
mod extract;
mod hindsight;
mod lessons;
mod names;
mod replay;
mod script;
mod states;

pub use certify::{Proof, certify};
pub use extract::Solutions;
pub use hindsight::hindsight;
pub use lessons::{Lesson, lessons, searched};
pub use names::declare;
pub use replay::{Summary, replay};
pub use script::Line;
pub use states::{SolvedState, sample_states};
