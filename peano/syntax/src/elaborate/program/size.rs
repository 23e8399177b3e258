//! Comparing the sizes of terms. A function whose result is never larger than one of its arguments,
//! as `filter`'s is not, may stand in a recursive call (Walther, "On proving the termination of
//! algorithms by machine", 1994).

use std::cell::Cell;

use peano_kernel::{Env, Node, Term};

use super::calls::Leaf;
use crate::signature::{Function, Program, Size};
use crate::tactic::Terms;

/// Larger arguments are not compared, since shared subterms make them exponential.
const MAX_SIZE: u32 = 2000;
/// How many upper bounds of one term are kept.
const MAX_BOUNDS: usize = 8;
/// How many terms one comparison may visit. Guards that build on each other double them.
const MAX_VISITS: u32 = 4000;

/// A number of constructors, plus the sizes of some variables. Each of those is at least 1.
#[derive(Clone, Default)]
struct Sum {
    constructors: isize,
    variables: Vec<Term>,
}

pub struct Sizes<'a> {
    pub env: &'a Env,
    pub program: &'a Program,
    pub size: Size,
    /// What guards have found so far.
    pub facts: &'a [(Term, Term)],
    /// A function with an argument that bounds it, assumed for a proof by induction.
    pub hypothesis: Option<(Term, usize)>,
    pub visits_left: &'a Cell<u32>,
}

impl Sizes<'_> {
    /// By how much `terms` together are at least smaller than `patterns`, if they are no larger.
    pub fn decrease(&self, patterns: &[Term], terms: &[Term]) -> Option<usize> {
        self.visits_left.set(MAX_VISITS);
        let old = Sizes { facts: &[], ..*self }.of_all(patterns).pop()?;
        let gap = |new: &Sum| {
            let mut spare = old.variables.clone();
            for variable in &new.variables {
                spare.swap_remove(spare.iter().position(|other| other == variable)?);
            }
            usize::try_from(old.constructors + spare.len() as isize - new.constructors).ok()
        };
        self.of_all(terms).iter().filter_map(gap).max()
    }

    fn of_all(&self, terms: &[Term]) -> Vec<Sum> {
        terms.iter().fold(vec![Sum::default()], |sums, &term| {
            let bounds = self.bounds(term);
            let added = sums.iter().flat_map(|sum| {
                bounds.iter().map(move |more| Sum {
                    constructors: sum.constructors + more.constructors,
                    variables: [&sum.variables[..], &more.variables].concat(),
                })
            });
            added.take(MAX_BOUNDS).collect()
        })
    }

    /// Upper bounds on the size of `term`. That of a pattern is exact.
    fn bounds(&self, term: Term) -> Vec<Sum> {
        self.visits_left.set(self.visits_left.get().saturating_sub(1));
        if self.env.size(term) > MAX_SIZE || self.visits_left.get() == 0 {
            return Vec::new();
        }
        if let Node::Local(..) = self.env.node(term) {
            return self.bounds_of_variable(term);
        }
        let (head, arguments) = self.env.spine(term);
        if let Some((datatype, constructor)) = self.program.constructor(head) {
            let counts = |field: Term| {
                let other = self.program.datatype(field);
                other.is_some_and(|other| self.size == Size::Whole || other.group == datatype.group)
            };
            let fields = arguments.iter().zip(&constructor.fields).filter(|&(_, &ty)| counts(ty));
            let mut sums = self.of_all(&fields.map(|(&field, _)| field).collect::<Vec<_>>());
            sums.iter_mut().for_each(|sum| sum.constructors += 1);
            return sums;
        }
        let known = self.program.function(head).into_iter().flat_map(|function| &function.bounds);
        let known = known.filter(|&&(size, _)| size == self.size).map(|&(_, place)| place);
        let assumed = self.hypothesis.filter(|&(function, _)| function == head);
        let places = known.chain(assumed.map(|(_, place)| place));
        places.flat_map(|place| self.bounds(arguments[place])).take(MAX_BOUNDS).collect()
    }

    /// Itself, and for a field of what a guard found, less than the guard's term.
    fn bounds_of_variable(&self, variable: Term) -> Vec<Sum> {
        let mut sums = Vec::new();
        for (place, &(tested, value)) in self.facts.iter().enumerate() {
            let earlier = Sizes { facts: &self.facts[..place], ..*self };
            let counts_it = || {
                let whole = Sizes { facts: &[], ..*self }.bounds(value);
                whole.first().is_some_and(|sum| sum.variables.contains(&variable))
            };
            if self.env.any_part(value, |part| part == variable) && counts_it() {
                sums.extend(
                    earlier
                        .bounds(tested)
                        .into_iter()
                        .map(|sum| Sum { constructors: sum.constructors - 1, ..sum }),
                );
            }
        }
        sums.truncate(MAX_BOUNDS - 1);
        sums.push(Sum { constructors: 0, variables: vec![variable] });
        sums
    }
}

/// The arguments that bound `function`, which terminates and is alone in its group.
pub fn bounds(
    env: &Env,
    program: &Program,
    function: &Function,
    leaves: &[Leaf],
) -> Vec<(Size, usize)> {
    let holds = |&(size, place): &(Size, usize)| {
        let hypothesis = Some((function.constant, place));
        env.type_of_local(function.parameters[place]) == function.result
            && program.datatype(function.result).is_some()
            && leaves.iter().all(|Leaf { situation, value, .. }| {
                let (facts, visits_left) = (&situation.facts, &Cell::default());
                let sizes = Sizes { env, program, size, facts, hypothesis, visits_left };
                let pattern = [situation.arguments[place]];
                value.is_some_and(|value| sizes.decrease(&pattern, &[value]).is_some())
            })
    };
    let places = 0..function.parameters.len();
    places.flat_map(|place| [(Size::Spine, place), (Size::Whole, place)]).filter(holds).collect()
}
