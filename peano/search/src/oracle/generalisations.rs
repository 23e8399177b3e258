//! The more general claims that search may pass to from a goal. The most general may have gone too
//! far, or another may be easier to prove, so there are several.

use peano_kernel::{Env, Node, Term};
use peano_syntax::distinct_arguments;
use rustc_hash::FxHashSet;

use super::generalise::{Generaliser, occurrences};
use super::instances::{known_of, with_instances};
use super::test_record::TestRecord;
use super::tester::TestResult;
use crate::theory::{Calculus, Claim};

/// As the generaliser counts it, for one state.
const MAX_WORK: usize = 1 << 16;
const MAX_WAYS_APART: usize = 3;

/// The most promising first.
pub fn generalisations(
    calculus: &Calculus,
    tests: &mut TestRecord,
    env: &mut Env,
    claim: Claim,
) -> Vec<Claim> {
    let result = tests.test(env, &claim);
    let mut found = match result {
        TestResult::Failed => Vec::new(),
        TestResult::Unknown => vec![without_rules(env, &claim)],
        TestResult::Passed | TestResult::Vacuous => {
            let is_sort = |env: &Env, ty| {
                calculus.signature().is_type_of_values(env, ty)
                    && matches!(env.node(ty), Node::Const(_))
            };
            let generaliser = Generaliser {
                calculus,
                holds: &mut |env, claim| tests.test(env, claim).holds(),
                is_variable_sort: &is_sort,
                env,
                claim: claim.clone(),
                work_left: MAX_WORK,
            };
            generaliser.all_ways(result == TestResult::Vacuous)
        }
    };
    let mut seen = FxHashSet::from_iter([claim.shape(env)]);
    found.retain(|each| seen.insert(each.shape(env)));
    found
}

/// The hypothesis of an induction is never needed for its step to be true.
fn without_rules(env: &Env, claim: &Claim) -> Claim {
    let mut plain = claim.clone();
    plain.hypotheses.retain(|&hypothesis| !matches!(env.node(hypothesis), Node::Pi(..)));
    plain
}

impl Generaliser<'_> {
    fn all_ways(mut self, is_vacuous: bool) -> Vec<Claim> {
        let informed = with_instances(self.env, self.calculus.signature(), &self.claim);
        if is_vacuous {
            self.drop_conclusion();
        }
        while self.drop_hypothesis() {}
        let plain = self.claim.clone();
        self.step();
        let first = self.claim.clone();
        let mut found = vec![self.utmost(), plain.clone(), first];
        found.extend(self.at_repeated_subterms(&plain, &informed));
        found.extend(self.with_what_lemmas_say(&plain));
        found.extend(self.ways_apart(&plain));
        found
    }

    fn utmost(&mut self) -> Claim {
        while self.step() {}
        self.claim.clone()
    }

    fn starts_from(&mut self, claim: &Claim, subterm: Term) -> bool {
        self.claim = claim.clone();
        self.replace(subterm, |_| true)
    }

    /// With a variable for each subterm that occurs twice, keeping the hypotheses that this needs.
    fn at_repeated_subterms(&mut self, plain: &Claim, informed: &Claim) -> Vec<Claim> {
        let mut found = Vec::new();
        for call in calls(self.env, informed) {
            let count: u32 = informed.parts().map(|part| occurrences(self.env, part, call)).sum();
            if count > 1
                && (self.starts_from(plain, call)
                    || (informed != plain && self.starts_from(informed, call)))
            {
                while self.drop_hypothesis() {}
                let first = self.claim.clone();
                found.extend([self.utmost(), first]);
            }
        }
        found
    }

    fn with_what_lemmas_say(&mut self, plain: &Claim) -> Vec<Claim> {
        let mut found = Vec::new();
        for call in calls(self.env, plain) {
            let known = known_of(self.env, &self.calculus.lemmas, call);
            let informed = Claim { hypotheses: [&plain.hypotheses[..], &known].concat(), ..*plain };
            if !known.is_empty() && self.starts_from(&informed, call) {
                found.push(self.utmost());
            }
        }
        found
    }

    /// Where a law such as commutativity holds, occurrences can be told apart in several ways, of
    /// which induction may prove only one.
    fn ways_apart(&mut self, plain: &Claim) -> Vec<Claim> {
        let mut found = Vec::new();
        for variable in plain.variables(self.env) {
            self.claim = plain.clone();
            for subset in self.subsets(variable) {
                self.claim = plain.clone();
                if found.len() < MAX_WAYS_APART
                    && self.replace(variable, |number| subset >> number & 1 == 1)
                {
                    found.push(self.claim.clone());
                }
            }
        }
        found
    }
}

/// The applications with a variable in them that stand within the claim's parts, the outermost first.
fn calls(env: &Env, claim: &Claim) -> Vec<Term> {
    let mut subterms = distinct_arguments(env, claim.parts(), usize::MAX);
    subterms.retain(|&term| {
        matches!(env.node(term), Node::App(..))
            && env.locals(term) > 0
            && !claim.parts().any(|part| part == term)
    });
    subterms
}
