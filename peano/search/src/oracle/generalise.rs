//! Making a claim more general for as long as no tester refutes it.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Terms, distinct_arguments};

use super::tester::{Effort, TestResult};
use super::testers::Testers;
use crate::theory::{Calculus, Claim};

/// A variable with more occurrences has too many ways to be split.
const MAX_OCCURRENCES: u32 = 8;
/// The nodes of all candidates together. One that holds has met every case, and counts for more.
const MAX_WORK: usize = 1 << 20;
const WEIGHT_IF_HOLDS: usize = 32;

/// `None` if the claim itself is refuted. One that no tester can interpret stays as it is. New
/// variables are of `variable_sorts`.
pub fn generalise(
    calculus: &Calculus,
    testers: &Testers,
    variable_sorts: &[Term],
    env: &mut Env,
    claim: Claim,
) -> Option<Claim> {
    match testers.test(env, &claim, Effort::Quick) {
        TestResult::Failed => return None,
        TestResult::Unknown => return Some(claim),
        TestResult::Passed | TestResult::Vacuous => {}
    }
    let mut generaliser = Generaliser {
        calculus,
        holds: &mut |env, claim| testers.test(env, claim, Effort::Quick).holds(),
        is_variable_sort: &|_, ty| variable_sorts.contains(&ty),
        env,
        claim,
        work_left: MAX_WORK,
    };
    while generaliser.step() {}
    let Generaliser { env, claim, .. } = generaliser;
    let is_refuted = testers.test(env, &claim, Effort::Thorough) == TestResult::Failed;
    (!is_refuted).then(|| claim.oriented(env, calculus.equality()))
}

pub(super) struct Generaliser<'a> {
    pub calculus: &'a Calculus,
    pub holds: &'a mut dyn FnMut(&mut Env, &Claim) -> bool,
    pub is_variable_sort: &'a dyn Fn(&Env, Term) -> bool,
    pub env: &'a mut Env,
    pub claim: Claim,
    pub work_left: usize,
}

impl Generaliser<'_> {
    pub(super) fn step(&mut self) -> bool {
        self.drop_hypothesis()
            || self.drop_shared_context()
            || self.replace_subterm()
            || self.split_variable()
    }

    fn adopt(&mut self, candidate: Claim) -> bool {
        let holds = self.work_left > 0 && (self.holds)(self.env, &candidate);
        let work = candidate.size(self.env) * if holds { WEIGHT_IF_HOLDS } else { 1 };
        self.work_left = self.work_left.saturating_sub(work);
        if holds {
            self.claim = candidate;
        }
        holds
    }

    /// Those with binders go first, since each is mostly the hypothesis of an induction.
    pub(super) fn drop_hypothesis(&mut self) -> bool {
        let mut places: Vec<usize> = (0..self.claim.hypotheses.len()).rev().collect();
        places.sort_by_key(|&place| {
            !matches!(self.env.node(self.claim.hypotheses[place]), Node::Pi(..))
        });
        places.into_iter().any(|place| self.work_left > 0 && self.adopt(self.claim.without(place)))
    }

    /// Hypotheses that never hold together deny the last of them that is a test.
    pub(super) fn drop_conclusion(&mut self) -> bool {
        let Some(equality) = self.calculus.equality() else { return false };
        (0..self.claim.hypotheses.len()).rev().any(|place| {
            let Some(sides) = Equation::of(self.env, equality, self.claim.hypotheses[place]) else {
                return false;
            };
            self.calculus.signature().roles(self.env).opposite(sides.right).is_some_and(|right| {
                let goal = Equation { right, ..sides }.term(self.env, equality);
                self.adopt(Claim { goal, ..self.claim.without(place) })
            })
        })
    }

    /// From `(f a b) = (f a c)` to `b = c`.
    fn drop_shared_context(&mut self) -> bool {
        let Some(equality) = self.calculus.equality() else { return false };
        let Some(sides) = Equation::of(self.env, equality, self.claim.goal) else { return false };
        let ((f, ours), (g, theirs)) = (self.env.spine(sides.left), self.env.spine(sides.right));
        let mut differing = ours.into_iter().zip(theirs).filter(|(a, b)| f == g && a != b);
        let (Some((left, right)), None) = (differing.next(), differing.next()) else {
            return false;
        };
        let has_equality = |ty: &Term| self.calculus.signature().has_equality_on(*ty);
        let Some(ty) = self.env.infer(left).ok().filter(has_equality) else { return false };
        let goal = Equation { ty, left, right }.term(self.env, equality);
        self.adopt(Claim { goal, ..self.claim.clone() })
    }

    fn replace_subterm(&mut self) -> bool {
        let mut subterms = distinct_arguments(self.env, self.claim.parts(), usize::MAX);
        subterms.retain(|&term| !matches!(self.env.node(term), Node::Local(..)));
        subterms.into_iter().any(|subterm| self.replace(subterm, |_| true))
    }

    fn split_variable(&mut self) -> bool {
        self.claim.variables(self.env).into_iter().any(|variable| {
            self.subsets(variable)
                .any(|subset| self.replace(variable, |number| subset >> number & 1 == 1))
        })
    }

    /// The sets of its occurrences that might get a variable of their own, as bits. The first
    /// occurrence stays, since the other half of the subsets is only a renaming.
    pub(super) fn subsets(&self, variable: Term) -> impl Iterator<Item = u32> + use<> {
        let count: u32 = self.claim.parts().map(|part| occurrences(self.env, part, variable)).sum();
        (2..if count <= MAX_OCCURRENCES { 1 << count } else { 0 }).step_by(2)
    }

    /// Tries a new variable in place of those occurrences of `subterm` whose numbers are chosen.
    pub(super) fn replace(&mut self, subterm: Term, is_chosen: impl Fn(u32) -> bool) -> bool {
        if self.work_left == 0 {
            return false;
        }
        let ty = self.env.infer(subterm).ok();
        let Some(ty) = ty.filter(|&ty| (self.is_variable_sort)(self.env, ty)) else { return false };
        let number = self.claim.parts().map(|part| self.env.locals(part)).fold(1, u32::max);
        let (variable, mut seen) = (self.env.local(number, ty), 0..);
        let mut next = || if seen.next().is_some_and(&is_chosen) { variable } else { subterm };
        let candidate = self.claim.map(|part| replace_each(self.env, part, subterm, &mut next));
        self.adopt(candidate)
    }
}

pub(super) fn occurrences(env: &Env, term: Term, wanted: Term) -> u32 {
    match env.node(term) {
        _ if term == wanted => 1,
        Node::App(a, b) | Node::Lam(a, b) | Node::Pi(a, b) => {
            occurrences(env, a, wanted) + occurrences(env, b, wanted)
        }
        _ => 0,
    }
}

fn replace_each(env: &mut Env, term: Term, old: Term, new: &mut impl FnMut() -> Term) -> Term {
    let (build, a, b): (fn(&mut Env, Term, Term) -> Term, _, _) = match env.node(term) {
        _ if term == old => return new(),
        Node::App(a, b) => (Env::app, a, b),
        Node::Lam(a, b) => (Env::lam, a, b),
        Node::Pi(a, b) => (Env::pi, a, b),
        _ => return term,
    };
    let (a, b) = (replace_each(env, a, old, new), replace_each(env, b, old, new));
    build(env, a, b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{BAGS, NAT, State};

    fn general(theory: &str, statement: &str) -> Option<String> {
        let mut state = State::new(theory, statement);
        let engine = state.engine.clone();
        let (calculus, env, claim) = state.parts();
        let claim =
            generalise(&calculus, &engine.testers, &engine.grammar.variable_sorts(), env, claim)?;
        Some(state.show_closed(&claim))
    }

    #[test]
    fn hypotheses_contexts_and_subterms_go_where_no_test_objects() {
        let text = "[('a : nat) -> ('b : nat) -> (= 'b z) -> (= (s (s 'a)) (s (+ z (s 'a))))]";
        assert_eq!(general(NAT, text).unwrap(), crate::fixture::ZERO_ADD);
    }

    #[test]
    fn a_variable_is_split_where_its_occurrences_are_independent() {
        let split = general(NAT, "[('a : nat) -> (= (+ (s 'a) 'a) (s (+ 'a 'a)))]").unwrap();
        assert_eq!(split, "[('a : nat) -> ('b : nat) -> (= (+ (s 'a) 'b) (s (+ 'b 'a)))]");
    }

    #[test]
    fn a_refuted_claim_has_no_generalisation() {
        assert_eq!(general(NAT, "[('a : nat) -> (= (+ 'a 'a) 'a)]"), None);
    }

    #[test]
    fn no_context_is_dropped_from_a_sort_without_equality() {
        // In every model, shaking is the identity.
        let text = "[('a : bag) -> (= (count (shake (shake 'a))) (count 'a))]";
        let theory = format!(
            "{BAGS} same : [('p : [bag -> prop]) -> ('b : bag) -> ('p 'b) -> ('p (shake 'b))]."
        );
        assert_eq!(general(&theory, text).unwrap(), text);
    }
}
