//! Turning a finished search into its report: the proof, hindsight, and training examples.

use peano_kernel::Term;
use serde::Serialize;

use super::engine::Engine;
use super::settings::Settings;
use crate::conjecture::stuck_subgoals;
use crate::proof::{Lesson, Proof, Solutions, SolvedState, certify, hindsight, sample_states};
use crate::tree::{Graph, ROOT, Search, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Proved,
    Exhausted,
    OutOfExpansions,
    OutOfTime,
    Error,
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// As it was given.
    pub statement: String,
    pub stop: Stop,
    pub expansions: u32,
    /// How many expansions left moves out.
    pub capped: u32,
    /// Its own time and its share of the network's, without what follows the search.
    pub seconds: f64,
    pub found: Option<Proof>,
    pub hindsight: Vec<Proof>,
    pub solved: Vec<SolvedState>,
    /// Estimates of the values of unsolved states.
    pub lessons: Vec<Lesson>,
    /// Conjectures that might have helped a failed search.
    pub subgoals: Vec<String>,
    pub error: Option<String>,
}

impl Report {
    pub(crate) fn failure(error: String) -> Self {
        Report { error: Some(error), ..Report::empty(Stop::Error) }
    }

    fn empty(stop: Stop) -> Self {
        let (hindsight, lessons) = (Vec::new(), Vec::new());
        Report {
            statement: String::new(),
            stop,
            expansions: 0,
            capped: 0,
            seconds: 0.0,
            found: None,
            hindsight,
            solved: Vec::new(),
            lessons,
            subgoals: Vec::new(),
            error: None,
        }
    }

    pub(crate) fn of(
        engine: &Engine,
        settings: &Settings,
        mut search: Search,
        statement: Term,
        seconds: f64,
    ) -> Self {
        let Graph { expansions, capped, .. } = search.graph;
        let report = Report::gather(engine, settings, &mut search, statement);
        Report { expansions, capped, seconds, ..report.unwrap_or_else(Report::failure) }
    }

    fn gather(
        engine: &Engine,
        settings: &Settings,
        search: &mut Search,
        statement: Term,
    ) -> Result<Self, String> {
        let mut report = Report::empty(match search.root_status() {
            Status::Solved => Stop::Proved,
            Status::Dead | Status::Stuck => Stop::Exhausted,
            _ if search.is_over() => Stop::OutOfExpansions,
            _ => Stop::OutOfTime,
        });
        let solutions = Solutions::of(&search.graph);
        if report.stop == Stop::Proved {
            report.found = Some(search.graph.with_env(|graph, env| {
                let derivation = solutions.derivation(graph, env, ROOT);
                let derivation = derivation.ok_or("a found proof passes the kernel's limits")?;
                certify(&engine.calculus, env, statement, &derivation)
            })?);
        }
        report.hindsight = hindsight(search, &solutions, settings.max_hindsight)?;
        (report.solved, report.lessons) = sample_states(search, &solutions, settings.max_lessons);
        if report.stop != Stop::Proved {
            let Engine { testers, grammar, .. } = engine;
            report.subgoals =
                stuck_subgoals(&mut search.graph, testers, grammar, settings.max_subgoals);
        }
        Ok(report)
    }
}
