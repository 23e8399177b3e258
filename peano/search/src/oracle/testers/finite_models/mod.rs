//! Small finite models of a theory's premises. What fails in one does not follow from them.

mod backtrack;
mod collect;
mod compile;
mod describe;
mod language;
mod model;
mod probes;
mod tester;

pub use tester::build;
