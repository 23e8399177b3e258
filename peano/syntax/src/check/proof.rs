//! Checking one script against its statement.

use peano_kernel::{Env, Term, Theorem};

use super::budget::within_budget;
use super::suggestions::diagnose;
use crate::elaborate::Elaborator;
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Diagnostic, Origin, Source};

/// Checks that the steps in `script` prove `statement`.
pub fn check_proof(
    env: &mut Env,
    signature: &Signature,
    statement: Term,
    script: &str,
) -> Result<Theorem, Diagnostic> {
    let source = Source::new(Origin::start_of("proof"), script);
    let theorem = within_budget(env, |env| {
        let mut parser = Parser::new(&source.text);
        let steps = parser.steps()?;
        parser.expect_end()?;
        Elaborator::new(env, signature).theorem(statement, &steps, 0)
    });
    theorem.map_err(|fault| diagnose(&source, signature, fault))
}
