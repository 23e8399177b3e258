//! The Peano language: from text to kernel terms, and back.
//!
//! Nothing here is trusted. A mistake can refuse a good proof, but cannot make a theorem.
//!
//! ```
//! use peano_syntax::Document;
//!
//! let text = "rain : prop. theorem same : [rain -> rain] { intro h : rain. }";
//! let document = Document::from_text("example.p", text);
//! assert!(document.errors.is_empty() && document.verdicts[0].error.is_none());
//! ```

mod document;
mod elaborate;
mod export;
mod notation;
mod outline;
mod print;
mod read;
mod signature;
mod tactic;

pub use document::{Document, Theory, Verdict};
pub use elaborate::{Agenda, Hypothesis, OpenGoal, Sequent, check_proof, parse_statement};
pub use export::{Exported, Target, export};
pub use notation::notation;
pub use outline::{Outline, Place};
pub use print::{Printer, kernel_message};
pub use read::{Diagnostic, Origin, read_text, syntax_errors};
pub use signature::{Declaration, Role, Signature, Trigger, Usage, Written};
pub use tactic::{
    Bindings, Equation, Input, Path, Pattern, Rewrite, Telescope, Terms, hoist, replace_at,
    subterm_at, visit_arguments,
};
