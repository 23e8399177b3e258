//! Annotations wait until every file is read, since their rule may be declared later. A theory
//! then has the same ones as its source with the imports spliced in.

use std::ops::Range;
use std::sync::Arc;

use crate::ast::Item;
use crate::read::peano::Parser;
use crate::text::{Fault, Source};
use crate::theory::Theory;

/// Where an annotation stands. A syntax tree borrows its text, so it is parsed again when needed.
pub struct Deferred {
    pub source: Arc<Source>,
    pub extent: Range<usize>,
}

impl Deferred {
    /// Gives the rule its annotation, if the two fit.
    pub fn apply(&self, theory: &mut Theory) -> Result<(), Fault> {
        let item = Parser::new(&self.source.text[self.extent.clone()]).item();
        let Ok(Item::Annotate { rule, annotation }) = item else {
            unreachable!("it was parsed before")
        };
        let usage = theory.elaborator().annotate(rule, &annotation);
        let usage = usage.map_err(|fault| fault.moved(self.extent.start))?;
        theory.signature.add_usage(rule.text, usage);
        Ok(())
    }
}
