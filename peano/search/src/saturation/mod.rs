//! Proofs without induction, by unfailing completion extended to Horn clauses.
//!
//! The calculus is that of Bachmair, Dershowitz and Plaisted, "Completion without failure" (1989),
//! with one selected condition in each clause that has any. The loop follows Hillenbrand's
//! Waldmeister, and the naming of a goal's subterms Smallbone's Twee (2021). A tableau around it
//! uses the rules that are no Horn clauses.
//!
//! Nothing here is trusted: a proof is written as a script, and reported only if that checks.

// Each imports only from those above it.
mod term;

mod fact;
mod index;
mod symbols;
mod unify;

mod order;
mod passive;
mod rules;

mod read;
mod rewriter;

mod gathering;
mod redundancy;
mod schemas;

mod chain;
mod completion;

mod outline;
mod plan;
mod splits;

mod laws;
mod script;
mod tableau;

mod library;

mod portfolio;

#[cfg(test)]
mod tests;

pub use library::Derived;
pub use portfolio::Saturation;
