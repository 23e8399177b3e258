//! What reading a file gives to search and to export.

use peano_kernel::{Env, Term};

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
    /// The file's own theorems that have an empty body.
    pub goals: Vec<Goal>,
    /// Whether the file has premises that the theory lacks, so that a counterexample says nothing.
    pub omits_premises: bool,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub name: String,
    pub statement: Term,
    /// The statement as it is written.
    pub text: String,
    /// An open goal is not in the signature. Any other holds with no step, and is a theorem too.
    pub is_open: bool,
}
