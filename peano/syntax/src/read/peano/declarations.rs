//! The grammar of declarations, which stand in files and among a proof's steps.

use super::parser::{Parsed, Parser};
use crate::ast::Declare;

impl<'a> Parser<'a> {
    pub(super) fn sees_declaration(&self) -> bool {
        self.sees(1, ":") || ["let", "axiom", "assume"].iter().any(|word| self.sees(0, word))
    }

    pub(super) fn declaration(&mut self) -> Parsed<Declare<'a>> {
        let keyword = if self.sees(1, ":") { "" } else { self.name()?.text };
        let declared = if keyword == "assume" {
            Declare { name: None, ty: self.term()?, value: None }
        } else {
            let (name, ty) = self.name_and_type()?;
            let value = if self.accept("=") { Some(self.term()?) } else { None };
            Declare { name: Some(name), ty, value }
        };
        self.expect(".")?;
        Ok(declared)
    }
}
