//! What each step of a checked script met and left.

use peano_kernel::Term;

/// A goal, in normal form, with the steps that prove it.
pub struct TracedBlock {
    pub goal: Term,
    pub steps: Vec<TracedStep>,
}

pub struct TracedStep {
    /// Its offset in the script.
    pub at: usize,
    pub rule: Option<Term>,
    /// The further rules that it cites.
    pub cited: Vec<Term>,
    /// What it adds to the context, as a term and its type.
    pub added: Option<(Term, Term)>,
    pub blocks: Vec<TracedBlock>,
    /// The goal after it.
    pub goal: Term,
}
