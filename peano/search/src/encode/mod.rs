//! States, moves, rules and conjectures as the integers that the network reads.

mod batch;
mod examples;
mod features;
mod outlook;
mod patterns;
mod symbols;
mod tokens;
mod vocabulary;

pub use batch::{Batch, Encoded, POINTER_SLOTS};
pub use examples::{encode_choice, encode_lesson, encode_rules};
pub use features::{encode_state, trait_rows};
pub use symbols::{Produced, Symbols, describe_symbols};
pub use vocabulary::{
    LABELS, Occurrence, Place, Segment, TOKEN_COLUMNS, Token, VARIABLES, Vocabulary,
};
