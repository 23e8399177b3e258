//! The interface of a tester, after QuickSpec (Smallbone, Johansson, Claessen and Algehed, "Quick
//! specifications for the busy programmer", 2017).

use peano_kernel::{Env, Term};

use crate::theory::{Calculus, Claim};

/// From the least informative to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestResult {
    /// The tester cannot interpret the claim.
    Unknown,
    /// Its hypotheses never held together.
    Vacuous,
    Passed,
    /// A case went against it.
    Failed,
}

impl TestResult {
    /// It was tested, and no case went against it.
    pub fn holds(self) -> bool {
        matches!(self, TestResult::Vacuous | TestResult::Passed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For the many claims within a search or a generalisation.
    Quick,
    Thorough,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    FiniteModels,
    Evaluation,
    /// Evaluation under premises that it cannot verify, so that it gives no counterexample.
    Sifting,
}

pub const CASES: u32 = 64;

#[derive(Default)]
pub struct Samples {
    /// For each assignment, a hash of a term's value and its type, unless that cannot be told. There
    /// are none if too many cannot.
    pub values: Vec<Option<u64>>,
    /// What finding them took, in steps of about ten nanoseconds.
    pub steps: u64,
}

/// A claim, and what its author calls some of its variables.
pub type Named<'a> = (&'a Claim, &'a [(Term, String)]);

/// Tries claims on cases. Its answers depend on nothing but the theory and their arguments.
pub trait Tester: Send + Sync {
    fn method(&self) -> Method;

    /// For sifting, where a mistake costs only a search. It may trust that the premises have a
    /// model, and that a hypothesis holds if the instances that it tries do.
    fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult;

    /// A case that is known to fail in a model of all the premises, as a person reads it. It costs
    /// as much as a thorough test.
    fn counterexample(&self, calculus: &Calculus, env: &Env, claim: Named) -> Option<String>;

    /// Looks further for a counterexample. Every few milliseconds it asks whether it `goes_on`,
    /// which decides only when it gives up.
    fn hunt(
        &self,
        _calculus: &Calculus,
        _env: &Env,
        _claim: Named,
        _goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<String> {
        None
    }

    /// The values of a term, given with its type, under the assignments to `variables` that have
    /// these numbers. Those are fixed, and below [`CASES`].
    fn values(&self, env: &Env, variables: &[Term], typed: (Term, Term), cases: &[u32]) -> Samples;
}

#[cfg(test)]
mod tests {
    use super::TestResult::{Failed, Passed, Unknown, Vacuous};

    #[test]
    fn a_failure_outranks_all_and_only_a_tested_claim_holds() {
        let results = [Unknown, Vacuous, Passed, Failed];
        assert!(results.is_sorted());
        assert_eq!(results.map(super::TestResult::holds), [false, true, true, false]);
    }
}
