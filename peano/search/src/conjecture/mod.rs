//! Conjectures as sequences of typed choices, in prefix order. Whatever is chosen among the allowed
//! choices, the result is a closed, well-typed proposition within the length limit.
//!
//! Also the conjectures that come from failed searches and from finite models.

mod critic;
mod draft;
mod generalise;
mod grammar;
mod pairs;
mod sampler;
mod spelling;
mod subgoals;

pub use critic::{Appraisal, Critic, Worth};
pub use grammar::Grammar;
pub use sampler::Sampler;
pub use subgoals::stuck_subgoals;
