//! Proof search over a theory: moves, the search graph, what a search teaches, and conjectures.
//!
//! ```
//! use peano_search::{Engine, Lockstep, Policy, Stop};
//! use peano_syntax::Document;
//!
//! let text = "rain : prop. wet : prop. soaks : [rain -> wet].";
//! let theory = Document::from_text("weather.p", text).into_theory().unwrap();
//! let engine = Engine::new(theory, None).unwrap();
//! let settings = serde_json::from_str(include_str!("../tests/settings.json")).unwrap();
//! let statements = ["[rain -> wet]".to_owned()];
//! let mut searches = Lockstep::new(engine, &statements, settings, Policy::Uniform);
//! while !searches.is_done() {
//!     searches.advance(1);
//! }
//! assert_eq!(searches.take_reports()[0].stop, Stop::Proved);
//! ```

// Each imports only from those above it.
mod theory;

mod oracle;

mod moves;

mod tree;

mod proof;

mod saturation;

mod encode;

mod conjecture;

mod api;

#[cfg(test)]
mod fixture;

pub use api::{
    Analyser, Appraisal, Attempt, CheckedProof, Description, Engine, HypothesisText, Lockstep,
    Policy, ProofText, Report, STACK_BYTES, Settings, Statement, Stop, Triage,
};
pub use conjecture::{Explorer, Sampler};
pub use encode::{Batch, Encoded, LABELS, POINTER_SLOTS, Symbols, TOKEN_COLUMNS, Token};
pub use moves::MoveSettings;
pub use oracle::Method;
pub use proof::{Lesson, Line, Proof, SolvedState, Summary};
pub use saturation::{Derived, Saturation};
pub use theory::Calculus;
