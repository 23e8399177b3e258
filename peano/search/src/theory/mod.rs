//! A theory's rules, their roles and their index, and the states that they are used on.

mod calculus;
mod claim;
mod index;
mod order;
mod precedence;
mod rule;
mod scratch;
mod state;

pub use calculus::{COMMON_CONSTANTS, Calculus, MAX_RULES};
pub use claim::{Claim, introduce_all};
pub use peano_syntax::assumption;
pub use rule::{Direction, Provenance, Rule, is_induction};
pub use scratch::{Joint, Lazy, Scratch};
pub use state::{Context, Entry};
