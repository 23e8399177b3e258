//! A rule's type as its inputs and its conclusion.

use peano_kernel::{Env, Node, Term};

use super::terms::Terms;

/// A term that stands under the first `scope` inputs of a rule.
#[derive(Clone, Copy, Debug)]
pub struct Pattern {
    pub term: Term,
    pub scope: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub ty: Pattern,
    /// The rest of the rule mentions it.
    pub is_dependent: bool,
    /// It is a proof that the rest of the rule does not mention.
    pub is_premise: bool,
}

/// A rule's type, taken apart.
#[derive(Clone, Debug)]
pub struct Telescope {
    pub inputs: Vec<Input>,
    rests: Vec<Term>,
}

impl Telescope {
    /// `ty` must be well formed and in normal form.
    pub fn new(env: &mut Env, ty: Term) -> Self {
        let (mut inputs, mut rests) = (Vec::new(), vec![ty]);
        // Sorts are inferred on a copy whose inputs are locals.
        let (mut rest, mut opened) = (ty, ty);
        while let (Node::Pi(domain, body), Node::Pi(opened_domain, opened_body)) =
            (env.node(rest), env.node(opened))
        {
            let is_dependent = env.has_bound(body, 0);
            let is_premise = !is_dependent && env.is_proposition(opened_domain);
            let ty = Pattern { term: domain, scope: inputs.len() };
            inputs.push(Input { ty, is_dependent, is_premise });
            let local = env.local(env.locals(opened), opened_domain);
            (rest, opened) = (body, env.instantiate(opened_body, local));
            rests.push(rest);
        }
        Telescope { inputs, rests }
    }

    /// What the rule gives once its first `taken` inputs are supplied.
    pub fn after(&self, taken: usize) -> Pattern {
        Pattern { term: self.rests[taken], scope: taken }
    }

    pub fn conclusion(&self) -> Pattern {
        self.after(self.inputs.len())
    }
}
