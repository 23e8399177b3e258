//! Induction and case analysis. Each case is then simplified.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashSet;

use super::reasoner::{Outcome, Reasoner, Refusal};
use super::subgoal::{Fact, Subgoal};
use crate::signature::{Clause, Signature};
use crate::tactic::Terms;

/// How many terms `rule` is an induction on: it ends by concluding a predicate of so many inputs.
pub fn subjects_of(env: &Env, signature: &Signature, rule: Term) -> Option<usize> {
    let clause = signature.clause(env, rule, signature.declaration_of(rule)?.ty);
    motive_of(env, &clause).map(|(_, subjects)| subjects)
}

/// The input that is concluded, and how many inputs it is applied to.
fn motive_of(env: &Env, clause: &Clause) -> Option<(usize, usize)> {
    let (head, subjects) = env.spine(clause.conclusion.term);
    let first = clause.inputs.len().checked_sub(subjects.len())?;
    let are_last = (first..)
        .zip(&subjects)
        .all(|(input, &subject)| clause.part(subject).variable(env) == Some(input));
    (are_last && !subjects.is_empty()).then_some((clause.part(head).variable(env)?, subjects.len()))
}

impl Reasoner<'_> {
    pub(super) fn split(&mut self, goal: &Subgoal, term: Term) -> Outcome<Term> {
        self.by_cases(term, goal.conclusion, |own, fields, made| {
            let facts = [&goal.hypotheses[..], &[made]].concat();
            own.simplify(&[&goal.variables, fields].concat(), &facts, goal.conclusion)
        })
    }

    /// Induction on `terms`, for all values of the other variables. A term that is no variable is
    /// named by an equation, which makes it a measure.
    pub(super) fn induct(&mut self, goal: &Subgoal, rule: Term, terms: &[Term]) -> Outcome<Term> {
        let statement = self.env.infer(rule).map_err(|_| Refusal::Unfit)?;
        let clause = self.signature.clause(self.env, rule, statement);
        let (concluded, _) =
            motive_of(self.env, &clause).filter(|it| it.1 == terms.len()).ok_or(Refusal::Unfit)?;
        let (subjects, namings) = self.named(terms);
        let (fixed, outside) = self.unaffected(goal, terms);
        let is_general =
            |variable: &&Term| !fixed.contains(variable) && !subjects.contains(variable);
        let general: Vec<Term> = goal.variables.iter().filter(is_general).copied().collect();
        let inside = goal
            .hypotheses
            .iter()
            .filter(|fact| outside.iter().all(|other| other.claim != fact.claim));
        let inside: Vec<Fact> = namings.into_iter().chain(inside.copied()).collect();
        let claims: Vec<Term> = inside.iter().map(|fact| fact.claim).collect();
        let body = self.env.arrows(&claims, goal.conclusion);
        let body = self.env.foralls(&general, body);
        let motive = self.env.lambdas(&subjects, body);

        let mut values = clause.no_values();
        let predicate = self.env.infer(motive).map_err(|_| Refusal::Unfit)?;
        for input in 0..clause.inputs.len() - terms.len() {
            let ty = clause.input(input).filled(self.env, &values).ok_or(Refusal::Unfit)?;
            values[input] = Some(match clause.premises.contains(&input) {
                true => self.simplify(&fixed, &outside, ty)?,
                false if ty == predicate => motive,
                false if input != concluded => {
                    self.within(motive, ty).or_else(|| self.trivial(ty)).ok_or(Refusal::Unfit)?
                }
                false => return Err(Refusal::Unfit),
            });
        }
        let cases: Vec<Term> = values.into_iter().flatten().collect();
        let proofs = inside.iter().map(|fact| fact.proof);
        let arguments: Vec<Term> =
            cases.into_iter().chain(terms.iter().copied()).chain(general).chain(proofs).collect();
        Ok(self.applied(rule, &arguments))
    }

    /// A distinct variable for each term, and the equations that name those which were none.
    fn named(&mut self, terms: &[Term]) -> (Vec<Term>, Vec<Fact>) {
        let (mut subjects, mut namings) = (Vec::new(), Vec::new());
        for (place, &term) in terms.iter().enumerate() {
            let others = terms.iter().enumerate().filter(|&(other, _)| other != place);
            let is_shared = |(other, &whole): (usize, &Term)| {
                (other < place || whole != term) && self.env.any_part(whole, |part| part == term)
            };
            if matches!(self.env.node(term), Node::Local(..)) && !others.clone().any(is_shared) {
                subjects.push(term);
                continue;
            }
            let mut sides = self.equation(term, term);
            sides.right = self.new_variable(sides.ty);
            subjects.push(sides.right);
            namings.push(Fact { claim: self.claim(sides), proof: self.reflexivity(term) });
        }
        (subjects, namings)
    }

    /// The variables and hypotheses that stay as they are: functions, sorts, and the quantified
    /// hypotheses that do not mention `terms`, with their variables.
    fn unaffected(&mut self, goal: &Subgoal, terms: &[Term]) -> (Vec<Term>, Vec<Fact>) {
        let (mut affected, mut needed) = (Vec::new(), Vec::new());
        terms.iter().for_each(|&term| self.env.collect_locals(term, &mut affected));
        let is_apart = |fact: &&Fact| {
            matches!(self.env.node(fact.claim), Node::Pi(..))
                && !self.env.any_part(fact.claim, |part| affected.contains(&part))
        };
        let outside: Vec<Fact> = goal.hypotheses.iter().filter(is_apart).copied().collect();
        // Only a measure is meant to range over all values of its variables.
        let arguments = terms
            .iter()
            .filter(|&&term| terms.len() > 1 && !matches!(self.env.node(term), Node::Local(..)));
        arguments.for_each(|&term| self.env.collect_locals(term, &mut needed));
        outside.iter().for_each(|fact| self.env.collect_locals(fact.claim, &mut needed));
        let stays = |variable: &Term| {
            let is_value = !matches!(
                self.env.node(self.env.type_of_local(*variable)),
                Node::Pi(..) | Node::Sort(_)
            );
            needed.contains(variable) || !(is_value || terms.contains(variable))
        };
        (goal.variables.iter().copied().filter(stays).collect(), outside)
    }

    /// For another member of a mutual group, whose predicates have the type `ty`: that `motive`
    /// holds of each value that the first constructor to take such a member makes of it. There is
    /// none if `motive` never looks inside that member.
    fn within(&mut self, motive: Term, ty: Term) -> Option<Term> {
        let (Node::Lam(whole, _), Node::Pi(part, Env::PROP)) =
            (self.env.node(motive), self.env.node(ty))
        else {
            return None;
        };
        if !self.takes_apart(motive, part) {
            return None;
        }
        let (constructor, fields) =
            self.roles.sort(whole)?.constructors.iter().find_map(|&constant| {
                let fields = &self.roles.constructor(constant)?.fields;
                fields.contains(&part).then_some((constant, fields))
            })?;
        let mut variables: Vec<Term> =
            fields.iter().map(|&field| self.new_variable(field)).collect();
        let value = self.env.apps(constructor, &variables);
        let subject = variables.remove(fields.iter().position(|&field| field == part)?);
        let holds = self.env.app(motive, value);
        let holds =
            self.env.normalise(holds).ok().filter(|&holds| self.env.is_proposition(holds))?;
        let body = self.env.foralls(&variables, holds);
        Some(self.env.lambda(subject, body))
    }

    /// Whether a function that `term` reaches has an equation about a constructor of `sort`.
    fn takes_apart(&self, term: Term, sort: Term) -> bool {
        let (mut waiting, mut reached) = (vec![term], FxHashSet::default());
        while let Some(term) = waiting.pop() {
            let meets_sort = self.env.any_part(term, |part| {
                if let Some(defined) = self.roles.definition(part)
                    && reached.insert(part)
                {
                    waiting.extend(defined.equations.iter().map(|it| it.conclusion.term));
                }
                self.roles.constructor(part).is_some_and(|it| it.sort == sort)
            });
            if meets_sort {
                return true;
            }
        }
        false
    }

    /// A predicate of type `ty` that always holds.
    fn trivial(&mut self, ty: Term) -> Option<Term> {
        match self.env.node(ty) {
            Node::Pi(domain, body) => self.trivial(body).map(|inner| self.env.lam(domain, inner)),
            _ => (ty == Env::PROP).then(|| {
                let (first, second) = (self.env.bound(0), self.env.bound(1));
                let implication = self.env.pi(first, second);
                self.env.pi(Env::PROP, implication)
            }),
        }
    }
}
