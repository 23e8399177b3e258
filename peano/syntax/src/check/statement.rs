//! Reading one statement against a theory.

use peano_kernel::{Env, Term};

use super::budget::within_budget;
use super::suggestions::diagnose;
use crate::elaborate::Elaborator;
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::tactic::Terms;
use crate::text::{Diagnostic, Fault, Origin, Source};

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
    // What is skipped is the statement's name, which the caller must not take garbled.
    Parser::new(&source.text[..start]).expect_decoded().map_err(|fault| source.locate(fault))?;
    let statement = within_budget(env, |env| {
        let mut parser = Parser::new(&source.text[start..]);
        let written = parser.term()?;
        parser.accept(".");
        parser.expect_end()?;
        let mut elaborator = Elaborator::new(env, signature);
        let statement = elaborator.term(&written)?;
        elaborator.normal(statement, written.at)?;
        if !elaborator.env.is_proposition(statement) {
            let found = elaborator.quote(statement);
            return Err(Fault::new(written.at, format!("expected a proposition, found {found}")));
        }
        Ok(statement)
    });
    statement.map_err(|fault| diagnose(&source, signature, fault.moved(start)))
}
