//! From a sort-checked script to what Peano can state: functions by branches, and Horn statements.

mod assemble;
mod branches;
mod clauses;
mod components;
mod datatypes;
mod functions;
mod overlap;
mod plain;
mod program;
mod question;
mod recover;
mod reduce;
mod statements;

pub use assemble::{Extent, lower};
pub use program::{Body, Branch, Claim, Datatype, Group, Program, Statement};
