//! The graph itself: shared states, their moves, and which are solved.

use std::hash::BuildHasher;
use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::Terms;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::moves::{Move, Mover, Offer, Recipe};
use crate::oracle::Testers;
use crate::theory::{Claim, Context, Entry};

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// A graph may make this many terms, and so many more for each expansion. Usual ones make a few.
const FREE_TERMS: usize = 1 << 20;
const TERMS_PER_EXPANSION: usize = 256;
/// A big step makes thousands. These take about a gigabyte.
const BIG_STEP_TERMS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its moves are not enumerated yet.
    Fresh,
    /// It waits for the network.
    Pending,
    Open,
    Solved,
    /// Every move fails, or a tester refutes it.
    Dead,
    /// Every move fails or was cut as a cycle, so it may be provable all the same.
    Stuck,
}

/// A move that has not been taken.
#[derive(Clone, Copy)]
pub struct Untried {
    recipe: [u16; 3],
    /// The leading bits of an `f32`.
    prior: u16,
}

impl Untried {
    pub fn new(recipe: Recipe, prior: f32) -> Self {
        Untried { recipe: recipe.packed(), prior: 0 }.with_prior(prior)
    }

    pub fn with_prior(self, prior: f32) -> Self {
        Untried { prior: (prior.to_bits() >> 15) as u16, ..self }
    }

    pub fn prior(self) -> f32 {
        f32::from_bits((self.prior as u32) << 15)
    }
}

/// A move that has been taken.
pub struct Edge {
    pub step: Move,
    pub prior: f32,
    pub visits: u32,
    /// Descents through it that wait for the network. Each is a virtual loss until then.
    pub in_flight: u32,
    /// It once led back to a state above it.
    pub cut: bool,
    pub children: SmallVec<[u32; 2]>,
}

pub struct Node {
    context: usize,
    pub goal: Term,
    pub status: Status,
    pub edges: Vec<Edge>,
    /// Once it is open, the likeliest is last.
    pub untried: Vec<Untried>,
    pub is_refuted: bool,
    /// It was expanded, and could be neither simplified nor generalised.
    is_most_general: bool,
    /// Each as a node and the index of its edge. The first is where this state was found.
    pub parents: SmallVec<[(u32, u32); 1]>,
    /// The network's value; none for a state with one move.
    pub estimate: Option<f32>,
    pub value: f32,
    pub visits: u32,
    /// The last descent that passed here.
    pub descent: u64,
}

impl Edge {
    pub fn children(&self) -> impl Iterator<Item = NodeId> + Clone + '_ {
        self.children.iter().map(|&child| child as NodeId)
    }
}

pub struct Graph {
    pub mover: Mover,
    pub nodes: Vec<Node>,
    contexts: Vec<Context>,
    /// Contexts by their length and an order-blind hash of their entries.
    context_ids: FxHashMap<(usize, u64), SmallVec<[usize; 1]>>,
    node_ids: FxHashMap<(usize, Term), u32>,
    pub expansions: u32,
    /// How many expansions left moves out.
    pub capped: u32,
    /// How many terms the environment had at the start.
    first_term: usize,
    /// Subgoals that they refute are dead at once.
    testers: Option<Arc<Testers>>,
}

/// Some hypothesis has binders of its own, as that of an induction does.
fn has_rules(env: &Env, goal: Term) -> bool {
    let peano_kernel::Node::Pi(input, rest) = env.node(goal) else { return false };
    (matches!(env.node(input), peano_kernel::Node::Pi(..)) && !env.has_bound(rest, 0))
        || has_rules(env, rest)
}

impl Graph {
    pub fn new(mover: Mover, goal: Term, testers: Option<Arc<Testers>>) -> Self {
        let mut graph = Graph {
            first_term: mover.env.count_terms(),
            testers,
            mover,
            nodes: Vec::new(),
            contexts: vec![Context::default()],
            context_ids: FxHashMap::default(),
            node_ids: FxHashMap::default(),
            expansions: 0,
            capped: 0,
        };
        graph.node(0, goal);
        graph
    }

    /// Whether it takes far more memory than its expansions should.
    pub fn is_full(&self) -> bool {
        let allowed = FREE_TERMS + TERMS_PER_EXPANSION * self.expansions as usize;
        let allowed =
            if self.takes_big_steps(ROOT) { allowed.max(BIG_STEP_TERMS) } else { allowed };
        self.mover.env.count_terms() - self.first_term > allowed
    }

    /// The sizes of the largest goal and of the largest context, in kernel nodes.
    pub fn largest_sizes(&self) -> (usize, usize) {
        let env = &self.mover.env;
        let goal = self.nodes.iter().map(|node| env.size(node.goal) as usize).max();
        let context = self.contexts.iter().map(|context| context.size(env)).max();
        (goal.unwrap_or(0), context.unwrap_or(0))
    }

    pub fn takes_big_steps(&self, node: NodeId) -> bool {
        self.mover.takes_big_steps(self.context(node), self.nodes[node].goal)
    }

    /// Whether all its moves are big steps.
    pub fn is_program(&self) -> bool {
        self.takes_big_steps(ROOT)
            && self.mover.calculus.is_program(&self.mover.env, self.nodes[ROOT].goal)
    }

    /// Whether the goal of a big step would serve as a lemma just as it is.
    pub fn is_most_general(&self, node: NodeId) -> bool {
        self.nodes[node].is_most_general && !has_rules(&self.mover.env, self.nodes[node].goal)
    }

    pub fn context(&self, node: NodeId) -> &Context {
        &self.contexts[self.nodes[node].context]
    }

    /// Lends `work` the graph together with its environment, in which it may make new terms.
    pub fn with_env<T>(&mut self, work: impl FnOnce(&Graph, &mut Env) -> T) -> T {
        let mut env = std::mem::take(&mut self.mover.env);
        let result = work(self, &mut env);
        self.mover.env = env;
        result
    }

    /// The state and the move by which `node` was first reached.
    pub fn origin(&self, node: NodeId) -> Option<(NodeId, &Move)> {
        let &(parent, edge) = self.nodes[node].parents.first().filter(|_| node != ROOT)?;
        Some((parent as NodeId, &self.nodes[parent as usize].edges[edge as usize].step))
    }

    /// Enumerates the moves of a fresh node. It is solved at once if one of them closes it.
    pub fn expand(&mut self, id: NodeId) -> Vec<Offer> {
        let node = &mut self.nodes[id];
        let mut moves = self.mover.moves(&self.contexts[node.context], node.goal);
        self.expansions += 1;
        node.is_most_general = !moves.list.iter().any(|offer| offer.step.restates());
        self.capped += moves.capped as u32;
        let closing = moves.list.iter().position(|offer| offer.step.closes);
        if let Some(only) = closing.or((moves.list.len() == 1).then_some(0)) {
            node.status = Status::Open;
            let step = self.mover.intern(moves.list.swap_remove(only).step);
            self.link(id, step, 1.0);
            return Vec::new();
        }
        let total: f32 = moves.list.iter().map(|offer| offer.weight).sum();
        let untried = |offer: &Offer| Untried::new(offer.recipe, offer.weight / total);
        node.untried = moves.list.iter().map(untried).collect();
        node.status = match moves.list.len() {
            0 if moves.capped => Status::Stuck,
            0 => Status::Dead,
            _ => Status::Pending,
        };
        moves.list
    }

    /// Takes the likeliest move that is untried, and gives the index of its edge.
    pub fn try_next(&mut self, id: NodeId) -> Option<usize> {
        let node = &mut self.nodes[id];
        let next = node.untried.pop()?;
        let step = self.mover.remake(
            &self.contexts[node.context],
            node.goal,
            Recipe::unpacked(next.recipe),
        );
        Some(self.link(id, step, next.prior()))
    }

    fn link(&mut self, id: NodeId, step: Move, prior: f32) -> usize {
        let Node { context, goal, .. } = self.nodes[id];
        let edge = self.nodes[id].edges.len();
        let added = step.addition(&mut self.mover.env);
        let goals = if step.effect().is_forward() { smallvec![goal] } else { step.results.clone() };
        let context = added.map_or(context, |entry| self.extend(context, entry));
        let mut children = SmallVec::new();
        let is_safe = (step.kind.is_safe)(&self.mover.calculus, &step);
        for goal in goals {
            let child = self.node(context, goal);
            if !is_safe && self.nodes[child].parents.is_empty() {
                self.prune(child);
            }
            self.nodes[child].parents.push((id as u32, edge as u32));
            children.push(child as u32);
        }
        let edges = &mut self.nodes[id].edges;
        // Most nodes never get a second edge.
        edges.reserve_exact((edges.len() == edges.capacity()) as usize * edges.len().max(1));
        edges.push(Edge { step, prior, visits: 0, in_flight: 0, cut: false, children });
        if self.solves(&self.nodes[id].edges[edge]) {
            self.propagate(vec![(id as u32, edge as u32)]);
        }
        edge
    }

    fn prune(&mut self, id: NodeId) {
        if let (Some(testers), Status::Fresh) = (&self.testers, self.nodes[id].status)
            && testers
                .refute(&self.mover.env, &Claim::of_state(self.context(id), self.nodes[id].goal))
        {
            (self.nodes[id].status, self.nodes[id].is_refuted) = (Status::Dead, true);
        }
    }

    pub fn solves(&self, edge: &Edge) -> bool {
        edge.children().all(|child| self.nodes[child].status == Status::Solved)
    }

    /// Marks as solved every state that these edges solve, directly or through others.
    fn propagate(&mut self, mut edges: Vec<(u32, u32)>) {
        while let Some((id, edge)) = edges.pop() {
            let node = &self.nodes[id as usize];
            if node.status != Status::Solved && self.solves(&node.edges[edge as usize]) {
                edges.extend(&node.parents);
                self.nodes[id as usize].status = Status::Solved;
            }
        }
    }

    fn node(&mut self, context: usize, goal: Term) -> NodeId {
        *self.node_ids.entry((context, goal)).or_insert_with(|| {
            let Mover { calculus, env, .. } = &mut self.mover;
            let closed = self.contexts[context].known(calculus, env, goal).is_some();
            self.nodes.push(Node {
                context,
                goal,
                status: if closed { Status::Solved } else { Status::Fresh },
                edges: Vec::new(),
                untried: Vec::new(),
                is_refuted: false,
                is_most_general: false,
                parents: SmallVec::new(),
                estimate: None,
                value: 0.0,
                visits: 0,
                descent: 0,
            });
            self.nodes.len() as u32 - 1
        }) as NodeId
    }

    /// Contexts with the same entries are one, in the order in which they were first met.
    fn extend(&mut self, context: usize, entry: Entry) -> usize {
        let extended = self.contexts[context].with(entry);
        let hashes = extended.entries.iter().map(|e| FxBuildHasher.hash_one(e.term()));
        let key = (extended.entries.len(), hashes.fold(0, |all, one| all ^ one));
        let alike = self.context_ids.entry(key).or_default();
        let is_same = |other: &Context| extended.entries.iter().all(|e| other.entries.contains(e));
        alike.iter().copied().find(|&other| is_same(&self.contexts[other])).unwrap_or_else(|| {
            alike.push(self.contexts.len());
            self.contexts.push(extended);
            self.contexts.len() - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{NAT, State, WEATHER, ZERO_ADD, engine};

    fn graph(theory: &str, statement: &str) -> Graph {
        State::posed(engine(theory), statement).graph()
    }

    #[test]
    fn a_lone_move_is_taken_at_once_and_a_proof_climbs_to_the_root() {
        let mut graph = graph(WEATHER, "[rain -> wet]");
        assert!(graph.expand(ROOT).is_empty() && graph.nodes[ROOT].status == Status::Open);
        graph.expand(1);
        assert_eq!((graph.nodes[ROOT].status, graph.expansions), (Status::Solved, 2));
        assert_eq!(
            graph.origin(1).map(|(parent, taken)| (parent, taken.kind.verb)),
            Some((ROOT, "intro"))
        );
    }

    #[test]
    fn a_state_waits_if_it_has_a_choice_and_dies_if_it_has_no_move() {
        let (mut choice, mut none) = (graph(NAT, ZERO_ADD), graph(WEATHER, "sun"));
        assert_eq!((choice.expand(ROOT).len(), choice.nodes[ROOT].status), (2, Status::Pending));
        assert_eq!([(); 3].map(|()| choice.try_next(ROOT)), [Some(0), Some(1), None]);
        assert_eq!((none.expand(ROOT).len(), none.nodes[ROOT].status), (0, Status::Dead));
    }

    #[test]
    fn contexts_that_differ_in_order_only_are_one() {
        let state = State::new(WEATHER, "[rain -> sun -> wet]");
        let [first, second] = state.context.entries[..] else { panic!() };
        let mut graph = state.graph();
        let (one, other) = (graph.extend(0, first), graph.extend(0, second));
        assert_ne!(one, other);
        assert_eq!(graph.extend(one, second), graph.extend(other, first));
    }

    #[test]
    fn a_refuted_subgoal_is_dead_if_there_are_testers() {
        let State { engine, mover, goal, .. } = State::new(WEATHER, "slips");
        let mut graph = Graph::new(mover, goal, Some(engine.testers));
        graph.expand(ROOT);
        assert_eq!((graph.nodes[1].status, graph.nodes[1].is_refuted), (Status::Dead, true));
    }

    #[test]
    fn a_prior_keeps_two_digits() {
        assert!((Untried::new(Recipe::default(), 0.003).prior() / 0.003 - 1.0).abs() < 0.005);
    }
}
