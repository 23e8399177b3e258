//! Proof search over a theory: moves, the search graph, what a search teaches, and conjectures.
//!
//! ```
//! use std::sync::Arc;
//!
//! use peano_search::{Calculus, Lockstep, Policy, Settings, Stop};
//! use peano_syntax::Document;
//!
//! let text = "rain : prop. wet : prop. soaks : [rain -> wet].";
//! let theory = Document::from_text("weather.p", text).into_theory().unwrap();
//! let calculus = Arc::new(Calculus::new(theory, None).unwrap());
//! let statements = ["[rain -> wet]".to_owned()];
//! let mut searches = Lockstep::new(calculus, &statements, Settings::default(), Policy::Uniform);
//! while !searches.is_done() {
//!     searches.advance(1);
//! }
//! assert_eq!(searches.take_reports()[0].stop, Stop::Proved);
//! ```

mod attempt;
mod calculus;
mod claim;
mod conjecture;
mod encode;
mod harvest;
mod hindsight;
mod index;
mod lockstep;
mod models;
mod moves;
mod order;
mod proof;
mod rule;
mod settings;
mod simplify;
mod sketch;
mod state;
mod tree;

pub use attempt::{Attempt, Shown};
pub use calculus::Calculus;
pub use conjecture::{Appraisal, Critic, Sampler, Worth};
pub use encode::{Batch, Encoded, LABELS, POINTER_SLOTS, TOKEN_COLUMNS, Token};
pub use harvest::{Report, Stop};
pub use lockstep::{Lockstep, Policy, STACK_BYTES};
pub use models::Models;
pub use proof::{Lesson, Line, Proof};
pub use settings::{MoveSettings, Settings};
