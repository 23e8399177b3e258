//! Datatypes and functions. The rules that these files state are axioms to the kernel, so a user
//! trusts them as far as they trust it, and the export checks them independently.
//!
//! Each file calls only those before it: `declare`, `branch`, `case_tree`, `calls`, `size`,
//! `termination`, `function_rules`, `function`, `data_rules`, `data`, `integers`.

mod branch;
mod calls;
mod case_tree;
mod data;
mod data_rules;
mod declare;
mod function;
mod function_rules;
mod integers;
mod size;
mod termination;

pub use calls::{Leaf, leaves};
