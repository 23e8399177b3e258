//! The shape of a script.

use peano_kernel::Term;

use super::chain::Chain;

#[derive(Clone)]
pub struct Plan {
    /// What it introduces first.
    pub inputs: Vec<Term>,
    /// All that are in scope, in the order of the bits by which facts name them.
    pub hypotheses: Vec<Term>,
    /// What it then applies. Without one, its only chain proves the goal.
    pub rule: Option<Term>,
    /// They prove the rule's conditions.
    pub chains: Vec<Chain>,
    /// The rule's other premises, each with its proof.
    pub branches: Vec<(Term, Plan)>,
}

impl Plan {
    pub fn direct(inputs: Vec<Term>, hypotheses: Vec<Term>, chains: Vec<Chain>) -> Self {
        Plan { inputs, hypotheses, rule: None, chains, branches: Vec::new() }
    }
}
