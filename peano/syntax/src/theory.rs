//! What reading a file gives to search and to export.

use peano_kernel::Env;

use crate::signature::Signature;
use crate::text::Diagnostic;

/// Declarations, and the theorems that were proved from them.
#[derive(Clone, Default)]
pub struct Theory {
    pub env: Env,
    pub signature: Signature,
    /// The text with its imports spliced in, from which the theory can be rebuilt anywhere.
    pub source: String,
    /// What the text has that was ignored.
    pub warnings: Vec<Diagnostic>,
}
