//! Which rules are worth trying where, so that a large library costs a state little.

use peano_kernel::{Env, Term};
use rustc_hash::FxHashMap;

use super::rule::{Direction, Rule};

/// A rule's number, and whether its equation is used from right to left.
pub type Way = (u16, bool);

/// Each prolific rewrite gives a move for every place and every value of its open parameter, so
/// only those of the smallest lemmas are offered, and none with more such parameters.
const MAX_PROLIFIC: usize = 10;

#[derive(Clone, Default)]
pub struct Index {
    pub backward: Vec<u16>,
    pub forward: Vec<u16>,
    pub inductions: Vec<u16>,
    /// Rewrites that are always on offer.
    pub usual: Rewrites,
    /// Those of lemmas from a bare variable, or with open parameters, which fit nearly everywhere.
    pub prolific: Rewrites,
}

#[derive(Clone, Default)]
pub struct Rewrites {
    by_head: FxHashMap<Term, Vec<Way>>,
    headless: Vec<Way>,
}

impl Index {
    /// `rewrites` says whether equations rewrite the goal.
    pub fn new(env: &Env, rules: &[Rule], rewrites: bool) -> Self {
        let (mut index, mut prolific) = (Index::default(), Vec::new());
        for (number, rule) in (0..=u16::MAX).zip(rules) {
            let directions = rule.directions.iter().flatten().filter(|_| rewrites);
            let mut is_usual = false;
            for (reversed, direction) in [false, true].into_iter().zip(directions) {
                let is_prolific =
                    rule.is_lemma() && !(direction.is_determined && direction.head.is_some());
                if !is_prolific {
                    index.usual.add(direction, (number, reversed));
                } else if rule.is_conditional {
                    index.prolific.add(direction, (number, reversed));
                } else if direction.open_parameters <= 1 {
                    prolific.push((
                        env.size(rule.telescope.conclusion().term),
                        direction,
                        (number, reversed),
                    ));
                }
                is_usual |= !is_prolific;
            }
            // A rewrite closes whatever applying a lemma's plain equation would.
            let is_covered = rule.is_lemma() && is_usual && !rule.is_conditional;
            index.inductions.extend(rule.is_induction.then_some(number));
            index.backward.extend((!rule.is_induction && !is_covered).then_some(number));
            index.forward.extend((!rule.usage.forward.is_empty()).then_some(number));
        }
        prolific.sort_by_key(|&(size, _, way)| (size, way));
        for (_, direction, way) in prolific.into_iter().take(MAX_PROLIFIC) {
            index.prolific.add(direction, way);
        }
        index
    }
}

impl Rewrites {
    fn add(&mut self, direction: &Direction, way: Way) {
        match direction.head {
            Some(head) => self.by_head.entry(head).or_default().push(way),
            None => self.headless.push(way),
        }
    }

    /// Those that may fit a term with this head.
    pub fn at(&self, head: Term) -> impl Iterator<Item = Way> {
        self.by_head.get(&head).into_iter().flatten().chain(&self.headless).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, ZERO_ADD, with_lemmas};

    // The rules of NAT are eq_symm, +_z, +_s and nat_ind, in this order.
    #[test]
    fn a_term_meets_only_the_rewrites_that_fit_its_head() {
        let calculus = with_lemmas(NAT, &[]).calculus;
        let head = |name| calculus.signature().get(name).unwrap().constant;
        let at = |name| calculus.index.usual.at(head(name)).collect::<Vec<_>>();
        assert_eq!(at("+"), [(1, false), (2, false), (1, true)]);
        assert_eq!(at("s"), [(2, true), (1, true)]);
        assert_eq!(calculus.index.inductions, [3]);
    }

    #[test]
    fn a_lemma_rewrites_in_place_of_being_applied_and_few_rewrite_a_bare_variable() {
        let calculus = with_lemmas(NAT, &[ZERO_ADD; MAX_PROLIFIC + 2]).calculus;
        assert_eq!(calculus.index.backward, [0, 1, 2]);
        let prolific: Vec<_> = calculus.index.prolific.at(Env::PROP).collect();
        assert_eq!(prolific, (4..14).map(|rule| (rule, true)).collect::<Vec<_>>());
    }
}
