//! Exploration for the searches that an agent learns from.
//!
//! A policy that has seen no use of a rule learns to avoid it, and so never sees one. Uniform noise
//! cannot mend that, since a proof needs several such moves in a row. Simplifying can.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::moves::{Mover, Offer};
use crate::theory::Provenance;

const MAX_HINTS: usize = 4;
/// Simplifications mostly commute, so following one order far is better than trying all.
const FALL: f32 = 1.0 / 3.0;

/// Places among a state's moves, with weights that add up to one; or none.
pub type Hints = SmallVec<[(usize, f32); MAX_HINTS]>;

/// For a statement itself, which is worth a try by each induction.
pub fn evenly(offers: &[Offer]) -> Hints {
    (0..offers.len()).map(|place| (place, 1.0 / offers.len() as f32)).collect()
}

/// For big steps, which have a hand-written prior.
pub fn by_weight(offers: &[Offer]) -> Hints {
    let total: f32 = offers.iter().map(|offer| offer.weight).sum();
    offers.iter().map(|offer| offer.weight / total).enumerate().collect()
}

/// The rewrites that always simplify, then those that do here or use a hypothesis.
pub fn simplifying(Mover { calculus, env, scratch, .. }: &Mover, offers: &[Offer]) -> Hints {
    let rank = |(place, offer): (usize, &Offer)| {
        let always = offer.replacement?.always;
        let simplifies = || offer.order(calculus, env, scratch).is_some_and(Ordering::is_gt);
        (offer.provenance == Provenance::Hypothesis || simplifies()).then(|| {
            (always != Some(Ordering::Greater), scratch.size(env, offer.step.results[0]), place)
        })
    };
    let mut ranks: Vec<_> = offers.iter().enumerate().filter_map(rank).collect();
    ranks.sort_unstable();
    let weights = (0..ranks.len().min(MAX_HINTS)).map(|rank| FALL.powi(rank as i32));
    let total: f32 = weights.clone().sum();
    ranks.iter().zip(weights).map(|(&(.., place), weight)| (place, weight / total)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State};

    #[test]
    fn the_rewrite_that_simplifies_most_gets_three_times_the_next() {
        let mut state = State::new(NAT, "[('a : nat) -> (= (+ 'a (s 'a)) (+ 'a z))]");
        let (moves, offers) = (state.moves(), state.mover.moves(&state.context, state.goal).list);
        let hints = simplifying(&state.mover, &offers);
        let shown: Vec<_> =
            hints.iter().map(|&(place, _)| state.show(moves[place].results[0])).collect();
        assert_eq!(shown, ["(= (+ a (s a)) a)", "(= (s (+ a a)) (+ a z))"]);
        assert!((hints[0].1 - 0.75).abs() < 1e-6 && (hints[1].1 - 0.25).abs() < 1e-6);
        assert_eq!(evenly(&offers[..2])[..], [(0, 0.5), (1, 0.5)]);
    }
}
