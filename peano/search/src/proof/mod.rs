//! Found proofs: their shape, their minimisation, their terms and their scripts.

mod derivation;
mod extract;
mod script;

use peano_kernel::{Env, Term};
use peano_syntax::{Printer, check_proof, kernel_message};
use serde::Serialize;

pub use derivation::{Derivation, Step};
pub use extract::Solutions;
pub use script::{Line, Writer};

use crate::calculus::Calculus;

/// What one state teaches: the move to take, if one is known, and how promising the state is.
#[derive(Clone, Debug, Serialize)]
pub struct Lesson {
    pub state: String,
    pub action: Option<String>,
    pub value: f32,
}

/// A theorem whose term has passed the kernel, and whose printed script has been checked again.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub statement: String,
    pub script: Vec<Line>,
    /// One for each step.
    pub actions: Vec<String>,
    /// One for each step.
    pub lessons: Vec<Lesson>,
    /// The most steps from the statement to a closed goal.
    pub depth: u32,
    /// The theory's rules that it uses, in order of first use.
    pub rules: Vec<String>,
}

impl Proof {
    /// `derivation` must prove the normal form of `statement` from no assumptions.
    pub(crate) fn certify(
        calculus: &Calculus,
        env: &mut Env,
        statement: Term,
        derivation: &Derivation,
        discount: f32,
    ) -> Result<Proof, String> {
        let signature = calculus.signature();
        let term = derivation.term(env);
        if let Err(error) = env.theorem(statement, term) {
            let reason = kernel_message(&mut Printer::new(env, signature), error);
            return Err(format!("the kernel refused a found proof: {reason}"));
        }
        let proof = Writer::proof(calculus, env, statement, derivation, discount);
        let recheck = calculus.statement(env, &proof.statement).and_then(|statement| {
            check_proof(env, signature, statement, &Line::text(&proof.script))
        });
        match recheck {
            Ok(theorem) if theorem.statement() == statement => Ok(proof),
            Ok(_) => Err(format!("{} reads back as another statement", proof.statement)),
            Err(error) => {
                Err(format!("a printed proof of {} does not check: {error}", proof.statement))
            }
        }
    }
}
