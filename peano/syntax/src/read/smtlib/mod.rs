//! SMT-LIB 2.6 and TIP, translated to the text of a Peano file.
//!
//! `sexpr` scans, `script` checks sorts and fills a `problem`, `lower` turns that into branches and
//! statements, and `write` names and prints them. The kernel never sees the script, so the
//! translation is trusted: the script is unsatisfiable if the goal has a proof, and has a model if
//! the goal has a counterexample.

mod limits;
mod lower;
mod problem;
mod script;
mod sexpr;
mod translate;
mod write;

pub use lower::Extent;
pub use translate::translate;
