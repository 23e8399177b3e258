//! A search's settings. Their defaults are the caller's, so that each is defined in one place.

use serde::Deserialize;

use crate::moves::MoveSettings;
use crate::tree::TreeSettings;

/// All that a search's result depends on, besides the theory, the statement and the network.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Settings {
    pub timeout: Option<f64>,
    /// The most leaves that one search may give to a batch.
    pub leaves_per_batch: usize,
    /// How many groups of searches take turns with the network.
    pub lanes: usize,
    /// The most theorems to find in hindsight.
    pub max_hindsight: usize,
    /// The most solved states, and the most unsolved ones, to give as training examples.
    pub max_lessons: usize,
    /// The most conjectures to draw from the subgoals at which a search is stuck.
    pub max_subgoals: usize,
    /// Give up subgoals that a tester refutes.
    pub prune: bool,
    #[serde(flatten)]
    pub tree: TreeSettings,
    #[serde(flatten)]
    pub moves: MoveSettings,
}
