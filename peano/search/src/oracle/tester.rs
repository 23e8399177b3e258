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
    /// It is false in a model of the premises, so it does not follow from them.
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

/// Tries claims on cases. Its answers depend on nothing but the theory and their arguments.
/// A claim that it refutes must fail in some model of the theory, so it is built only for a theory
/// that is known to have one.
pub trait Tester: Send + Sync {
    fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult;

    /// The case on which a thorough test fails, as a person reads it.
    fn counterexample(&self, calculus: &Calculus, env: &Env, claim: &Claim) -> Option<String>;

    /// A hash of the values of `term`, of type `ty`, under fixed assignments to `variables`.
    fn fingerprint(&self, env: &Env, variables: &[Term], term: Term, ty: Term) -> Option<u64>;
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
