//! What callers hold: the modules below put together, and taking statements as text.

mod analyser;
mod attempt;
mod description;
mod engine;
mod lockstep;
mod proofs;
mod report;
mod settings;
mod statement;

pub use analyser::{Analyser, Appraisal, Triage};
pub use attempt::{Attempt, HypothesisText};
pub use description::Description;
pub use engine::Engine;
pub use lockstep::{Lockstep, Policy, STACK_BYTES};
pub use proofs::{CheckedProof, ProofText};
pub use report::{Report, Stop};
pub use settings::Settings;
pub use statement::Statement;
