//! A rule as first-order patterns, for matching that is quick and makes no term.

use peano_kernel::{Env, Node, Term};
use smallvec::{SmallVec, smallvec};

use crate::tactic::{Pattern, Terms};

/// A value for some of a clause's inputs, proofs included.
pub type Values = SmallVec<[Option<Term>; 8]>;

#[derive(Clone, Debug)]
pub struct Clause {
    pub proof: Term,
    /// The type of each input, under those before it.
    pub inputs: Vec<Term>,
    /// The inputs that the rest does not mention.
    pub premises: SmallVec<[usize; 2]>,
    pub conclusion: Pattern,
}

impl Clause {
    /// `statement` is in normal form. An unused variable counts as a premise, which `is_variable`
    /// prevents for the types that it accepts.
    pub fn new(
        env: &Env,
        proof: Term,
        statement: Term,
        is_variable: impl Fn(Term) -> bool,
    ) -> Self {
        let (mut inputs, mut premises, mut rest) = (Vec::new(), SmallVec::new(), statement);
        while let Node::Pi(domain, body) = env.node(rest) {
            if !env.has_bound(body, 0) && !is_variable(domain) {
                premises.push(inputs.len());
            }
            inputs.push(domain);
            rest = body;
        }
        let conclusion = Pattern { term: rest, scope: inputs.len() };
        Clause { proof, inputs, premises, conclusion }
    }

    pub fn input(&self, place: usize) -> Pattern {
        Pattern { term: self.inputs[place], scope: place }
    }

    /// A part of the conclusion.
    pub fn part(&self, term: Term) -> Pattern {
        Pattern { term, ..self.conclusion }
    }

    pub fn no_values(&self) -> Values {
        smallvec![None; self.inputs.len()]
    }

    /// Its proof applied to `values`, if none is lacking.
    pub fn applied(&self, env: &mut Env, values: &Values) -> Option<Term> {
        values.iter().try_fold(self.proof, |applied, &value| Some(env.app(applied, value?)))
    }
}

impl Pattern {
    pub fn with(self, term: Term) -> Pattern {
        Pattern { term, ..self }
    }

    /// The input that it is, if it is a variable.
    pub fn variable(self, env: &Env) -> Option<usize> {
        match env.node(self.term) {
            Node::Bound(index) => Some(self.scope - 1 - index as usize),
            _ => None,
        }
    }

    pub fn mentions(self, env: &Env, input: usize) -> bool {
        input < self.scope && env.has_bound(self.term, (self.scope - 1 - input) as u32)
    }

    /// Extends `values` so that it is `target`. Types are not compared, so it must not be a variable
    /// or apply one, unless the caller compares them.
    pub fn fits(self, env: &Env, target: Term, values: &mut Values) -> bool {
        match env.node(self.term) {
            _ if env.loose(self.term) == 0 => self.term == target,
            Node::Bound(index) => {
                *values[self.scope - 1 - index as usize].get_or_insert(target) == target
            }
            Node::App(function, argument) => matches!(env.node(target), Node::App(other, given)
                if self.with(function).fits(env, other, values)
                    && self.with(argument).fits(env, given, values)),
            _ => false,
        }
    }

    /// Its normal form under `values`, if all its variables have one.
    pub fn filled(self, env: &mut Env, values: &Values) -> Option<Term> {
        let term = self.substituted(env, values)?;
        env.normalise(term).ok()
    }

    fn substituted(self, env: &mut Env, values: &Values) -> Option<Term> {
        match env.node(self.term) {
            _ if env.loose(self.term) == 0 => Some(self.term),
            Node::Bound(index) => values[self.scope - 1 - index as usize],
            Node::App(function, argument) => {
                let function = self.with(function).substituted(env, values)?;
                let argument = self.with(argument).substituted(env, values)?;
                Some(env.app(function, argument))
            }
            _ => {
                let mut is_whole = true;
                let filled = env.replace_loose(self.term, |_, index, _| {
                    let value = values[self.scope - 1 - index as usize];
                    is_whole &= value.is_some();
                    value.unwrap_or(Env::KIND)
                });
                is_whole.then_some(filled)
            }
        }
    }
}
