//! Where a reader meets the elaborator: one file for each kind of text that callers hand in.

mod agenda;
mod annotations;
mod budget;
mod document;
mod imports;
mod open_goal;
mod outline;
mod proof;
mod script;
mod sequent;
mod statement;
mod suggestions;

pub use agenda::Agenda;
pub use document::{Document, Verdict};
pub use open_goal::{Hypothesis, OpenGoal};
pub use outline::{Outline, Place};
pub use proof::{check_proof, trace_proof};
pub use sequent::Sequent;
pub use statement::{input_names, parse_statement};
