//! The instances of a claim's quantified hypotheses that speak of its own terms. Only once a
//! hypothesis shares a term with the goal can both be generalised at that term.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Clause, Lemmas, Signature, Terms, Values, distinct_arguments};

use crate::theory::Claim;

/// Of one hypothesis.
const MAX_INSTANCES: usize = 3;
const MAX_SUBTERMS: usize = 128;

/// `claim` with each quantified hypothesis replaced by such instances.
pub fn with_instances(env: &mut Env, signature: &Signature, claim: &Claim) -> Claim {
    let is_rule = |env: &Env, hypothesis| matches!(env.node(hypothesis), Node::Pi(..));
    let (rules, mut hypotheses): (Vec<Term>, Vec<Term>) =
        claim.hypotheses.iter().partition(|&&each| is_rule(env, each));
    let subterms =
        distinct_arguments(env, [claim.goal].into_iter().chain(hypotheses.clone()), MAX_SUBTERMS);
    let (variables, known) = (claim.variables(env), hypotheses.clone());
    for rule in rules {
        let clause = signature.clause(env, rule, rule);
        let mut instances = Vec::new();
        for values in matches(env, &clause, &subterms) {
            let found = instance(env, &clause, values, &variables, &known);
            instances
                .extend(found.filter(|new| !instances.contains(new) && !hypotheses.contains(new)));
        }
        hypotheses.extend(instances.into_iter().take(MAX_INSTANCES));
    }
    Claim { hypotheses, goal: claim.goal }
}

/// What the lemmas say of the value of `call`, such as that a list is as long as its reverse. A
/// variable in its place may be assumed to be such a value, as in ACL2's generalisation rules.
pub fn known_of(env: &mut Env, lemmas: &Lemmas, call: Term) -> Vec<Term> {
    let mut known = Vec::new();
    for clause in lemmas.clauses().filter(|clause| clause.premises.is_empty()) {
        let sides = env.spine(clause.conclusion.term).1;
        let mut inner = sides.iter().flat_map(|&side| env.spine(side).1);
        let values = inner.find_map(|pattern| {
            let mut values = clause.no_values();
            let fits = env.head(pattern) == env.head(call)
                && clause.part(pattern).fits(env, call, &mut values);
            (fits && values.iter().all(Option::is_some)).then_some(values)
        });
        known.extend(values.and_then(|values| clause.conclusion.filled(env, &values)));
    }
    known.retain(|&fact| env.is_proposition(fact));
    known.truncate(MAX_INSTANCES);
    known
}

/// The ways in which a call in the conclusion of `clause` is among `subterms`, the largest first.
fn matches(env: &Env, clause: &Clause, subterms: &[Term]) -> Vec<Values> {
    let (mut calls, mut found) = (env.spine(clause.conclusion.term).1.to_vec(), Vec::new());
    let mut next = 0;
    while let Some(&call) = calls.get(next).filter(|_| next < MAX_SUBTERMS) {
        next += 1;
        let (head, arguments) = env.spine(call);
        calls.extend(arguments.iter().copied());
        if !arguments.is_empty() && env.loose(head) == 0 {
            found.extend(subterms.iter().filter_map(|&subterm| {
                let mut values = clause.no_values();
                clause.part(call).fits(env, subterm, &mut values).then_some(values)
            }));
        }
    }
    found
}

/// Conditions that are `known` are left out. A variable that is still open is the last of its type.
fn instance(
    env: &mut Env,
    clause: &Clause,
    mut values: Values,
    variables: &[Term],
    known: &[Term],
) -> Option<Term> {
    for &premise in &clause.premises {
        let fitted = known.iter().find_map(|&fact| {
            let mut extended = values.clone();
            clause.input(premise).fits(env, fact, &mut extended).then_some(extended)
        });
        values = fitted.unwrap_or(values);
    }
    for input in (0..values.len()).filter(|input| !clause.premises.contains(input)) {
        let has_type = |&variable: &Term| env.type_of_local(variable) == clause.inputs[input];
        values[input] = Some(values[input].or(variables.iter().copied().rfind(has_type))?);
    }
    let conditions =
        clause.premises.iter().map(|&premise| clause.input(premise).filled(env, &values));
    let mut conditions: Vec<Term> = conditions.collect::<Option<_>>()?;
    conditions.retain(|condition| !known.contains(condition));
    let conclusion = clause.conclusion.filled(env, &values)?;
    let whole = env.arrows(&conditions, conclusion);
    env.is_proposition(whole).then_some(whole)
}
