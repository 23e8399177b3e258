//! A theory with datatypes, functions or integers, as a file without axioms. These become the
//! target's own definitions, and every rule that the elaborator stated of them is proved there.
//!
//! Each file calls only those before it: `output`, `data`, `integers`, `member`, `group`, `tree`,
//! `sizes`, `bounds`, `induction`, `limit`, `function`, `file`.

mod bounds;
mod data;
mod file;
mod function;
mod group;
mod induction;
mod integers;
mod limit;
mod member;
mod output;
mod sizes;
mod tree;

pub use file::export_program;
