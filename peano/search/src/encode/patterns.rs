//! Matching a few patterns against a term together, in one walk over the places that they ask about.

use peano_kernel::{Env, Node, Term};
use smallvec::SmallVec;

use crate::theory::{Joint, Lazy, Scratch};

/// A bit for each pattern, in the order in which they were given.
pub type Set = u32;
type Variables = SmallVec<[(u32, usize); 8]>;

/// What the patterns ask of one place in a term.
#[derive(Default)]
struct Place {
    /// Those that have more than a variable here.
    asking: Set,
    /// Those that have an application with a variable in it.
    applying: Set,
    closed: SmallVec<[(Term, Set); 2]>,
    /// The place of the function, if any is `applying`. That of the argument comes next.
    below: usize,
    /// What the last sifting to reach it found there.
    found: Option<Lazy>,
}

pub struct Patterns<'a> {
    env: &'a Env,
    scratch: &'a Scratch,
    all: Set,
    places: Vec<Place>,
    /// Where a pattern has the same variable twice.
    twins: Vec<(usize, usize, Set)>,
}

impl<'a> Patterns<'a> {
    /// Takes as many as a set has bits, which bounds the work for a term.
    pub fn new(env: &'a Env, scratch: &'a Scratch, terms: impl Iterator<Item = Term>) -> Self {
        let places = vec![Place::default()];
        let mut patterns = Patterns { env, scratch, all: 0, places, twins: Vec::new() };
        for (number, term) in (0..Set::BITS).zip(terms) {
            patterns.all |= 1 << number;
            patterns.index(0, term, 1 << number, &mut SmallVec::new());
        }
        patterns
    }

    /// As first-order terms, whatever their types.
    pub fn fitting(&mut self, term: Lazy) -> Set {
        let mut set = self.sift(0, term, self.all);
        for &(one, other, own) in &self.twins {
            // Sifting has reached all the places of a pattern that it has kept.
            if set & own != 0 && self.places[one].found != self.places[other].found {
                set &= !own;
            }
        }
        set
    }

    /// `variables` are those seen so far in the pattern, each with its first place.
    fn index(&mut self, at: usize, term: Term, own: Set, variables: &mut Variables) {
        let end = self.places.len();
        let place = &mut self.places[at];
        match self.env.node(term) {
            Node::Bound(index) => match variables.iter().find(|&&(known, _)| known == index) {
                Some(&(_, first)) => self.twins.push((first, at, own)),
                None => variables.push((index, at)),
            },
            Node::App(function, argument) if self.env.loose(term) > 0 => {
                let below = if place.applying == 0 { end } else { place.below };
                (place.asking, place.applying) = (place.asking | own, place.applying | own);
                place.below = below;
                self.places.resize_with(end.max(below + 2), Place::default);
                self.index(below, function, own, variables);
                self.index(below + 1, argument, own, variables);
            }
            _ => {
                place.asking |= own;
                match place.closed.iter_mut().find(|(known, _)| *known == term) {
                    Some((_, set)) => *set |= own,
                    None => place.closed.push((term, own)),
                }
            }
        }
    }

    /// Those of `set` that would fit here if none had a variable twice.
    fn sift(&mut self, at: usize, term: Lazy, set: Set) -> Set {
        let place = &mut self.places[at];
        place.found = Some(term);
        let equal = place.closed.iter().find(|&&(closed, _)| Lazy::Interned(closed) == term);
        let mut kept = set & (!place.asking | equal.map_or(0, |&(_, own)| own));
        let (applying, below) = (set & place.applying, place.below);
        if applying != 0
            && let Some((Joint::App, function, argument)) = self.scratch.parts(self.env, term)
        {
            let left = self.sift(below, function, applying);
            kept |= if left == 0 { 0 } else { self.sift(below + 1, argument, left) };
        }
        kept
    }
}
