//! Proof states as text: `a : nat, h1 : (= a z), x1 : nat = (s a) |- (= z a)`.

use peano_kernel::{Env, Term};

use super::suggestions::diagnose;
use crate::elaborate::Elaborator;
use crate::read::peano::Parser;
use crate::signature::Signature;
use crate::text::{Diagnostic, Fault, Origin, Source};

/// A context and a goal in normal form, with the terms that were listed after them.
pub struct Sequent {
    /// Locals, numbered by their place here, and constructed objects.
    pub context: Vec<Term>,
    pub goal: Term,
    pub listed: Vec<Term>,
}

impl Sequent {
    /// Reads a state, and the comma-separated terms of `list` in its context.
    pub fn parse(
        env: &mut Env,
        signature: &Signature,
        state: &str,
        list: &str,
    ) -> Result<Self, Diagnostic> {
        let text = if list.is_empty() { state } else { &format!("{state}, {list}") };
        let source = Source::new(Origin::start_of("state"), text);
        Elaborator::new(env, signature)
            .sequent(&source.text)
            .map_err(|fault| diagnose(&source, signature, fault))
    }
}

impl<'a> Elaborator<'a> {
    fn sequent(&mut self, text: &'a str) -> Result<Sequent, Fault> {
        let mut parser = Parser::new(text);
        while !parser.accept("|-") {
            let (name, ty) = parser.name_and_type()?;
            let ty = self.normal_type(&ty)?;
            if parser.accept("=") {
                let value = self.term_of_type(&parser.term()?, ty)?;
                let value = self.normal(value, name.at)?;
                self.record(Some(name.text), value, name.at)?;
            } else {
                self.bind(Some(name.text), ty, name.at)?;
            }
            parser.accept(",");
        }
        let goal = self.normal_type(&parser.term()?)?;
        let mut listed = Vec::new();
        while parser.accept(",") {
            let written = parser.term()?;
            let term = self.term(&written)?;
            listed.push(self.normal(term, written.at)?);
        }
        parser.expect_end()?;
        Ok(Sequent {
            context: self.context.iter().map(|entry| entry.value).collect(),
            goal,
            listed,
        })
    }
}
