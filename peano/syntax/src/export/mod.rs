//! A theory as Lean 4 or Coq: its axioms as assumptions, and its theorems with their proof terms.
//! `program` does the same without axioms, for a theory with datatypes or functions.

mod declarations;
mod names;
mod program;
mod target;
mod terms;

pub use declarations::{Exported, export};
pub use program::export_program;
pub use target::Target;
