//! Using a hypothesis once and dropping it, which Boyer and Moore call fertilisation.

use peano_kernel::Term;

use super::law::Law;
use super::reasoner::{Equal, Outcome, Reasoner, Refusal};
use super::subgoal::{Fact, Subgoal};
use crate::signature::Values;
use crate::tactic::{Equation, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
    /// The hypothesis concludes the goal's conclusion, or anything.
    Whole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fertilisation {
    /// Its place among the goal's hypotheses.
    pub hypothesis: usize,
    /// Its right side is replaced by its left.
    pub is_reversed: bool,
    /// Where in the conclusion its instances are replaced.
    pub side: Side,
}

impl Fertilisation {
    pub fn all_of(hypothesis: usize) -> [Self; 5] {
        [
            (false, Side::Whole),
            (false, Side::Left),
            (false, Side::Right),
            (true, Side::Left),
            (true, Side::Right),
        ]
        .map(|(is_reversed, side)| Fertilisation { hypothesis, is_reversed, side })
    }
}

impl Reasoner<'_> {
    /// Each condition of the hypothesis becomes a goal too.
    pub(super) fn fertilise(&mut self, goal: &Subgoal, how: Fertilisation) -> Outcome<Term> {
        let mut facts = goal.hypotheses.clone();
        let used = (how.hypothesis < facts.len())
            .then(|| facts.remove(how.hypothesis))
            .ok_or(Refusal::Unfit)?;
        let (law, mut open) = (self.law(used), Vec::new());
        let mut proof = match how.side {
            Side::Whole => self.concluded(&law, goal, &mut open),
            _ => self.replaced_in_side(&law, goal, how, &mut open),
        }
        .ok_or(Refusal::Unfit)?;
        for claim in open {
            let rest = self.simplify(&goal.variables, &facts, claim)?;
            proof = self.discharged(proof, Fact { claim, proof: rest });
        }
        Ok(proof)
    }

    /// The conditions under which a hypothesis would rewrite the conclusion.
    pub(super) fn conditions_of_use(&mut self, goal: &Subgoal, how: Fertilisation) -> Vec<Term> {
        let (law, mut open) = (self.law(goal.hypotheses[how.hypothesis]), Vec::new());
        self.replaced_in_side(&law, goal, how, &mut open);
        open.pop();
        open
    }

    fn concluded(&mut self, law: &Law, goal: &Subgoal, open: &mut Vec<Term>) -> Option<Term> {
        let (conclusion, mut values) = (law.clause.conclusion, law.clause.no_values());
        let is_absurd = self.env.loose(conclusion.term) == 0 && self.is_absurd(conclusion.term);
        let applies = is_absurd || conclusion.fits(self.env, goal.conclusion, &mut values);
        let proof = applies.then(|| self.conditionally(law, goal, &mut values, open))??;
        Some(match is_absurd {
            true => self.contradiction(Fact { claim: conclusion.term, proof }, goal.conclusion),
            false => proof,
        })
    }

    fn replaced_in_side(
        &mut self,
        law: &Law,
        goal: &Subgoal,
        how: Fertilisation,
        open: &mut Vec<Term>,
    ) -> Option<Term> {
        let (head, old) = self.env.spine(goal.conclusion);
        let place = old.len().checked_sub(if how.side == Side::Left { 2 } else { 1 })?;
        let sides = if how.is_reversed { law.sides?.flipped() } else { law.sides? };
        // A variable or a value without fields would be replaced everywhere, to no purpose.
        let is_plain = self.is_constructed(sides.left) && self.env.size(sides.left) == 1;
        (!is_plain && law.clause.part(self.env.head(sides.left)).variable(self.env).is_none())
            .then_some(())?;
        let mut new: Vec<Equal> = old.iter().map(|&argument| Equal::same(argument)).collect();
        new[place] = self.replaced((law, sides, how.is_reversed), goal, old[place], open);
        new[place].proof?;
        let reached =
            new.iter().fold(head, |applied, argument| self.env.app(applied, argument.term));
        open.push(reached);
        let assumed = self.assume(reached).proof;
        Some(self.backwards(assumed, (head, &old), &new))
    }

    /// `term` with the outermost instances of the left of `sides` replaced.
    fn replaced(
        &mut self,
        rule: (&Law, Equation, bool),
        goal: &Subgoal,
        term: Term,
        open: &mut Vec<Term>,
    ) -> Equal {
        let ((law, sides, is_reversed), mut values) = (rule, rule.0.clause.no_values());
        if law.clause.part(sides.left).fits(self.env, term, &mut values)
            && let Some(proof) = self.conditionally(law, goal, &mut values, open)
            && let Some(new) = law.clause.part(sides.right).filled(self.env, &values)
        {
            let proof = if is_reversed { self.symmetry(new, term, proof) } else { proof };
            return Equal { term: new, proof: Some(proof) };
        }
        let (head, old) = self.env.spine(term);
        let new: Vec<Equal> =
            old.iter().map(|&argument| self.replaced(rule, goal, argument, open)).collect();
        self.congruence(term, (head, &old), &new)
    }

    /// The instance of `law` from the assumptions of its conditions, which join `open`. A variable
    /// that is still open takes its value from a hypothesis that a condition fits, or else is the
    /// goal's last of its type.
    fn conditionally(
        &mut self,
        law: &Law,
        goal: &Subgoal,
        values: &mut Values,
        open: &mut Vec<Term>,
    ) -> Option<Term> {
        let clause = &law.clause;
        for &premise in &clause.premises {
            let fitted = goal.hypotheses.iter().find_map(|fact| {
                let mut extended = values.clone();
                clause.input(premise).fits(self.env, fact.claim, &mut extended).then_some(extended)
            });
            *values = fitted.unwrap_or(values.clone());
        }
        for input in (0..values.len()).filter(|input| !clause.premises.contains(input)) {
            let has_type =
                |&variable: &Term| self.env.type_of_local(variable) == clause.inputs[input];
            values[input] = Some(values[input].or(goal.variables.iter().copied().rfind(has_type))?);
        }
        (!law.is_higher_order || self.are_well_typed(clause, values)).then_some(())?;
        for &premise in &clause.premises {
            let claim = clause.input(premise).filled(self.env, values)?;
            open.extend(Some(claim).filter(|claim| !open.contains(claim)));
            values[premise] = Some(self.assume(claim).proof);
        }
        Some(self.instance(clause, values))
    }
}
