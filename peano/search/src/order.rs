//! The lexicographic path order, which says which side of an equation is the simpler.
//!
//! A function ranks above those declared before it, since it is usually defined by them. Below all
//! functions come the constants, and above them the variables of a state.

use std::cmp::Ordering;

use peano_kernel::{Env, Node};

use crate::sketch::{Sketch, Sketches};

/// Larger terms are not compared, since the work grows faster than their size.
const MAX_SIZE: u32 = 200;

impl Sketches {
    /// Bound variables stand for any term, so patterns compare as all their instances do.
    pub fn compare(&self, env: &Env, left: Sketch, right: Sketch) -> Option<Ordering> {
        match () {
            _ if left == right => Some(Ordering::Equal),
            _ if self.size(env, left).max(self.size(env, right)) > MAX_SIZE => None,
            _ if self.exceeds(env, left, right) => Some(Ordering::Greater),
            _ => self.exceeds(env, right, left).then_some(Ordering::Less),
        }
    }

    fn exceeds(&self, env: &Env, left: Sketch, right: Sketch) -> bool {
        let ((f, ours), (g, theirs)) = (self.spine(env, left), self.spine(env, right));
        let a_part_does = |parts: &[Sketch]| {
            parts.iter().any(|&part| part == right || self.exceeds(env, part, right))
        };
        let exceeds_all =
            |parts: &[Sketch]| parts.iter().all(|&part| self.exceeds(env, left, part));
        if f == g {
            return match ours.iter().zip(&theirs).position(|(a, b)| a != b) {
                Some(first) if self.exceeds(env, ours[first], theirs[first]) => {
                    exceeds_all(&theirs[first + 1..])
                }
                Some(first) => a_part_does(&ours[first + 1..]),
                None => false,
            };
        }
        match (rank(env, f, ours.len()), rank(env, g, theirs.len())) {
            (Some(high), Some(low)) if high > low => exceeds_all(&theirs),
            _ => a_part_does(&ours),
        }
    }
}

fn rank(env: &Env, head: Sketch, arguments: usize) -> Option<(u8, u32)> {
    let Sketch::Real(head) = head else { return None };
    match env.node(head) {
        Node::Const(number) => Some((if arguments == 0 { 0 } else { 1 }, number)),
        Node::Local(number, _) => Some((2, number)),
        _ => None,
    }
}
