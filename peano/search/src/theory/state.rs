//! Proof states. All their terms are in normal form.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Terms, assumption};

use super::calculus::Calculus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    Variable(Term),
    Fact {
        claim: Term,
        proof: Term,
    },
    /// A term that was constructed, and so is at hand.
    Object(Term),
}

impl Entry {
    /// What a local, or any other term, is in a context.
    pub fn of(env: &mut Env, term: Term) -> Self {
        match env.node(term) {
            Node::Local(_, claim) if env.is_proposition(claim) => {
                Entry::Fact { claim, proof: term }
            }
            Node::Local(..) => Entry::Variable(term),
            _ => Entry::Object(term),
        }
    }

    /// What a reader sees of it: a fact's statement, or else its term.
    pub fn shown(self) -> Term {
        let (Entry::Variable(term) | Entry::Fact { claim: term, .. } | Entry::Object(term)) = self;
        term
    }

    pub fn term(self) -> Term {
        let (Entry::Variable(term) | Entry::Fact { proof: term, .. } | Entry::Object(term)) = self;
        term
    }
}

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub entries: Vec<Entry>,
}

impl Context {
    /// Each fact with its proof, oldest first.
    pub fn facts(&self) -> impl Iterator<Item = (Term, Term)> + Clone {
        self.entries.iter().filter_map(|entry| match *entry {
            Entry::Fact { claim, proof } => Some((claim, proof)),
            _ => None,
        })
    }

    /// In kernel nodes.
    pub fn size(&self, env: &Env) -> usize {
        self.entries.iter().map(|entry| env.size(entry.shown()) as usize).sum()
    }

    /// A proof of `goal`, if it closes by itself.
    pub fn known(&self, calculus: &Calculus, env: &mut Env, goal: Term) -> Option<Term> {
        let mut facts = self.facts().chain(calculus.axioms.iter().copied());
        let fact = facts.find(|&(claim, _)| claim == goal).map(|(_, proof)| proof);
        fact.or_else(|| Equation::reflexivity(env, calculus.equality(), goal))
    }

    /// The local for the first input of `goal`, and the goal that remains.
    pub fn introduce(&self, env: &mut Env, goal: Term) -> Option<(Term, Term)> {
        let Node::Pi(domain, body) = env.node(goal) else { return None };
        let local = if !env.has_bound(body, 0) && env.is_proposition(domain) {
            assumption(env, domain)
        } else {
            let taken = self.entries.iter().map(|entry| env.locals(entry.term()));
            env.local(taken.fold(1, u32::max), domain)
        };
        Some((local, env.instantiate(body, local)))
    }

    pub fn with(&self, entry: Entry) -> Context {
        let new = Some(entry).filter(|entry| !self.entries.contains(entry));
        Context { entries: self.entries.iter().copied().chain(new).collect() }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::{LISTS, NAT, State, WEATHER};

    fn is_known(theory: &str, statement: &str) -> bool {
        let State { engine, mut mover, context, goal } = State::new(theory, statement);
        context.known(&engine.calculus, &mut mover.env, goal).is_some()
    }

    #[test]
    fn facts_axioms_and_reflexive_equations_close_by_themselves() {
        assert!(is_known(WEATHER, "[wet -> sun -> wet]"));
        assert!(is_known(LISTS, "(= (rev nil) nil)"));
        assert!(is_known(NAT, "(= (s z) (s z))"));
        assert!(!is_known(WEATHER, "[rain -> wet]"));
    }

    #[test]
    fn variables_of_one_type_differ_and_a_fact_counts_once() {
        let state =
            State::new(NAT, "[('a : nat) -> ('b : nat) -> (= 'a 'b) -> (= 'a 'b) -> (= z z)]");
        let entries: Vec<_> = state.context.entries.iter().map(|e| state.show(e.term())).collect();
        assert_eq!(entries, ["a", "b", "h1"]);
        assert_eq!(state.context.facts().count(), 1);
    }
}
