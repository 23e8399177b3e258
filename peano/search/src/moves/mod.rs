//! The moves of a proof state: finite, in a fixed order, and each one whole step of a proof.

mod budget;
mod expansion;
mod fits;
mod instances;
mod kind;
mod kinds;
mod mover;
mod prior;
mod recipe;
mod reduction;
#[cfg(test)]
mod tests;

pub use expansion::{MoveSettings, Offer};
pub use instances::open_parameters_are_cut;
pub use kind::{Effect, Focus, Kind, Move, Step, Wording};
pub use kinds::forward::{SHOW, is_shown_forwards};
pub use kinds::intro::intro_step;
pub use kinds::rewrite::{REWRITE, rewrite_of};
pub use kinds::{MAX_LABELS, kind_of_verb};
pub use mover::Mover;
pub use prior::value;
pub use recipe::Recipe;
