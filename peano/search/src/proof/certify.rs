//! Getting the kernel's word for a found proof, as a term and again from its script.

use peano_kernel::{Env, Term};
use peano_syntax::{Printer, check_proof, kernel_message};

use super::derivation::Derivation;
use super::script::{Line, Proof, Writer};
use crate::theory::Calculus;

/// `derivation` must prove the normal form of `statement` from no assumptions.
pub fn certify(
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
    let recheck = calculus
        .statement(env, &proof.statement)
        .and_then(|statement| check_proof(env, signature, statement, &Line::text(&proof.script)));
    match recheck {
        Ok(theorem) if theorem.statement() == statement => Ok(proof),
        Ok(_) => Err(format!("{} reads back as another statement", proof.statement)),
        Err(error) => {
            Err(format!("a printed proof of {} does not check: {error}", proof.statement))
        }
    }
}
