//! Text, whatever its language: reading it from a file, and pointing at places in it.

mod decode;
mod diagnostic;
mod equivalence;
mod source;

pub use decode::{SAVE_AS_UTF8, UNDECODED, decode, read_text};
pub use diagnostic::Diagnostic;
pub use equivalence::{composed, same_name};
pub use source::{Fault, Origin, Source};
