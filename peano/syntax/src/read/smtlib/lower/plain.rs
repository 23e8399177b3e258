//! Giving names to what Peano's terms cannot hold: lambdas, quantifiers and cases.

use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Head, Problem, Sort, Symbol, Symbols, Term};

impl Problem {
    /// `term` with calls in place of its lambdas and quantifiers.
    pub fn without_binders(&mut self, term: &Term) -> Read<Term> {
        match term.head {
            Head::Bind(Binder::Lambda, _) => self.lift(term, "lambda"),
            Head::Bind(Binder::Forall, _) => self.lift(term, "all"),
            _ => term.try_map(|part| self.without_binders(part)),
        }
    }

    /// `term` with calls in place of its cases.
    pub fn without_cases(&mut self, term: &Term) -> Read<Term> {
        match term.head {
            Head::Case if term.parts[0].sort == Sort::BOOL => {
                let [yes, no] =
                    [Symbol::TRUE, Symbol::FALSE].map(|value| term.arm(value).1.clone());
                let ite = self.instance(Symbols::ITE, vec![term.sort]);
                self.without_cases(&self.call(ite, vec![term.parts[0].clone(), yes, no]))
            }
            Head::Case => self.lift(term, "match"),
            _ => term.try_map(|part| self.without_cases(part)),
        }
    }
}
