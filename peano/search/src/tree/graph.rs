//! The graph itself: shared states, their moves, and which are solved.

use std::hash::BuildHasher;

use peano_kernel::Term;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::moves::{Kind, Move, Mover};
use crate::state::{Context, Entry, assumption};

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Its moves are not enumerated yet.
    Fresh,
    /// It waits for the model.
    Pending,
    Open,
    Solved,
    /// Every move fails.
    Dead,
    /// Every move fails or was cut as a cycle, so it may be provable all the same.
    Stuck,
}

pub struct Edge {
    pub step: Move,
    pub prior: f32,
    pub visits: u32,
    /// Descents through it that wait for the model. Each counts as a loss until then.
    pub in_flight: u32,
    /// It once led back to a state above it.
    pub cut: bool,
    /// Made when the move is first taken.
    pub children: SmallVec<[u32; 2]>,
}

pub struct Node {
    context: usize,
    pub goal: Term,
    pub status: Status,
    pub edges: Vec<Edge>,
    /// Each as a node and the index of its edge. The first is where this state was found.
    pub parents: SmallVec<[(u32, u32); 1]>,
    /// The model's value; none for a state with one move.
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
}

impl Graph {
    pub fn new(mover: Mover, goal: Term) -> Self {
        let mut graph = Graph {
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

    pub fn context(&self, node: NodeId) -> &Context {
        &self.contexts[self.nodes[node].context]
    }

    /// The state and the move by which `node` was first reached.
    pub fn origin(&self, node: NodeId) -> Option<(NodeId, &Move)> {
        let &(parent, edge) = self.nodes[node].parents.first().filter(|_| node != ROOT)?;
        Some((parent as NodeId, &self.nodes[parent as usize].edges[edge as usize].step))
    }

    /// Enumerates the moves of a fresh node. It is solved at once if one of them closes it.
    pub fn expand(&mut self, id: NodeId) {
        let node = &mut self.nodes[id];
        let mut moves = self.mover.moves(&self.contexts[node.context], node.goal);
        self.expansions += 1;
        self.capped += moves.capped as u32;
        let closing = moves.list.iter().position(|step| step.closes);
        if let Some(closing) = closing {
            moves.list = vec![moves.list.swap_remove(closing)];
        }
        let prior = 1.0 / moves.list.len() as f32;
        let edge =
            |step| Edge { step, prior, visits: 0, in_flight: 0, cut: false, children: smallvec![] };
        node.edges = moves.list.into_iter().map(edge).collect();
        node.status = match node.edges.len() {
            0 if moves.capped => Status::Stuck,
            0 => Status::Dead,
            1 => Status::Open,
            _ => Status::Pending,
        };
        if closing.is_some() {
            self.link(id, 0);
        }
    }

    /// Makes the children of an edge, unless it has them.
    pub fn link(&mut self, id: NodeId, edge: usize) {
        let Node { context, goal, ref edges, .. } = self.nodes[id];
        if !edges[edge].children.is_empty() {
            return;
        }
        let Move { kind, rule, ref results, .. } = edges[edge].step;
        let env = &mut self.mover.env;
        let (added, goals) = match kind {
            Kind::Intro => (Some(Entry::of(env, rule)), results.clone()),
            Kind::Apply { .. } | Kind::Rewrite { .. } => (None, results.clone()),
            Kind::Construct => (Some(Entry::Object(results[0])), smallvec![goal]),
            Kind::Show => {
                let proof = assumption(env, results[0]);
                (Some(Entry::Fact { claim: results[0], proof }), smallvec![goal])
            }
        };
        let context = added.map_or(context, |entry| self.extend(context, entry));
        for goal in goals {
            let child = self.node(context, goal);
            self.nodes[child].parents.push((id as u32, edge as u32));
            self.nodes[id].edges[edge].children.push(child as u32);
        }
        self.propagate(vec![(id as u32, edge as u32)]);
    }

    pub fn solves(&self, edge: &Edge) -> bool {
        (edge.step.closes || !edge.children.is_empty())
            && edge.children().all(|child| self.nodes[child].status == Status::Solved)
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
