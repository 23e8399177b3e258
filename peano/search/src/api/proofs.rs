//! Proofs that come as text: checking them, and what they teach.

use peano_kernel::Node;
use peano_syntax::{Role, check_proof};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::engine::Engine;
use crate::encode::{Encoded, encode_choice};
use crate::moves::MoveSettings;
use crate::proof::{Lesson, Summary, lessons, replay, searched};

/// A statement in canonical form, and a script.
pub type ProofText = (String, String);

#[derive(Serialize)]
pub struct CheckedProof {
    #[serde(flatten)]
    pub summary: Summary,
    pub lessons: Vec<Lesson>,
}

/// The distinct choices that some proofs make, and for each proof the numbers of its own.
pub type Choices = (Vec<Encoded>, Vec<Vec<usize>>);

impl Engine {
    /// What each proof teaches, or why it is none.
    pub fn check_proofs(
        &self,
        proofs: &[ProofText],
        discount: f32,
    ) -> Vec<Result<CheckedProof, String>> {
        let (calculus, mut env) = (&self.calculus, self.calculus.workspace());
        let check = |(statement, script): &ProofText| {
            let moves = replay(calculus, &mut env, statement, script)?;
            let taught = searched(calculus, &mut env, &moves);
            let lessons = lessons(calculus, &mut env, taught, discount);
            Ok(CheckedProof { summary: Summary::of(calculus, &moves), lessons })
        };
        proofs.iter().map(check).collect()
    }

    /// The axioms and lemmas in a proof's term, in the theory's order. Its script does not name
    /// those that close a goal or meet a premise just as they stand.
    pub fn assumed_by(&self, (statement, script): &ProofText) -> Result<Vec<String>, String> {
        let (signature, env) = (self.calculus.signature(), &mut self.calculus.workspace());
        let statement = self.calculus.statement(env, statement).map_err(|e| e.to_string())?;
        let theorem = check_proof(env, signature, statement, script).map_err(|e| e.to_string())?;
        let (mut parts, mut waiting) = (FxHashSet::default(), vec![theorem.proof()]);
        while let Some(part) = waiting.pop() {
            if parts.insert(part)
                && let Node::App(a, b) | Node::Lam(a, b) | Node::Pi(a, b) = env.node(part)
            {
                waiting.extend([a, b]);
            }
        }
        let stated = signature.declarations().iter().filter(|it| it.role != Role::BuiltIn);
        let used = stated.filter(|it| it.is_proof && parts.contains(&it.constant));
        Ok(used.map(|it| it.name.clone()).collect())
    }

    /// Those steps of the proofs at which search would ask the network, each with its move.
    pub fn encode_proofs(
        &self,
        proofs: &[ProofText],
        settings: MoveSettings,
    ) -> Result<Choices, String> {
        let (calculus, mut mover) = (&self.calculus, self.mover(settings));
        let (mut choices, mut numbers, mut own) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (statement, script) in proofs {
            let moves = replay(calculus, &mut mover.env, statement, script)?;
            let steps = searched(calculus, &mut mover.env, &moves).iter().filter_map(|step| {
                let context: Vec<_> = step.context.entries.iter().map(|each| each.term()).collect();
                let key = (context, step.goal, step.kind.verb, step.results.clone());
                *numbers.entry(key).or_insert_with(|| {
                    let taken = Some((step.kind.effect, &step.results[..]));
                    let vocabulary = &self.vocabulary;
                    choices.push(encode_choice(
                        vocabulary,
                        &mut mover,
                        &step.context,
                        step.goal,
                        taken,
                    )?);
                    Some(choices.len() - 1)
                })
            });
            own.push(steps.collect());
        }
        Ok((choices, own))
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{NAT, ZERO_ADD, ZERO_ADD_PROOF, engine, settings};

    #[test]
    fn each_proof_is_checked_by_itself() {
        let proofs =
            [(ZERO_ADD.into(), "apply +_z.".into()), (ZERO_ADD.into(), ZERO_ADD_PROOF.into())];
        let checked = engine(NAT).check_proofs(&proofs, 0.5);
        assert!(checked[0].is_err());
        let values: Vec<_> =
            checked[1].as_ref().unwrap().lessons.iter().map(|it| it.value).collect();
        assert_eq!(values, [0.0625, 0.5, 0.25, 0.25, 0.25, 0.5]);
    }

    #[test]
    fn a_choice_that_two_proofs_make_is_encoded_once() {
        let proof = (ZERO_ADD.to_owned(), ZERO_ADD_PROOF.to_owned());
        let (choices, own) =
            engine(NAT).encode_proofs(&[proof.clone(), proof], settings().moves).unwrap();
        // The induction, the first intro of its step, and the first rewrite.
        assert_eq!(own, [[0, 1, 2], [0, 1, 2]]);
        assert_eq!([choices[0].target, choices[1].target], [Some(1), Some(0)]);
        assert!(choices[2].target.is_some());
    }

    #[test]
    fn an_axiom_that_meets_a_premise_counts_though_no_line_names_it() {
        let engine = engine(&format!("{} rains : rain.", crate::fixture::WEATHER));
        assert_eq!(
            engine.assumed_by(&("wet".into(), "apply soaks.".into())).unwrap(),
            ["soaks", "rains"]
        );
    }
}
