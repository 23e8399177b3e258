use serde::Deserialize;

/// What decides a state's moves, besides the premises.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct MoveSettings {
    /// A state with more moves keeps those with the smallest results.
    pub max_moves: usize,
    /// Show forwards even those equations that can rewrite the goal.
    pub forward_equations: bool,
}

/// All that a search's result depends on, besides the theory, the statement and the model.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Settings {
    pub expansions: u32,
    pub timeout: Option<f64>,
    pub seed: u64,
    /// The most leaves that one search may give to a batch.
    pub leaves_per_batch: usize,
    /// How many groups of searches take turns with the model.
    pub lanes: usize,
    /// The weight of the prior against the value when a move is chosen.
    pub exploration: f32,
    /// The share of each prior that is uniform, so that no move is ruled out for good.
    pub uniform_share: f32,
    /// The share of each prior that goes to simplifying rewrites, where there are any.
    pub hint_share: f32,
    /// What each step but `intro` multiplies a value by.
    pub discount: f32,
    /// The most theorems to harvest in hindsight.
    pub max_hindsight: usize,
    /// The most solved states, and the most unsolved ones, to give as training examples.
    pub max_lessons: usize,
    /// The most conjectures to draw from the subgoals at which a search is stuck.
    pub max_subgoals: usize,
    /// Give up subgoals that a finite model refutes.
    pub prune: bool,
    #[serde(flatten)]
    pub moves: MoveSettings,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            expansions: 1000,
            timeout: None,
            seed: 0,
            leaves_per_batch: 32,
            lanes: 1,
            exploration: 1.0,
            uniform_share: 0.0,
            hint_share: 0.0,
            discount: 0.95,
            max_hindsight: 0,
            max_lessons: 0,
            max_subgoals: 0,
            prune: false,
            moves: MoveSettings { max_moves: 256, forward_equations: false },
        }
    }
}
