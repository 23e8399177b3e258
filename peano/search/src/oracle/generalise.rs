//! Making a claim more general for as long as no tester refutes it.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Terms, distinct_arguments};

use super::instances::with_instances;
use super::test_record::TestRecord;
use super::tester::{Effort, TestResult};
use super::testers::Testers;
use crate::theory::{Calculus, Claim};

/// A variable with more occurrences has too many ways to be split.
const MAX_OCCURRENCES: u32 = 8;
/// The nodes of all candidates together. One that holds has met every case, and counts for more.
const MAX_WORK: usize = 1 << 20;
/// The same for one state of a search.
const MAX_STATE_WORK: usize = 1 << 16;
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

/// More general claims than a goal of search, the most general first. The last few steps towards
/// that may have gone too far, or another way may be easier to prove, so those come too.
pub fn generalisations(
    calculus: &Calculus,
    tests: &mut TestRecord,
    env: &mut Env,
    claim: Claim,
) -> Vec<Claim> {
    let result = tests.test(env, &claim);
    if !result.holds() {
        // The hypothesis of an induction is never needed for its step to be true.
        let mut plain = claim.clone();
        plain.hypotheses.retain(|&hypothesis| !matches!(env.node(hypothesis), Node::Pi(..)));
        return (result == TestResult::Unknown && plain != claim)
            .then_some(plain)
            .into_iter()
            .collect();
    }
    let signature = calculus.signature();
    let mut generaliser = Generaliser {
        calculus,
        holds: &mut |env, claim| tests.test(env, claim).holds(),
        is_variable_sort: &|env, ty| {
            signature.is_type_of_values(env, ty) && matches!(env.node(ty), Node::Const(_))
        },
        env,
        claim: claim.clone(),
        work_left: MAX_STATE_WORK,
    };
    if result == TestResult::Vacuous {
        generaliser.drop_conclusion();
    }
    while generaliser.drop_hypothesis() {}
    let (plain, mut found) = (generaliser.claim.clone(), Vec::new());
    while generaliser.step() {
        found.insert(0, generaliser.claim.clone());
    }
    found.drain(1.min(found.len())..found.len().saturating_sub(1).max(1.min(found.len())));
    let informed = with_instances(generaliser.env, signature, &claim);
    for subterm in repeated_subterms(generaliser.env, &informed) {
        let mut replaces = |start: &Claim| {
            generaliser.claim = start.clone();
            generaliser.replace(subterm, |_| true)
        };
        if replaces(&plain) || (informed != plain && replaces(&informed)) {
            while generaliser.drop_hypothesis() {}
            let first = generaliser.claim.clone();
            while generaliser.step() {}
            found.extend([generaliser.claim.clone(), first]);
        }
    }
    found.insert(1.min(found.len()), plain);
    let mut distinct = vec![claim.close(env)];
    found.retain(|each| {
        let statement = each.close(env);
        !distinct.contains(&statement) && {
            distinct.push(statement);
            true
        }
    });
    found
}

/// Those that are no variables and occur twice, the outermost first.
fn repeated_subterms(env: &Env, claim: &Claim) -> Vec<Term> {
    let mut subterms = distinct_arguments(env, claim.parts(), usize::MAX);
    subterms.retain(|&term| {
        let count = || claim.parts().map(|part| occurrences(env, part, term)).sum::<u32>();
        let is_value = !claim.parts().any(|part| part == term);
        is_value && matches!(env.node(term), Node::App(..)) && env.locals(term) > 0 && count() > 1
    });
    subterms
}

struct Generaliser<'a> {
    calculus: &'a Calculus,
    holds: &'a mut dyn FnMut(&mut Env, &Claim) -> bool,
    is_variable_sort: &'a dyn Fn(&Env, Term) -> bool,
    env: &'a mut Env,
    claim: Claim,
    work_left: usize,
}

impl Generaliser<'_> {
    fn step(&mut self) -> bool {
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
    fn drop_hypothesis(&mut self) -> bool {
        let mut places: Vec<usize> = (0..self.claim.hypotheses.len()).rev().collect();
        places.sort_by_key(|&place| {
            !matches!(self.env.node(self.claim.hypotheses[place]), Node::Pi(..))
        });
        places.into_iter().any(|place| self.work_left > 0 && self.adopt(self.claim.without(place)))
    }

    /// Hypotheses that never hold together deny the last of them that is a test.
    fn drop_conclusion(&mut self) -> bool {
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
            let count =
                self.claim.parts().map(|part| occurrences(self.env, part, variable)).sum::<u32>();
            // The first occurrence stays, since the other half of the subsets is only a renaming.
            let subsets =
                if count <= MAX_OCCURRENCES { 1u32 << count.saturating_sub(1) } else { 0 };
            (1..subsets)
                .any(|subset| self.replace(variable, |number| (subset << 1) >> number & 1 == 1))
        })
    }

    /// Tries a new variable in place of those occurrences of `subterm` whose numbers are chosen.
    fn replace(&mut self, subterm: Term, is_chosen: impl Fn(u32) -> bool) -> bool {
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

fn occurrences(env: &Env, term: Term, wanted: Term) -> u32 {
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
