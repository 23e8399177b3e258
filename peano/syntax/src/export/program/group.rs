//! Functions that were defined together, and the shape of their recursion.

use peano_kernel::{Env, Node, Term};

use crate::elaborate::{Leaf, leaves};
use crate::signature::{Body, CaseTree, Function, Measure, Program, Termination};
use crate::tactic::Terms;

pub struct Group<'a> {
    pub functions: &'a [Function],
    /// In the order of the trees, which is that of the cases of the induction principles.
    pub leaves: Vec<Leaf>,
    pub measures: &'a [Measure],
    pub recursion: Recursion,
}

#[derive(PartialEq)]
pub enum Recursion {
    None,
    /// For each function, the argument that every call takes a part of.
    Structural(Vec<usize>),
    Measured,
    /// Only the induction principle shows that it ends.
    Proved,
}

impl<'a> Group<'a> {
    /// The functions must terminate.
    pub fn new(env: &mut Env, program: &Program, functions: &'a [Function]) -> Self {
        let leaves =
            leaves(env, functions).expect("the calls of a function that terminates are known");
        let mut group = Group { functions, leaves, measures: &[], recursion: Recursion::Proved };
        if let Termination::Measures(measures) = &functions[0].termination {
            group.measures = measures;
            let structural =
                group.candidates().into_iter().find(|it| group.descends(env, program, it));
            group.recursion = match structural {
                _ if measures.is_empty() => Recursion::None,
                Some(places) => Recursion::Structural(places),
                None => Recursion::Measured,
            };
        }
        group
    }

    pub fn leaves_of(&self, function: usize) -> impl Iterator<Item = (usize, &Leaf)> {
        self.leaves.iter().enumerate().filter(move |(_, leaf)| leaf.function == function)
    }

    /// Whether calls lead from one function to the other, or back to itself.
    pub fn reaches(&self, from: usize, to: usize) -> bool {
        let (mut seen, mut waiting) = (vec![false; self.functions.len()], vec![from]);
        while let Some(next) = waiting.pop() {
            for call in self.leaves_of(next).flat_map(|(_, leaf)| &leaf.calls) {
                if !std::mem::replace(&mut seen[call.function], true) {
                    waiting.push(call.function);
                }
            }
        }
        seen[to]
    }

    /// Whether a variable is split on below a guard that makes a call. The measures were compared
    /// at the leaves, so that split may be the reason why the call lowers them.
    pub fn splits_after_a_call(&self, env: &Env) -> bool {
        self.functions.iter().any(|function| match &function.body {
            Body::Cases(tree) => self.splits_late(env, tree, false),
            Body::Test { .. } => false,
        })
    }

    fn splits_late(&self, env: &Env, tree: &CaseTree, has_called: bool) -> bool {
        let CaseTree::Split { on, arms } = tree else { return false };
        let calls = env.any_part(*on, |part| self.functions.iter().any(|it| it.constant == part));
        has_called && matches!(env.node(*on), Node::Local(..))
            || arms.iter().any(|arm| self.splits_late(env, &arm.tree, has_called || calls))
    }

    fn candidates(&self) -> Vec<Vec<usize>> {
        let is_one_ring =
            || (0..self.functions.len()).all(|f| self.reaches(0, f) && self.reaches(f, 0));
        match (self.functions, self.measures) {
            ([function], _) => (0..function.parameters.len()).map(|place| vec![place]).collect(),
            (_, [Measure::Sum(_, places)])
                if places.iter().all(|p| p.len() == 1) && is_one_ring() =>
            {
                vec![places.concat()]
            }
            _ => Vec::new(),
        }
    }

    fn descends(&self, env: &Env, program: &Program, places: &[usize]) -> bool {
        self.leaves.iter().all(|leaf| {
            let pattern = leaf.situation.arguments[places[leaf.function]];
            let mut parts = leaf.calls.iter().map(|call| call.arguments[places[call.function]]);
            parts.all(|part| !is_constant(env, part) && is_below(env, program, part, pattern))
        })
    }
}

pub fn is_constant(env: &Env, term: Term) -> bool {
    matches!(env.node(term), Node::Const(_))
}

/// Whether `part` lies inside `pattern`, under constructors of one group of datatypes.
fn is_below(env: &Env, program: &Program, part: Term, pattern: Term) -> bool {
    let (head, fields) = env.spine(pattern);
    let Some((datatype, constructor)) = program.constructor(head) else { return false };
    fields.iter().zip(&constructor.fields).any(|(&field, &ty)| {
        program.datatype(ty).is_some_and(|other| other.group == datatype.group)
            && (field == part || is_below(env, program, part, field))
    })
}

/// The variables that a leaf's case of an induction principle quantifies, in order.
pub fn variables(env: &Env, Leaf { situation, .. }: &Leaf) -> Vec<Term> {
    let mut found = Vec::new();
    let values = situation.facts.iter().map(|(_, value)| value);
    situation.arguments.iter().chain(values).for_each(|&term| env.collect_locals(term, &mut found));
    found
}
