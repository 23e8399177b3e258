//! Testing claims in the term model.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use peano_kernel::{Env, Term};
use rustc_hash::FxBuildHasher;

use super::code::{Choice, Routine, SortId, Ty};
use super::compile::Compiler;
use super::describe::describe;
use super::explore::{Explorer, Strategy, Tally};
use super::machine::Machine;
use super::model::Model;
use super::narrowing::{Order, Plan};
use super::premises::Premises;
use super::query::{Query, Scope};
use crate::oracle::tester::{Effort, Method, Named, Samples, TestResult, Tester};
use crate::theory::{Calculus, Claim};

/// Each strategy, with its steps in all and in one case.
type Schedule = [(Strategy, u64, u64)];

const QUICK: &Schedule = &[(Strategy::BySize, 3_500, 2_500), (Strategy::Random(7), 8_500, 3_000)];
const THOROUGH: &Schedule = &[
    (Strategy::BySize, 150_000, 50_000),
    (Strategy::Random(7), 100_000, 10_000),
    (Strategy::Random(16), 100_000, 20_000),
];
/// These take turns for as long as the caller waits.
const PERSISTENT: &Schedule = &[
    (Strategy::BySize, 400_000, 20_000),
    (Strategy::BySize, 100_000, 2_000_000),
    (Strategy::ByDepth(2), 200_000, 200_000),
    (Strategy::Random(8), 100_000, 20_000),
    (Strategy::Random(24), 100_000, 50_000),
    (Strategy::Random(200), 50_000, 200_000),
];
const STEPS_PER_VALUE: u64 = 6_000;

struct Evaluation {
    model: Model,
    premises: Premises,
}

pub fn build(calculus: &Calculus) -> Option<Box<dyn Tester>> {
    calculus.signature.roles(&calculus.env).has_sorts().then_some(())?;
    let model = Model::new(calculus)?;
    let premises = Premises::new(&model, &calculus.signature)?;
    Some(Box::new(Evaluation { model, premises }))
}

impl Evaluation {
    /// The explorer that holds a failure, or else what the cases showed.
    fn explore<'a>(
        &'a self,
        query: &'a Query,
        schedule: &Schedule,
        is_free: &dyn Fn(Choice) -> bool,
    ) -> Result<TestResult, Box<Explorer<'a>>> {
        let (mut has_passed, mut could_not_tell, mut has_doubt) = (false, false, false);
        for &(strategy, steps, steps_per_case) in schedule {
            let mut explorer = Explorer::new(&self.model, query, strategy, steps_per_case);
            if explorer.finds_failure(steps, is_free) {
                return Err(Box::new(explorer));
            }
            has_passed |= explorer.tally.has_passed;
            could_not_tell |= explorer.tally.could_not_tell;
            has_doubt |= explorer.tally.has_doubt;
            if explorer.tally.is_exhausted {
                break;
            }
        }
        Ok(match (has_doubt, has_passed, could_not_tell) {
            (false, true, _) => TestResult::Passed,
            (false, false, false) => TestResult::Vacuous,
            _ => TestResult::Unknown,
        })
    }

    /// The term as a routine of `variables`, with their types and its own sort.
    fn compiled(
        &self,
        env: &Env,
        variables: &[Term],
        (term, ty): (Term, Term),
    ) -> Option<(Routine, Vec<Ty>, SortId)> {
        let mut compiler = Compiler::new(&self.model.language, env, variables);
        let types = variables.iter().map(|&local| compiler.ty(env.type_of_local(local)));
        let types: Vec<_> = types.collect::<Option<_>>()?;
        let (ty, body) = (compiler.ty(ty).filter(|ty| ty.arity == 0)?, compiler.term(term)?);
        Some((Routine { arity: types.len() as u32, slots: compiler.slots, body }, types, ty.sort))
    }

    /// Whether a counterexample may rely on it.
    fn is_certain(&self, choice: Choice) -> bool {
        choice != Choice::Instances && !self.premises.entangled.contains(&choice)
    }

    fn query(&self, env: &Env, claim: &Claim, scope: Scope) -> Option<Query> {
        Query::new(&self.model.language, env, claim, scope)
    }

    fn describe(&self, calculus: &Calculus, env: &Env, claim: Named, found: Explorer) -> String {
        let found = found.shrunk(&|choice| self.is_certain(choice));
        describe(&calculus.signature, env, claim, (&self.model.language.sorts, &found.machine.heap))
    }
}

impl Tester for Evaluation {
    fn method(&self) -> Method {
        if self.premises.are_verified { Method::Evaluation } else { Method::Sifting }
    }

    fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult {
        let Premises { conditions, conditioned, constrained, .. } = &self.premises;
        let schedule = if effort == Effort::Quick { QUICK } else { THOROUGH };
        let is_free = |choice| !constrained.contains(&choice);
        let Some(plain) = self.query(env, claim, Scope::Plain) else { return TestResult::Unknown };
        let found = match self.explore(&plain, schedule, &is_free) {
            Ok(result) => return result,
            Err(found) => found,
        };
        let mut choices = found.machine.heap.choices.iter();
        if !plain.is_partial && !choices.any(|(choice, _)| conditioned.contains(choice)) {
            return TestResult::Failed;
        }
        let Some(whole) = self.query(env, claim, Scope::Whole(conditions)) else {
            return TestResult::Unknown;
        };
        self.explore(&whole, schedule, &is_free).unwrap_or(TestResult::Failed)
    }

    fn counterexample(&self, calculus: &Calculus, env: &Env, claim: Named) -> Option<String> {
        self.premises.are_verified.then_some(())?;
        let query = self.query(env, claim.0, Scope::Whole(&self.premises.conditions))?;
        let found = self.explore(&query, THOROUGH, &|choice| self.is_certain(choice)).err()?;
        Some(self.describe(calculus, env, claim, *found))
    }

    fn hunt(
        &self,
        calculus: &Calculus,
        env: &Env,
        claim: Named,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Option<String> {
        self.premises.are_verified.then_some(())?;
        let forwards = self.query(env, claim.0, Scope::Whole(&self.premises.conditions))?;
        let backwards = self.query(env, claim.0, Scope::Backwards(&self.premises.conditions))?;
        let mut explorers = VecDeque::new();
        for &(strategy, steps, steps_per_case) in PERSISTENT {
            let explorer = |query| Explorer::new(&self.model, query, strategy, steps_per_case);
            explorers.push_back((explorer(&forwards), steps));
            explorers.extend(
                (!claim.0.hypotheses.is_empty()).then(|| (explorer(&backwards), steps / 2)),
            );
        }
        while let Some((mut explorer, steps)) = explorers.pop_front().filter(|_| goes_on()) {
            if explorer.finds_failure(steps, &|choice| self.is_certain(choice)) {
                return Some(self.describe(calculus, env, claim, explorer));
            }
            match explorer.tally {
                Tally { is_exhausted: false, .. } => explorers.push_back((explorer, steps)),
                Tally { could_not_tell: false, .. } => break,
                _ => {}
            }
        }
        None
    }

    fn values(&self, env: &Env, variables: &[Term], typed: (Term, Term), cases: &[u32]) -> Samples {
        let Some((routine, types, sort)) = self.compiled(env, variables, typed) else {
            return Samples::default();
        };
        let plan = |case: u32| {
            let plan =
                Strategy::Random([2, 4, 6, 8][case as usize % 4]).plan(case, STEPS_PER_VALUE);
            Plan { order: Order::Fixed, ..plan }
        };
        let (mut machine, mut samples, mut unknown) =
            (Machine::new(&self.model, plan(0)), Samples::default(), 0);
        for &case in cases {
            machine.start(&routine, &types, plan(case));
            let value = machine
                .normal_form()
                .map(|value| machine.heap.hash(&self.model.language.sorts, value));
            samples.steps += STEPS_PER_VALUE - machine.steps_left;
            samples.values.push(value.map(|value| FxBuildHasher.hash_one((sort, value))));
            unknown += usize::from(value.is_none());
            if unknown > cases.len() / 2 {
                return Samples { values: Vec::new(), ..samples };
            }
        }
        samples
    }
}
