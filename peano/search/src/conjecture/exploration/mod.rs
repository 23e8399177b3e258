//! Finding laws by testing, after QuickSpec (Smallbone, Johansson, Claessen and Algehed, "Quick
//! specifications for the busy programmer", 2017): enumerate terms by size, group them by their
//! values, and drop what follows from smaller laws.
//!
//! That is complete for small laws and hopeless for large ones. So `speculate` starts from a term at
//! which a proof is stuck, and enumerates only what could equal it.

mod algebra;
mod bank;
mod conditions;
mod explorer;
mod pruner;
mod speculate;
mod symbols;

pub use explorer::Explorer;
