//! Small finite models of a theory's premises. What fails in one does not follow from them.

mod describe;
mod finder;
mod language;
mod model;
mod probes;

use std::hash::{Hash, Hasher};

use peano_kernel::{Env, Term};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHasher;

use finder::Finder;
use language::{Compiler, Expr, Kind, Language, TRUTH};
use model::Model;
use probes::Probes;

use crate::calculus::Calculus;
use crate::claim::Claim;

const MAX_SIZE: u32 = 6;
/// Of one attempt at one choice of sizes, and of all attempts together.
const STEPS_PER_ATTEMPT: u64 = 6_000_000;
const STEPS_IN_ALL: u64 = 120_000_000;
const ATTEMPTS: usize = 4;
const MODELS_PER_SIZES: usize = 8;
/// A model is not asked about a claim whose one instance would take more steps.
const MAX_CLAIM_COST: u64 = 20_000;
/// How many assignments of its variables a claim is tried on, in each model.
pub const QUICK: u64 = 128;
pub const THOROUGH: u64 = 2048;

pub struct Models {
    language: Language,
    /// Smallest first.
    found: Vec<Model>,
}

pub enum Verdict {
    /// In this model, with these values for the claim's variables.
    Refuted(usize, Vec<u32>),
    /// Its hypotheses never held together.
    Vacuous,
    Survives,
    /// No model can interpret it.
    Undecided,
}

impl Models {
    pub(crate) fn find(calculus: &Calculus) -> Self {
        let mut env = calculus.workspace();
        let mut models = Models { language: Language::new(calculus, &mut env), found: Vec::new() };
        let Some(premises) = models.compile_premises(calculus, &env) else { return models };
        let Models { language, found } = &mut models;
        let mut rng = Pcg64Mcg::seed_from_u64(0);
        let (mut probes, mut steps_left) = (Probes::new(language, &mut rng), STEPS_IN_ALL);
        for sizes in size_choices(language.kinds.iter().filter(|k| k.0 == Kind::Sort).count()) {
            let finder =
                Model::empty(language, &sizes).and_then(|m| Finder::new(language, &premises, m));
            let Some(mut finder) = finder else { continue };
            let first = found.len();
            for _ in 0..ATTEMPTS {
                // Each attempt starts elsewhere, and gets its share of the places.
                let full = (found.len() + MODELS_PER_SIZES / 2).min(first + MODELS_PER_SIZES);
                let mut meet = |model: &Model| {
                    let holds =
                        |premise| model.value(premise, &mut Vec::new()).is_ok_and(|v| v == 1);
                    let is_unlike =
                        found.len() < first + MODELS_PER_SIZES / 2 && probes.is_unlike(model);
                    if (probes.refine(model) || is_unlike) && premises.iter().all(holds) {
                        found.push(model.clone());
                    }
                    if found.len() < full { probes.cost() } else { STEPS_PER_ATTEMPT }
                };
                let steps = STEPS_PER_ATTEMPT.min(steps_left);
                let spent = finder.search(steps, &mut rng, &mut meet);
                steps_left -= spent;
                if spent < steps || found.len() == first + MODELS_PER_SIZES {
                    break;
                }
            }
        }
        models
    }

    /// `None` if one cannot be interpreted, and so could not be checked.
    fn compile_premises(&self, calculus: &Calculus, env: &Env) -> Option<Vec<Expr>> {
        let is_symmetry = |term| calculus.equality().is_some_and(|e| e.symm == term);
        let is_proof = |term| calculus.signature.declaration_of(term).is_none_or(|d| d.is_proof);
        let rules =
            calculus.premise_rules().filter(|rule| !is_symmetry(rule.term) && is_proof(rule.term));
        let mut compiler = Compiler::new(&self.language, env, &[])?;
        rules.map(|rule| compiler.compile(rule.telescope.after(0).term, TRUTH)).collect()
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    pub(crate) fn refutes(&self, env: &Env, claim: &Claim) -> bool {
        matches!(self.judge(env, claim, QUICK), Verdict::Refuted(..))
    }

    /// Tries all assignments of the claim's variables in each model, or `effort` random ones.
    pub(crate) fn judge(&self, env: &Env, claim: &Claim, effort: u64) -> Verdict {
        let variables = claim.variables(env);
        let Some(mut compiler) = Compiler::new(&self.language, env, &variables) else {
            return Verdict::Undecided;
        };
        let parts: Option<Vec<Expr>> =
            claim.parts().map(|part| compiler.compile(part, TRUTH)).collect();
        let Some((goal, hypotheses)) = parts.as_ref().and_then(|parts| parts.split_last()) else {
            return Verdict::Undecided;
        };
        let (mut verdict, mut rng) = (Verdict::Undecided, Pcg64Mcg::seed_from_u64(0));
        for (number, model) in self.found.iter().enumerate() {
            if hypotheses.iter().chain([goal]).any(|part| model.cost(part) > MAX_CLAIM_COST) {
                continue;
            }
            if matches!(verdict, Verdict::Undecided) {
                verdict = Verdict::Vacuous;
            }
            let sizes: Vec<u32> = compiler.slots.iter().map(|&kind| model.sizes[kind]).collect();
            let count = sizes.iter().fold(1u64, |all, &size| all.saturating_mul(size as u64));
            let mut slots = vec![0; sizes.len()];
            for _ in 0..count.min(effort) {
                let mut holds = |part| model.value(part, &mut slots).is_ok_and(|value| value == 1);
                if hypotheses.iter().all(&mut holds) {
                    if !holds(goal) {
                        return Verdict::Refuted(number, slots);
                    }
                    verdict = Verdict::Survives;
                }
                for (slot, &size) in slots.iter_mut().zip(&sizes) {
                    *slot =
                        if count > effort { rng.random_range(0..size) } else { (*slot + 1) % size };
                    if count <= effort && *slot > 0 {
                        break;
                    }
                }
            }
        }
        verdict
    }

    /// A hash of the values of `term`, of type `ty`, under fixed assignments to `variables`.
    pub(crate) fn fingerprint(
        &self,
        env: &Env,
        variables: &[Term],
        term: Term,
        ty: Term,
    ) -> Option<u64> {
        const ASSIGNMENTS: usize = 160;
        let mut compiler = Compiler::new(&self.language, env, variables)?;
        let kind = compiler.kind_of(ty)?;
        let expr = compiler.compile(term, kind)?;
        let (mut hasher, mut rng) = (FxHasher::default(), Pcg64Mcg::seed_from_u64(0));
        let mut slots = vec![0; variables.len()];
        for model in self.found.iter().rev().cycle().take(ASSIGNMENTS) {
            for (slot, &kind) in slots.iter_mut().zip(&compiler.slots) {
                *slot = rng.random_range(0..model.sizes[kind]);
            }
            (kind, model.value(&expr, &mut slots).ok()?).hash(&mut hasher);
        }
        (!self.found.is_empty()).then(|| hasher.finish())
    }
}

/// For each size: each sort alone at that size and the others at two, then all sorts at it.
fn size_choices(sorts: usize) -> Vec<Vec<u32>> {
    let mut choices: Vec<Vec<u32>> = Vec::new();
    for size in 2..=MAX_SIZE {
        let alone = |large| (0..sorts).map(|sort| if sort == large { size } else { 2 }).collect();
        for choice in (0..sorts).rev().map(alone).chain([vec![size; sorts]]) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    choices
}
