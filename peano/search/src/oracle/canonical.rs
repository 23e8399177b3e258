//! One way to write a law, so that it is known when it is met again.

use peano_kernel::{Env, Term};
use peano_syntax::Equation;

use crate::theory::{Calculus, Claim};

/// With its variables in order of first use, and the simpler side of its conclusion on the right.
pub fn canonical(calculus: &Calculus, env: &mut Env, mut claim: Claim) -> Term {
    let statement = claim.close(env);
    if let Some(equality) = calculus.equality()
        && let Some(sides) = Equation::of(env, equality, claim.goal)
        && calculus.reasoner(env, &calculus.lemmas, false).is_backwards(statement)
    {
        claim.goal = sides.flipped().term(env, equality);
        return claim.close(env);
    }
    statement
}

pub fn canonical_text(calculus: &Calculus, env: &mut Env, statement: Term) -> String {
    let claim = Claim::open(env, statement);
    let statement = canonical(calculus, env, claim);
    calculus.show(env, statement)
}
