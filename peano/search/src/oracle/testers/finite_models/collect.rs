//! Collecting a few models that refute different things, within a fixed number of steps.

use peano_kernel::Env;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::backtrack::Backtracker;
use super::compile::Compiler;
use super::language::{Domain, Expr, Language, TRUTH};
use super::model::FiniteModel;
use super::probes::Probes;
use crate::theory::Calculus;

const MAX_SIZE: u32 = 6;
/// Of one attempt at one choice of sizes, and of all attempts together.
const STEPS_PER_ATTEMPT: u64 = 6_000_000;
const STEPS_IN_ALL: u64 = 120_000_000;
/// Of getting all attempts ready.
const STEPS_TO_PREPARE: u64 = 40_000_000;
const ATTEMPTS: usize = 4;
const MODELS_PER_SIZES: usize = 8;
const MAX_SORTS_ALONE: usize = 16;

/// Smallest first. Each has been checked against every premise.
pub fn collect_models(calculus: &Calculus, env: &Env, language: &Language) -> Vec<FiniteModel> {
    let mut found = Vec::new();
    let Some(premises) = compile_premises(calculus, env, language) else { return found };
    let mut rng = Pcg64Mcg::seed_from_u64(0);
    let (mut probes, mut steps_left) = (Probes::new(language, &mut rng), STEPS_IN_ALL);
    let mut to_prepare = STEPS_TO_PREPARE;
    for sizes in size_choices(language.domains.iter().filter(|k| k.0 == Domain::Sort).count()) {
        if to_prepare == 0 {
            break;
        }
        let backtracker = FiniteModel::empty(language, &sizes)
            .and_then(|m| Backtracker::new(language, &premises, m, &mut to_prepare));
        let Some(mut backtracker) = backtracker else { continue };
        let first = found.len();
        for _ in 0..ATTEMPTS {
            // Each attempt starts elsewhere, and gets its share of the places.
            let full = (found.len() + MODELS_PER_SIZES / 2).min(first + MODELS_PER_SIZES);
            let mut meet = |model: &FiniteModel| {
                let holds = |premise| model.value(premise, &mut Vec::new()).is_ok_and(|v| v == 1);
                let is_unlike =
                    found.len() < first + MODELS_PER_SIZES / 2 && probes.is_unlike(model);
                if (probes.refine(model) || is_unlike) && premises.iter().all(holds) {
                    found.push(model.clone());
                }
                if found.len() < full { probes.cost() } else { STEPS_PER_ATTEMPT }
            };
            let steps = STEPS_PER_ATTEMPT.min(steps_left);
            let spent = backtracker.search(steps, &mut rng, &mut meet);
            steps_left -= spent;
            if spent < steps || found.len() == first + MODELS_PER_SIZES {
                break;
            }
        }
    }
    found
}

/// `None` if one cannot be interpreted, and so could not be checked.
fn compile_premises(calculus: &Calculus, env: &Env, language: &Language) -> Option<Vec<Expr>> {
    let is_symmetry = |term| calculus.equality().is_some_and(|e| e.symm == term);
    let is_proof = |term| calculus.signature.declaration_of(term).is_none_or(|d| d.is_proof);
    let rules =
        calculus.premise_rules().filter(|rule| !is_symmetry(rule.term) && is_proof(rule.term));
    let mut compiler = Compiler::new(language, env, &[])?;
    rules.map(|rule| compiler.compile(rule.telescope.after(0).term, TRUTH)).collect()
}

/// For each size: each of the last sorts alone at it and the others at two, then all sorts at it.
fn size_choices(sorts: usize) -> Vec<Vec<u32>> {
    let mut choices: Vec<Vec<u32>> = Vec::new();
    for size in 2..=MAX_SIZE {
        let alone = |large| (0..sorts).map(|sort| if sort == large { size } else { 2 }).collect();
        for choice in (0..sorts).rev().take(MAX_SORTS_ALONE).map(alone).chain([vec![size; sorts]]) {
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
    }
    choices
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, engine};

    #[test]
    fn models_come_smallest_first_and_satisfy_the_premises() {
        let calculus = engine(NAT).calculus;
        let mut env = calculus.workspace();
        let language = Language::new(&calculus, &mut env);
        let models = collect_models(&calculus, &env, &language);
        let mut sizes: Vec<_> = models.iter().map(|model| model.sizes[1]).collect();
        sizes.dedup();
        assert_eq!(sizes, [2, 3, 4, 5, 6]);
        for FiniteModel { sizes, cells, .. } in models {
            let (size, zero) = (sizes[1] as usize, cells[0] as usize);
            assert!((0..size).all(|a| cells[1 + size + a * size + zero] as usize == a));
        }
    }

    #[test]
    fn each_sort_grows_alone_before_all_do() {
        assert_eq!(size_choices(2)[..4], [[2, 2], [2, 3], [3, 2], [3, 3]]);
    }
}
