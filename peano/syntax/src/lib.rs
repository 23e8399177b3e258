//! The Peano language: from text to kernel terms, and back.
//!
//! A mistake here can refuse a good proof, but cannot make a theorem. The exceptions are
//! `elaborate/program`, which states the rules of datatypes and functions as axioms, and
//! `read/smtlib`, which says what a script means.
//!
//! Each module imports only those before it: `text`, `ast`, `read`, `tactic`, `signature`,
//! `reason`, `theory`, `print`, `elaborate`, `check`, `export`.
//!
//! ```
//! use peano_syntax::Document;
//!
//! let text = "rain : prop. theorem same : [rain -> rain] { intro h : rain. }";
//! let document = Document::from_text("example.p", text);
//! assert!(document.errors.is_empty() && document.verdicts[0].error.is_none());
//! ```

mod ast;
mod check;
mod elaborate;
mod export;
mod print;
mod read;
mod reason;
mod signature;
mod tactic;
mod text;
mod theory;

pub use check::{
    Agenda, Document, Hypothesis, OpenGoal, Outline, Place, Sequent, Verdict, check_proof,
    input_names, parse_statement, trace_proof,
};
pub use elaborate::{TracedBlock, TracedStep};
pub use export::{Exported, Target, export, export_program};
pub use print::{Printer, kernel_message, notation};
pub use read::peano::syntax_errors;
pub use read::smtlib::Extent;
pub use reason::{
    Fact, Fertilisation, Lemmas, Mode, Obstacle, Reasoner, Reduction, Refusal, Side, Subgoal,
    Tactic, assumption, subjects_of,
};
pub use signature::{
    Arm, Body, CaseTree, Clause, Constructor, Constructs, Datatype, Declaration, Defined, Function,
    Generated, Integers, Measure, Program, Role, Roles, Signature, Size, Termination, Test,
    Trigger, Usage, Values, Written,
};
pub use tactic::{
    Bindings, Equation, Input, Path, PathOrder, Pattern, Rewrite, Telescope, Terms,
    distinct_arguments, hoist, replace_at, subterm_at, visit_arguments,
};
pub use text::{Diagnostic, Origin, read_text};
pub use theory::{Goal, Theory};
