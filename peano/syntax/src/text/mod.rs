//! Text, whatever its language: reading it from a file, and pointing at places in it.

mod decode;
mod diagnostic;
mod source;

pub use decode::{decode, read_text};
pub use diagnostic::Diagnostic;
pub use source::{Fault, Origin, Source};
