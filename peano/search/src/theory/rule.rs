//! Premises, lemmas and hypotheses, taken apart for the ways in which search uses them.

use std::cmp::Ordering;

use peano_kernel::{Env, Equality, Node, Term};
use peano_syntax::{Bindings, Equation, Pattern, Telescope, Terms, Trigger, Usage};
use smallvec::SmallVec;

use super::precedence::Precedence;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Hypothesis,
    /// Its number among the premises.
    Premise(u32),
    /// Its number among the premises and all lemmas ever admitted.
    Lemma(u32),
}

#[derive(Clone)]
pub struct Rule {
    pub term: Term,
    pub provenance: Provenance,
    pub telescope: Telescope,
    pub usage: Usage,
    /// If it concludes an equation: from left to right, and from right to left.
    pub directions: Option<[Direction; 2]>,
    pub is_conditional: bool,
    pub is_induction: bool,
}

/// One way to use an equation: its left side is replaced.
#[derive(Clone)]
pub struct Direction {
    /// As patterns under all the rule's inputs.
    pub sides: Equation,
    /// The constant or local at the head of the left side.
    pub head: Option<Term>,
    /// The same of its last arguments, last first. Comparing these rules out most matches.
    argument_heads: SmallVec<[Option<Term>; 3]>,
    /// Matching the left side gives every parameter a value.
    pub is_determined: bool,
    /// How many parameters the left side does not mention.
    pub open_parameters: usize,
    pub is_first_order: bool,
    /// How the left side compares with the right in all instances.
    pub order: Option<Ordering>,
}

impl Rule {
    pub fn new(
        env: &mut Env,
        equality: Option<&Equality>,
        precedence: &Precedence,
        (term, ty): (Term, Term),
        provenance: Provenance,
        usage: &Usage,
    ) -> Self {
        let telescope = Telescope::new(env, ty);
        let conclusion = telescope.conclusion().term;
        let is_conditional = telescope.inputs.iter().any(|input| input.is_premise);
        let mut usage = usage.clone();
        if usage.forward.is_empty() && usage.backward.is_empty() {
            if !matches!(provenance, Provenance::Lemma(_)) {
                let inputs = telescope.inputs.clone();
                usage.forward.push(Trigger { inputs, terms: Vec::new(), facts: Vec::new() });
            }
            usage.backward.push(Vec::new());
        }
        let is_induction = is_induction(env, &telescope);
        // Symmetry would only repeat the rewrites of the facts that meet its condition.
        let equality = equality.filter(|equality| equality.symm != term);
        let equation = equality.and_then(|equality| Equation::of(env, equality, conclusion));
        let directions = equation.map(|sides| {
            [sides, sides.flipped()].map(|sides| Direction::new(env, precedence, &telescope, sides))
        });
        Rule { term, provenance, telescope, usage, directions, is_conditional, is_induction }
    }

    pub fn is_lemma(&self) -> bool {
        matches!(self.provenance, Provenance::Lemma(_))
    }

    pub fn pattern(&self, term: Term) -> Pattern {
        Pattern { term, scope: self.telescope.inputs.len() }
    }

    /// The bindings with which the left side of `direction` is `subterm`, of type `ty`.
    pub fn match_left(
        &self,
        env: &mut Env,
        direction: &Direction,
        (subterm, ty): (Term, Term),
    ) -> Option<Bindings<'_>> {
        let mut rest = subterm;
        for &wanted in &direction.argument_heads {
            let Node::App(function, argument) = env.node(rest) else { return None };
            if wanted.is_some_and(|head| head != env.head(argument)) {
                return None;
            }
            rest = function;
        }
        let mut bindings = Bindings::new(&self.telescope.inputs);
        (bindings.matches(env, self.pattern(direction.sides.ty), ty)
            && bindings.matches(env, self.pattern(direction.sides.left), subterm))
        .then_some(bindings)
    }
}

impl Direction {
    fn new(env: &Env, precedence: &Precedence, telescope: &Telescope, sides: Equation) -> Self {
        let rigid_head = |term| {
            Some(env.head(term))
                .filter(|&h| matches!(env.node(h), Node::Const(_) | Node::Local(..)))
        };
        let head = rigid_head(sides.left);
        let arguments = env.spine(sides.left).1.into_iter().rev().filter(|_| head.is_some());
        let is_first_order = is_first_order(env, sides.left) && is_first_order(env, sides.right);
        let inputs = (0..).zip(telescope.inputs.iter().rev());
        let occurs = |index| env.has_bound(sides.left, index) || env.has_bound(sides.ty, index);
        let open_parameters = inputs.filter(|&(i, input)| !input.is_premise && !occurs(i)).count();
        Direction {
            sides,
            head,
            argument_heads: arguments.take(3).map(rigid_head).collect(),
            is_determined: is_first_order && open_parameters == 0,
            open_parameters,
            is_first_order,
            order: precedence.compare_terms(env, sides.left, sides.right),
        }
    }
}

/// It concludes that some predicate holds of its last input.
pub fn is_induction(env: &Env, telescope: &Telescope) -> bool {
    matches!(env.node(telescope.conclusion().term), Node::App(motive, last)
        if matches!((env.node(motive), env.node(last)), (Node::Bound(_), Node::Bound(0))))
}

/// No variable of the pattern is applied, or stands under a binder.
fn is_first_order(env: &Env, pattern: Term) -> bool {
    match env.node(pattern) {
        _ if env.loose(pattern) == 0 => true,
        Node::App(function, argument) => {
            !matches!(env.node(function), Node::Bound(_))
                && is_first_order(env, function)
                && is_first_order(env, argument)
        }
        node => matches!(node, Node::Bound(_)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT_MUL, ORDERS, State, engine};

    fn rule(theory: &str, name: &str) -> Rule {
        let calculus = engine(theory).calculus;
        let constant = calculus.signature().get(name).unwrap().constant;
        calculus.rules.iter().find(|rule| rule.term == constant).unwrap().clone()
    }

    #[test]
    fn roles_are_read_off_the_statement() {
        let roles = |name| {
            let rule = rule(ORDERS, name);
            (rule.directions.is_some(), rule.is_conditional, rule.is_induction)
        };
        assert_eq!(roles("+_z"), (true, false, false));
        assert_eq!(roles("s_inj"), (true, true, false));
        assert_eq!(roles("nat_ind"), (false, true, true));
        assert_eq!(roles("eq_symm"), (false, true, false));
    }

    #[test]
    fn a_direction_counts_the_parameters_that_it_leaves_open() {
        let [forwards, backwards] = rule(NAT_MUL, "*_z").directions.unwrap();
        assert_eq!((forwards.open_parameters, forwards.is_determined), (0, true));
        assert_eq!((backwards.open_parameters, backwards.is_determined), (1, false));
    }

    #[test]
    fn a_left_side_matches_its_instances_only() {
        let mut state = State::new(NAT_MUL, "[('a : nat) -> (= (+ z (s 'a)) (+ z 'a))]");
        let (rule, Equation { ty, left, right }) = (rule(NAT_MUL, "+_s"), state.sides());
        let (env, direction) = (&mut state.mover.env, &rule.directions.as_ref().unwrap()[0]);
        assert!(rule.match_left(env, direction, (right, ty)).is_none());
        let values = rule.match_left(env, direction, (left, ty)).unwrap().arguments(2).unwrap();
        assert_eq!([state.show(values[0]), state.show(values[1])], ["z", "a"]);
    }
}
