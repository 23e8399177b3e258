//! Finding measures that every recursive call lowers, after Bulwahn, Krauss and Nipkow ("Finding
//! lexicographic orders for termination proofs in Isabelle/HOL", 2007).

use std::cell::Cell;

use peano_kernel::{Env, Term};

use super::calls::{Call, Leaf};
use super::size::Sizes;
use crate::signature::{Function, Measure, Program, Size};

/// How many comparisons of sizes one group may take. Mutual recursion makes the choices multiply.
const MAX_COMPARISONS: usize = 200_000;

type Edge<'a> = (&'a Leaf, &'a Call);

pub fn find_measures(
    env: &Env,
    program: &Program,
    group: &[Function],
    leaves: &[Leaf],
) -> Option<Vec<Measure>> {
    let edges = leaves.iter().flat_map(|leaf| leaf.calls.iter().map(move |call| (leaf, call)));
    let choices = group.iter().map(|function| choices(env, program, function)).collect();
    let mut finder =
        Finder { env, program, choices, edges: edges.collect(), comparisons_left: MAX_COMPARISONS };
    let mut measures = Vec::new();
    while !finder.edges.is_empty() {
        let by_size = |finder: &mut Finder| {
            [Size::Spine, Size::Whole]
                .into_iter()
                .find_map(|size| finder.sum(size, &mut Vec::new()))
        };
        measures.push(finder.rank().or_else(|| by_size(&mut finder))?);
    }
    Some(measures)
}

/// The sets of arguments worth adding up: each alone, each two, all, and none.
fn choices(env: &Env, program: &Program, function: &Function) -> Vec<Vec<usize>> {
    let has_size =
        |&place: &usize| program.datatype(env.type_of_local(function.parameters[place])).is_some();
    let all: Vec<usize> = (0..function.parameters.len()).filter(has_size).collect();
    let alone = all.iter().map(|&place| vec![place]);
    let few = &all[..all.len().min(8)];
    let pairs =
        few.iter().flat_map(|&a| few.iter().filter(move |&&b| a < b).map(move |&b| vec![a, b]));
    alone.chain(pairs).chain((all.len() > 2).then(|| all.clone())).chain([Vec::new()]).collect()
}

struct Finder<'a> {
    env: &'a Env,
    program: &'a Program,
    choices: Vec<Vec<Vec<usize>>>,
    /// The calls that no measure so far lowers.
    edges: Vec<Edge<'a>>,
    comparisons_left: usize,
}

impl Finder<'_> {
    /// Ranks each function by how many it reaches, which settles the calls that lie on no cycle.
    fn rank(&mut self) -> Option<Measure> {
        let mut callees = vec![Vec::new(); self.choices.len()];
        self.edges.iter().for_each(|(leaf, call)| callees[leaf.function].push(call.function));
        let reach = |start: usize| {
            let (mut seen, mut waiting) = (vec![false; callees.len()], vec![start]);
            while let Some(next) = waiting.pop() {
                if !std::mem::replace(&mut seen[next], true) {
                    waiting.extend(&callees[next]);
                }
            }
            seen.iter().filter(|&&is_reached| is_reached).count()
        };
        let ranks: Vec<usize> = (0..callees.len()).map(reach).collect();
        let before = self.edges.len();
        self.edges.retain(|(leaf, call)| ranks[leaf.function] == ranks[call.function]);
        (self.edges.len() < before).then_some(Measure::Rank(ranks))
    }

    /// Completes `chosen`, the arguments of the first functions, to a sum that no call raises and
    /// some call lowers.
    fn sum(&mut self, size: Size, chosen: &mut Vec<Vec<usize>>) -> Option<Measure> {
        let next = chosen.len();
        let Some(choices) = self.choices.get(next).cloned() else {
            let mut edges = self.edges.clone();
            edges.retain(|&edge| self.decrease(size, chosen, edge).is_none_or(|by| by == 0));
            let is_progress = edges.len() < std::mem::replace(&mut self.edges, edges.clone()).len();
            return is_progress.then(|| Measure::Sum(size, chosen.clone()));
        };
        let is_decided = |(leaf, call): &Edge| leaf.function.max(call.function) == next;
        let decided: Vec<Edge> = self.edges.iter().copied().filter(is_decided).collect();
        choices.into_iter().find_map(|choice| {
            self.comparisons_left = self.comparisons_left.checked_sub(1)?;
            chosen.push(choice);
            let fits = decided.iter().all(|&edge| self.decrease(size, chosen, edge).is_some());
            let found = if fits { self.sum(size, chosen) } else { None };
            chosen.pop();
            found
        })
    }

    fn decrease(&mut self, size: Size, chosen: &[Vec<usize>], (leaf, call): Edge) -> Option<usize> {
        self.comparisons_left = self.comparisons_left.checked_sub(1)?;
        let pick = |function: usize, all: &[Term]| -> Vec<Term> {
            chosen[function].iter().map(|&place| all[place]).collect()
        };
        let facts = &leaf.situation.facts[..call.facts];
        let sizes = Sizes {
            env: self.env,
            program: self.program,
            size,
            facts,
            hypothesis: None,
            visits_left: &Cell::default(),
        };
        let old = pick(leaf.function, &leaf.situation.arguments);
        sizes.decrease(&old, &pick(call.function, &call.arguments))
    }
}
