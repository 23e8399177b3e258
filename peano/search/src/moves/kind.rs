//! What a move is. The search, its proofs and the encoding know no more of it than this file says.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::Tactic;
use smallvec::SmallVec;

use crate::theory::{Calculus, Entry, assumption};

/// What all moves of one kind share.
pub struct Kind {
    /// The first word of its line of script.
    pub verb: &'static str,
    pub effect: Effect,
    /// The number by which the network knows it. A reversed move has the next one. Checkpoints
    /// depend on these, so a new kind takes the next that is free.
    pub label: usize,
    /// Whether it leaves only true goals of a true one. Those of other moves are tested.
    pub is_safe: fn(&Calculus, &Move) -> bool,
    /// Its proof term for a goal, as its effect describes it.
    pub justify: fn(&Calculus, &mut Env, Term, &Move) -> Option<Term>,
    /// What its line has in place of its rule, if that takes more than a name.
    pub words: fn(&Calculus, &mut Env, Term, &Move) -> Option<String>,
    /// Its line of script, without the period.
    pub line: fn(&Wording) -> String,
}

/// What a move leaves, and so what its results and its proof term are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Its rule is a new local, and its result the goal that remains. It counts as no work.
    Introduce,
    /// Its result replaces the goal. Its term takes a proof of that to one of the goal.
    Replace,
    /// Its results are subgoals, each with a block of its own. Its term proves the goal from
    /// their assumptions.
    Split,
    /// As [`Effect::Split`], but it is a tactic on the whole goal, and one result needs no block.
    Reduce,
    /// Its result becomes a known fact, which its term proves.
    AddFact,
    /// Its result, which is also its term, becomes a term at hand.
    AddObject,
}

impl Effect {
    /// The move's term proves the goal from the assumptions of its results.
    pub fn has_subgoals(self) -> bool {
        matches!(self, Effect::Split | Effect::Reduce)
    }

    /// The move's result joins the context, and the goal stays.
    pub fn is_forward(self) -> bool {
        matches!(self, Effect::AddFact | Effect::AddObject)
    }
}

/// Where in the goal a move acts. The network is pointed there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Whole,
    /// The goal's input with this number.
    Input(u32),
    /// The occurrence of `term` with this number.
    Subterm {
        term: Term,
        occurrence: u32,
    },
}

#[derive(Clone)]
pub struct Move<Result = Term> {
    pub kind: &'static Kind,
    pub rule: Term,
    /// The rule's inputs. A subgoal's proof is its assumption.
    pub arguments: SmallVec<[Term; 6]>,
    pub results: SmallVec<[Result; 2]>,
    pub focus: Focus,
    /// Its rule is an equation, used from right to left.
    pub is_reversed: bool,
    /// Nothing is left to prove after it.
    pub closes: bool,
    /// That of a big step.
    pub tactic: Option<Arc<Tactic>>,
}

/// A move of a finished proof.
#[derive(Clone)]
pub struct Step {
    pub kind: &'static Kind,
    pub rule: Term,
    /// It may use the assumptions of known facts.
    pub term: Term,
    pub addition: Option<Entry>,
    /// What the line of a big step has in place of a rule.
    pub words: Option<Arc<str>>,
}

/// The parts of a move as text, from which its kind writes the line.
pub struct Wording<'a> {
    pub rule: &'a str,
    /// Its first result; empty if it has none.
    pub result: &'a str,
    /// What it adds to the context, as `name : type` or `name : type = value`; or else empty.
    pub addition: &'a str,
    /// A later line may need the name of what it adds.
    pub is_cited: bool,
}

impl<Result> Move<Result> {
    /// One that acts on the whole goal, and does not close it.
    pub fn new(
        kind: &'static Kind,
        rule: Term,
        arguments: SmallVec<[Term; 6]>,
        results: SmallVec<[Result; 2]>,
    ) -> Self {
        let (focus, is_reversed, closes) = (Focus::Whole, false, false);
        Move { kind, rule, arguments, results, focus, is_reversed, closes, tactic: None }
    }

    pub fn is(&self, kind: &Kind) -> bool {
        std::ptr::eq(self.kind, kind)
    }

    /// It is a big step that only simplifies or generalises.
    pub fn restates(&self) -> bool {
        matches!(self.tactic.as_deref(), Some(Tactic::Simplify | Tactic::Generalise(_)))
    }

    pub fn effect(&self) -> Effect {
        self.kind.effect
    }

    pub fn map_results<New>(self, change: impl FnMut(Result) -> New) -> Move<New> {
        let Move { kind, rule, arguments, results, focus, is_reversed, closes, tactic } = self;
        let results = results.into_iter().map(change).collect();
        Move { kind, rule, arguments, results, focus, is_reversed, closes, tactic }
    }
}

impl Move {
    /// What it brings into the context.
    pub fn addition(&self, env: &mut Env) -> Option<Entry> {
        match self.effect() {
            Effect::Introduce => Some(Entry::of(env, self.rule)),
            Effect::Replace | Effect::Split | Effect::Reduce => None,
            Effect::AddFact => {
                let claim = self.results[0];
                Some(Entry::Fact { claim, proof: assumption(env, claim) })
            }
            Effect::AddObject => Some(Entry::Object(self.results[0])),
        }
    }

    /// `None` if its proof passes the kernel's limits.
    pub fn justified(&self, calculus: &Calculus, env: &mut Env, goal: Term) -> Option<Step> {
        let term = (self.kind.justify)(calculus, env, goal, self)?;
        let words = (self.kind.words)(calculus, env, goal, self).map(Arc::from);
        Some(Step { kind: self.kind, rule: self.rule, term, addition: self.addition(env), words })
    }
}

/// The `justify` of a move whose proof is its rule, applied to its arguments.
pub fn by_instance(_: &Calculus, env: &mut Env, _: Term, taken: &Move) -> Option<Term> {
    Some(env.apps(taken.rule, &taken.arguments))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{GROUPS, LISTS, LOGIC, ORDERS, State, engine, sampled};

    #[test]
    fn the_kernel_accepts_the_term_of_every_move() {
        let mut effects = Vec::new();
        for engine in [LOGIC, GROUPS, LISTS, ORDERS].map(engine) {
            for statement in sampled(&engine, 12, 0) {
                let posed = || State::posed(engine.clone(), &statement);
                for mut state in [posed(), posed().introduced()] {
                    for taken in state.moves() {
                        assert!(state.checked_line(&taken).starts_with(taken.kind.verb));
                        effects.extend(Some(taken.effect()).filter(|new| !effects.contains(new)));
                    }
                }
            }
        }
        assert_eq!(effects.len(), 5);
    }
}
