//! The symbols of the Core and Ints theories, with the ways in which they take many arguments.

use super::scope::Scope;
use super::sorts::wrong_count;
use crate::read::smtlib::limits::{MAX_NESTING, Read, too_deep};
use crate::read::smtlib::problem::{FamilyKind, Head, Sort, Symbol, Term};
use crate::read::smtlib::sexpr::Sexpr;

const ANY: usize = usize::MAX;

/// The fewest and the most arguments, and their sort if they have a fixed one.
fn rank(name: &str) -> Option<(usize, usize, Option<Sort>)> {
    Some(match name {
        "not" => (1, 1, Some(Sort::BOOL)),
        "and" | "or" => (0, ANY, Some(Sort::BOOL)),
        "=>" | "xor" => (2, ANY, Some(Sort::BOOL)),
        "=" | "distinct" | "@" => (2, ANY, None),
        "ite" => (3, 3, None),
        "+" | "*" | "-" => (1, ANY, Some(Sort::INT)),
        "div" | "<=" | "<" | ">=" | ">" => (2, ANY, Some(Sort::INT)),
        "mod" => (2, 2, Some(Sort::INT)),
        "abs" => (1, 1, Some(Sort::INT)),
        _ => return None,
    })
}

impl<'a> Scope<'a> {
    /// `None` if `name` is no operator.
    pub fn operator(
        &mut self,
        whole: &Sexpr<'a>,
        name: &str,
        arguments: &[Sexpr<'a>],
        hint: Option<Sort>,
    ) -> Read<Option<Term>> {
        let Some((fewest, most, mut sort)) = rank(name) else { return Ok(None) };
        if !(fewest..=most).contains(&arguments.len()) {
            return Err(wrong_count(whole, name, fewest, arguments.len()));
        }
        if arguments.len() > MAX_NESTING && !matches!(name, "and" | "or" | "=") {
            return Err(too_deep(whole.at));
        }
        match (name, arguments) {
            ("ite", [condition, then, otherwise]) => {
                let condition = self.term_of(condition, Sort::BOOL)?;
                let then = self.term(then, hint)?;
                let otherwise = self.term_of(otherwise, then.sort)?;
                return Ok(Some(Term::ite(&condition, then, otherwise)));
            }
            ("@", [function, arguments @ ..]) => {
                let function = self.term(function, None)?;
                return self.apply(function, arguments).map(Some);
            }
            _ => {}
        }
        let mut terms = Vec::new();
        for argument in arguments {
            let term = match sort {
                Some(_) if terms.is_empty() && name.starts_with(['<', '>']) => {
                    self.ordered(argument)?
                }
                Some(sort) => self.term_of(argument, sort)?,
                None => self.term(argument, None)?,
            };
            sort = Some(term.sort);
            terms.push(term);
        }
        self.combine(name, terms).map(Some)
    }

    /// An integer, or a value of a parameter which each instance must make `Int`.
    fn ordered(&mut self, written: &Sexpr<'a>) -> Read<Term> {
        let term = self.term(written, Some(Sort::INT))?;
        if self.is_generic && self.problem.sorts.family(term.sort).kind == FamilyKind::Parameter {
            self.compares_parameters = true;
            return Ok(term);
        }
        self.require_sort(written, term, Sort::INT)
    }

    /// Applies a term whose sort is a function's.
    pub fn apply(&mut self, mut function: Term, arguments: &[Sexpr<'a>]) -> Read<Term> {
        for argument in arguments {
            let Some((input, output)) = self.problem.sorts.as_arrow(function.sort) else {
                let sort = self.problem.sorts.show(function.sort);
                return Err(argument.fault(format!("a term of sort {sort} takes no argument")));
            };
            function =
                Term::new(Head::Apply, vec![function, self.term_of(argument, input)?], output);
        }
        Ok(function)
    }

    fn combine(&mut self, name: &str, terms: Vec<Term>) -> Read<Term> {
        let negate = |term: Term| Term::integer(Symbol::NEGATE, vec![term]);
        let left_nested = |symbol, terms: Vec<Term>, operand: &dyn Fn(Term) -> Term| {
            let step =
                |left, right: &Term| Term::integer(symbol, vec![left, operand(right.clone())]);
            terms[1..].iter().fold(terms[0].clone(), step)
        };
        Ok(match name {
            "not" => terms[0].negated(),
            "and" | "or" if terms.is_empty() => Term::truth(name == "and"),
            "and" => Term::join(Symbol::AND, &terms),
            "or" => Term::join(Symbol::OR, &terms),
            "=>" => {
                let (last, rest) = (terms[terms.len() - 1].clone(), &terms[..terms.len() - 1]);
                rest.iter().rev().fold(last, |right, left| left.clone().implies(right))
            }
            "xor" => {
                let differ = |left, right| self.problem.equal(&left, right).negated();
                terms[1..].iter().fold(terms[0].clone(), differ)
            }
            "+" => left_nested(Symbol::ADD, terms, &|term| term),
            "*" => left_nested(Symbol::MULTIPLY, terms, &|term| term),
            "div" => left_nested(Symbol::DIV, terms, &|term| term),
            "-" if terms.len() == 1 => negate(terms[0].clone()),
            "-" => left_nested(Symbol::ADD, terms, &negate),
            "mod" => Term::integer(Symbol::MOD, terms),
            "abs" => Term::integer(Symbol::ABS, terms),
            _ => self.compare(name, terms)?,
        })
    }

    /// `distinct` holds of every pair, and the others of each term and the next.
    fn compare(&mut self, name: &str, mut terms: Vec<Term>) -> Read<Term> {
        let count = terms.len();
        if count > 2 {
            terms = terms.into_iter().map(|term| self.problem.share(term)).collect::<Read<_>>()?;
        }
        let at_most = |a: &Term, b: &Term| Term::boolean(Symbol::LEQ, vec![a.clone(), b.clone()]);
        let mut pairs = Vec::new();
        for (index, a) in terms[..count - 1].iter().enumerate() {
            let others = &terms[index + 1..if name == "distinct" { count } else { index + 2 }];
            self.problem.spend(10 * others.len())?;
            pairs.extend(others.iter().map(|b| match name {
                "=" => self.problem.equal(a, b),
                "distinct" => self.problem.equal(a, b).negated(),
                "<=" => at_most(a, b),
                ">=" => at_most(b, a),
                "<" => at_most(b, a).negated(),
                _ => at_most(a, b).negated(),
            }));
        }
        Ok(Term::join(Symbol::AND, &pairs))
    }
}
