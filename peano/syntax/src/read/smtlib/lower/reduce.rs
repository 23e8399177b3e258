//! Evaluating the built-in operations of a body, as far as a branch's patterns decide them.

use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Head, Kind, Problem, Symbol, Term};

impl Problem {
    /// Each guard's term becomes its pattern. An arm is left as it is until it is taken.
    pub fn reduce(&mut self, term: &Term, guards: &[(Term, Term)]) -> Read<Term> {
        self.spend(1)?;
        let mut term = term.clone();
        while term.head == Head::Case {
            let examined = self.reduce(&term.parts[0], guards)?;
            let Some(constructor) = self.constructor(&examined) else {
                return Ok(term.examining(examined));
            };
            let fields = examined.parts.iter().map(|field| self.share(field.clone()));
            let fields: Vec<_> = fields.collect::<Read<_>>()?;
            let (variables, body) = term.arm(constructor);
            term = body.instantiate(variables, &fields);
            if !fields.is_empty() {
                self.visit(&term)?;
            }
        }
        let term = term.try_map(|part| self.reduce(part, guards))?;
        let term = self.evaluated(&term).unwrap_or(term);
        Ok(guards.iter().find(|(known, _)| *known == term).map_or(term, |(_, own)| own.clone()))
    }

    fn evaluated(&self, term: &Term) -> Option<Term> {
        let (symbol, first) = (term.symbol()?, term.parts.first()?);
        let built_by = |term| Some(self.symbols[self.constructor(term)?].declaration);
        match self.symbols.kind(symbol) {
            Kind::Selector { constructor, field } => {
                (built_by(first)? == constructor).then(|| first.parts[field].clone())
            }
            Kind::Tester { constructor } => Some(Term::truth(built_by(first)? == constructor)),
            Kind::Same => {
                let is_alike = built_by(first)? == built_by(&term.parts[1])?;
                (!is_alike || first.parts.is_empty()).then(|| Term::truth(is_alike))
            }
            Kind::Standard => match (symbol, first.as_truth()?) {
                (Symbol::NOT, value) => Some(Term::truth(!value)),
                (Symbol::AND | Symbol::IMPLIES, true) | (Symbol::OR, false) => {
                    Some(term.parts[1].clone())
                }
                _ => Some(Term::truth(symbol != Symbol::AND)),
            },
            _ => None,
        }
    }
}
