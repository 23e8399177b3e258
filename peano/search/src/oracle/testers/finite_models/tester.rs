//! Testing claims in the finite models.

use std::hash::BuildHasher;

use peano_kernel::{Env, Term};
use peano_syntax::{Datatype, Declaration, Role, Signature};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxBuildHasher;

use super::collect::collect_models;
use super::compile::Compiler;
use super::describe::describe;
use super::language::{Expr, Language, TRUTH};
use super::model::FiniteModel;
use crate::oracle::tester::{CASES, Effort, Method, Named, Samples, TestResult, Tester};
use crate::theory::{Calculus, Claim};

/// A model is not asked about a claim whose one instance would take more steps.
const MAX_CLAIM_COST: u64 = 20_000;
/// How many assignments of its variables a claim is tried on, in each model.
const QUICK_CASES: u64 = 128;
const THOROUGH_CASES: u64 = 2048;
/// A larger claim, in kernel nodes, gets fewer cases in proportion; and a huge one is not tested.
const USUAL_SIZE: u64 = 1024;
const MAX_SIZE: u64 = 1 << 16;
/// The steps of all cases in one model, which quantifiers can make many for a small claim.
const MAX_STEPS: u64 = 1 << 22;

struct FiniteModels {
    language: Language,
    found: Vec<FiniteModel>,
}

/// A model, and values for a claim's variables with which it is false there.
type Case<'a> = (&'a FiniteModel, Vec<u32>);

pub fn build(calculus: &Calculus) -> Option<Box<dyn Tester>> {
    suits(calculus.signature()).then_some(())?;
    let mut env = calculus.workspace();
    let language = Language::new(calculus, &mut env);
    let found = collect_models(calculus, &env, &language);
    (!found.is_empty()).then(|| Box::new(FiniteModels { language, found }) as Box<dyn Tester>)
}

/// A theory with integers or a recursive datatype has no finite model, and one with datatypes and no
/// axioms needs none.
fn suits(signature: &Signature) -> bool {
    let (program, datatypes) = (signature.program(), signature.program().datatypes());
    let is_recursive = |datatype: &Datatype| {
        let mut fields = datatype.constructors.iter().flat_map(|each| &each.fields);
        datatype.group.len() > 1 || fields.any(|&field| field == datatype.sort)
    };
    let ranges = datatypes.iter().map(|datatype| &datatype.declarations);
    let ranges = ranges.chain(program.functions().iter().map(|function| &function.declarations));
    let is_axiom = |(place, declared): (usize, &Declaration)| {
        declared.is_proof
            && declared.role == Role::Assumed
            && !ranges.clone().any(|range| range.contains(&place))
    };
    datatypes.is_empty()
        || (program.integers().is_none()
            && !datatypes.iter().any(is_recursive)
            && signature.declarations().iter().enumerate().any(is_axiom))
}

impl FiniteModels {
    /// Tries all assignments of the claim's variables in each model, or `cases` random ones.
    fn try_cases(&self, env: &Env, claim: &Claim, cases: u64) -> Result<TestResult, Case<'_>> {
        let size = claim.size(env) as u64;
        if size > MAX_SIZE {
            return Ok(TestResult::Unknown);
        }
        let (variables, cases) = (claim.variables(env), cases.min(cases * USUAL_SIZE / size));
        let Some(mut compiler) = Compiler::new(&self.language, env, &variables) else {
            return Ok(TestResult::Unknown);
        };
        let parts: Option<Vec<Expr>> =
            claim.parts().map(|part| compiler.compile(part, TRUTH)).collect();
        let Some((goal, hypotheses)) = parts.as_ref().and_then(|parts| parts.split_last()) else {
            return Ok(TestResult::Unknown);
        };
        let (mut result, mut rng) = (TestResult::Unknown, Pcg64Mcg::seed_from_u64(0));
        for model in &self.found {
            let costs = hypotheses.iter().chain([goal]).map(|part| model.cost(part));
            let cost: Option<u64> = costs.map(|it| (it <= MAX_CLAIM_COST).then_some(it)).sum();
            let Some(cost) = cost.filter(|&cost| cost <= MAX_STEPS) else { continue };
            let cases = cases.min(MAX_STEPS / cost);
            result = result.max(TestResult::Vacuous);
            let sizes: Vec<u32> =
                compiler.slots.iter().map(|&domain| model.sizes[domain]).collect();
            let count = sizes.iter().fold(1u64, |all, &size| all.saturating_mul(size as u64));
            let mut slots = vec![0; sizes.len()];
            for _ in 0..count.min(cases) {
                let mut holds = |part| model.value(part, &mut slots).is_ok_and(|value| value == 1);
                if hypotheses.iter().all(&mut holds) {
                    if !holds(goal) {
                        return Err((model, slots));
                    }
                    result = TestResult::Passed;
                }
                for (slot, &size) in slots.iter_mut().zip(&sizes) {
                    *slot =
                        if count > cases { rng.random_range(0..size) } else { (*slot + 1) % size };
                    if count <= cases && *slot > 0 {
                        break;
                    }
                }
            }
        }
        Ok(result)
    }
}

impl Tester for FiniteModels {
    fn method(&self) -> Method {
        Method::FiniteModels
    }

    fn test(&self, env: &Env, claim: &Claim, effort: Effort) -> TestResult {
        let cases = if effort == Effort::Quick { QUICK_CASES } else { THOROUGH_CASES };
        self.try_cases(env, claim, cases).unwrap_or(TestResult::Failed)
    }

    fn counterexample(&self, calculus: &Calculus, env: &Env, (claim, _): Named) -> Option<String> {
        let (model, values) = self.try_cases(env, claim, THOROUGH_CASES).err()?;
        Some(describe(calculus, env, claim, (&self.language, model), &values))
    }

    /// A case stands for several assignments, since one in a small model tells few terms apart.
    fn values(
        &self,
        env: &Env,
        variables: &[Term],
        (term, ty): (Term, Term),
        cases: &[u32],
    ) -> Samples {
        const ASSIGNMENTS: u32 = 160;
        let evaluate = || {
            let mut compiler = Compiler::new(&self.language, env, variables)?;
            let domain = compiler.domain_of(ty)?;
            let expr = compiler.compile(term, domain)?;
            let (mut hashes, mut rng) = (vec![0; cases.len()], Pcg64Mcg::seed_from_u64(0));
            let mut slots = vec![0; variables.len()];
            for (number, model) in (0..ASSIGNMENTS).zip(self.found.iter().rev().cycle()) {
                for (slot, &domain) in slots.iter_mut().zip(&compiler.slots) {
                    *slot = rng.random_range(0..model.sizes[domain]);
                }
                if let Some(place) = cases.iter().position(|&case| case == number % CASES) {
                    let value = model.value(&expr, &mut slots).ok()?;
                    hashes[place] = FxBuildHasher.hash_one((hashes[place], domain, value));
                }
            }
            Some(hashes.into_iter().map(Some).collect())
        };
        Samples {
            values: evaluate().unwrap_or_default(),
            steps: (env.size(term) as usize * cases.len()) as u64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, NAT, State, engine};

    #[test]
    fn claims_pass_fail_are_vacuous_or_cannot_be_told() {
        let engine = engine(NAT);
        for (statement, expected) in [
            (ADD_COMM, TestResult::Passed),
            ("[('a : nat) -> (= (+ 'a 'a) 'a)]", TestResult::Failed),
            ("[[('A : prop) -> 'A] -> (= z (s z))]", TestResult::Vacuous),
            ("[('t : type) -> ('a : 't) -> ('b : 't) -> (= 'a 'b)]", TestResult::Unknown),
        ] {
            let mut state = State::posed(engine.clone(), statement).introduced();
            let (_, env, claim) = state.parts();
            assert_eq!(engine.testers.test(env, &claim, Effort::Quick), expected, "{statement}");
        }
    }

    #[test]
    fn equal_terms_and_no_others_share_a_fingerprint() {
        let engine = engine(NAT);
        let agree = |statement| {
            let mut state = State::posed(engine.clone(), statement).introduced();
            let (sides, (_, env, claim)) = (state.sides(), state.parts());
            let of = |term| engine.testers.fingerprint(env, &claim.variables(env), term, sides.ty);
            of(sides.left).unwrap() == of(sides.right).unwrap()
        };
        assert!(agree(ADD_COMM) && !agree("[('a : nat) -> (= (+ 'a 'a) 'a)]"));
    }
}
