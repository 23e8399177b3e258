//! The path order of single rewrites, which says which side of an equation is the
//! simpler. Lowest are the constants, then the functions, then the variables of a state.

use std::cmp::Ordering;

use peano_kernel::{Env, Node, Term};
use peano_syntax::PathOrder;
use smallvec::SmallVec;

use super::precedence::Precedence;
use super::scratch::{Lazy, Scratch};

/// Larger terms are not compared, since the work grows faster than their size.
const MAX_SIZE: u32 = 200;

impl Precedence {
    /// Bound variables stand for any term, so patterns compare as all their instances do.
    pub fn compare(
        &self,
        env: &Env,
        scratch: &Scratch,
        left: Lazy,
        right: Lazy,
    ) -> Option<Ordering> {
        let view = View { precedence: self, env, scratch };
        match () {
            _ if left == right => Some(Ordering::Equal),
            _ if scratch.size(env, left).max(scratch.size(env, right)) > MAX_SIZE => None,
            _ if view.exceeds(left, right) => Some(Ordering::Greater),
            _ => view.exceeds(right, left).then_some(Ordering::Less),
        }
    }

    pub fn compare_terms(&self, env: &Env, left: Term, right: Term) -> Option<Ordering> {
        self.compare(env, &Scratch::default(), Lazy::Interned(left), Lazy::Interned(right))
    }
}

struct View<'a> {
    precedence: &'a Precedence,
    env: &'a Env,
    scratch: &'a Scratch,
}

impl PathOrder for View<'_> {
    type Term = Lazy;
    type Rank = (u8, u32);

    fn spine(&self, term: Lazy) -> (Lazy, SmallVec<[Lazy; 4]>) {
        self.scratch.spine(self.env, term)
    }

    fn rank(&self, head: Lazy, arguments: usize) -> Option<(u8, u32)> {
        match self.env.node(head.interned()?) {
            Node::Const(number) => Some(((arguments > 0) as u8, self.precedence.rank(number))),
            Node::Local(number, _) => Some((2, number)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering::{self, Equal, Greater, Less};

    use crate::fixture::{NAT_MUL, State};

    fn order(left: &str, right: &str) -> Option<Ordering> {
        let state =
            State::new(NAT_MUL, &format!("[('a : nat) -> ('b : nat) -> (= {left} {right})]"));
        let sides = state.sides();
        state.engine.calculus.precedence.compare_terms(&state.mover.env, sides.left, sides.right)
    }

    #[test]
    fn a_term_exceeds_its_parts_and_what_lower_symbols_make_of_them() {
        assert_eq!(order("(s 'a)", "(s 'a)"), Some(Equal));
        assert_eq!(order("(s 'a)", "'a"), Some(Greater));
        assert_eq!(order("(+ (s 'a) (+ 'b 'b))", "(* 'a 'b)"), Some(Less));
    }

    #[test]
    fn arguments_compare_from_the_left_and_later_variables_are_greater() {
        assert_eq!(order("(+ 'b 'a)", "(+ 'a 'b)"), Some(Greater));
        assert_eq!(order("(* (s z) (s z))", "'a"), Some(Less));
    }

    #[test]
    fn large_terms_are_not_compared() {
        assert_eq!(order(&format!("{}z{}", "(s ".repeat(100), ")".repeat(100)), "z"), None);
    }
}
