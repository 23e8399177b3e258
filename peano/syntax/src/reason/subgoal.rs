//! A goal with its inputs introduced. All its terms are in normal form.

use peano_kernel::{Env, Node, Term};

use crate::signature::Signature;
use crate::tactic::Terms;

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub claim: Term,
    pub proof: Term,
}

#[derive(Clone, Debug)]
pub struct Subgoal {
    pub statement: Term,
    /// The locals of its variables and hypotheses, in the order of the statement.
    pub(super) inputs: Vec<Term>,
    pub variables: Vec<Term>,
    pub hypotheses: Vec<Fact>,
    pub conclusion: Term,
    /// No local that it holds has this number or a higher one.
    pub free: u32,
}

/// The local that stands for a proof of `claim`. It is the same however and whenever the claim
/// became known, so states that differ only in the order of their facts can share a proof.
pub fn assumption(env: &mut Env, claim: Term) -> Term {
    env.local(0, claim)
}

impl Subgoal {
    pub fn open(env: &mut Env, signature: &Signature, statement: Term) -> Self {
        Subgoal::open_from(env, signature, statement, env.locals(statement).max(1))
    }

    /// Its variables are numbered from `free`.
    pub(crate) fn open_from(
        env: &mut Env,
        signature: &Signature,
        statement: Term,
        mut free: u32,
    ) -> Self {
        let (mut inputs, mut variables, mut hypotheses) = (Vec::new(), Vec::new(), Vec::new());
        // Each part is filled once, so that many inputs do not make opening quadratic.
        let fill = |env: &mut Env, inputs: &[Term], part| {
            env.replace_loose(part, |_, index, _| inputs[inputs.len() - 1 - index as usize])
        };
        let mut rest = statement;
        while let Node::Pi(domain, body) = env.node(rest) {
            let claim = fill(env, &inputs, domain);
            if signature.is_type_of_values(env, claim) || env.has_bound(body, 0) {
                variables.push(env.local(free, claim));
                inputs.extend(variables.last());
                free += 1;
            } else {
                let proof = assumption(env, claim);
                hypotheses.push(Fact { claim, proof });
                inputs.push(proof);
            }
            rest = body;
        }
        Subgoal {
            statement,
            conclusion: fill(env, &inputs, rest),
            inputs,
            variables,
            hypotheses,
            free,
        }
    }

    pub fn inputs(&self) -> &[Term] {
        &self.inputs
    }

    pub fn claims(&self) -> Vec<Term> {
        self.hypotheses.iter().map(|fact| fact.claim).collect()
    }

    /// The statement that `conclusion` follows from `claims`, for those of `variables` that occur.
    /// Also gives those.
    pub fn close(
        env: &mut Env,
        variables: &[Term],
        claims: &[Term],
        conclusion: Term,
    ) -> (Term, Vec<Term>) {
        let mut present = Vec::new();
        claims.iter().chain([&conclusion]).for_each(|&part| env.collect_locals(part, &mut present));
        let kept: Vec<Term> =
            variables.iter().copied().filter(|each| present.contains(each)).collect();
        let bind = |env: &mut Env, part, scope: usize, depth: usize| {
            env.replace(part, &mut |env, inner, binders| match env.node(inner) {
                _ if env.locals(inner) == 0 => Some(inner),
                Node::Local(..) => {
                    Some(match kept[..scope].iter().position(|&each| each == inner) {
                        Some(place) => env.bound((depth - 1 - place) as u32 + binders),
                        None => inner,
                    })
                }
                _ => None,
            })
        };
        let mut statement = bind(env, conclusion, kept.len(), kept.len() + claims.len());
        for (place, &claim) in claims.iter().enumerate().rev() {
            let domain = bind(env, claim, kept.len(), kept.len() + place);
            statement = env.pi(domain, statement);
        }
        for (place, &variable) in kept.iter().enumerate().rev() {
            let domain = bind(env, env.type_of_local(variable), place, place);
            statement = env.pi(domain, statement);
        }
        (statement, kept)
    }
}
