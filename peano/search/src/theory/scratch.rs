//! Terms that may never be needed. Most moves are never taken, so their results are built in a
//! small arena that is cleared for each state, and stay out of the environment.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Bindings, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A term of the environment, or of a [`Scratch`]. Equal terms are equal, since one that the
/// environment has is never built anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lazy {
    Interned(Term),
    Pending(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joint {
    App,
    Lam,
    Pi,
}

type Piece = (Joint, Lazy, Lazy);

#[derive(Default)]
pub struct Scratch {
    /// Each with its size, and the first piece that was looked up by way of it. Most are part of
    /// only one, which so needs no hashing.
    pieces: Vec<(Piece, u32, Option<u32>)>,
    /// All that are no such first piece.
    numbers: FxHashMap<Piece, u32>,
}

impl Scratch {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.numbers.clear();
    }

    #[inline]
    pub fn parts(&self, env: &Env, lazy: Lazy) -> Option<Piece> {
        match lazy {
            Lazy::Pending(number) => Some(self.pieces[number as usize].0),
            Lazy::Interned(term) => {
                let (joint, left, right) = match env.node(term) {
                    Node::App(left, right) => (Joint::App, left, right),
                    Node::Lam(left, right) => (Joint::Lam, left, right),
                    Node::Pi(left, right) => (Joint::Pi, left, right),
                    _ => return None,
                };
                Some((joint, Lazy::Interned(left), Lazy::Interned(right)))
            }
        }
    }

    #[inline]
    pub fn size(&self, env: &Env, lazy: Lazy) -> u32 {
        match lazy {
            Lazy::Interned(term) => env.size(term),
            Lazy::Pending(number) => self.pieces[number as usize].1,
        }
    }

    pub fn spine(&self, env: &Env, mut lazy: Lazy) -> (Lazy, SmallVec<[Lazy; 4]>) {
        let mut arguments = SmallVec::new();
        while let Some((Joint::App, function, argument)) = self.parts(env, lazy) {
            arguments.push(argument);
            lazy = function;
        }
        arguments.reverse();
        (lazy, arguments)
    }

    /// The two sides, if it is an equation.
    pub fn sides(&self, env: &Env, equality: &Equality, lazy: Lazy) -> Option<(Lazy, Lazy)> {
        let (Joint::App, partial, right) = self.parts(env, lazy)? else { return None };
        let (Joint::App, typed, left) = self.parts(env, partial)? else { return None };
        let (Joint::App, head, _) = self.parts(env, typed)? else { return None };
        (head == Lazy::Interned(equality.eq)).then_some((left, right))
    }

    pub fn join(&mut self, env: &Env, joint: Joint, left: Lazy, right: Lazy) -> Lazy {
        if let (Lazy::Interned(left), Lazy::Interned(right)) = (left, right)
            && let Some(term) = env.find(joint.node(left, right))
        {
            return Lazy::Interned(term);
        }
        let size = self.size(env, left).saturating_add(self.size(env, right)).saturating_add(1);
        let (piece, next) = ((joint, left, right), self.pieces.len() as u32);
        let first = match (left, right) {
            (_, Lazy::Pending(part)) | (Lazy::Pending(part), _) => {
                Some(*self.pieces[part as usize].2.get_or_insert(next))
            }
            _ => None,
        };
        let number = match first {
            Some(first) if first == next || self.pieces[first as usize].0 == piece => first,
            _ => *self.numbers.entry(piece).or_insert(next),
        };
        if number == next {
            self.pieces.push((piece, size, None));
        }
        Lazy::Pending(number)
    }

    /// A first-order `pattern` with its variables' values.
    pub fn fill(&mut self, env: &Env, bindings: &Bindings, pattern: Pattern) -> Option<Lazy> {
        match env.node(pattern.term) {
            _ if env.loose(pattern.term) == 0 => Some(Lazy::Interned(pattern.term)),
            Node::Bound(index) => {
                bindings.value(pattern.scope - 1 - index as usize).map(Lazy::Interned)
            }
            Node::App(function, argument) => {
                let function = self.fill(env, bindings, Pattern { term: function, ..pattern })?;
                let argument = self.fill(env, bindings, Pattern { term: argument, ..pattern })?;
                Some(self.join(env, Joint::App, function, argument))
            }
            _ => None,
        }
    }

    pub fn intern(&self, env: &mut Env, lazy: Lazy) -> Term {
        let (joint, left, right) = match lazy {
            Lazy::Interned(term) => return term,
            Lazy::Pending(number) => self.pieces[number as usize].0,
        };
        let (left, right) = (self.intern(env, left), self.intern(env, right));
        match joint {
            Joint::App => env.app(left, right),
            Joint::Lam => env.lam(left, right),
            Joint::Pi => env.pi(left, right),
        }
    }
}

impl Lazy {
    pub fn interned(self) -> Option<Term> {
        if let Lazy::Interned(term) = self { Some(term) } else { None }
    }
}

impl Joint {
    fn node(self, left: Term, right: Term) -> Node {
        match self {
            Joint::App => Node::App(left, right),
            Joint::Lam => Node::Lam(left, right),
            Joint::Pi => Node::Pi(left, right),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State};

    #[test]
    fn a_term_is_built_once_and_enters_the_environment_only_when_asked() {
        let mut state = State::new(NAT, "(= (s z) z)");
        let (one, mut scratch) = (Lazy::Interned(state.sides().left), Scratch::default());
        let (env, before) = (&state.mover.env, state.mover.env.count_terms());
        let (_, successor, zero) = scratch.parts(env, one).unwrap();
        assert_eq!(scratch.join(env, Joint::App, successor, zero), one);
        let two = scratch.join(env, Joint::App, successor, one);
        assert_eq!(scratch.join(env, Joint::App, successor, one), two);
        assert_eq!((two.interned(), scratch.size(env, two), env.count_terms()), (None, 5, before));
        let [three, pair] = [successor, zero].map(|left| scratch.join(env, Joint::App, left, two));
        assert_ne!(three, pair);
        assert_eq!(
            [zero, successor].map(|left| scratch.join(env, Joint::App, left, two)),
            [pair, three]
        );
        let two = scratch.intern(&mut state.mover.env, two);
        assert_eq!(state.show(two), "(s (s z))");
    }
}
