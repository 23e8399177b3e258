//! A theory with datatypes, functions or integers, as a file without axioms. These become the
//! target's own definitions, and every rule that the elaborator stated of them is proved there.
//!
//! Each file calls only those before it: `output`, `data`, `integers`, `group`, `tree`, `sizes`,
//! `induction`, `limit`, `function`, `file`.

mod data;
mod file;
mod function;
mod group;
mod induction;
mod integers;
mod limit;
mod output;
mod sizes;
mod tree;

pub use file::export_program;
