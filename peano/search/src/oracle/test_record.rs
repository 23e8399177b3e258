//! Quick tests within one search, each made once.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use rustc_hash::FxHashMap;

use super::tester::{Effort, TestResult};
use super::testers::Testers;
use crate::theory::Claim;

pub struct TestRecord {
    testers: Arc<Testers>,
    /// By the closed statement, so that a renaming counts as the same claim.
    results: FxHashMap<Term, TestResult>,
}

impl TestRecord {
    pub fn new(testers: Arc<Testers>) -> Self {
        TestRecord { testers, results: FxHashMap::default() }
    }

    pub fn test(&mut self, env: &mut Env, claim: &Claim) -> TestResult {
        let statement = claim.close(env);
        // The closed form is tested, so that the result does not depend on which renaming came first.
        *self.results.entry(statement).or_insert_with(|| {
            let claim = Claim::open(env, statement);
            self.testers.test(env, &claim, Effort::Quick)
        })
    }
}
