//! Turning a finished search into its report: the proof, hindsight, and training examples.

use peano_kernel::Term;
use serde::Serialize;

use super::engine::Engine;
use super::settings::Settings;
use crate::conjecture::stuck_subgoals;
use crate::proof::{Lesson, Proof, Solutions, SolvedState, certify, hindsight, sample_states};
use crate::tree::{Graph, ROOT, Search, Status};

/// A search that met a larger state, in kernel nodes, gives its proof and nothing to train on. The
/// network would read a small part of such states, and each would be slow to write and to test.
const MAX_GOAL_SIZE: usize = 1 << 13;
const MAX_CONTEXT_SIZE: usize = 1 << 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Proved,
    Exhausted,
    /// Or out of the memory that its expansions allow.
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
                let derivation =
                    derivation.ok_or("a proof was found, but is too large to write out")?;
                certify(&engine.calculus, env, statement, &derivation)
            })?);
        }
        let wants_more =
            settings.max_hindsight.max(settings.max_lessons).max(settings.max_subgoals) > 0;
        let is_huge = |(goal, context)| goal > MAX_GOAL_SIZE || context > MAX_CONTEXT_SIZE;
        if !wants_more || is_huge(search.graph.largest_sizes()) {
            return Ok(report);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{ADD_COMM, NAT, WEATHER, ZERO_ADD, engine, report, settings};

    #[test]
    fn it_says_why_the_search_stopped() {
        let stop = |statement, settings| report(&engine(WEATHER), statement, settings).stop;
        assert_eq!(stop("[rain -> slips]", settings()), Stop::Proved);
        assert_eq!(stop("slips", settings()), Stop::Exhausted);
        assert_eq!(stop("snow", settings()), Stop::Error);
        assert_eq!(stop("slips", Settings { timeout: Some(0.0), ..settings() }), Stop::OutOfTime);
    }

    #[test]
    fn only_a_failed_search_gives_subgoals_and_each_list_is_capped() {
        let mut settings =
            Settings { max_hindsight: 2, max_lessons: 1, max_subgoals: 1, ..settings() };
        let proved = report(&engine(NAT), ZERO_ADD, settings);
        assert_eq!((&*proved.found.unwrap().statement, proved.solved.len()), (ZERO_ADD, 1));
        assert!(proved.subgoals.is_empty());
        settings.tree.expansions = 100;
        let failed = report(&engine(NAT), ADD_COMM, settings);
        assert_eq!((failed.stop, failed.expansions), (Stop::OutOfExpansions, 100));
        assert_eq!(
            (failed.hindsight.len(), failed.lessons.len(), failed.subgoals.len()),
            (2, 1, 1)
        );
    }
}
