//! What premises and hypotheses say, in the three forms that are of use.

use std::sync::Arc;

use peano_kernel::Term;

use super::fact::Fact;
use super::term::{Cell, Equation, equations};
use super::unify::Matching;

#[derive(Clone, Default)]
pub struct Rules {
    pub clauses: Vec<Arc<Fact>>,
    pub eliminations: Vec<Arc<Elimination>>,
    pub reductions: Vec<Arc<Reduction>>,
}

impl Rules {
    pub fn extend(&mut self, more: &Rules) {
        self.clauses.extend_from_slice(&more.clauses);
        self.eliminations.extend_from_slice(&more.eliminations);
        self.reductions.extend_from_slice(&more.reductions);
    }

    /// Whether the clauses say all that the others do.
    pub fn are_horn(&self) -> bool {
        self.eliminations.is_empty() && self.reductions.iter().all(|it| it.conditions.is_some())
    }
}

/// A rule that proves anything, by cases: `[(or A B) -> [A -> 'C] -> [B -> 'C] -> 'C]`.
pub struct Elimination {
    pub proof: Term,
    /// From the rule's conditions, it concludes a mark whose arguments are `variables`.
    pub trigger: Arc<Fact>,
    pub variables: Vec<Term>,
    /// The variable that it concludes.
    pub result: Term,
    /// The premises that end in `result`.
    pub branches: Vec<Term>,
    /// What each branch assumes. A variable that is no argument
    /// of the mark is a witness.
    pub assumptions: Vec<Vec<Cell>>,
}

/// A rule whose conclusion determines its premises, so that it can be applied backwards.
pub struct Reduction {
    pub proof: Term,
    pub hypotheses: u64,
    pub conclusion: Vec<Cell>,
    /// In the order of their numbers.
    pub variables: Vec<Term>,
    pub premises: Vec<Term>,
    /// The sides of the premises, if it is a Horn clause.
    pub conditions: Option<Vec<Cell>>,
}

impl Reduction {
    /// Whether a premise is an implication, or may become one within so many more of `rules`.
    pub fn leads_to_assuming(&self, rules: &[Arc<Reduction>], steps: usize) -> bool {
        let Some(conditions) = &self.conditions else { return true };
        let leads_on = |(left, right): Equation| {
            let literal = [left, right].concat();
            let mut fitting =
                rules.iter().filter(|it| Matching::of(&it.conclusion, &literal).is_some());
            fitting.any(|rule| rule.leads_to_assuming(rules, steps - 1))
        };
        steps > 0 && equations(conditions).any(leads_on)
    }
}
