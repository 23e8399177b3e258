//! The moves of a proof state: finite, in a fixed order, and each one whole step of a proof.

mod backward;
mod forward;
mod instances;
mod rewrite;

use std::cmp::Ordering;
use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use peano_syntax::Usage;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use crate::calculus::Calculus;
use crate::rule::{Rule, Source};
use crate::settings::MoveSettings;
use crate::sketch::{Sketch, Sketches};
use crate::state::Context;

pub use rewrite::rewrite_of;

/// No move makes a term more than this much larger than the state's largest.
const MAX_GROWTH: u32 = 1000;
/// A state's moves are not looked for beyond this many.
const MAX_OFFERS: usize = 8192;
/// So many rules fit into a [`Recipe`].
pub const MAX_RULES: usize = 1 << 16;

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
pub struct Move<Result = Term> {
    pub kind: Kind,
    /// For `intro`, the new local.
    pub rule: Term,
    /// The rule's inputs. A subgoal's proof is its assumption.
    pub arguments: SmallVec<[Term; 6]>,
    /// The goals that replace the goal, or the one fact or object that joins the context.
    pub results: SmallVec<[Result; 2]>,
    /// Nothing is left to prove after it.
    pub closes: bool,
}

/// How to find a move of a state again, which is all that a graph keeps of one not yet taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// Counted through the premises and lemmas, then the hypotheses.
    rule: u16,
    /// One of the ways below, or else a rewrite: twice its place, plus one if it is reversed.
    way: u16,
    /// Among the moves that this rule gives in this way.
    ordinal: u16,
}

const OPEN_GOAL: u16 = u16::MAX;
const APPLY: u16 = u16::MAX - 1;
const DERIVE: u16 = u16::MAX - 2;
const REWRITE_FACTS: u16 = u16::MAX - 3;

/// A move whose results are sketches. They last until its mover looks at another state.
pub struct Offer {
    pub step: Move<Sketch>,
    pub recipe: Recipe,
    pub source: Source,
    /// For a rewrite: what is put in, and how what it replaces compares with it in all instances.
    pub replacement: Option<(Sketch, Option<Ordering>)>,
}

#[derive(Default)]
pub struct Moves {
    pub list: Vec<Offer>,
    /// Some moves were left out.
    pub capped: bool,
}

/// Finds the moves of states, in one environment.
pub struct Mover {
    pub calculus: Arc<Calculus>,
    pub env: Env,
    pub sketches: Sketches,
    settings: MoveSettings,
    hypotheses: FxHashMap<Term, Arc<Rule>>,
    seen: FxHashSet<(bool, SmallVec<[Sketch; 2]>)>,
}

/// The work on one state.
struct Finder<'a> {
    calculus: &'a Calculus,
    env: &'a mut Env,
    sketches: &'a mut Sketches,
    settings: MoveSettings,
    context: &'a Context,
    goal: Term,
    hypotheses: &'a [Arc<Rule>],
    /// Each known fact with its proof.
    facts: Vec<(Term, Term)>,
    /// Each term at hand with its type; listed when first needed.
    at_hand: Option<Arc<[(Term, Term)]>>,
    /// Of the next move.
    recipe: Recipe,
    found: Moves,
}

impl Mover {
    pub fn new(calculus: Arc<Calculus>, settings: MoveSettings) -> Self {
        let (env, sketches) = (calculus.workspace(), Sketches::default());
        let (hypotheses, seen) = Default::default();
        Mover { calculus, env, sketches, settings, hypotheses, seen }
    }

    pub fn moves(&mut self, context: &Context, goal: Term) -> Moves {
        let mut moves = self.find(context, goal, |finder| finder.all());
        let Mover { env, sketches, seen, settings, .. } = self;
        let size = |offer: &Offer| {
            offer
                .step
                .results
                .iter()
                .fold(0u32, |sum, &r| sum.saturating_add(sketches.size(env, r)))
        };
        let largest =
            context.facts().map(|(claim, _)| env.size(claim)).fold(env.size(goal), u32::max);
        let max_size = largest.saturating_add(MAX_GROWTH);
        seen.clear();
        moves.list.retain(|Offer { step, .. }| {
            let fits = step.results.iter().all(|&result| sketches.size(env, result) <= max_size);
            moves.capped |= !fits;
            fits && seen.insert((step.kind.is_forward(), step.results.clone()))
        });
        if moves.list.len() > settings.max_moves {
            let rank = |(place, offer): (usize, &Offer)| (!offer.step.closes, size(offer), place);
            let mut ranks: Vec<_> = moves.list.iter().enumerate().map(rank).collect();
            let (&mut first_left_out, mut places) =
                (ranks.select_nth_unstable(settings.max_moves).1, 0..);
            moves
                .list
                .retain(|offer| places.next().is_some_and(|p| rank((p, offer)) < first_left_out));
            moves.capped = true;
        }
        moves
    }

    /// The move that `moves` gave with this recipe for the same state.
    pub fn remake(&mut self, context: &Context, goal: Term, recipe: Recipe) -> Move {
        let moves = self.find(context, goal, |finder| finder.one_way(recipe));
        let offer = moves.list.into_iter().find(|offer| offer.recipe.ordinal == recipe.ordinal);
        self.realise(offer.expect("a recipe gives its move again").step)
    }

    pub fn realise(
        &mut self,
        Move { kind, rule, arguments, results, closes }: Move<Sketch>,
    ) -> Move {
        let results = results.iter().map(|&r| self.sketches.realise(&mut self.env, r)).collect();
        Move { kind, rule, arguments, results, closes }
    }

    fn find(&mut self, context: &Context, goal: Term, look: impl FnOnce(&mut Finder)) -> Moves {
        let Mover { calculus, env, sketches, settings, hypotheses, .. } = self;
        let mut as_rule = |(claim, proof)| {
            let make = || {
                let (equality, usage) = (calculus.equality(), Usage::default());
                Arc::new(Rule::new(env, equality, (proof, claim), Source::Hypothesis, &usage))
            };
            hypotheses.entry(proof).or_insert_with(make).clone()
        };
        let usable = context.facts().take(MAX_RULES - calculus.rules.len());
        let hypotheses: Vec<Arc<Rule>> = usable.map(&mut as_rule).collect();
        sketches.clear();
        let mut finder = Finder {
            calculus,
            env,
            sketches,
            settings: *settings,
            context,
            goal,
            hypotheses: &hypotheses,
            facts: context.facts().chain(calculus.axioms.iter().copied()).collect(),
            at_hand: None,
            recipe: Recipe::default(),
            found: Moves { list: Vec::with_capacity(64), capped: false },
        };
        look(&mut finder);
        finder.found
    }
}

impl<'a> Finder<'a> {
    fn all(&mut self) {
        if matches!(self.env.node(self.goal), Node::Pi(..)) {
            return self.one_way(Recipe { rule: 0, way: OPEN_GOAL, ordinal: 0 });
        }
        // Hypotheses come first, so that they win when moves with the same result are merged.
        let (calculus, first_hypothesis) = (self.calculus, self.calculus.rules.len());
        let hypotheses =
            (first_hypothesis..first_hypothesis + self.hypotheses.len()).map(|n| n as u16);
        for rule in hypotheses.clone().chain(calculus.index.backward.iter().copied()) {
            self.one_way(Recipe { rule, way: APPLY, ordinal: 0 });
        }
        self.rewrite_goal();
        for rule in hypotheses.chain(calculus.index.forward.iter().copied()) {
            self.one_way(Recipe { rule, way: DERIVE, ordinal: 0 });
        }
        self.one_way(Recipe { rule: 0, way: REWRITE_FACTS, ordinal: 0 });
    }

    fn one_way(&mut self, recipe: Recipe) {
        self.recipe = Recipe { ordinal: 0, ..recipe };
        match recipe.way {
            OPEN_GOAL => {
                self.intro();
                self.inductions();
            }
            APPLY => self.apply(self.rule(recipe.rule)),
            DERIVE => self.derive(self.rule(recipe.rule)),
            REWRITE_FACTS => self.rewrite_facts(),
            _ => self.rewrite_again(recipe),
        }
    }

    fn rule(&self, number: u16) -> &'a Rule {
        let (rules, number) = (&self.calculus.rules, number as usize);
        rules.get(number).unwrap_or_else(|| &self.hypotheses[number - rules.len()])
    }

    fn intro(&mut self) {
        if let Some((local, rest)) = self.context.introduce(self.env, self.goal) {
            let closes = rest == self.env.type_of_local(local) || self.known(rest).is_some();
            let (arguments, results) = (SmallVec::new(), smallvec![rest]);
            let step = Move { kind: Kind::Intro, rule: local, arguments, results, closes };
            self.offer(step, Source::Hypothesis);
        }
    }

    fn known(&mut self, claim: Term) -> Option<Term> {
        self.context.known(self.calculus, self.env, claim)
    }

    fn offer(&mut self, Move { kind, rule, arguments, results, closes }: Move, source: Source) {
        let results = results.into_iter().map(Sketch::Real).collect();
        self.offer_sketch(Move { kind, rule, arguments, results, closes }, source, None);
    }

    fn offer_sketch(
        &mut self,
        step: Move<Sketch>,
        source: Source,
        replacement: Option<(Sketch, Option<Ordering>)>,
    ) {
        if self.is_full() {
            return;
        }
        self.found.list.push(Offer { step, recipe: self.recipe, source, replacement });
        self.recipe.ordinal += 1;
    }

    fn is_full(&mut self) -> bool {
        self.found.capped |= self.found.list.len() >= MAX_OFFERS;
        self.found.list.len() >= MAX_OFFERS
    }
}
