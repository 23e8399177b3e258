//! The order in which the simplifier rewrites: towards constructors, sums, variables, then the
//! functions that others are defined by. Nothing declared later changes it, so a script that checks
//! keeps checking as its file grows.

use peano_kernel::{Env, Node, Term};
use smallvec::SmallVec;

use crate::signature::{Roles, Signature};
use crate::tactic::{PathOrder, Terms};

/// Larger terms are not compared, since the work grows faster than their size.
pub const MAX_COMPARED_SIZE: u32 = 400;

pub struct Order<'a> {
    pub env: &'a Env,
    pub signature: &'a Signature,
    pub roles: &'a Roles,
}

impl Order<'_> {
    pub fn falls(&self, from: Term, to: Term) -> bool {
        self.env.size(from).max(self.env.size(to)) <= MAX_COMPARED_SIZE && self.exceeds(from, to)
    }

    pub fn is_constructed(&self, term: Term) -> bool {
        self.roles.constructor(self.env.head(term)).is_some()
    }

    pub fn is_ring_operation(&self, head: Term) -> bool {
        self.signature.program().integers().is_some_and(|all| all.is_ring_operation(head))
    }

    /// Laws such as `len (app a b) = len a + len b` should push a function that leaves its sort
    /// through one that combines members of a sort.
    fn distance_from_operation(&self, function: Term) -> u32 {
        let (mut inputs, mut ty) = (SmallVec::<[Term; 4]>::new(), function);
        ty = self.signature.declaration_of(function).map_or(ty, |declared| declared.ty);
        while let Node::Pi(domain, body) = self.env.node(ty) {
            inputs.push(domain);
            ty = body;
        }
        match inputs.iter().filter(|&&input| input == ty).count() {
            0 => 2,
            1 => 1,
            _ => 0,
        }
    }
}

impl PathOrder for Order<'_> {
    type Term = Term;
    type Rank = [u32; 4];

    fn spine(&self, term: Term) -> (Term, SmallVec<[Term; 4]>) {
        self.env.spine(term)
    }

    fn rank(&self, head: Term, _: usize) -> Option<[u32; 4]> {
        match self.env.node(head) {
            Node::Const(number) if self.roles.constructor(head).is_some() => {
                Some([0, 0, 0, number])
            }
            Node::Const(number) if self.is_ring_operation(head) => Some([0, 1, 0, number]),
            Node::Local(number, _) => Some([1, 0, 0, number]),
            Node::Const(number) => {
                let height = self.roles.definition(head).map_or(0, |defined| defined.height);
                Some([2, height, self.distance_from_operation(head), number])
            }
            _ => None,
        }
    }
}
