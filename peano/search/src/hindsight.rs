//! What a search proves on the way, whether or not it reaches its goal.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Path, Rewrite, subterm_at};
use rand::Rng;
use rand::seq::SliceRandom;

use crate::moves::{Kind, rewrite_of};
use crate::proof::{Derivation, Solutions, Step};
use crate::state::assumption;
use crate::tree::{Graph, NodeId};

/// One step of a rule is an instance of it, which teaches nothing.
pub const MIN_WORK: u32 = 2;

/// A place in the graph that may hold a theorem.
#[derive(Clone, Copy)]
pub enum Lead {
    Solved(NodeId),
    /// The fact whose showing led here.
    Shown(NodeId),
    /// The rewrites that led here.
    Rewritten(NodeId),
}

/// Leads of the three kinds in turn: solved states with the longest proofs first, others at random.
pub fn leads(graph: &Graph, solutions: &Solutions, rng: &mut impl Rng) -> Vec<Lead> {
    let (mut solved, mut shown, mut rewritten) = (Vec::new(), Vec::new(), Vec::new());
    for (id, node) in graph.nodes.iter().enumerate() {
        if let Some(solution) = solutions.get(id)
            && solution.work >= MIN_WORK
            && solution.edge.is_some_and(|edge| node.edges[edge].step.kind != Kind::Intro)
        {
            solved.push(id);
        }
        let Some((parent, last)) = graph.origin(id) else { continue };
        match (graph.origin(parent).map(|(_, before)| before), last.kind) {
            (Some(before), Kind::Rewrite { .. }) if matches!(before.kind, Kind::Rewrite { .. }) => {
                rewritten.push(id);
            }
            (Some(before), Kind::Show) if before.kind == Kind::Show => {
                let env = &graph.mover.env;
                let builds_on =
                    |&argument: &Term| env.node(argument) == Node::Local(0, before.results[0]);
                shown
                    .extend(last.arguments.iter().chain([&last.rule]).any(builds_on).then_some(id));
            }
            _ => {}
        }
    }
    solved.sort_by_key(|&id| std::cmp::Reverse(solutions.get(id).map(|solution| solution.work)));
    shown.shuffle(rng);
    rewritten.shuffle(rng);
    let longest = solved.len().max(shown.len()).max(rewritten.len());
    let round = |turn: usize| {
        let solved = solved.get(turn).copied().map(Lead::Solved);
        [
            solved,
            rewritten.get(turn).copied().map(Lead::Rewritten),
            shown.get(turn).copied().map(Lead::Shown),
        ]
    };
    (0..longest).flat_map(round).flatten().collect()
}

impl Lead {
    /// The proof that it holds, which may still need variables and hypotheses.
    pub fn follow(self, graph: &Graph, solutions: &Solutions, env: &mut Env) -> Option<Derivation> {
        match self {
            Lead::Solved(node) => solutions.derivation(graph, env, node),
            Lead::Shown(node) => shown_fact(graph, env, node),
            Lead::Rewritten(node) => rewrite_chain(graph, env, node),
        }
    }
}

/// The last fact shown on the way to `node`, from the facts shown before it.
fn shown_fact(graph: &Graph, env: &mut Env, mut node: NodeId) -> Option<Derivation> {
    let fact = graph.origin(node)?.1.results[0];
    let proof = assumption(env, fact);
    let mut derivation = Derivation::new(env, fact, Step::Known { proof }, Vec::new());
    while let Some((parent, taken)) = graph.origin(node) {
        if taken.kind == Kind::Show {
            let step = Step::of(&graph.mover.calculus, env, fact, taken)?;
            derivation = Derivation::new(env, fact, step, vec![derivation]);
        }
        node = parent;
    }
    Some(derivation)
}

/// The equation between what a subterm was and what the rewrites before `node` made of it.
fn rewrite_chain(graph: &Graph, env: &mut Env, node: NodeId) -> Option<Derivation> {
    let equality = graph.mover.calculus.equality()?;
    // Newest first, and only those within the goal's argument that the newest is in.
    let mut chain: Vec<(Term, Rewrite)> = Vec::new();
    let mut first = node;
    while let Some((parent, taken)) = graph.origin(first)
        && let Some(rewrite) = rewrite_of(env, equality, graph.nodes[parent].goal, taken)
    {
        let argument = |path: &Path| path.iter().position(|&turn| turn);
        if chain.first().is_none_or(|(_, newest)| argument(&newest.path) == argument(&rewrite.path))
        {
            chain.push((taken.rule, rewrite));
        }
        first = parent;
    }

    let mut shared = chain.first()?.1.path.clone();
    for (_, rewrite) in &chain {
        shared.truncate(shared.iter().zip(&rewrite.path).take_while(|(a, b)| a == b).count());
    }
    shared.truncate(shared.iter().rposition(|&turn| turn)? + 1);
    let [old, new] = [first, node].map(|end| subterm_at(env, graph.nodes[end].goal, &shared));
    let ty = env.infer(old).ok().filter(|_| old != new)?;

    // The proof starts from the larger term, since simplifying is what most proofs need. The chain
    // is walked backwards for that as easily as forwards.
    let (start, end) = if env.size(new) > env.size(old) { (new, old) } else { (old, new) };
    if start == old {
        chain.reverse();
    }
    let sides = Equation { ty, left: start, right: end };
    let (sides, to_start): (_, &[bool]) =
        if node.is_multiple_of(2) { (sides, &[false, true]) } else { (sides.flipped(), &[true]) };
    let (mut goal, mut steps) = (sides.term(env, equality), Vec::new());
    for (rule, rewrite) in chain {
        let path = to_start.iter().chain(&rewrite.path[shared.len()..]).copied().collect();
        let (next, transport) = Rewrite { path, ..rewrite }.carry_out(env, equality, goal).ok()?;
        steps.push((std::mem::replace(&mut goal, next), Step::Rewrite { rule, transport }));
        if Equation::reflexivity(env, Some(equality), goal).is_some() {
            break;
        }
    }
    let proof = Equation::reflexivity(env, Some(equality), goal)?;
    let last = Derivation::new(env, goal, Step::Known { proof }, Vec::new());
    Some(
        steps
            .into_iter()
            .rev()
            .fold(last, |rest, (goal, step)| Derivation::new(env, goal, step, vec![rest])),
    )
}
