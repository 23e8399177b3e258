//! Proofs without induction, by unfailing completion extended to Horn clauses.
//!
//! The calculus is that of Bachmair, Dershowitz and Plaisted, "Completion without failure" (1989),
//! with one selected condition in each clause that has any. The loop follows Hillenbrand's
//! Waldmeister, and the aiming at a goal Smallbone's Twee (2021). Nothing here is trusted: a proof
//! is written as a script, and reported only if that checks.

// Each imports only from those above it.
mod term;

mod fact;
mod index;
mod symbols;
mod unify;

mod order;
mod passive;
mod read;

mod rewriter;

mod completion;
mod redundancy;

mod chain;
mod outline;
mod script;

mod laws;
mod library;

mod portfolio;

pub use library::Derived;
pub use portfolio::Saturation;
