//! The proof that replacing equals at one position is sound.

use peano_kernel::{Env, Equality, Error, Term};

use super::equation::Equation;
use super::position::{Path, replace_at, subterm_at};

/// A proved equation, used at one position of a goal.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub equation: Equation,
    pub proof: Term,
    pub path: Path,
}

impl Rewrite {
    /// Either side may stand at the position in `goal`. Gives the goal with the other side there,
    /// and a function from its proofs to proofs of `goal`.
    pub fn carry_out(
        &self,
        env: &mut Env,
        equality: &Equality,
        goal: Term,
    ) -> Result<(Term, Term), Error> {
        let Equation { ty, left, right } = self.equation;
        let (old, new, new_is_old) = if subterm_at(env, goal, &self.path) == left {
            (left, right, env.apps(equality.symm, &[ty, left, right, self.proof]))
        } else {
            (right, left, self.proof)
        };
        let body = replace_at(env, goal, &self.path, |env, binders| env.bound(binders));
        let motive = env.lam(ty, body);
        let transport = env.apps(equality.subst, &[ty, new, old, motive, new_is_old]);
        let rewritten = env.app(motive, new);
        Ok((env.normalise(rewritten)?, transport))
    }
}
