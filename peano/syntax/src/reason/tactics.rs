//! Taking one step.

use peano_kernel::Term;

use super::fertilise::Fertilisation;
use super::reasoner::{Reasoner, Refusal};
use super::subgoal::Subgoal;

/// Its terms are over the variables of the goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tactic {
    Simplify,
    Induct {
        rule: Term,
        terms: Vec<Term>,
    },
    Split(Term),
    Use(Fertilisation),
    /// To this statement. Unlike the others, it simplifies nothing.
    Generalise(Term),
}

#[derive(Clone, Debug)]
pub struct Reduction {
    /// What is left to prove.
    pub goals: Vec<Term>,
    /// Of the whole goal, from their assumptions, if the mode asks for proofs.
    pub proof: Term,
    /// The lemmas that applied on the way, if only in a try that failed.
    pub lemmas: Vec<Term>,
}

impl Reasoner<'_> {
    /// Nothing if rewriting does not end.
    pub fn normal_form(&mut self, term: Term) -> Option<Term> {
        Some(self.normal(term).ok()?.term)
    }

    pub fn take(&mut self, goal: &Subgoal, tactic: &Tactic) -> Result<Reduction, Refusal> {
        self.start(goal);
        self.orients = *tactic != Tactic::Simplify;
        let proof = match *tactic {
            Tactic::Simplify => {
                self.simplify(&goal.variables, &goal.hypotheses, goal.conclusion)?
            }
            Tactic::Induct { rule, ref terms } => self.induct(goal, rule, terms)?,
            Tactic::Split(term) => self.split(goal, term)?,
            Tactic::Use(how) => self.fertilise(goal, how)?,
            Tactic::Generalise(statement) => {
                let general = self.assume(statement);
                self.left.push(statement);
                self.subsumed(goal, general)?.ok_or(Refusal::Unfit)?
            }
        };
        let proof = self.abstracted(&goal.inputs, proof);
        Ok(Reduction { goals: self.left.clone(), proof, lemmas: self.used.clone() })
    }
}
