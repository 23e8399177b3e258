//! The statements of a function's rules.

use peano_kernel::{Env, Equality, Term};

use super::branch::Branch;
use super::calls::Leaf;
use crate::signature::Function;
use crate::tactic::{Equation, Terms};

/// Its equation, under its guards. For a test, the two directions of its `iff`.
pub fn branch_rules(
    env: &mut Env,
    equality: &Equality,
    function: Term,
    branch: &Branch,
) -> Vec<Term> {
    let left = branch.left(env, function);
    let equation = Equation::between(env, left, branch.right).term(env, equality);
    let bodies = match branch.proposition {
        Some(proposition) => vec![env.pi(proposition, equation), env.pi(equation, proposition)],
        None => {
            let guards = equations(env, equality, &branch.guards);
            vec![env.arrows(&guards, equation)]
        }
    };
    bodies.into_iter().map(|body| env.foralls(&branch.variables, body)).collect()
}

/// For each function of the group, that what holds at every leaf, given that it holds at the leaf's
/// calls, holds of all arguments.
pub fn induction_principles(
    env: &mut Env,
    equality: &Equality,
    group: &[Function],
    leaves: &[Leaf],
) -> Vec<Term> {
    let predicate = |function: &Function| env.foralls(&function.parameters, Env::PROP);
    let predicates: Vec<Term> = group.iter().map(predicate).collect();
    // A tree's variables are never predicates of this kind and number at once.
    let motives = env.locals_from(1 << 20, &predicates);
    let case = |leaf: &Leaf| {
        let situation = &leaf.situation;
        let mut premises = equations(env, equality, &situation.facts);
        premises.extend(
            leaf.calls.iter().map(|call| env.apps(motives[call.function], &call.arguments)),
        );
        let conclusion = env.apps(motives[leaf.function], &situation.arguments);
        let mut variables = Vec::new();
        for &term in
            situation.arguments.iter().chain(situation.facts.iter().map(|(_, value)| value))
        {
            env.collect_locals(term, &mut variables);
        }
        let body = env.arrows(&premises, conclusion);
        env.foralls(&variables, body)
    };
    let cases: Vec<Term> = leaves.iter().map(case).collect();
    let principle = |(function, &motive): (&Function, &Term)| {
        let holds = env.apps(motive, &function.parameters);
        let conclusion = env.foralls(&function.parameters, holds);
        let body = env.arrows(&cases, conclusion);
        env.foralls(&motives, body)
    };
    group.iter().zip(&motives).map(principle).collect()
}

fn equations(env: &mut Env, equality: &Equality, pairs: &[(Term, Term)]) -> Vec<Term> {
    pairs
        .iter()
        .map(|&(left, right)| Equation::between(env, left, right).term(env, equality))
        .collect()
}
