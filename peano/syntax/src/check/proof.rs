//! Checking one script against its statement.

use peano_kernel::{Env, Term, Theorem};

use super::budget::within_budget;
use super::suggestions::diagnose;
use crate::ast::Step;
use crate::elaborate::{Elaborator, TracedBlock};
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Diagnostic, Fault, Origin, Source};

/// Checks that the steps in `script` prove `statement`.
pub fn check_proof(
    env: &mut Env,
    signature: &Signature,
    statement: Term,
    script: &str,
) -> Result<Theorem, Diagnostic> {
    elaborate(env, signature, script, |elaborator, steps| {
        elaborator.theorem((statement, Vec::new()), steps, 0)
    })
}

/// The same check, giving what each step met and left.
pub fn trace_proof(
    env: &mut Env,
    signature: &Signature,
    statement: Term,
    script: &str,
) -> Result<TracedBlock, Diagnostic> {
    elaborate(env, signature, script, |elaborator, steps| {
        elaborator.traced = Some(Vec::new());
        elaborator.theorem((statement, Vec::new()), steps, 0)?;
        Ok(elaborator.traced.take().and_then(|mut blocks| blocks.pop()).expect("it has one block"))
    })
}

fn elaborate<T>(
    env: &mut Env,
    signature: &Signature,
    script: &str,
    work: impl for<'a> FnOnce(&mut Elaborator<'a>, &[Step<'a>]) -> Result<T, Fault>,
) -> Result<T, Diagnostic> {
    let source = Source::new(Origin::start_of("proof"), script);
    let outcome = within_budget(env, |env| {
        let mut parser = Parser::new(&source.text);
        let steps = parser.steps()?;
        parser.expect_end()?;
        work(&mut Elaborator::new(env, signature), &steps)
    });
    outcome.map_err(|fault| diagnose(&source, signature, fault))
}
