//! Where conjectures come from: a grammar of typed choices, failed searches, and terms that agree.
//!
//! Whatever is chosen among the grammar's allowed choices, the result is a closed, well-typed
//! proposition within the length limit.

mod draft;
mod exploration;
mod grammar;
mod pairs;
mod prompt;
mod sampler;
mod spelling;
mod subgoals;

pub use exploration::Explorer;
pub use grammar::Grammar;
pub use pairs::pairs;
pub use prompt::{Prompt, USEFUL};
pub use sampler::{Sampler, encode_conjecture};
pub use subgoals::stuck_subgoals;
