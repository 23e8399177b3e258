//! Which constants and sorts a term's value may depend on.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Signature, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// For each constant, those in its type and its definition; for a sort, its constructors.
pub struct Dependencies(FxHashMap<Term, Vec<Term>>);

pub fn constants(env: &Env, term: Term) -> Vec<Term> {
    let mut found = Vec::new();
    env.any_part(term, |part| {
        found.extend(matches!(env.node(part), Node::Const(_)).then_some(part));
        false
    });
    found
}

impl Dependencies {
    /// Of the theory's datatypes and functions. Definitions by axioms are added later.
    pub fn new(env: &Env, signature: &Signature) -> Self {
        let (roles, mut all) = (signature.roles(env), Dependencies(FxHashMap::default()));
        for declared in signature.declarations().iter().filter(|each| !each.is_proof) {
            all.add(declared.constant, constants(env, declared.ty));
            let generated = roles.sort(declared.constant).map(|sort| sort.constructors.clone());
            all.add(declared.constant, generated.unwrap_or_default());
        }
        for function in signature.program().functions() {
            for rule in function.rules.iter().filter_map(|&rule| signature.declaration_of(rule)) {
                all.add(function.constant, constants(env, rule.ty));
            }
        }
        all
    }

    pub fn add(&mut self, constant: Term, used: Vec<Term>) {
        self.0.entry(constant).or_default().extend(used);
    }

    /// These, and all that they depend on.
    pub fn reach(&self, mut waiting: Vec<Term>) -> FxHashSet<Term> {
        let mut reached = FxHashSet::default();
        while let Some(constant) = waiting.pop() {
            if reached.insert(constant) {
                waiting.extend(self.0.get(&constant).into_iter().flatten());
            }
        }
        reached
    }
}
