//! The testers, in order of preference. Each is a module whose `build` gives it, if it suits the theory.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use peano_kernel::{Env, Term};
use rustc_hash::FxBuildHasher;

use super::tester::{CASES, Effort, Method, Named, Samples, TestResult, Tester};
use crate::theory::{Calculus, Claim};

macro_rules! testers {
    ($($name:ident,)*) => {
        $(mod $name;)*
        const BUILDERS: &[fn(&Calculus) -> Option<Box<dyn Tester>>] = &[$($name::build),*];
    };
}

testers! {
    finite_models,
    evaluation,
}

/// The first that suits a theory, whatever its lemmas. It is built when first needed.
pub struct Testers {
    calculus: Arc<Calculus>,
    built: OnceLock<Option<Box<dyn Tester>>>,
}

impl Testers {
    pub fn new(calculus: Arc<Calculus>) -> Self {
        Testers { calculus, built: OnceLock::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.chosen().is_none()
    }

    pub fn method(&self) -> Option<Method> {
        self.chosen().map(Tester::method)
    }

    pub fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult {
        self.chosen().map_or(TestResult::Unknown, |tester| tester.test(env, claim, effort))
    }

    pub fn refute(&self, env: &Env, claim: &Claim) -> bool {
        self.test(env, claim, Effort::Quick) == TestResult::Failed
    }

    pub fn counterexample(&self, env: &Env, claim: Named) -> Option<String> {
        self.chosen()?.counterexample(&self.calculus, env, claim)
    }

    pub fn hunt(
        &self,
        env: &Env,
        claim: Named,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<String> {
        self.chosen()?.hunt(&self.calculus, env, claim, goes_on)
    }

    pub fn values(
        &self,
        env: &Env,
        variables: &[Term],
        typed: (Term, Term),
        cases: &[u32],
    ) -> Samples {
        self.chosen().map(|tester| tester.values(env, variables, typed, cases)).unwrap_or_default()
    }

    /// A hash of all its [`Self::values`]. Equal terms share it, unless one is too slow to evaluate.
    pub fn fingerprint(&self, env: &Env, variables: &[Term], term: Term, ty: Term) -> Option<u64> {
        let Samples { values, .. } =
            self.values(env, variables, (term, ty), &Vec::from_iter(0..CASES));
        (!values.is_empty()).then(|| FxBuildHasher.hash_one(values))
    }

    fn chosen(&self) -> Option<&dyn Tester> {
        let build = || {
            // Finite models take a moment to find, and a program that can be evaluated needs none.
            let is_program = !self.calculus.signature().program().datatypes().is_empty();
            let evaluating = is_program.then(|| evaluation::build(&self.calculus)).flatten();
            let evaluating = evaluating.filter(|tester| tester.method() == Method::Evaluation);
            evaluating.or_else(|| BUILDERS.iter().find_map(|build| build(&self.calculus)))
        };
        self.built.get_or_init(build).as_deref()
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
