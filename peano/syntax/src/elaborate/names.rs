//! What a name refers to.

use peano_kernel::{Env, Term};

use super::elaborator::Elaborator;
use crate::ast::Name;
use crate::text::{Fault, same_name};

impl<'a> Elaborator<'a> {
    fn lookup(&self, name: &str) -> Option<Term> {
        let local = self
            .context
            .iter()
            .rev()
            .find(|entry| entry.name.is_some_and(|own| same_name(own, name)));
        local.map(|entry| entry.value).or_else(|| match name {
            "prop" => Some(Env::PROP),
            "type" => Some(Env::TYPE),
            _ => self.signature.find(name).map(|declaration| declaration.constant),
        })
    }

    pub(super) fn resolve(&self, Name { text, at }: Name) -> Result<Term, Fault> {
        self.lookup(text).ok_or_else(|| {
            if self.signature.has_failed(text) {
                return Fault::new(at, format!("this depends on `{text}`, which failed"));
            }
            let (message, quoted) = (format!("`{text}` is not declared"), format!("'{text}"));
            let mut requoted = [&quoted, text.trim_start_matches('\'')].into_iter();
            match requoted.find(|other| self.lookup(other).is_some()) {
                Some(other) => Fault::new(at, format!("{message}; did you mean `{other}`?")),
                None => Fault { undeclared: Some(text.to_owned()), ..Fault::new(at, message) },
            }
        })
    }

    /// What `name` refers to. A new implicit parameter takes the type `expected`.
    pub(super) fn name(&mut self, name: Name<'a>, expected: Option<Term>) -> Result<Term, Fault> {
        let may_be_implicit = name.text.starts_with('\'') && self.lookup(name.text).is_none();
        match &mut self.implicit {
            Some(implicit) if may_be_implicit => implicit.parameter(self.env, name, expected),
            _ => self.resolve(name).map(|term| self.at_declared_sort(term)),
        }
    }

    /// Where `=` was declared on one sort, it stands for equality on that sort.
    fn at_declared_sort(&mut self, term: Term) -> Term {
        match self.signature.equality().zip(self.signature.equality_sort()) {
            Some((equality, sort)) if equality.eq == term => self.env.app(term, sort),
            _ => term,
        }
    }
}
