//! Conjectures as sequences of typed choices, in prefix order. Whatever is chosen among the allowed
//! choices, the result is a closed, well-typed proposition within the length limit.

mod draft;
mod grammar;
mod sampler;
mod spelling;

pub use grammar::Grammar;
pub use sampler::Sampler;
