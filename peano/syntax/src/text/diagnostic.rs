//! Messages that point at a place in a file.

use std::fmt;

/// An error or a warning as a person reads it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub(super) excerpt: String,
    pub(super) caret: usize,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagnostic { file, line, column, message, excerpt, caret } = self;
        write!(f, "{file}:{line}:{column}: {message}\n    {excerpt}\n    {:caret$}^", "")
    }
}

impl std::error::Error for Diagnostic {}
