//! A perfect discrimination tree (McCune, 1992).

use smallvec::SmallVec;

use super::term::{Cell, MAX_VARIABLES, arguments, subterm};

/// For each variable of a key, where its value begins in the query.
pub type Places = [u32; MAX_VARIABLES];

#[derive(Clone, Copy)]
struct Edge {
    head: Cell,
    arity: u16,
    node: u32,
}

struct Node<T> {
    symbols: SmallVec<[Edge; 2]>,
    variables: SmallVec<[Edge; 2]>,
    entries: Vec<T>,
}

impl<T> Node<T> {
    fn new() -> Self {
        Node { symbols: SmallVec::new(), variables: SmallVec::new(), entries: Vec::new() }
    }

    fn after(&self, cell: Cell) -> Option<u32> {
        self.symbols.iter().find(|edge| edge.head == cell.head()).map(|edge| edge.node)
    }
}

pub struct Index<T> {
    nodes: Vec<Node<T>>,
    visits: std::cell::Cell<u64>,
}

impl<T: Copy> Index<T> {
    pub fn new() -> Self {
        Index { nodes: vec![Node::new()], visits: 0.into() }
    }

    pub fn count_nodes(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes that all queries have passed, as a measure of work.
    pub fn visits(&self) -> u64 {
        self.visits.get()
    }

    /// To be found as a generalisation, `key` must number its variables in order.
    pub fn entries(&mut self, key: &[Cell]) -> &mut Vec<T> {
        let mut at = 0;
        for (place, cell) in key.iter().enumerate() {
            let (fresh, node) = (self.nodes.len(), &mut self.nodes[at]);
            let edges = if cell.is_variable() { &mut node.variables } else { &mut node.symbols };
            at = match edges.iter().find(|edge| edge.head == cell.head()) {
                Some(edge) => edge.node as usize,
                None => {
                    let arity = arguments(subterm(key, place)).count() as u16;
                    edges.push(Edge { head: cell.head(), arity, node: fresh as u32 });
                    self.nodes.push(Node::new());
                    fresh
                }
            };
        }
        &mut self.nodes[at].entries
    }

    /// Whether `accept` takes an entry whose key matches `query`, or its first terms.
    pub fn any_generalisation(
        &self,
        query: &[Cell],
        accept: &mut impl FnMut(T, &Places) -> bool,
    ) -> bool {
        self.generalise(0, query, (0, 0), &mut [0; MAX_VARIABLES], accept)
    }

    fn generalise(
        &self,
        node: u32,
        query: &[Cell],
        (at, bound): (usize, usize),
        places: &mut Places,
        accept: &mut impl FnMut(T, &Places) -> bool,
    ) -> bool {
        self.visits.set(self.visits.get() + 1);
        let node = &self.nodes[node as usize];
        if node.entries.iter().any(|&entry| accept(entry, places)) {
            return true;
        }
        let Some(&cell) = query.get(at) else { return false };
        if let Some(next) = node.after(cell)
            && self.generalise(next, query, (at + 1, bound), places, accept)
        {
            return true;
        }
        for edge in &node.variables {
            let (number, end) = (edge.head.number(), at + cell.size());
            let fits = if number == bound {
                places[number] = at as u32;
                edge.head.sort() == cell.sort()
            } else {
                subterm(query, places[number] as usize) == &query[at..end]
            };
            let next = (end, bound.max(number + 1));
            if fits && self.generalise(edge.node, query, next, places, accept) {
                return true;
            }
        }
        false
    }

    /// The entries whose key would unify with `query` if no variable were repeated.
    pub fn unifiable(&self, query: &[Cell]) -> Vec<T> {
        let mut found = Vec::new();
        self.overlay(0, query, 0, &mut found);
        found
    }

    /// A variable of the query has yet to cover `skipped` terms of the key.
    fn overlay(&self, node: u32, query: &[Cell], skipped: usize, found: &mut Vec<T>) {
        self.visits.set(self.visits.get() + 1);
        let here = &self.nodes[node as usize];
        match query.first() {
            _ if skipped > 0 => {
                for edge in here.symbols.iter().chain(&here.variables) {
                    self.overlay(edge.node, query, skipped - 1 + edge.arity as usize, found);
                }
            }
            None => found.extend(&here.entries),
            Some(cell) if cell.is_variable() => self.overlay(node, &query[1..], 1, found),
            Some(&cell) => {
                if let Some(next) = here.after(cell) {
                    self.overlay(next, &query[1..], 0, found);
                }
                for edge in &here.variables {
                    self.overlay(edge.node, &query[cell.size()..], 0, found);
                }
            }
        }
    }
}
