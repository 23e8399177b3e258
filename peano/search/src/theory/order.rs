//! The lexicographic path order (Kamin and Lévy, 1980), which says which side of an equation is the
//! simpler. Lowest are the constants, then the functions, then the variables of a state.

use std::cmp::Ordering;

use peano_kernel::{Env, Node, Term};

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
        match () {
            _ if left == right => Some(Ordering::Equal),
            _ if scratch.size(env, left).max(scratch.size(env, right)) > MAX_SIZE => None,
            _ if self.exceeds(env, scratch, left, right) => Some(Ordering::Greater),
            _ => self.exceeds(env, scratch, right, left).then_some(Ordering::Less),
        }
    }

    pub fn compare_terms(&self, env: &Env, left: Term, right: Term) -> Option<Ordering> {
        self.compare(env, &Scratch::default(), Lazy::Interned(left), Lazy::Interned(right))
    }

    fn exceeds(&self, env: &Env, scratch: &Scratch, left: Lazy, right: Lazy) -> bool {
        let ((f, ours), (g, theirs)) = (scratch.spine(env, left), scratch.spine(env, right));
        let exceeds = |left, right| self.exceeds(env, scratch, left, right);
        let a_part_does =
            |parts: &[Lazy]| parts.iter().any(|&part| part == right || exceeds(part, right));
        let exceeds_all = |parts: &[Lazy]| parts.iter().all(|&part| exceeds(left, part));
        if f == g {
            return match ours.iter().zip(&theirs).position(|(a, b)| a != b) {
                Some(first) if exceeds(ours[first], theirs[first]) => {
                    exceeds_all(&theirs[first + 1..])
                }
                Some(first) => a_part_does(&ours[first + 1..]),
                None => false,
            };
        }
        match (self.rank_of_head(env, f, ours.len()), self.rank_of_head(env, g, theirs.len())) {
            (Some(high), Some(low)) if high > low => exceeds_all(&theirs),
            _ => a_part_does(&ours),
        }
    }

    fn rank_of_head(&self, env: &Env, head: Lazy, arguments: usize) -> Option<(u8, u32)> {
        match env.node(head.interned()?) {
            Node::Const(number) => Some(((arguments > 0) as u8, self.rank(number))),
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
