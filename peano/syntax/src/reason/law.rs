//! Lemmas and hypotheses, taken apart for the ways in which the simplifier uses them.

use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::order::Order;
use super::subgoal::Fact;
use crate::signature::{Clause, Signature};
use crate::tactic::{Equation, Terms};

#[derive(Clone, Debug)]
pub struct Law {
    pub fact: Fact,
    pub clause: Clause,
    /// As patterns, if it concludes an equation.
    pub sides: Option<Equation>,
    pub directions: SmallVec<[Direction; 2]>,
    /// It equates variables or constructed values, so it is used from its premises forwards.
    pub is_forward: bool,
    /// It applies a variable, so a match must be checked for types.
    pub is_higher_order: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Direction {
    pub head: Term,
    /// Its left side is replaced.
    pub sides: Equation,
    pub is_reversed: bool,
    /// It applies only where the result is simpler, as commutativity does: ordered rewriting
    /// (Martin and Nipkow, "Ordered rewriting and confluence", 1990).
    pub is_ordered: bool,
    /// Its left side adds or multiplies integers, perhaps not as their normal form does.
    pub has_sum: bool,
}

impl Law {
    /// An equation that neither way is simpler runs as written if it is a lemma, unless it defines
    /// a function the other way. A hypothesis then
    /// waits for a step that uses it.
    pub fn new(order: &Order, fact: Fact, is_lemma: bool) -> Self {
        let Order { env, signature, .. } = *order;
        let clause = signature.clause(env, fact.proof, fact.claim);
        let sides = signature
            .equality()
            .and_then(|equality| Equation::of(env, equality, clause.conclusion.term));
        let is_higher_order = clause.inputs.iter().enumerate().any(|(place, &input)| {
            matches!(env.node(input), Node::Pi(..)) && !clause.premises.contains(&place)
        });
        let is_inert = |side| {
            order.is_constructed(side)
                || (order.is_ring_operation(env.head(side))
                    && env.loose(side) == 0
                    && env.locals(side) == 0)
                || matches!(env.node(side), Node::Bound(_) | Node::Local(..))
        };
        let is_forward = !clause.premises.is_empty()
            && sides.is_some_and(|it| is_inert(it.left) && is_inert(it.right));
        let directions =
            sides.filter(|_| !is_forward).map(|sides| directions(order, &clause, sides, is_lemma));
        Law {
            fact,
            directions: directions.unwrap_or_default(),
            clause,
            sides,
            is_forward,
            is_higher_order,
        }
    }

    /// The variable that it replaces, if it is a hypothesis that defines one.
    pub fn defines(&self, env: &Env) -> Option<Term> {
        let left = self.directions.first()?.sides.left;
        (self.clause.inputs.is_empty() && matches!(env.node(left), Node::Local(..))).then_some(left)
    }
}

fn directions(
    order: &Order,
    clause: &Clause,
    sides: Equation,
    is_lemma: bool,
) -> SmallVec<[Direction; 2]> {
    let env = order.env;
    let direction = |is_reversed: bool, is_ordered: bool| {
        let sides = if is_reversed { sides.flipped() } else { sides };
        let head = env.head(sides.left);
        let is_open = |&input: &usize| {
            let in_premise = |&premise: &usize| clause.input(premise).mentions(env, input);
            !clause.premises.contains(&input)
                && !clause.part(sides.left).mentions(env, input)
                && !clause.premises.iter().any(in_premise)
        };
        let is_usable = matches!(env.node(head), Node::Const(_) | Node::Local(..))
            && !order.is_constructed(sides.left)
            && !(0..clause.inputs.len()).any(|input| is_open(&input));
        let has_sum = order.signature.program().integers().is_some_and(|integers| {
            env.any_part(sides.left, |part| part == integers.add || part == integers.multiply)
        });
        is_usable.then_some(Direction { head, sides, is_reversed, is_ordered, has_sum })
    };
    let each = || [direction(false, false), direction(true, false)].into_iter().flatten();
    let repeats = |it: &Direction| {
        let pattern = clause.part(it.sides.left);
        env.any_part(it.sides.right, |part| pattern.fits(env, part, &mut clause.no_values()))
    };
    let is_variable = |side| matches!(env.node(side), Node::Local(_, ty) if !matches!(env.node(ty), Node::Pi(..)));
    let defines = |it: &Direction| {
        let Equation { left, right, .. } = it.sides;
        clause.inputs.is_empty()
            && is_variable(left)
            && !repeats(it)
            && (!is_variable(right) || order.falls(left, right))
    };
    let rewrites = || each().filter(|it| !matches!(env.node(it.sides.left), Node::Local(..)));
    let chosen = (each().find(defines))
        .or_else(|| rewrites().find(|it| order.is_constructed(it.sides.right) && !repeats(it)))
        .or_else(|| rewrites().find(|it| order.falls(it.sides.left, it.sides.right)));
    match chosen {
        None if is_permutation(env, sides) => {
            [direction(false, true), direction(true, true)].into_iter().flatten().collect()
        }
        // As `f a b = g (f a nil) b` does, which is of use wherever `b` is not `nil`.
        None if rewrites().any(|it| repeats(&it)) => rewrites()
            .filter(repeats)
            .take(1)
            .map(|it| Direction { is_ordered: true, ..it })
            .collect(),
        None if is_lemma => {
            let defining = rewrites().find(|it| is_definition(env, it.sides));
            defining.or(rewrites().next()).into_iter().collect()
        }
        _ => chosen.into_iter().collect(),
    }
}

/// Its left side is a function of distinct variables, which its right side does without.
fn is_definition(env: &Env, Equation { left, right, .. }: Equation) -> bool {
    let (head, arguments) = env.spine(left);
    let is_new = |(place, argument): (usize, &Term)| {
        matches!(env.node(*argument), Node::Bound(_)) && !arguments[..place].contains(argument)
    };
    arguments.iter().enumerate().all(is_new) && !env.any_part(right, |part| part == head)
}

/// Its sides have the same symbols and variables, each as often.
fn is_permutation(env: &Env, Equation { left, right, .. }: Equation) -> bool {
    let mut balance = FxHashMap::<Term, i32>::default();
    for (side, weight) in [(left, 1), (right, -1)] {
        env.any_part(side, |part| {
            if env.size(part) == 1 {
                *balance.entry(part).or_default() += weight;
            }
            false
        });
    }
    balance.values().all(|&count| count == 0)
}

/// What a step may use besides the definitions and its hypotheses.
#[derive(Clone, Debug, Default)]
pub struct Lemmas {
    pub(super) laws: Vec<Arc<Law>>,
    /// Each law that rewrites a term with this head, or concludes an atom with it.
    pub(super) by_head: FxHashMap<Term, Vec<Arc<Law>>>,
    pub(super) forward: Vec<Arc<Law>>,
    /// Equations that do not rewrite every instance of themselves away.
    pub(super) unoriented: Vec<Arc<Law>>,
}

impl Lemmas {
    /// Earlier ones are tried first.
    pub fn new(env: &Env, signature: &Signature, facts: impl IntoIterator<Item = Fact>) -> Self {
        let mut lemmas = Lemmas::default();
        facts.into_iter().for_each(|fact| lemmas.add(env, signature, fact));
        lemmas
    }

    pub fn add(&mut self, env: &Env, signature: &Signature, fact: Fact) {
        let law =
            Arc::new(Law::new(&Order { env, signature, roles: signature.roles(env) }, fact, true));
        let mut heads: SmallVec<[Term; 2]> =
            law.directions.iter().map(|direction| direction.head).collect();
        heads.extend(law.sides.is_none().then(|| env.head(law.clause.conclusion.term)));
        heads.dedup();
        heads.into_iter().for_each(|head| self.by_head.entry(head).or_default().push(law.clone()));
        if law.is_forward {
            self.forward.push(law.clone());
        }
        if law.sides.is_some() && law.directions.iter().all(|direction| direction.is_ordered) {
            self.unoriented.push(law.clone());
        }
        self.laws.push(law);
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.laws.iter().map(|law| &law.clause)
    }

    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.laws.iter().map(|law| law.fact)
    }
}
