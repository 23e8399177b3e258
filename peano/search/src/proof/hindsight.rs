//! What a search proves on the way, whether or not it reaches its goal: hindsight relabelling
//! (Andrychowicz et al., "Hindsight experience replay", 2017), as Minimo applies it to proofs.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Equation, Path, Rewrite, subterm_at};
use rand::Rng;
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::certify::{Proof, certify};
use super::derivation::{Derivation, Reason};
use super::extract::Solutions;
use crate::moves::{Effect, REWRITE, SHOW, Step, rewrite_of};
use crate::theory::assumption;
use crate::tree::{Graph, NodeId, ROOT, Search};

/// One small step is an instance of its rule, which teaches nothing.
const MIN_WORK: u32 = 2;
/// How many achieved goals may be tried for each theorem that is wanted.
const TRIES_PER_THEOREM: usize = 4;
/// Larger statements, in kernel nodes before scaling, are the debris of a wandering search.
const MAX_SIZE: u32 = 72;

/// At most `wanted` distinct theorems, none of which one move proves.
pub fn hindsight(
    search: &mut Search,
    solutions: &Solutions,
    wanted: usize,
) -> Result<Vec<Proof>, String> {
    let (Search { graph, rng, .. }, mut found) = (search, Vec::new());
    if wanted == 0 {
        return Ok(found);
    }
    if graph.is_program() {
        return lemmas_on_the_way(graph, solutions, wanted);
    }
    let mut seen = FxHashSet::from_iter([graph.nodes[ROOT].goal]);
    let takes_big_steps = graph.takes_big_steps(ROOT);
    let achieved = achieved_goals(graph, solutions, rng);
    for each in achieved.into_iter().take(wanted.saturating_mul(TRIES_PER_THEOREM)) {
        let closed =
            graph.with_env(|graph, env| Some(each.derivation(graph, solutions, env)?.closed(env)));
        let (Some(closed), mover) = (closed, &mut graph.mover) else { continue };
        let is_big = |reason: &Reason| matches!(reason, Reason::Step(step) if step.kind.effect == Effect::Reduce);
        if (closed.work >= MIN_WORK || is_big(&closed.reason))
            && mover.env.size(closed.goal) <= mover.calculus.scaled(MAX_SIZE)
            && seen.insert(closed.goal)
            && !mover.is_immediate(closed.goal)
            && !(takes_big_steps && mover.has_scaffolding(closed.goal))
        {
            let (calculus, env) = (&mover.calculus, &mut mover.env);
            found.push(certify(calculus, env, closed.goal, &closed)?);
            if found.len() == wanted {
                break;
            }
        }
    }
    Ok(found)
}

/// The smallest solved goals of big steps that stand on their own.
fn lemmas_on_the_way(
    graph: &mut Graph,
    solutions: &Solutions,
    wanted: usize,
) -> Result<Vec<Proof>, String> {
    let is_lemma = |&id: &NodeId| solutions.short(id).is_some() && graph.is_most_general(id);
    let mut solved: Vec<NodeId> = (ROOT + 1..graph.nodes.len()).filter(is_lemma).collect();
    solved.sort_by_key(|&id| graph.mover.env.size(graph.nodes[id].goal));
    graph.with_env(|graph, env| {
        let derivations: Vec<_> = solved
            .iter()
            .take(wanted)
            .filter_map(|&id| solutions.derivation(graph, env, id))
            .collect();
        derivations
            .iter()
            .map(|each| certify(&graph.mover.calculus, env, each.goal, each))
            .collect()
    })
}

/// A place in the graph that may hold a theorem.
#[derive(Clone, Copy)]
enum Achieved {
    Solved(NodeId),
    /// The fact whose showing led here.
    Shown(NodeId),
    /// The rewrites that led here.
    Rewritten(NodeId),
}

/// The three kinds in turn: solved states with the longest proofs first, others at random.
fn achieved_goals(graph: &Graph, solutions: &Solutions, rng: &mut impl Rng) -> Vec<Achieved> {
    let (mut solved, mut shown, mut rewritten) = (Vec::new(), Vec::new(), Vec::new());
    for (id, node) in graph.nodes.iter().enumerate() {
        if let Some(solution) = solutions.short(id)
            && let Some(first) = solution.edge.map(|edge| node.edges[edge].step.effect())
            && first != Effect::Introduce
            && (solution.work >= MIN_WORK || first == Effect::Reduce)
        {
            solved.push(id);
        }
        let Some((parent, last)) = graph.origin(id) else { continue };
        let Some((_, before)) = graph.origin(parent) else { continue };
        if before.is(&REWRITE) && last.is(&REWRITE) {
            rewritten.push(id);
        } else if before.is(&SHOW) && last.is(&SHOW) {
            let env = &graph.mover.env;
            let builds_on =
                |&argument: &Term| env.node(argument) == Node::Local(0, before.results[0]);
            shown.extend(last.arguments.iter().chain([&last.rule]).any(builds_on).then_some(id));
        }
    }
    solved.sort_by_key(|&id| std::cmp::Reverse(solutions.get(id).map(|solution| solution.work)));
    shown.shuffle(rng);
    rewritten.shuffle(rng);
    let longest = solved.len().max(shown.len()).max(rewritten.len());
    let round = |turn: usize| {
        let solved = solved.get(turn).copied().map(Achieved::Solved);
        [
            solved,
            rewritten.get(turn).copied().map(Achieved::Rewritten),
            shown.get(turn).copied().map(Achieved::Shown),
        ]
    };
    (0..longest).flat_map(round).flatten().collect()
}

impl Achieved {
    /// The proof that it holds, which may still need variables and hypotheses.
    fn derivation(self, graph: &Graph, solutions: &Solutions, env: &mut Env) -> Option<Derivation> {
        match self {
            Achieved::Solved(node) => solutions.derivation(graph, env, node),
            Achieved::Shown(node) => shown_fact(graph, env, node),
            Achieved::Rewritten(node) => rewrite_chain(graph, env, node),
        }
    }
}

/// The last fact shown on the way to `node`, from the facts shown before it.
fn shown_fact(graph: &Graph, env: &mut Env, mut node: NodeId) -> Option<Derivation> {
    let fact = graph.origin(node)?.1.results[0];
    let proof = assumption(env, fact);
    let mut derivation = Derivation::known(env, fact, proof);
    while let Some((parent, taken)) = graph.origin(node) {
        if taken.is(&SHOW) {
            let step = taken.justified(&graph.mover.calculus, env, fact)?;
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
        && taken.is(&REWRITE)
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
    let signature = graph.mover.calculus.signature();
    let ty = env.infer(old).ok().filter(|&ty| old != new && signature.has_equality_on(ty))?;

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
        let step = Step { kind: &REWRITE, rule, term: transport, addition: None, words: None };
        steps.push((std::mem::replace(&mut goal, next), step));
        if Equation::reflexivity(env, Some(equality), goal).is_some() {
            break;
        }
    }
    let proof = Equation::reflexivity(env, Some(equality), goal)?;
    let last = Derivation::known(env, goal, proof);
    Some(
        steps
            .into_iter()
            .rev()
            .fold(last, |rest, (goal, step)| Derivation::new(env, goal, step, vec![rest])),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{BAGS, GROUPS, WEATHER, engine, equates_bags, searched};

    fn found(theory: &str, statement: &str, wanted: usize) -> Vec<Proof> {
        let mut search = searched(theory, statement, 150);
        let solutions = Solutions::of(&search.graph);
        hindsight(&mut search, &solutions, wanted).unwrap()
    }

    #[test]
    fn a_failed_search_keeps_the_facts_that_it_chained() {
        let proofs = found(WEATHER, "[rain -> sun]", 4);
        assert_eq!(proofs.iter().map(|it| &it.statement).collect::<Vec<_>>(), ["[rain -> slips]"]);
        assert_eq!(proofs[0].summary.rules, ["soaks", "slides"]);
        assert!(found(WEATHER, "[rain -> sun]", 0).is_empty());
    }

    #[test]
    fn chains_of_rewrites_give_distinct_theorems_of_several_steps() {
        let proofs = found(GROUPS, "[('a : G) -> (= (op (inv 'a) (op 'a 'a)) id)]", 5);
        assert_eq!(FxHashSet::from_iter(proofs.iter().map(|it| &it.statement)).len(), 5);
        for Proof { summary, .. } in proofs {
            assert!(
                summary.actions.iter().filter(|line| line.starts_with("suffices")).count() >= 2
            );
        }
    }

    #[test]
    fn no_theorem_equates_members_of_a_sort_without_equality() {
        let proofs = found(BAGS, "[('a : bag) -> (= (count (add (shake (add 'a)))) z)]", 20);
        assert!(proofs.len() > 3);
        assert!(!proofs.iter().any(|it| equates_bags(&engine(BAGS), &it.statement)));
    }
}
