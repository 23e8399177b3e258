//! A theory as Lean 4 or Coq: its axioms as assumptions, and its theorems with their proof terms.

mod declarations;
mod names;
mod target;
mod terms;

pub use declarations::{Exported, export};
pub use target::Target;
