//! Getting the kernel's word for a found proof, as a term and again from its script.

use peano_kernel::{Env, Term};
use peano_syntax::{Printer, kernel_message};
use serde::Serialize;

use super::derivation::Derivation;
use super::replay::{Summary, replay};
use super::script::{Line, script};
use crate::theory::Calculus;

/// A theorem whose term has passed the kernel, and whose printed script has been checked again.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub statement: String,
    pub script: Vec<Line>,
    #[serde(flatten)]
    pub summary: Summary,
}

/// `derivation` must prove the normal form of `statement` from no assumptions.
pub fn certify(
    calculus: &Calculus,
    env: &mut Env,
    statement: Term,
    derivation: &Derivation,
) -> Result<Proof, String> {
    let term = derivation.term(env);
    if let Err(error) = env.theorem(statement, term) {
        let reason = kernel_message(&mut Printer::new(env, calculus.signature()), error);
        return Err(format!("the kernel refused a found proof: {reason}"));
    }
    let (text, script) = (calculus.show(env, statement), script(calculus, env, derivation));
    if calculus.statement(env, &text).is_ok_and(|again| again != statement) {
        return Err(format!("{text} reads back as another statement"));
    }
    let moves = replay(calculus, env, &text, &Line::text(&script))
        .map_err(|error| format!("a printed proof of {text} does not check: {error}"))?;
    Ok(Proof { statement: text, script, summary: Summary::of(calculus, &moves) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{State, WEATHER, engine, searched};
    use crate::proof::extract::Solutions;
    use crate::tree::ROOT;

    #[test]
    fn the_kernel_takes_a_derivation_for_its_own_statement_only() {
        let mut graph = searched(WEATHER, "[rain -> wet]", 10).graph;
        graph.with_env(|graph, env| {
            let (calculus, solutions) = (&graph.mover.calculus, Solutions::of(graph));
            let derivation = solutions.derivation(graph, env, ROOT).unwrap();
            let proof = certify(calculus, env, derivation.goal, &derivation).unwrap();
            assert_eq!(Line::text(&proof.script), "intro h1 : rain.\napply soaks.\n");
            let other = calculus.statement(env, "[rain -> sun]").unwrap();
            let refusal = certify(calculus, env, other, &derivation).unwrap_err();
            assert!(refusal.starts_with("the kernel refused"), "{refusal}");
        });
    }

    #[test]
    fn an_open_assumption_is_no_proof() {
        let State { engine, mut mover, goal, .. } = State::posed(engine(WEATHER), "sun");
        let assumed = crate::theory::assumption(&mut mover.env, goal);
        let derivation = Derivation::known(&mut mover.env, goal, assumed);
        assert!(certify(&engine.calculus, &mut mover.env, goal, &derivation).is_err());
    }
}
