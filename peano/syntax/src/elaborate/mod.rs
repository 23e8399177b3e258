//! From syntax trees to checked terms.

mod annotation;
mod implicit;
mod instance;
mod rewrite;
mod scope;
mod script;
mod sequent;
mod terms;

use peano_kernel::{Env, Term, Theorem};

pub use scope::Scope;
pub use script::interactive::{Agenda, Hypothesis, OpenGoal};
pub use sequent::Sequent;

use crate::document::MAX_NEW_TERMS;
use crate::read::{Diagnostic, Fault, Origin, Parser, Source};
use crate::signature::Signature;
use crate::tactic::Terms;

/// Reads a closed proposition, with or without a final period. Bytes before `start` are skipped.
pub fn parse_statement(
    env: &mut Env,
    signature: &Signature,
    origin: Origin,
    text: &str,
    start: usize,
) -> Result<Term, Diagnostic> {
    let source = Source::new(origin, text);
    let start = if source.text.is_char_boundary(start) { start } else { 0 };
    env.allow_terms(MAX_NEW_TERMS);
    let mut read = || {
        let mut parser = Parser::new(&source.text[start..]);
        let written = parser.term()?;
        parser.accept(".");
        parser.expect_end()?;
        let mut scope = Scope::new(env, signature);
        let statement = scope.term(&written)?;
        scope.normal(statement, written.at)?;
        if !scope.env.is_proposition(statement) {
            let found = scope.quote(statement);
            return Err(Fault::new(written.at, format!("expected a proposition, found {found}")));
        }
        Ok(statement)
    };
    let statement = read();
    env.allow_terms(usize::MAX);
    statement.map_err(|fault| source.locate(Fault { at: start + fault.at, ..fault }))
}

/// Checks that the steps in `script` prove `statement`.
pub fn check_proof(
    env: &mut Env,
    signature: &Signature,
    statement: Term,
    script: &str,
) -> Result<Theorem, Diagnostic> {
    let source = Source::new(Origin::start_of("proof"), script);
    env.allow_terms(MAX_NEW_TERMS);
    let mut check = || {
        let mut parser = Parser::new(&source.text);
        let steps = parser.steps()?;
        parser.expect_end()?;
        Scope::new(env, signature).theorem(statement, &steps, 0)
    };
    let theorem = check();
    env.allow_terms(usize::MAX);
    theorem.map_err(|fault| source.locate(fault))
}
