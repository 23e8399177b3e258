//! Moves as pointers into their state and a few discrete traits. A move costs no tokens.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Fertilisation, Side, Tactic, Terms};
use smallvec::SmallVec;

use super::batch::{Encoded, POINTER_SLOTS};
use super::outlook::Outlook;
use super::tokens::{MAX_TERM_SIZE, Tokeniser};
use super::vocabulary::{Occurrence, Vocabulary};
use crate::moves::{Effect, Focus, MAX_LABELS, Move, Mover, Offer};
use crate::theory::{Context, Joint, Lazy, Provenance, Scratch};

// The slots in which a move points at tokens.
const STATE: usize = 0;
const HYPOTHESIS: usize = 1;
const TARGET: usize = 2;
const FIRST_ARGUMENT: usize = 3;

/// Each trait owns this many rows of the network's table of traits.
const TRAIT_VALUES: usize = 16;

#[derive(Clone, Copy)]
enum Trait {
    Kind,
    Subgoals,
    Growth,
    /// How the distance between the sides of an equation changes.
    Approach,
    /// Whether a rewrite simplifies, in the path order, and whether its equation always does.
    /// For a big step, from 8 on, its share of the hand-written prior.
    Order,
    /// How the results have occurred in the state: the best known, and the least.
    BestOccurrence,
    WorstOccurrence,
    /// From here on, the head of each argument that the state does not show.
    Absent,
}

/// Those of a small step that look ahead. Their rows come last, so older networks have zeros there.
#[derive(Clone, Copy)]
enum Ahead {
    NewRedexes,
    Echo,
    /// The best and the worst opening of its results.
    Openings,
    /// As [`Trait::Approach`], for the last two arguments of a goal that is no equation.
    Approach,
}

pub const FIRST_ABSENT: usize = Trait::Absent as usize * TRAIT_VALUES;

/// The size of the network's table of traits. It may grow only at its end.
pub fn trait_rows(vocabulary: &Vocabulary) -> usize {
    ahead_row(vocabulary, Ahead::Approach, TRAIT_VALUES)
}

fn ahead_row(vocabulary: &Vocabulary, which: Ahead, value: usize) -> usize {
    kind_row(vocabulary, MAX_LABELS, false) + which as usize * TRAIT_VALUES + value
}

fn first_further_row(vocabulary: &Vocabulary) -> usize {
    FIRST_ABSENT + (POINTER_SLOTS - FIRST_ARGUMENT) * vocabulary.symbols
}

/// Each label has two rows. Those that its trait has no room for come after the absent heads.
fn kind_row(vocabulary: &Vocabulary, label: usize, by_hypothesis: bool) -> usize {
    let value = 2 * label + by_hypothesis as usize;
    match value.checked_sub(TRAIT_VALUES) {
        None => Trait::Kind as usize * TRAIT_VALUES + value,
        Some(further) => first_further_row(vocabulary) + further,
    }
}

/// `offers` must be the last that `mover` has found.
pub fn encode_state(
    vocabulary: &Vocabulary,
    mover: &Mover,
    context: &Context,
    goal: Term,
    offers: &[Offer],
) -> Encoded {
    // A big step acts on the goal with its inputs introduced, so that is what it points into.
    let opened = mover.opened.as_ref().map(|(context, conclusion)| (context, *conclusion));
    let (whole, (context, goal)) = (goal, opened.unwrap_or((context, goal)));
    let mut tokeniser = Tokeniser::of_state(&mover.calculus, vocabulary, &mover.env, context, goal);
    if whole != goal {
        tokeniser.mark_as_whole(whole);
    }
    let mut encoded = Encoded::with_room_for(offers.len());
    let is_small = mover.env.size(whole) <= MAX_TERM_SIZE;
    let own_gap =
        is_small.then(|| gap(&tokeniser, &mover.scratch, Lazy::Interned(whole))).flatten();
    let total: f32 = offers.iter().map(|offer| offer.weight).sum();
    let mut outlook = Outlook::new(&tokeniser, &mover.scratch);
    for offer in offers {
        encoded.pointer_starts.push(encoded.pointers.len() as u32);
        encoded.trait_starts.push(encoded.traits.len() as u32);
        encoded.rules.push(match offer.provenance {
            Provenance::Hypothesis => 0,
            Provenance::Premise(number) | Provenance::Lemma(number) => {
                2 * (number + 1) + offer.step.is_reversed as u32
            }
        });
        encoded.point(&tokeniser, opened, &offer.step);
        encoded.describe(&tokeniser, &mover.scratch, (whole, own_gap), offer);
        if offer.step.effect() == Effect::Reduce {
            let halvings = -(offer.weight / total).log2();
            encoded.add_trait(Trait::Order, (8 + halvings as u8 as usize).min(TRAIT_VALUES - 1));
        } else if is_small {
            encoded.look_ahead(&tokeniser, &mover.scratch, &mut outlook, whole, offer);
        }
    }
    drop(outlook);
    Encoded { tokens: tokeniser.tokens, ..encoded }
}

impl Encoded {
    /// Enough for so many usual moves.
    fn with_room_for(moves: usize) -> Self {
        Encoded {
            rules: Vec::with_capacity(moves),
            pointers: Vec::with_capacity(moves * POINTER_SLOTS),
            pointer_starts: Vec::with_capacity(moves),
            traits: Vec::with_capacity(moves * (Trait::Absent as usize + 4)),
            trait_starts: Vec::with_capacity(moves),
            ..Encoded::default()
        }
    }

    fn point(
        &mut self,
        tokeniser: &Tokeniser,
        opened: Option<(&Context, Term)>,
        step: &Move<Lazy>,
    ) {
        let env = tokeniser.env;
        let last_token = |term: Term| {
            // A known premise is pointed at by its statement.
            let claimed = if let Node::Local(_, ty) = env.node(term) { Some(ty) } else { None };
            let seen = |term| tokeniser.last_seen.get(&term);
            let fact = claimed.and_then(seen).filter(|(_, earlier)| *earlier == Occurrence::Fact);
            fact.or(seen(term)).map(|&(token, _)| token)
        };
        let end = tokeniser.tokens.len() - 1;
        let in_goal = |term| {
            (tokeniser.goal_start..=end).filter(move |&token| tokeniser.subterms[token] == term)
        };
        let target = match (step.focus, step.tactic.as_deref(), opened) {
            (Focus::Subterm { term, occurrence }, ..) => in_goal(term).nth(occurrence as usize),
            (Focus::Input(number), _, Some((inputs, _))) => {
                inputs.entries.get(number as usize).and_then(|input| last_token(input.term()))
            }
            // The quantifiers of a goal are its last tokens, the outermost last.
            (Focus::Input(number), ..) => end.checked_sub(number as usize),
            (_, Some(Tactic::Induct { .. } | Tactic::Split(_)), _) => last_token(step.arguments[0]),
            (_, Some(Tactic::Use(Fertilisation { side, .. })), Some((_, conclusion))) => {
                match (side, &env.spine(conclusion).1[..]) {
                    (Side::Left, &[.., left, _]) => in_goal(left).next(),
                    (Side::Right, &[.., right]) => in_goal(right).next_back(),
                    _ => in_goal(conclusion).next(),
                }
            }
            _ => step.results.first().and_then(|result| last_token(result.interned()?)),
        };
        let hypothesis = last_token(step.rule).filter(|_| step.effect() != Effect::Introduce);
        for (slot, token) in [(STATE, Some(end)), (HYPOTHESIS, hypothesis), (TARGET, target)] {
            self.add_pointer(slot, token);
        }

        let is_subgoal = |term| matches!(env.node(term), Node::Local(0, claim) if step.results.contains(&Lazy::Interned(claim)));
        for (index, &argument) in step.arguments.iter().filter(|&&a| !is_subgoal(a)).enumerate() {
            let slot = (FIRST_ARGUMENT + index).min(POINTER_SLOTS - 1);
            let token = last_token(argument);
            if token.is_none() {
                let row = (slot - FIRST_ARGUMENT) * tokeniser.vocabulary.symbols;
                self.add_trait(Trait::Absent, row + tokeniser.head_symbol(argument));
            }
            self.add_pointer(slot, token);
        }
    }

    fn add_pointer(&mut self, slot: usize, token: Option<usize>) {
        if let Some(token) = token {
            self.pointers.push((token * POINTER_SLOTS + slot) as u32);
        }
    }

    fn describe(
        &mut self,
        tokeniser: &Tokeniser,
        scratch: &Scratch,
        (goal, own_gap): (Term, Option<i64>),
        offer: &Offer,
    ) {
        let (env, step) = (tokeniser.env, &offer.step);
        let label = step.kind.label + step.is_reversed as usize;
        let by_hypothesis = matches!(env.node(step.rule), Node::Local(..));
        self.traits.push(kind_row(tokeniser.vocabulary, label, by_hypothesis) as u32);
        self.add_trait(Trait::Subgoals, step.results.len().min(TRAIT_VALUES - 1));

        let size: i64 = step.results.iter().map(|&result| scratch.size(env, result) as i64).sum();
        let before = if step.effect().is_forward() { 0 } else { env.size(goal) as i64 };
        self.add_trait(Trait::Growth, signed_scale(size - before));

        if let (Effect::Replace, Some(&result), Some(before)) =
            (step.effect(), step.results.first(), own_gap)
            && let Some(after) = gap(tokeniser, scratch, result)
        {
            self.add_trait(Trait::Approach, signed_scale(after - before));
        }

        if let Some(replacement) = offer.replacement {
            let order = offer
                .order(tokeniser.calculus, env, scratch)
                .map_or(3, |order| (order as i8 + 1) as usize);
            self.add_trait(Trait::Order, 2 * order + replacement.always.is_some() as usize);
        }

        let occurrences = step.results.iter().map(|result| {
            let earlier = result
                .interned()
                .and_then(|term| tokeniser.last_seen.get(&term))
                .map_or(Occurrence::New, |&(_, earlier)| earlier);
            2 * earlier as usize + step.effect().is_forward() as usize
        });
        if let (Some(best), Some(worst)) = (occurrences.clone().max(), occurrences.min()) {
            self.add_trait(Trait::BestOccurrence, best);
            self.add_trait(Trait::WorstOccurrence, worst);
        }
    }

    fn look_ahead(
        &mut self,
        tokeniser: &Tokeniser,
        scratch: &Scratch,
        outlook: &mut Outlook,
        goal: Term,
        offer: &Offer,
    ) {
        let mut add = |which, value: Option<usize>| {
            self.traits.extend(value.map(|it| ahead_row(tokeniser.vocabulary, which, it) as u32));
        };
        add(Ahead::NewRedexes, outlook.new_redexes(goal, offer).map(signed_scale));
        add(Ahead::Echo, outlook.echo(goal, offer).map(|size| signed_scale(size as i64)));
        let step = &offer.step;
        if step.effect().is_forward() {
            return;
        }
        let openings: SmallVec<[usize; 2]> =
            step.results.iter().map(|&result| outlook.opening(result) as usize).collect();
        let ends = openings.iter().max().zip(openings.iter().min());
        add(Ahead::Openings, ends.map(|(best, worst)| 3 * best + worst));
        let apart = |term| relation_gap(tokeniser, scratch, term);
        let after = step.results.iter().map(|&result| apart(result)).sum::<Option<i64>>();
        let change = apart(Lazy::Interned(goal)).zip(after).map(|(before, after)| after - before);
        add(Ahead::Approach, change.map(signed_scale));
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

/// The distance between the sides, if it is an equation.
fn gap(tokeniser: &Tokeniser, scratch: &Scratch, term: Lazy) -> Option<i64> {
    let (left, right) = scratch.sides(tokeniser.env, tokeniser.calculus.equality()?, term)?;
    Some(distance(tokeniser.env, scratch, left, right) as i64)
}

/// The distance between the last two arguments, if it is no equation.
fn relation_gap(tokeniser: &Tokeniser, scratch: &Scratch, term: Lazy) -> Option<i64> {
    let env = tokeniser.env;
    if tokeniser.calculus.equality().is_some_and(|it| scratch.sides(env, it, term).is_some()) {
        return None;
    }
    let (Joint::App, partial, right) = scratch.parts(env, term)? else { return None };
    let (Joint::App, _, left) = scratch.parts(env, partial)? else { return None };
    Some(distance(env, scratch, left, right) as i64)
}

/// The total size of the subterms in which two terms differ.
fn distance(env: &Env, scratch: &Scratch, left: Lazy, right: Lazy) -> u32 {
    aligned(env, scratch, left, right)
        .unwrap_or_else(|| scratch.size(env, left).saturating_add(scratch.size(env, right)))
}

/// The distance of two applications of one head.
fn aligned(env: &Env, scratch: &Scratch, left: Lazy, right: Lazy) -> Option<u32> {
    if left == right {
        return Some(0);
    }
    let (Joint::App, f, a) = scratch.parts(env, left)? else { return None };
    let (Joint::App, g, b) = scratch.parts(env, right)? else { return None };
    Some(aligned(env, scratch, f, g)?.saturating_add(distance(env, scratch, a, b)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State, engine, settings};
    use crate::moves::MoveSettings;

    #[test]
    fn later_rows_come_after_those_of_the_first_checkpoints() {
        let vocabulary = engine(NAT).vocabulary;
        let rows: Vec<_> = (0..20).map(|n| kind_row(&vocabulary, n / 2, n % 2 == 1)).collect();
        let end = 7 * TRAIT_VALUES + 3 * vocabulary.symbols;
        assert_eq!(rows, (0..16).chain(end..end + 4).collect::<Vec<_>>());
        assert_eq!(ahead_row(&vocabulary, Ahead::NewRedexes, 0), end + 2 * (MAX_LABELS - 8));
    }

    #[test]
    fn a_rewrite_points_at_its_subterm_and_says_that_it_simplifies() {
        let State { engine, mut mover, context, goal } = State::new(NAT, "(= (+ z z) (s z))");
        let offers = mover.moves(&context, goal).list;
        let encoded = encode_state(&engine.vocabulary, &mover, &context, goal, &offers[1..2]);
        // The tokens are z z + z s =, and the move is +_z, the second rule, from left to right.
        let pointers: Vec<_> =
            encoded.pointers.iter().map(|&it| (it as usize / 6, it as usize % 6)).collect();
        assert_eq!(pointers, [(5, STATE), (2, TARGET), (3, FIRST_ARGUMENT)]);
        assert_eq!(encoded.rules, [4]);
        // A rewrite, one subgoal, four nodes smaller, sides four nearer, always simpler, and new.
        assert_eq!(encoded.traits[..7], [4, 16 + 1, 32 + 4, 48 + 4, 64 + 5, 80, 96]);
    }

    #[test]
    fn a_big_step_points_at_its_subject_or_at_its_hypothesis_and_side() {
        let engine = engine(NAT);
        let mut mover = engine.mover(MoveSettings { big_steps: true, ..settings().moves });
        let text = "[(= (+ 'a 'b) (+ 'b 'a)) -> (= (+ (+ 'a 'b) 'a) (+ 'a (+ 'a 'b)))]";
        let goal = engine.calculus.statement(&mut mover.env, text).unwrap();
        let (context, mut pointed) = (Context::default(), Vec::new());
        let offers = mover.moves(&context, goal).list;
        for offer in offers.chunks(1).filter(|it| ["use", "induct"].contains(&it[0].step.kind.verb))
        {
            let Encoded { pointers, .. } =
                encode_state(&engine.vocabulary, &mover, &context, goal, offer);
            let at = |slot| pointers.iter().find(|&&it| it as usize % 6 == slot).map(|it| it / 6);
            pointed.push((offer[0].step.kind.verb, at(STATE), at(HYPOTHESIS), at(TARGET)));
        }
        // The tokens are a b + b a + =, then a b + a + a a b + + =, then the mark of a whole goal.
        for (verb, hypothesis, target) in
            [("use", Some(6), 11), ("use", Some(6), 16), ("induct", None, 13), ("induct", None, 14)]
        {
            assert!(pointed.contains(&(verb, Some(18), hypothesis, Some(target))), "{pointed:?}");
        }
    }

    #[test]
    fn the_scale_is_logarithmic_and_bounded() {
        assert_eq!(
            [-999, -2, -1, 0, 1, 2, 3, 4, 999].map(signed_scale),
            [0, 5, 6, 7, 8, 9, 9, 10, 14]
        );
    }
}
