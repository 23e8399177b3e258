//! The provers that a theory can be written for.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Lean,
    Coq,
}
