//! A goal with its hypotheses, kept between the steps of a proof.

use std::sync::Arc;

use peano_kernel::{Env, Node, Term};

use crate::elaborate::{Elaborator, Entry};
use crate::signature::Signature;
use crate::tactic::Terms;
use crate::text::Fault;

/// A variable or a fact, whose `value` is a local; or a constructed object.
#[derive(Clone)]
pub struct Hypothesis {
    pub name: Option<Arc<str>>,
    pub value: Term,
    pub ty: Term,
}

/// All its terms are in normal form.
#[derive(Clone)]
pub struct OpenGoal {
    pub hypotheses: Arc<[Hypothesis]>,
    pub target: Term,
}

impl OpenGoal {
    pub(super) fn elaborator<'a>(
        &'a self,
        env: &'a mut Env,
        signature: &'a Signature,
    ) -> Elaborator<'a> {
        let mut elaborator = Elaborator::new(env, signature);
        let entry = |each: &'a Hypothesis| Entry {
            name: each.name.as_deref(),
            value: each.value,
            ty: each.ty,
        };
        elaborator.context.extend(self.hypotheses.iter().map(entry));
        elaborator
    }

    pub(super) fn is_known(&self, env: &mut Env, signature: &Signature) -> bool {
        self.elaborator(env, signature).known(self.target).is_some()
    }

    /// This context with what a step added to `elaborator`. A fact's proof is left to the script.
    pub(super) fn extended(
        &self,
        elaborator: &mut Elaborator,
        target: Term,
        at: usize,
    ) -> Result<Self, Fault> {
        let mut hypotheses = self.hypotheses.to_vec();
        for Entry { name, value, ty } in elaborator.context.split_off(hypotheses.len()) {
            let is_local = matches!(elaborator.env.node(value), Node::Local(..));
            let value = match !is_local && elaborator.env.is_proposition(ty) {
                true => elaborator.env.local(hypotheses.len() as u32, ty),
                false => elaborator.normal(value, at)?,
            };
            hypotheses.push(Hypothesis { name: name.map(Arc::from), value, ty });
        }
        Ok(OpenGoal { hypotheses: hypotheses.into(), target })
    }
}
