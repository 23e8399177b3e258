//! Putting things in an order in which each can be declared.

use std::hash::Hash;

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

/// The groups of `nodes` that need each other, each after all that it needs. Otherwise they keep
/// their order.
pub fn components<T: Copy + Eq + Hash>(nodes: &[T], needs: impl Fn(T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut graph = DiGraph::<(), ()>::new();
    let places: FxHashMap<T, NodeIndex> =
        nodes.iter().map(|&node| (node, graph.add_node(()))).collect();
    for &node in nodes {
        for needed in needs(node).iter().rev().filter_map(|needed| places.get(needed)) {
            graph.add_edge(places[&node], *needed, ());
        }
    }
    let members = |mut group: Vec<NodeIndex>| {
        group.sort_unstable();
        group.into_iter().map(|place| nodes[place.index()]).collect()
    };
    tarjan_scc(&graph).into_iter().map(members).collect()
}
