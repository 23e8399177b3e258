//! Building blocks of proof steps, which written scripts and search share.

mod hoist;
mod matching;
mod rewriting;
mod terms;

pub use hoist::hoist;
pub use matching::{Bindings, Input, Pattern, Telescope};
pub use rewriting::{Equation, Path, Rewrite, replace_at, subterm_at, visit_arguments};
pub use terms::Terms;
