//! The moves of a proof state: finite, in a fixed order, and each one whole step of a proof.

mod backward;
mod forward;
mod instances;
mod rewrite;

use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use peano_syntax::Usage;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::calculus::{Calculus, Rule};
use crate::settings::MoveSettings;
use crate::state::Context;

pub use rewrite::rewrite_of;

/// No move makes a term more than this much larger than the state's largest.
const MAX_GROWTH: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Intro,
    /// `variable` is the goal's input that an induction takes, and otherwise 0.
    Apply {
        variable: u32,
    },
    /// `subterm` is replaced at its occurrence number `occurrence` in the goal.
    Rewrite {
        subterm: Term,
        occurrence: u32,
        reversed: bool,
    },
    Show,
    Construct,
}

impl Kind {
    /// The move's result joins the context, and the goal stays.
    pub fn is_forward(self) -> bool {
        matches!(self, Kind::Show | Kind::Construct)
    }
}

#[derive(Clone, Debug)]
pub struct Move {
    pub kind: Kind,
    /// For `intro`, the new local.
    pub rule: Term,
    /// The rule's inputs. A subgoal's proof is its assumption.
    pub arguments: SmallVec<[Term; 6]>,
    /// The goals that replace the goal, or the one fact or object that joins the context.
    pub results: SmallVec<[Term; 2]>,
    /// Nothing is left to prove after it.
    pub closes: bool,
}

pub struct Moves {
    pub list: Vec<Move>,
    /// Some moves were left out.
    pub capped: bool,
}

/// Finds the moves of states, in one environment.
pub struct Mover {
    pub calculus: Arc<Calculus>,
    pub env: Env,
    settings: MoveSettings,
    hypotheses: FxHashMap<Term, Arc<Rule>>,
}

/// The work on one state.
struct Finder<'a> {
    calculus: &'a Calculus,
    env: &'a mut Env,
    settings: MoveSettings,
    context: &'a Context,
    goal: Term,
    /// Each known fact with its proof.
    facts: Vec<(Term, Term)>,
    /// Each term at hand with its type; listed when first needed.
    at_hand: Option<Arc<[(Term, Term)]>>,
    max_size: u32,
    seen: FxHashSet<(bool, SmallVec<[Term; 2]>)>,
    found: Moves,
}

impl Mover {
    pub fn new(calculus: Arc<Calculus>, settings: MoveSettings) -> Self {
        Mover { env: calculus.workspace(), calculus, settings, hypotheses: FxHashMap::default() }
    }

    pub fn moves(&mut self, context: &Context, goal: Term) -> Moves {
        let Mover { calculus, env, settings, hypotheses } = self;
        let hypotheses: Vec<Arc<Rule>> = (context.facts())
            .map(|(claim, proof)| {
                let rule = hypotheses.entry(proof).or_insert_with(|| {
                    Arc::new(Rule::new(env, calculus.equality(), proof, claim, &Usage::default()))
                });
                rule.clone()
            })
            .collect();
        let rules: Vec<&Rule> = hypotheses.iter().map(Arc::as_ref).chain(&calculus.rules).collect();
        let facts: Vec<_> = context.facts().chain(calculus.axioms.iter().copied()).collect();
        let largest =
            facts.iter().map(|&(claim, _)| env.size(claim)).fold(env.size(goal), u32::max);
        let mut finder = Finder {
            calculus,
            env,
            settings: *settings,
            context,
            goal,
            facts,
            at_hand: None,
            max_size: largest.saturating_add(MAX_GROWTH),
            seen: FxHashSet::default(),
            found: Moves { list: Vec::new(), capped: false },
        };
        if matches!(finder.env.node(goal), Node::Pi(..)) {
            finder.intro();
            finder.inductions(&rules);
        } else {
            rules.iter().for_each(|rule| finder.apply(rule));
            finder.rewrite_goal(&rules);
            rules.iter().for_each(|rule| finder.derive(rule));
            finder.rewrite_facts();
        }
        finder.finish()
    }
}

impl Finder<'_> {
    fn intro(&mut self) {
        if let Some((local, rest)) = self.context.introduce(self.env, self.goal) {
            let closes = rest == self.env.type_of_local(local) || self.known(rest).is_some();
            let (arguments, results) = (SmallVec::new(), smallvec![rest]);
            self.offer(Move { kind: Kind::Intro, rule: local, arguments, results, closes });
        }
    }

    fn known(&mut self, claim: Term) -> Option<Term> {
        self.context.known(self.calculus, self.env, claim)
    }

    /// Adds a move, unless an earlier one has the same result.
    fn offer(&mut self, offered: Move) {
        if offered.results.iter().any(|&result| self.env.size(result) > self.max_size) {
            self.found.capped = true;
        } else if self.seen.insert((offered.kind.is_forward(), offered.results.clone())) {
            self.found.list.push(offered);
        }
    }

    fn finish(self) -> Moves {
        let Finder { env, settings, found, .. } = self;
        if found.list.len() <= settings.max_moves {
            return found;
        }
        let mut ranked: Vec<(usize, Move)> = found.list.into_iter().enumerate().collect();
        ranked
            .sort_by_key(|(_, m)| (!m.closes, m.results.iter().map(|&r| env.size(r)).sum::<u32>()));
        ranked.truncate(settings.max_moves);
        ranked.sort_by_key(|&(place, _)| place);
        Moves { list: ranked.into_iter().map(|(_, kept)| kept).collect(), capped: true }
    }
}
