//! Peano's recursive-descent parser. Keywords are ordinary names, told apart by where they stand.
//!
//! Each part of the grammar calls only those before it: `terms`, `declarations`, `steps`, `programs`,
//! `items`.

mod braces;
mod declarations;
mod errors;
mod items;
mod lexer;
mod parser;
mod programs;
mod steps;
mod terms;

pub use braces::{before_brace, item_length};
pub use errors::syntax_errors;
pub use parser::Parser;
