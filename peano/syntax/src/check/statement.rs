//! Reading one statement against a theory.

use peano_kernel::{Env, Term};

use super::budget::within_budget;
use super::suggestions::diagnose;
use crate::elaborate::Elaborator;
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Diagnostic, Origin, Source};

/// What a statement calls its first inputs.
pub fn input_names(env: &mut Env, signature: &Signature, text: &str) -> Vec<Option<String>> {
    let read = within_budget(env, |env| {
        Elaborator::new(env, signature).quantified(&Parser::new(text).term()?)
    });
    read.map(|(_, names)| names).unwrap_or_default()
}

/// Reads a proposition, with or without a final period. Bytes before `start` are skipped.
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
        Elaborator::new(env, signature).proposition(&written)
    });
    statement.map_err(|fault| diagnose(&source, signature, fault.moved(start)))
}
