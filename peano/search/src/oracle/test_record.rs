//! Quick tests within one search, each made once.

use std::hash::BuildHasher;
use std::sync::Arc;

use peano_kernel::Env;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tester::{Effort, TestResult};
use super::testers::Testers;
use crate::theory::Claim;

pub struct TestRecord {
    testers: Arc<Testers>,
    /// By a hash of its shape, so that a renaming counts as the same claim. A collision would only
    /// misguide a search.
    results: FxHashMap<u64, TestResult>,
}

impl TestRecord {
    pub fn new(testers: Arc<Testers>) -> Self {
        TestRecord { testers, results: FxHashMap::default() }
    }

    pub fn test(&mut self, env: &Env, claim: &Claim) -> TestResult {
        let key = FxBuildHasher.hash_one(claim.shape(env));
        *self.results.entry(key).or_insert_with(|| self.testers.test(env, claim, Effort::Quick))
    }
}
