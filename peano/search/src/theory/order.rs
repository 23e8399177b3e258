//! The lexicographic path order, which says which side of an equation is the simpler.
//!
//! A function ranks above those declared before it, since it is usually defined by them. Below all
//! functions come the constants, and above them the variables of a state.

use std::cmp::Ordering;

use peano_kernel::{Env, Node};

use super::scratch::{Lazy, Scratch};

/// Larger terms are not compared, since the work grows faster than their size.
const MAX_SIZE: u32 = 200;

/// Bound variables stand for any term, so patterns compare as all their instances do.
pub fn compare(env: &Env, scratch: &Scratch, left: Lazy, right: Lazy) -> Option<Ordering> {
    match () {
        _ if left == right => Some(Ordering::Equal),
        _ if scratch.size(env, left).max(scratch.size(env, right)) > MAX_SIZE => None,
        _ if exceeds(env, scratch, left, right) => Some(Ordering::Greater),
        _ => exceeds(env, scratch, right, left).then_some(Ordering::Less),
    }
}

fn exceeds(env: &Env, scratch: &Scratch, left: Lazy, right: Lazy) -> bool {
    let ((f, ours), (g, theirs)) = (scratch.spine(env, left), scratch.spine(env, right));
    let exceeds = |left, right| exceeds(env, scratch, left, right);
    let a_part_does =
        |parts: &[Lazy]| parts.iter().any(|&part| part == right || exceeds(part, right));
    let exceeds_all = |parts: &[Lazy]| parts.iter().all(|&part| exceeds(left, part));
    if f == g {
        return match ours.iter().zip(&theirs).position(|(a, b)| a != b) {
            Some(first) if exceeds(ours[first], theirs[first]) => exceeds_all(&theirs[first + 1..]),
            Some(first) => a_part_does(&ours[first + 1..]),
            None => false,
        };
    }
    match (rank(env, f, ours.len()), rank(env, g, theirs.len())) {
        (Some(high), Some(low)) if high > low => exceeds_all(&theirs),
        _ => a_part_does(&ours),
    }
}

fn rank(env: &Env, head: Lazy, arguments: usize) -> Option<(u8, u32)> {
    let Lazy::Interned(head) = head else { return None };
    match env.node(head) {
        Node::Const(number) => Some((if arguments == 0 { 0 } else { 1 }, number)),
        Node::Local(number, _) => Some((2, number)),
        _ => None,
    }
}
