//! Building blocks of proof steps, which written scripts and search share.

mod equation;
mod hoist;
mod matching;
mod path_order;
mod position;
mod rewrite;
mod telescope;
mod terms;

pub use equation::Equation;
pub use hoist::hoist;
pub use matching::Bindings;
pub use path_order::PathOrder;
pub use position::{Path, distinct_arguments, replace_at, subterm_at, visit_arguments};
pub use rewrite::Rewrite;
pub use telescope::{Input, Pattern, Telescope};
pub use terms::Terms;
