//! What keeps a goal from being evaluated further, and so is worth an induction or a split.

use peano_kernel::{Node, Term};

use super::fertilise::{Fertilisation, Side};
use super::reasoner::{Outcome, Reasoner};
use super::subgoal::Subgoal;
use crate::signature::{Clause, Values};
use crate::tactic::{Pattern, Terms, distinct_arguments};

/// Of a goal's subterms, only so many are looked at.
const MAX_CALLS: usize = 256;

/// An equation would unfold `call` if the constructor of `term` were known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub call: Term,
    pub term: Term,
    /// It is the term of a guard, and no part of the call.
    pub is_guard: bool,
}

impl Reasoner<'_> {
    /// Those of the conclusion come first.
    pub fn obstacles(&mut self, goal: &Subgoal) -> Vec<Obstacle> {
        self.start(goal);
        self.assume_only(&goal.hypotheses);
        let atoms = goal
            .claims()
            .into_iter()
            .filter(|&claim| !matches!(self.env.node(claim), Node::Pi(..)));
        let calls =
            distinct_arguments(self.env, [goal.conclusion].into_iter().chain(atoms), MAX_CALLS);
        let mut found = Vec::new();
        for call in calls {
            let equations =
                self.roles.definition(self.env.head(call)).into_iter().flat_map(|it| &it.equations);
            for equation in equations {
                let awaited = self.awaited(equation, call).ok().flatten().unwrap_or_default();
                for (term, is_guard) in awaited {
                    let obstacle = Obstacle { call, term, is_guard };
                    found.extend(Some(obstacle).filter(|new| !found.contains(new)));
                }
            }
        }
        found
    }

    /// The conditions that keep a hypothesis from being used on the goal.
    pub fn unmet_conditions(&mut self, goal: &Subgoal) -> Vec<Term> {
        self.start(goal);
        let mut found = Vec::new();
        for (hypothesis, fact) in goal.hypotheses.iter().enumerate() {
            let clause = self.signature.clause(self.env, fact.proof, fact.claim);
            let ground = clause.premises.iter().map(|&premise| clause.inputs[premise]);
            found.extend(ground.filter(|&condition| self.env.loose(condition) == 0));
            for side in
                [Side::Left, Side::Right].into_iter().filter(|_| !clause.premises.is_empty())
            {
                found.extend(self.conditions_of_use(
                    goal,
                    Fertilisation { hypothesis, is_reversed: false, side },
                ));
            }
        }
        found
    }

    /// Nothing if the equation cannot apply.
    fn awaited(&mut self, equation: &Clause, call: Term) -> Outcome<Option<Vec<(Term, bool)>>> {
        let Some(sides) = self.sides(equation.conclusion.term) else { return Ok(None) };
        let (patterns, arguments) = (self.env.spine(sides.left).1, self.env.spine(call).1);
        let (mut values, mut awaited) = (equation.no_values(), Vec::new());
        let mut pairs = patterns.iter().zip(&arguments);
        if patterns.len() != arguments.len()
            || !pairs.all(|(&pattern, &term)| {
                self.may_fit(equation.part(pattern), term, &mut values, &mut awaited)
            })
        {
            return Ok(None);
        }
        let is_guard = awaited.is_empty();
        for &premise in &equation.premises {
            let guard = equation.input(premise);
            let (true, Some(sides)) = (awaited.is_empty(), self.sides(guard.term)) else { break };
            let Some(tested) = guard.with(sides.left).filled(self.env, &values) else { break };
            let value = self.normal(tested)?.term;
            if !self.may_fit(guard.with(sides.right), value, &mut values, &mut awaited) {
                return Ok(None);
            }
        }
        Ok(Some(awaited.into_iter().map(|term| (term, is_guard)).collect()))
    }

    fn may_fit(
        &self,
        pattern: Pattern,
        term: Term,
        values: &mut Values,
        awaited: &mut Vec<Term>,
    ) -> bool {
        if !self.is_constructed(pattern.term) {
            return pattern.fits(self.env, term, values);
        }
        if !self.is_constructed(term) {
            awaited.push(term);
            return true;
        }
        let ((wanted, patterns), (found, fields)) =
            (self.env.spine(pattern.term), self.env.spine(term));
        wanted == found
            && patterns
                .iter()
                .zip(&fields)
                .all(|(&inner, &field)| self.may_fit(pattern.with(inner), field, values, awaited))
    }
}
