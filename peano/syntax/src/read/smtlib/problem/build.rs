//! The terms of the Core and Ints theories, and their plainest readings.

use super::sorts::Sort;
use super::symbols::Symbol;
use super::term::{Binder, Head, Term, Variable};

impl Term {
    pub fn boolean(symbol: Symbol, parts: Vec<Term>) -> Term {
        Term::new(Head::Call(symbol), parts, Sort::BOOL)
    }

    pub fn integer(symbol: Symbol, parts: Vec<Term>) -> Term {
        Term::new(Head::Call(symbol), parts, Sort::INT)
    }

    pub fn truth(value: bool) -> Term {
        Term::boolean(if value { Symbol::TRUE } else { Symbol::FALSE }, Vec::new())
    }

    pub fn as_truth(&self) -> Option<bool> {
        match self.symbol()? {
            Symbol::TRUE => Some(true),
            Symbol::FALSE => Some(false),
            _ => None,
        }
    }

    pub fn negated(&self) -> Term {
        match self.as_truth() {
            Some(value) => Term::truth(!value),
            None if self.symbol() == Some(Symbol::NOT) => self.parts[0].clone(),
            None => Term::boolean(Symbol::NOT, vec![self.clone()]),
        }
    }

    /// The formula which says that this one has `value`.
    pub fn signed(&self, value: bool) -> Term {
        if value { self.clone() } else { self.negated() }
    }

    /// The formula under any negation, and the value that this one says it has.
    pub fn unsigned(&self) -> (&Term, bool) {
        if self.symbol() == Some(Symbol::NOT) { (&self.parts[0], false) } else { (self, true) }
    }

    pub fn implies(self, conclusion: Term) -> Term {
        Term::boolean(Symbol::IMPLIES, vec![self, conclusion])
    }

    pub fn forall(variables: Vec<Variable>, body: Term) -> Term {
        if variables.is_empty() { body } else { Term::bind(Binder::Forall, variables, body) }
    }

    pub fn ite(condition: &Term, then: Term, otherwise: Term) -> Term {
        let (condition, value) = condition.unsigned();
        let (yes, no) = if value { (then, otherwise) } else { (otherwise, then) };
        let arm = |symbol, body| Term::bind(Binder::Arm(symbol), Vec::new(), body);
        Term::case(condition.clone(), [arm(Symbol::TRUE, yes), arm(Symbol::FALSE, no)])
    }

    /// The conjunction or disjunction of one formula or more. A long one is a balanced tree.
    pub fn join(connective: Symbol, formulas: &[Term]) -> Term {
        let (left, right) = match formulas.len() {
            1 => return formulas[0].clone(),
            length => formulas.split_at(if length > 16 { length / 2 } else { 1 }),
        };
        Term::boolean(connective, vec![Term::join(connective, left), Term::join(connective, right)])
    }

    /// The two formulas whose conjunction this is.
    pub fn as_conjunction(&self) -> Option<[Term; 2]> {
        let (formula, value) = self.unsigned();
        let signs = match (formula.symbol()?, value) {
            (Symbol::AND, true) => [true, true],
            (Symbol::OR, false) => [false, false],
            (Symbol::IMPLIES, false) => [true, false],
            _ => return None,
        };
        Some([0, 1].map(|side| formula.parts[side].signed(signs[side])))
    }

    /// A hypothesis and a conclusion that together say the same as this formula.
    pub fn as_implication(&self) -> Option<[Term; 2]> {
        self.negated().as_conjunction().map(|[hypothesis, denied]| [hypothesis, denied.negated()])
    }

    /// The binary term for a run of decimal digits.
    pub fn numeral(digits: &str) -> Term {
        // The least significant bit comes first.
        let mut bits: Vec<u8> = Vec::new();
        for digit in digits.bytes() {
            let mut carry = digit - b'0';
            for bit in &mut bits {
                carry += *bit * 10;
                (*bit, carry) = (carry % 2, carry / 2);
            }
            while carry > 0 {
                bits.push(carry % 2);
                carry /= 2;
            }
        }
        let top = if bits.pop().is_some() { Symbol::ONE } else { Symbol::ZERO };
        bits.iter().rev().fold(Term::integer(top, Vec::new()), |high, &bit| {
            Term::integer(if bit == 1 { Symbol::ODD } else { Symbol::EVEN }, vec![high])
        })
    }
}
