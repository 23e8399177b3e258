//! What all of an exploration shares: its terms, its account of work, and the laws so far.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::{Equation, Fact, Lemmas, Reasoner, Subgoal, Tactic};

use crate::oracle::{Effort, TestResult, Testers, canonical};
use crate::theory::{Calculus, Claim};

/// A unit of work takes a microsecond or two.
const STEPS_PER_UNIT: u64 = 128;
const QUICK_TEST_WORK: i64 = 100;
const THOROUGH_TEST_WORK: i64 = 2500;
const REWRITING_WORK: i64 = 3;
/// Rewrites beyond these, as when laws go round in circles, cost a unit each.
const USUAL_REWRITES: u32 = 256;

pub struct Pruner {
    pub calculus: Arc<Calculus>,
    testers: Arc<Testers>,
    pub env: Env,
    /// The premises, and the laws that passed their tests.
    laws: Lemmas,
    /// Canonical. To rewrite with one would word its own lemmas in terms of it.
    goals: Vec<Term>,
    /// It may be overdrawn a little.
    pub work_left: i64,
}

impl Pruner {
    pub fn new(calculus: Arc<Calculus>, testers: Arc<Testers>) -> Self {
        Pruner {
            env: calculus.workspace(),
            laws: calculus.lemmas.clone(),
            calculus,
            testers,
            goals: Vec::new(),
            work_left: 0,
        }
    }

    /// None if the tester cannot evaluate the term.
    pub fn values(
        &mut self,
        variables: &[Term],
        typed: (Term, Term),
        cases: &[u32],
    ) -> Vec<Option<u64>> {
        let samples = self.testers.values(&self.env, variables, typed, cases);
        self.work_left -= 1 + cases.len() as i64 / 4 + (samples.steps / STEPS_PER_UNIT) as i64;
        samples.values
    }

    /// Nothing if rewriting does not end.
    pub fn normal_form(&mut self, term: Term) -> Option<Term> {
        let mut reasoner = self.calculus.reasoner(&mut self.env, &self.laws, false);
        let normal = reasoner.normal_form(term);
        self.work_left -= REWRITING_WORK + excess(&reasoner);
        normal
    }

    pub fn claim(&mut self, hypotheses: &[Term], left: Term, right: Term) -> Claim {
        let equality = self.calculus.equality().expect("only theories with equality are explored");
        let goal = Equation::between(&mut self.env, left, right).term(&mut self.env, equality);
        Claim { hypotheses: hypotheses.to_vec(), goal }
    }

    pub fn passes(&mut self, claim: &Claim) -> bool {
        [(Effort::Quick, QUICK_TEST_WORK), (Effort::Thorough, THOROUGH_TEST_WORK)].into_iter().all(
            |(effort, work)| {
                let is_passed = self.testers.test(&self.env, claim, effort) == TestResult::Passed;
                self.work_left -= if is_passed { work } else { work / 4 };
                is_passed
            },
        )
    }

    /// What is left of `claim` once the laws so far have simplified it.
    fn remainder(&mut self, claim: &Claim) -> Vec<Term> {
        self.work_left -= 4 * REWRITING_WORK;
        let statement = claim.close(&mut self.env);
        simplified(&self.calculus, &mut self.env, (&self.laws, &mut self.work_left), statement)
            .unwrap_or_default()
    }

    /// Adopts what is left of `claim` and gives that, or nothing if it fails a test.
    pub fn consider(&mut self, claim: &Claim) -> Option<Vec<Term>> {
        let left = self.remainder(claim);
        (left.is_empty() || self.passes(claim)).then_some(())?;
        left.iter().for_each(|&statement| self.adopt(statement));
        Some(left)
    }

    /// It is never to become a law.
    pub fn add_goal(&mut self, statement: Term) {
        let claim = Claim::open(&mut self.env, statement);
        for left in self.remainder(&claim) {
            let form = self.canonical(left);
            self.goals.push(form);
        }
    }

    fn canonical(&mut self, statement: Term) -> Term {
        let claim = Claim::open(&mut self.env, statement);
        canonical(&self.calculus, &mut self.env, claim)
    }

    /// Makes `statement` a law, unless it is a goal or rewriting with it would not end.
    pub fn adopt(&mut self, statement: Term) {
        let form = self.canonical(statement);
        if self.goals.contains(&form) {
            return;
        }
        let mut laws = self.laws.clone();
        laws.add(&self.env, self.calculus.signature(), Fact { claim: statement, proof: statement });
        if simplified(&self.calculus, &mut self.env, (&laws, &mut self.work_left), statement)
            .is_some()
        {
            self.laws = laws;
        }
    }
}

fn simplified(
    calculus: &Calculus,
    env: &mut Env,
    (laws, work_left): (&Lemmas, &mut i64),
    statement: Term,
) -> Option<Vec<Term>> {
    let goal = Subgoal::open(env, calculus.signature(), statement);
    let mut reasoner = calculus.reasoner(env, laws, false);
    let taken = reasoner.take(&goal, &Tactic::Simplify);
    *work_left -= excess(&reasoner);
    Some(taken.ok()?.goals)
}

fn excess(reasoner: &Reasoner) -> i64 {
    reasoner.work_spent().saturating_sub(USUAL_REWRITES).into()
}
