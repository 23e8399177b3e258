//! The testers, asked together. Each is a module whose `build` gives it, if it suits the theory.

use std::sync::{Arc, OnceLock};

use peano_kernel::{Env, Term};

use super::tester::{Effort, TestResult, Tester};
use crate::theory::{Calculus, Claim};

macro_rules! testers {
    ($($name:ident,)*) => {
        $(mod $name;)*
        const BUILDERS: &[fn(&Calculus) -> Option<Box<dyn Tester>>] = &[$($name::build),*];
    };
}

testers! {
    finite_models,
}

/// Those that suit a theory, whatever its lemmas. They are built when first needed.
pub struct Testers {
    calculus: Arc<Calculus>,
    built: OnceLock<Vec<Box<dyn Tester>>>,
}

impl Testers {
    pub fn new(calculus: Arc<Calculus>) -> Self {
        Testers { calculus, built: OnceLock::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.each().next().is_none()
    }

    /// The most informative of their results.
    pub fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult {
        let mut best = TestResult::Unknown;
        for tester in self.each() {
            best = best.max(tester.test(env, claim, effort));
            if best == TestResult::Failed {
                break;
            }
        }
        best
    }

    pub fn refute(&self, env: &Env, claim: &Claim) -> bool {
        self.test(env, claim, Effort::Quick) == TestResult::Failed
    }

    pub fn counterexample(&self, env: &Env, claim: &Claim) -> Option<String> {
        self.each().find_map(|tester| tester.counterexample(&self.calculus, env, claim))
    }

    pub fn fingerprint(&self, env: &Env, variables: &[Term], term: Term, ty: Term) -> Option<u64> {
        self.each().find_map(|tester| tester.fingerprint(env, variables, term, ty))
    }

    fn each(&self) -> impl Iterator<Item = &dyn Tester> {
        let build = || BUILDERS.iter().filter_map(|build| build(&self.calculus)).collect();
        self.built.get_or_init(build).iter().map(Box::as_ref)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{State, WEATHER};

    #[test]
    fn contradictory_axioms_have_no_tester_and_so_refute_nothing() {
        let mut state = State::new(&format!("{WEATHER} all : [('A : prop) -> 'A]."), "sun");
        let (calculus, env, claim) = state.parts();
        let testers = Testers::new(calculus);
        assert!(testers.is_empty() && !testers.refute(env, &claim));
        assert_eq!(testers.test(env, &claim, Effort::Thorough), TestResult::Unknown);
    }
}
