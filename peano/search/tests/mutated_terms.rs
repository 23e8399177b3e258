//! Valid proof terms, changed at random. Whatever the kernel still accepts must be true.

use peano_kernel::{Env, Node, Term};
use peano_search::{Engine, Line, Lockstep, Policy, Settings};
use peano_syntax::{Document, Signature, Terms, check_proof};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

const LOGIC: &str = include_str!("../../../lemmata/theories/propositional-logic.p");
const NUMBERS: &str = include_str!("../../../lemmata/theories/nat-mul.p");
const MODULUS: u32 = 3;

/// The value of a term, with truth as 0 and 1 and numbers modulo 3; `None` if it is higher-order.
fn value(env: &Env, names: &Signature, term: Term, bound: &mut Vec<u32>) -> Option<u32> {
    let name = |term| names.declaration_of(term).map(|declaration| &*declaration.name);
    if let Node::Pi(domain, body) = env.node(term) {
        let range = match name(domain) {
            _ if domain == Env::PROP => 2,
            Some("nat") => MODULUS,
            _ => value(env, names, domain, bound)?,
        };
        let mut holds = 1;
        for member in 0..range {
            bound.push(member);
            let result = value(env, names, body, bound);
            bound.pop();
            holds &= result?;
        }
        return Some(holds);
    }
    let (head, arguments) = env.spine(term);
    if let Node::Bound(index) = env.node(term) {
        return Some(bound[bound.len() - 1 - index as usize]);
    }
    let arguments = &arguments[(name(head)? == "=") as usize..];
    let values: Option<Vec<u32>> = arguments.iter().map(|&a| value(env, names, a, bound)).collect();
    Some(match (name(head)?, &values?[..]) {
        ("false" | "z", []) => 0,
        ("not", [a]) => 1 - a,
        ("and", [a, b]) => a & b,
        ("or", [a, b]) => a | b,
        ("iff" | "=", [a, b]) => (a == b) as u32,
        ("s", [a]) => (a + 1) % MODULUS,
        ("+", [a, b]) => (a + b) % MODULUS,
        ("*", [a, b]) => a * b % MODULUS,
        _ => return None,
    })
}

fn parts(env: &Env, term: Term, found: &mut Vec<Term>) {
    found.push(term);
    if let Node::App(a, b) | Node::Lam(a, b) | Node::Pi(a, b) = env.node(term) {
        parts(env, a, found);
        parts(env, b, found);
    }
}

fn found_proofs(engine: &Engine, env: &mut Env) -> Vec<(Term, Term)> {
    let (calculus, mut sampler) = (&engine.calculus, engine.sampler(150, 30, 0, 0));
    while sampler.pending().next().is_some() {
        sampler.advance(None).unwrap();
    }
    let mut settings: Settings = serde_json::from_str(include_str!("settings.json")).unwrap();
    (settings.tree.expansions, settings.max_hindsight) = (40, 4);
    let statements = sampler.statements();
    let mut searches = Lockstep::new(engine.clone(), &statements, settings, Policy::Uniform);
    while !searches.is_done() {
        searches.advance(1);
    }
    let reports = searches.take_reports().into_iter();
    let proofs = reports.flat_map(|report| report.found.into_iter().chain(report.hindsight));
    let terms = proofs.map(|proof| {
        let statement = calculus.statement(env, &proof.statement).unwrap();
        let script = Line::text(&proof.script);
        (statement, check_proof(env, calculus.signature(), statement, &script).unwrap().proof())
    });
    terms.collect()
}

#[test]
fn accepted_mutants_are_true() {
    for source in [LOGIC, NUMBERS] {
        let theory = Document::from_text("theory", source).into_theory().unwrap();
        let engine = Engine::new(theory, None).unwrap();
        let calculus = &engine.calculus;
        let (mut env, mut rng) = (calculus.workspace(), Pcg64Mcg::seed_from_u64(0));
        let proofs = found_proofs(&engine, &mut env);
        let (mut new_theorems, mut false_claims) = (0, 0);
        for _ in 0..40_000 {
            let &(statement, proof) = proofs.choose(&mut rng).unwrap();
            let mut candidates = Vec::new();
            parts(&env, proof, &mut candidates);
            let [old, new] = [(); 2].map(|()| *candidates.choose(&mut rng).unwrap());
            let share = *[0.2, 0.8, 1.0].choose(&mut rng).unwrap();
            let [claimed, mutant] = [statement, proof].map(|term| {
                env.replace(term, &mut |_, part, _| {
                    (part == old && rng.random_bool(share)).then_some(new)
                })
            });
            for claim in [Ok(claimed), env.infer(mutant)].into_iter().flatten() {
                if !env.is_proposition(claim) {
                    continue;
                }
                let truth = value(&env, calculus.signature(), claim, &mut Vec::new());
                let is_accepted = env.theorem(claim, mutant).is_ok();
                assert!(!(is_accepted && truth == Some(0)), "a false statement was proved");
                new_theorems += (is_accepted && claim != statement && truth == Some(1)) as u32;
                false_claims += (truth == Some(0)) as u32;
            }
        }
        assert!(new_theorems > 100 && false_claims > 100, "{new_theorems} {false_claims}");
    }
}
