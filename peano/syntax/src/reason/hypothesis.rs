//! Simplifying one hypothesis with the others, into facts that together say as much.

use peano_kernel::{Node, Term};

use super::reasoner::{Outcome, Reasoner};
use super::subgoal::{Fact, Subgoal};
use crate::tactic::{Equation, Terms};

impl Reasoner<'_> {
    pub(super) fn simplified(&mut self, fact: Fact) -> Outcome<Vec<Fact>> {
        self.spend()?;
        match self.env.node(fact.claim) {
            _ if self.assumed.iter().any(|law| law.fact.claim == fact.claim) => Ok(Vec::new()),
            Node::Pi(..) => self.simplified_rule(fact),
            _ => self.simplified_atom(fact),
        }
    }

    fn simplified_atom(&mut self, fact: Fact) -> Outcome<Vec<Fact>> {
        let (head, old) = self.env.spine(fact.claim);
        let new = self.normal_arguments(&old)?;
        let claim = new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        let fact = Fact { claim, proof: self.forwards(fact.proof, (head, &old), &new) };
        let Some(sides) = self.sides(claim).filter(|_| !self.is_absurd(claim)) else {
            return Ok(vec![fact]);
        };
        if let Some(better) = self.improved(fact)? {
            return self.simplified(better);
        }
        let Equation { left, right, .. } = sides;
        let parts = match self.test_of(left) {
            _ if left == right => Vec::new(),
            _ if self.is_constructed(left) && !self.is_constructed(right) => {
                vec![self.flipped(sides, fact.proof)]
            }
            Some((test, _)) if test.yes == right => {
                self.meaning(left, fact.proof).into_iter().collect()
            }
            _ => match self.cancelled(fact, true) {
                Some(fields) => fields,
                None => return Ok(vec![fact]),
            },
        };
        let mut simplified = Vec::new();
        for part in parts {
            simplified.extend(self.simplified(part)?);
        }
        Ok(simplified)
    }

    /// A hypothesis that has variables or conditions of its own.
    fn simplified_rule(&mut self, fact: Fact) -> Outcome<Vec<Fact>> {
        let rule = self.open(fact.claim);
        let (mut conditions, mut met) = (Vec::new(), Vec::new());
        for condition in &rule.hypotheses {
            met.push((condition.proof, self.reduce(condition.claim, &mut conditions)?));
        }
        if conditions
            .iter()
            .any(|&condition| self.is_absurd(condition) || condition == rule.conclusion)
        {
            return Ok(Vec::new());
        }
        let proof_of = |input: &Term| {
            met.iter().find(|(own, _)| own == input).map_or(*input, |&(_, proof)| proof)
        };
        let arguments: Vec<Term> = rule.inputs.iter().map(proof_of).collect();
        let concluded =
            Fact { claim: rule.conclusion, proof: self.applied(fact.proof, &arguments) };
        if let Some(pair) =
            conditions.iter().find_map(|&condition| self.solution(condition, &rule.variables))
        {
            let whole = self.closed(&rule.variables, &conditions, concluded);
            let instance = self.specialised(whole, pair);
            return self.simplified(instance);
        }
        let mut rules = Vec::new();
        for part in self.simplified(concluded)? {
            let mut conditions = conditions.clone();
            let part = self.negated(&mut conditions, part).unwrap_or(part);
            if !conditions.contains(&part.claim) {
                rules.push(self.closed(&rule.variables, &conditions, part).0);
            }
        }
        Ok(rules)
    }

    /// One of `variables` with the term that `condition` equates it to.
    fn solution(&self, condition: Term, variables: &[Term]) -> Option<(Term, Term)> {
        let Equation { left, right, .. } = self.sides(condition)?;
        let solves = |&(variable, value): &(Term, Term)| {
            variables.contains(&variable) && !self.env.any_part(value, |part| part == variable)
        };
        [(left, right), (right, left)].into_iter().find(solves)
    }

    /// `fact` quantified over `variables`, under `conditions`, and the variables that it so takes.
    /// One that only its proof mentions stays quantified, since its sort may be empty.
    fn closed(&mut self, variables: &[Term], conditions: &[Term], fact: Fact) -> (Fact, Vec<Term>) {
        let (_, present) = Subgoal::close(self.env, variables, conditions, fact.claim);
        let (mut kept, mut witnesses) = (Vec::new(), Vec::new());
        for &variable in variables {
            match (!present.contains(&variable)).then(|| self.witness(variable)).flatten() {
                Some(witness) => witnesses.push((variable, witness)),
                None => kept.push(variable),
            }
        }
        let body = self.env.arrows(conditions, fact.claim);
        let assumed: Vec<Term> = conditions.iter().map(|&claim| self.assume(claim).proof).collect();
        let proof = self.abstracted(&assumed, fact.proof);
        let proof = self.proving(|own| own.env.substitute(proof, &witnesses));
        (Fact { claim: self.env.foralls(&kept, body), proof: self.abstracted(&kept, proof) }, kept)
    }

    /// Some member of the type of `variable`.
    fn witness(&mut self, variable: Term) -> Option<Term> {
        let ty = self.env.type_of_local(variable);
        let declared = self.signature.constant_of_type(ty);
        declared.or_else(|| {
            self.in_scope.iter().copied().find(|&own| self.env.type_of_local(own) == ty)
        })
    }

    fn specialised(
        &mut self,
        (rule, variables): (Fact, Vec<Term>),
        (variable, value): (Term, Term),
    ) -> Fact {
        let arguments: Vec<Term> =
            variables.iter().map(|&each| if each == variable { value } else { each }).collect();
        let body = arguments.iter().fold(rule.claim, |rest, &argument| match self.env.node(rest) {
            Node::Pi(_, body) => self.env.instantiate(body, argument),
            _ => rest,
        });
        let others: Vec<Term> = variables.into_iter().filter(|&each| each != variable).collect();
        let (claim, proof) =
            (self.env.normalise(body).unwrap_or(body), self.applied(rule.proof, &arguments));
        Fact { claim: self.env.foralls(&others, claim), proof: self.abstracted(&others, proof) }
    }

    /// If `conditions` give an absurd fact, the last that a test can deny is taken out and denied.
    fn negated(&mut self, conditions: &mut Vec<Term>, absurd: Fact) -> Option<Fact> {
        self.is_absurd(absurd.claim).then_some(())?;
        let (place, term, value) = (0..conditions.len()).rev().find_map(|place| {
            let sides = self.sides(conditions[place])?;
            if let Some(value) = self.roles.opposite(sides.right) {
                return Some((place, sides.left, value));
            }
            let test = self.comparison(sides)?;
            Some((place, test, self.test_of(test)?.0.no))
        })?;
        let condition = conditions.remove(place);
        Some(self.by_contradiction((term, value), |own, opposite| {
            let holds = if opposite.claim == condition {
                opposite
            } else {
                own.meaning(term, opposite.proof)?
            };
            Some(Fact { proof: own.discharged(absurd.proof, holds), ..absurd })
        }))
    }
}
