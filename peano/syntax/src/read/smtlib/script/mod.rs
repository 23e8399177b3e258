//! From commands to a [`Problem`](super::problem::Problem): names are resolved and sorts checked.
//!
//! What is polymorphic is checked once with its parameters as opaque sorts, and then read again
//! for each instance that is needed.

mod applications;
mod commands;
mod datatypes;
mod functions;
mod instances;
mod matches;
mod operators;
mod scope;
mod sorts;
mod terms;
mod unsupported;

pub use commands::read;
