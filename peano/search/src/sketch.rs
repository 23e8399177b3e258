//! Terms that may never be needed. Most moves are never taken, so their results are drawn in a
//! small arena that is cleared for each state, and stay out of the environment.

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Bindings, Pattern};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Equal terms are equal sketches, since one that the environment has is never drawn anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sketch {
    Real(Term),
    Drawn(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Joint {
    App,
    Lam,
    Pi,
}

type Piece = (Joint, Sketch, Sketch);

#[derive(Default)]
pub struct Sketches {
    /// Each with its size.
    pieces: Vec<(Piece, u32)>,
    numbers: FxHashMap<Piece, u32>,
}

impl Sketches {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.numbers.clear();
    }

    #[inline]
    pub fn parts(&self, env: &Env, sketch: Sketch) -> Option<Piece> {
        match sketch {
            Sketch::Drawn(number) => Some(self.pieces[number as usize].0),
            Sketch::Real(term) => {
                let (joint, left, right) = match env.node(term) {
                    Node::App(left, right) => (Joint::App, left, right),
                    Node::Lam(left, right) => (Joint::Lam, left, right),
                    Node::Pi(left, right) => (Joint::Pi, left, right),
                    _ => return None,
                };
                Some((joint, Sketch::Real(left), Sketch::Real(right)))
            }
        }
    }

    #[inline]
    pub fn size(&self, env: &Env, sketch: Sketch) -> u32 {
        match sketch {
            Sketch::Real(term) => env.size(term),
            Sketch::Drawn(number) => self.pieces[number as usize].1,
        }
    }

    pub fn spine(&self, env: &Env, mut sketch: Sketch) -> (Sketch, SmallVec<[Sketch; 4]>) {
        let mut arguments = SmallVec::new();
        while let Some((Joint::App, function, argument)) = self.parts(env, sketch) {
            arguments.push(argument);
            sketch = function;
        }
        arguments.reverse();
        (sketch, arguments)
    }

    /// The two sides, if it is an equation.
    pub fn sides(
        &self,
        env: &Env,
        equality: &Equality,
        sketch: Sketch,
    ) -> Option<(Sketch, Sketch)> {
        let (Joint::App, partial, right) = self.parts(env, sketch)? else { return None };
        let (Joint::App, typed, left) = self.parts(env, partial)? else { return None };
        let (Joint::App, head, _) = self.parts(env, typed)? else { return None };
        (head == Sketch::Real(equality.eq)).then_some((left, right))
    }

    pub fn join(&mut self, env: &Env, joint: Joint, left: Sketch, right: Sketch) -> Sketch {
        if let (Sketch::Real(left), Sketch::Real(right)) = (left, right)
            && let Some(term) = env.find(joint.node(left, right))
        {
            return Sketch::Real(term);
        }
        let size = self.size(env, left).saturating_add(self.size(env, right)).saturating_add(1);
        Sketch::Drawn(*self.numbers.entry((joint, left, right)).or_insert_with(|| {
            self.pieces.push(((joint, left, right), size));
            self.pieces.len() as u32 - 1
        }))
    }

    /// A first-order `pattern` with its variables' values.
    pub fn fill(&mut self, env: &Env, bindings: &Bindings, pattern: Pattern) -> Option<Sketch> {
        match env.node(pattern.term) {
            _ if env.loose(pattern.term) == 0 => Some(Sketch::Real(pattern.term)),
            Node::Bound(index) => {
                bindings.value(pattern.scope - 1 - index as usize).map(Sketch::Real)
            }
            Node::App(function, argument) => {
                let function = self.fill(env, bindings, Pattern { term: function, ..pattern })?;
                let argument = self.fill(env, bindings, Pattern { term: argument, ..pattern })?;
                Some(self.join(env, Joint::App, function, argument))
            }
            _ => None,
        }
    }

    pub fn realise(&self, env: &mut Env, sketch: Sketch) -> Term {
        let (joint, left, right) = match sketch {
            Sketch::Real(term) => return term,
            Sketch::Drawn(number) => self.pieces[number as usize].0,
        };
        let (left, right) = (self.realise(env, left), self.realise(env, right));
        match joint {
            Joint::App => env.app(left, right),
            Joint::Lam => env.lam(left, right),
            Joint::Pi => env.pi(left, right),
        }
    }
}

impl Sketch {
    pub fn real(self) -> Option<Term> {
        if let Sketch::Real(term) = self { Some(term) } else { None }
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
