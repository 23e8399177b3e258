//! `show ... by rewrite`: finding the known fact and the known equation that give a new fact.

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashSet;

use super::elaborator::Elaborator;
use crate::tactic::Equation;

impl Elaborator<'_> {
    /// A proof of `goal` as a known fact in which a known equation has replaced its left side.
    pub(super) fn rewritten_fact(&mut self, goal: Term, attempts_left: &mut u32) -> Option<Term> {
        let equality = *self.signature.equality()?;
        let mut parts = FxHashSet::default();
        collect_parts(self.env, goal, &mut parts);
        for with_theory in [false, true] {
            let mut facts = self.facts(with_theory);
            let equations = facts.iter().filter_map(|&(fact, proof)| {
                Some((Equation::of(self.env, &equality, fact)?, proof))
            });
            let mut equations: Vec<_> = equations.collect();
            if let Some(sides) = Equation::of(self.env, &equality, goal) {
                for side in [sides.left, sides.right] {
                    let fact =
                        Equation { left: side, right: side, ..sides }.term(self.env, &equality);
                    facts.extend(self.known(fact).map(|proof| (fact, proof)));
                }
            }
            // An equation that changes a fact leaves its right side in the goal.
            if facts.iter().all(|&(fact, _)| fact != goal) {
                equations.retain(|(equation, _)| parts.contains(&equation.right));
            }
            for (equation, equal) in equations {
                for &(fact, holds) in &facts {
                    *attempts_left = attempts_left.checked_sub(1)?;
                    let Some(body) = difference(self.env, fact, goal, equation, 0) else {
                        continue;
                    };
                    let Equation { ty, left, right } = equation;
                    let motive = self.env.lam(ty, body);
                    let proof =
                        self.env.apps(equality.subst, &[ty, left, right, motive, equal, holds]);
                    if self.env.check(proof, goal).is_ok() {
                        return Some(proof);
                    }
                }
            }
        }
        None
    }
}

fn collect_parts(env: &Env, term: Term, parts: &mut FxHashSet<Term>) {
    if parts.insert(term)
        && let Node::App(left, right) | Node::Lam(left, right) | Node::Pi(left, right) =
            env.node(term)
    {
        collect_parts(env, left, parts);
        collect_parts(env, right, parts);
    }
}

/// `old` with a bound variable wherever `new` has the equation's right side for its left.
fn difference(
    env: &mut Env,
    old: Term,
    new: Term,
    equation: Equation,
    binders: u32,
) -> Option<Term> {
    if old == new {
        return Some(old);
    }
    if (old, new) == (equation.left, equation.right) {
        return Some(env.bound(binders));
    }
    let (build, bound, [a, b, c, d]): (fn(&mut Env, Term, Term) -> Term, _, _) =
        match (env.node(old), env.node(new)) {
            (Node::App(a, b), Node::App(c, d)) => (Env::app, 0, [a, b, c, d]),
            (Node::Lam(a, b), Node::Lam(c, d)) => (Env::lam, 1, [a, b, c, d]),
            (Node::Pi(a, b), Node::Pi(c, d)) => (Env::pi, 1, [a, b, c, d]),
            _ => return None,
        };
    let left = difference(env, a, c, equation, binders)?;
    let right = difference(env, b, d, equation, binders + bound)?;
    Some(build(env, left, right))
}
