//! Moves as pointers into their state and a few discrete traits. A move costs no tokens.

use peano_kernel::{Env, Node, Term};

use smallvec::{SmallVec, smallvec};

use super::batch::Encoded;
use super::tokens::Reading;
use super::vocabulary::Echo;
use crate::calculus::Calculus;
use crate::moves::{Kind, Move, Mover, Offer};
use crate::rule::Source;
use crate::sketch::{Joint, Sketch, Sketches};
use crate::state::Context;

/// The roles in which a move points at a token. Later arguments share the last.
pub const POINTER_SLOTS: usize = 6;
const STATE: usize = 0;
const HYPOTHESIS: usize = 1;
const TARGET: usize = 2;
const FIRST_ARGUMENT: usize = 3;

/// Each trait owns this many rows of the model's table of traits.
const TRAIT_VALUES: usize = 16;

#[derive(Clone, Copy)]
enum Trait {
    Kind,
    Subgoals,
    Growth,
    /// How the distance between the sides of an equation changes.
    Approach,
    /// Whether a rewrite simplifies, in the path order, and whether its equation always does.
    Order,
    /// How the results have occurred in the state: the best known, and the least.
    BestEcho,
    WorstEcho,
    /// From here on, the head of each argument that the state does not show.
    Absent,
}

impl Calculus {
    pub fn trait_rows(&self) -> usize {
        let argument_slots = POINTER_SLOTS - FIRST_ARGUMENT;
        Trait::Absent as usize * TRAIT_VALUES + argument_slots * self.vocabulary.symbols
    }
}

impl Encoded {
    /// `offers` must be the last that `mover` has found.
    pub(crate) fn state(mover: &Mover, context: &Context, goal: Term, offers: &[Offer]) -> Self {
        let reading = Reading::of_state(&mover.calculus, &mover.env, context, goal);
        let mut encoded = Encoded::default();
        for offer in offers {
            encoded.pointer_starts.push(encoded.pointers.len() as u32);
            encoded.trait_starts.push(encoded.traits.len() as u32);
            let is_reversed = matches!(offer.step.kind, Kind::Rewrite { reversed: true, .. });
            encoded.rules.push(match offer.source {
                Source::Hypothesis => 0,
                Source::Premise(number) | Source::Lemma(number) => {
                    2 * (number + 1) + is_reversed as u32
                }
            });
            encoded.point(&reading, goal, &offer.step);
            encoded.describe(&reading, &mover.sketches, goal, offer);
        }
        Encoded { tokens: reading.tokens, ..encoded }
    }

    fn point(&mut self, reading: &Reading, goal: Term, step: &Move<Sketch>) {
        let env = reading.env;
        let last_token = |term: Term| {
            // A known premise is pointed at by its statement.
            let claimed = if let Node::Local(_, ty) = env.node(term) { Some(ty) } else { None };
            let seen = |term| reading.last_seen.get(&term);
            let fact = claimed.and_then(seen).filter(|(_, echo)| *echo == Echo::Fact);
            fact.or(seen(term)).map(|&(token, _)| token)
        };
        let end = reading.tokens.len() - 1;
        let target = match step.kind {
            Kind::Rewrite { subterm, occurrence, .. } => (reading.goal_start..=end)
                .filter(|&token| reading.subterms[token] == subterm)
                .nth(occurrence as usize),
            // The quantifiers of a goal are its last tokens, the outermost last.
            Kind::Apply { variable } if matches!(env.node(goal), Node::Pi(..)) => {
                end.checked_sub(variable as usize)
            }
            _ => step.results.first().and_then(|result| last_token(result.real()?)),
        };
        let hypothesis = last_token(step.rule).filter(|_| step.kind != Kind::Intro);
        let mut pointers: SmallVec<[_; 8]> =
            smallvec![(STATE, Some(end)), (HYPOTHESIS, hypothesis), (TARGET, target)];

        let is_subgoal = |term| matches!(env.node(term), Node::Local(0, claim) if step.results.contains(&Sketch::Real(claim)));
        for (index, &argument) in step.arguments.iter().filter(|&&a| !is_subgoal(a)).enumerate() {
            let slot = (FIRST_ARGUMENT + index).min(POINTER_SLOTS - 1);
            let token = last_token(argument);
            if token.is_none() {
                let row = (slot - FIRST_ARGUMENT) * reading.calculus.vocabulary.symbols;
                self.add_trait(Trait::Absent, row + reading.head_symbol(argument));
            }
            pointers.push((slot, token));
        }
        let rows =
            pointers.into_iter().filter_map(|(slot, token)| Some(token? * POINTER_SLOTS + slot));
        self.pointers.extend(rows.map(|row| row as u32));
    }

    fn describe(&mut self, reading: &Reading, sketches: &Sketches, goal: Term, offer: &Offer) {
        let (env, step) = (reading.env, &offer.step);
        let kind = match step.kind {
            Kind::Intro => 0,
            Kind::Apply { .. } => 1,
            Kind::Rewrite { reversed, .. } => 2 + reversed as usize,
            Kind::Show => 4,
            Kind::Construct => 5,
        };
        let by_hypothesis = matches!(env.node(step.rule), Node::Local(..));
        self.add_trait(Trait::Kind, 2 * kind + by_hypothesis as usize);
        self.add_trait(Trait::Subgoals, step.results.len().min(TRAIT_VALUES - 1));

        let size: i64 = step.results.iter().map(|&result| sketches.size(env, result) as i64).sum();
        let before = if step.kind.is_forward() { 0 } else { env.size(goal) as i64 };
        self.add_trait(Trait::Growth, signed_scale(size - before));

        let gap = |term| {
            let (left, right) = sketches.sides(env, reading.calculus.equality()?, term)?;
            Some(distance(env, sketches, left, right) as i64)
        };
        if let (Kind::Rewrite { .. }, Some(&result)) = (step.kind, step.results.first())
            && let (Some(before), Some(after)) = (gap(Sketch::Real(goal)), gap(result))
        {
            self.add_trait(Trait::Approach, signed_scale(after - before));
        }

        if let (Kind::Rewrite { subterm, .. }, Some((new, always))) = (step.kind, offer.replacement)
        {
            let order = always.or_else(|| sketches.compare(env, Sketch::Real(subterm), new));
            let order = order.map_or(3, |order| (order as i8 + 1) as usize);
            self.add_trait(Trait::Order, 2 * order + always.is_some() as usize);
        }

        let echoes = step.results.iter().map(|result| {
            let echo = result
                .real()
                .and_then(|term| reading.last_seen.get(&term))
                .map_or(Echo::New, |&(_, echo)| echo);
            2 * echo as usize + step.kind.is_forward() as usize
        });
        if let (Some(best), Some(worst)) = (echoes.clone().max(), echoes.min()) {
            self.add_trait(Trait::BestEcho, best);
            self.add_trait(Trait::WorstEcho, worst);
        }
    }

    fn add_trait(&mut self, which: Trait, value: usize) {
        self.traits.push((which as usize * TRAIT_VALUES + value) as u32);
    }
}

/// A whole number on a logarithmic scale with its sign, below [`TRAIT_VALUES`].
fn signed_scale(number: i64) -> usize {
    let middle = TRAIT_VALUES as i64 / 2 - 1;
    let magnitude =
        (number.unsigned_abs().checked_ilog2().map_or(0, |log| log + 1) as i64).min(middle);
    (middle + number.signum() * magnitude) as usize
}

/// The total size of the subterms in which two terms differ.
fn distance(env: &Env, sketches: &Sketches, left: Sketch, right: Sketch) -> u32 {
    aligned(env, sketches, left, right)
        .unwrap_or_else(|| sketches.size(env, left).saturating_add(sketches.size(env, right)))
}

/// The distance of two applications of one head.
fn aligned(env: &Env, sketches: &Sketches, left: Sketch, right: Sketch) -> Option<u32> {
    if left == right {
        return Some(0);
    }
    let (Joint::App, f, a) = sketches.parts(env, left)? else { return None };
    let (Joint::App, g, b) = sketches.parts(env, right)? else { return None };
    Some(aligned(env, sketches, f, g)?.saturating_add(distance(env, sketches, a, b)))
}
