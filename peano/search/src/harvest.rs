//! Turning a finished search into its report: the proof, hindsight, and training examples.

use peano_kernel::{Env, Term};
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::conjecture::stuck_subgoals;
use crate::hindsight::{MIN_WORK, leads};
use crate::proof::{Derivation, Lesson, Proof, Solutions, Step, Writer};
use crate::tree::{Graph, NodeId, ROOT, Search, Status};

/// How many leads may be followed for each hindsight theorem that is wanted.
const LEADS_PER_THEOREM: usize = 4;
/// Larger hindsight statements, in kernel nodes, are the debris of a wandering search.
const MAX_HINDSIGHT_SIZE: u32 = 72;
/// An unsolved state teaches the value only after this many visits.
const MIN_VISITS: u32 = 4;
/// Visits without a proof are evidence against a state: this many halve its target.
const VISITS_TO_HALVE: f32 = 16.0;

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
    /// Its own time and its share of the model's, without harvesting.
    pub seconds: f64,
    pub found: Option<Proof>,
    pub hindsight: Vec<Proof>,
    /// From states as the search met them: solved ones have an action, the others only a value.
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
            lessons,
            subgoals: Vec::new(),
            error: None,
        }
    }

    pub(crate) fn of(mut search: Search, statement: Term, seconds: f64) -> Self {
        let Graph { expansions, capped, .. } = search.graph;
        let stop = match search.root_status() {
            Status::Solved => Stop::Proved,
            Status::Dead | Status::Stuck => Stop::Exhausted,
            _ if search.is_over() => Stop::OutOfExpansions,
            _ => Stop::OutOfTime,
        };
        let solutions = Solutions::of(&search.graph);
        let mut harvest = Harvest { search: &mut search, solutions };
        let report = harvest.report(stop, statement).unwrap_or_else(Report::failure);
        Report { expansions, capped, seconds, ..report }
    }
}

struct Harvest<'a> {
    search: &'a mut Search,
    solutions: Solutions,
}

impl Harvest<'_> {
    fn report(&mut self, stop: Stop, statement: Term) -> Result<Report, String> {
        let mut report = Report::empty(stop);
        if stop == Stop::Proved {
            let derivation =
                self.read(|graph, solutions, env| solutions.derivation(graph, env, ROOT));
            let derivation = derivation.ok_or("a found proof passes the kernel's limits")?;
            report.found = Some(self.certify(statement, &derivation)?);
        }
        report.hindsight = self.hindsight()?;
        report.lessons = self.lessons();
        if stop != Stop::Proved {
            let wanted = self.search.settings.max_subgoals;
            report.subgoals = stuck_subgoals(&mut self.search.graph, wanted);
        }
        Ok(report)
    }

    /// Lends `work` the graph together with its environment, in which it may make new terms.
    fn read<T>(&mut self, work: impl FnOnce(&Graph, &Solutions, &mut Env) -> T) -> T {
        let mut env = std::mem::take(&mut self.search.graph.mover.env);
        let result = work(&self.search.graph, &self.solutions, &mut env);
        self.search.graph.mover.env = env;
        result
    }

    fn certify(&mut self, statement: Term, derivation: &Derivation) -> Result<Proof, String> {
        let mover = &mut self.search.graph.mover;
        Proof::certify(
            &mover.calculus,
            &mut mover.env,
            statement,
            derivation,
            self.search.settings.discount,
        )
    }

    fn hindsight(&mut self) -> Result<Vec<Proof>, String> {
        let (wanted, mut found) = (self.search.settings.max_hindsight, Vec::new());
        if wanted == 0 {
            return Ok(found);
        }
        let mut seen = FxHashSet::from_iter([self.search.graph.nodes[ROOT].goal]);
        let leads = leads(&self.search.graph, &self.solutions, &mut self.search.rng);
        for lead in leads.into_iter().take(wanted.saturating_mul(LEADS_PER_THEOREM)) {
            let derivation = self.read(|graph, solutions, env| {
                Some(lead.follow(graph, solutions, env)?.closed(env))
            });
            let Some(derivation) = derivation else { continue };
            if derivation.work >= MIN_WORK
                && self.search.graph.mover.env.size(derivation.goal) <= MAX_HINDSIGHT_SIZE
                && seen.insert(derivation.goal)
                && !self.search.graph.mover.is_immediate(derivation.goal)
            {
                found.push(self.certify(derivation.goal, &derivation)?);
                if found.len() == wanted {
                    break;
                }
            }
        }
        Ok(found)
    }

    fn lessons(&mut self) -> Vec<Lesson> {
        let Search { graph, rng, settings, .. } = &mut *self.search;
        // States that the model was never asked about teach it nothing that search needs.
        let judged = (0..graph.nodes.len()).filter(|&id| graph.nodes[id].estimate.is_some());
        let (mut solved, mut others): (Vec<NodeId>, Vec<NodeId>) =
            judged.partition(|&id| graph.nodes[id].status == Status::Solved);
        others.retain(|&id| match graph.nodes[id].status {
            Status::Open => graph.nodes[id].visits >= MIN_VISITS,
            status => status == Status::Dead,
        });
        // Searches that do not prune must learn to tell these by sight.
        let mut refuted: Vec<NodeId> = (0..graph.nodes.len()).collect();
        refuted.retain(|&id| graph.nodes[id].is_refuted);
        for group in [&mut solved, &mut others, &mut refuted] {
            group.shuffle(rng);
            group.truncate(settings.max_lessons);
        }
        let discount = settings.discount;
        self.read(|graph, solutions, env| {
            let chosen = solved.into_iter().chain(others).chain(refuted);
            chosen.filter_map(|id| lesson(graph, solutions, env, id, discount)).collect()
        })
    }
}

fn lesson(
    graph: &Graph,
    solutions: &Solutions,
    env: &mut Env,
    id: NodeId,
    discount: f32,
) -> Option<Lesson> {
    let node = &graph.nodes[id];
    let mut writer = Writer::new(&graph.mover.calculus);
    for &entry in &graph.context(id).entries {
        writer.add(env, entry);
    }
    let value = match node.status {
        Status::Solved => {
            // Minimising may skip the state's own first move, and then starts with a later one.
            let Derivation { step, children, work, .. } = solutions.derivation(graph, env, id)?;
            let subgoals: Vec<Term> = children.iter().map(|child| child.goal).collect();
            let taught = writer.lesson(env, node.goal, step, &subgoals, discount.powi(work as i32));
            return (!matches!(step, Step::Known { .. })).then_some(taught);
        }
        Status::Dead => 0.0,
        _ => node.value / (1.0 + node.visits as f32 / VISITS_TO_HALVE),
    };
    Some(Lesson { state: writer.state(env, node.goal), action: None, value })
}
