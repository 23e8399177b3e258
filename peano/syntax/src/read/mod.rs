//! From bytes to syntax trees.

pub mod ast;
mod decode;
mod lexer;
mod parser;
mod source;

pub use decode::read_text;
pub use parser::Parser;
pub use source::{Diagnostic, Fault, Origin, Source};
