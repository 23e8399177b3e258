//! What is known of one declared name.

use peano_kernel::Term;

use crate::tactic::{Input, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A constant or an axiom.
    Assumed,
    Defined,
    Proved,
    /// A rule that equality brings.
    BuiltIn,
}

/// The patterns of one `#forward` annotation.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// The rule's inputs, then the variables that only the patterns have.
    pub inputs: Vec<Input>,
    /// Each must match a term at hand.
    pub terms: Vec<Pattern>,
    /// Each must match a known fact.
    pub facts: Vec<Pattern>,
}

/// A rule's annotations. With none, it is used both ways.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub forward: Vec<Trigger>,
    /// For each `#backward`, which of the first inputs are flagged `infer`.
    pub backward: Vec<Vec<bool>>,
}

/// A declaration as its file has it, with definitions still folded.
#[derive(Clone, Debug)]
pub struct Written {
    pub ty: Term,
    /// The value of a definition, or the proof of a theorem.
    pub value: Option<Term>,
    /// The names of its first inputs.
    pub(crate) parameters: Vec<Option<String>>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub constant: Term,
    /// In normal form.
    pub ty: Term,
    pub role: Role,
    /// Its type is a proposition.
    pub is_proof: bool,
    pub written: Written,
    pub usage: Usage,
}
