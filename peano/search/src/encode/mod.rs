//! States, moves, rules and conjectures as the integers that the model reads.

mod batch;
mod examples;
mod moves;
mod tokens;
mod vocabulary;

pub use batch::{Batch, Encoded};
pub use moves::POINTER_SLOTS;
pub use vocabulary::{Echo, LABELS, Place, Segment, TOKEN_COLUMNS, Token, VARIABLES, Vocabulary};
