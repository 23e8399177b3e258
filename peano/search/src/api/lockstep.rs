//! Advancing many searches together, so that the network sees their leaves as one batch.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use peano_kernel::Term;

use super::engine::Engine;
use super::report::Report;
use super::settings::Settings;
use crate::encode::{Batch, Encoded, encode_state};
use crate::tree::{Graph, Search};

/// Enough for recursion over the deepest term that the kernel allows. Untouched pages cost nothing.
pub const STACK_BYTES: usize = 512 << 20;
/// A uniform search hands control back this often, so that its caller can be interrupted.
const SLICE: Duration = Duration::from_millis(50);
/// The same for a batch that is slow to gather. Usual ones take far less.
const BATCH_SLICE: Duration = Duration::from_millis(500);
/// A search picks the further leaves of a batch before it knows the values of the earlier ones,
/// which wastes expansions while it is small. So it gets one more leaf for every so many.
const EXPANSIONS_PER_LEAF: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    Uniform,
    Network,
}

struct Running {
    search: Search,
    statement: Term,
    seconds: f64,
    /// Its leaves that are to join the next batch.
    states: Vec<Encoded>,
    /// How many leaves it gathers for that batch; none before it has started.
    wanted: Option<usize>,
    /// Its tokens in the batch that is out.
    tokens: usize,
}

enum Slot {
    Waiting(String),
    Running(Box<Running>),
    Done(Box<Report>),
}

pub struct Lockstep {
    engine: Engine,
    settings: Settings,
    policy: Policy,
    statements: Vec<String>,
    slots: Vec<Slot>,
    batch_left: Instant,
}

impl Lockstep {
    pub fn new(engine: Engine, statements: &[String], settings: Settings, policy: Policy) -> Self {
        let slots = statements.iter().cloned().map(Slot::Waiting).collect();
        let statements = statements.to_vec();
        Lockstep { engine, settings, policy, statements, slots, batch_left: Instant::now() }
    }

    pub fn is_done(&self) -> bool {
        self.slots.iter().all(|slot| matches!(slot, Slot::Done(_)))
    }

    /// Searches on. A batch that it gives must be answered before the next call. It is the same
    /// for any number of `threads`, and however many calls give none first because time has passed.
    pub fn advance(&mut self, threads: usize) -> Option<Batch> {
        let (engine, settings, started) = (&self.engine, &self.settings, Instant::now());
        if self.policy == Policy::Uniform {
            // Uniform searches gain nothing from company, and one graph at a time needs less memory.
            for slot in self.slots.iter_mut().take_while(|_| started.elapsed() < SLICE) {
                slot.advance(engine, settings, |running| {
                    running.run_until(settings, started + SLICE)
                });
            }
            return None;
        }
        let pause = started + BATCH_SLICE;
        for_each(&mut self.slots, threads, |slot| {
            if !slot.is_ready() && Instant::now() < pause {
                slot.advance(engine, settings, |running| running.gather(engine, settings, pause));
            }
        });
        if !self.slots.iter().all(Slot::is_ready) {
            return None;
        }
        let mut batch = Batch::with_room_for(self.slots.iter().flat_map(|slot| match slot {
            Slot::Running(running) => &running.states[..],
            _ => &[],
        }));
        for slot in &mut self.slots {
            if let Slot::Running(running) = slot {
                running.wanted = None;
                let before = batch.tokens.len();
                batch.push(&std::mem::take(&mut running.states));
                running.tokens = batch.tokens.len() - before;
            }
        }
        self.batch_left = Instant::now();
        (!batch.lengths.is_empty()).then_some(batch)
    }

    /// Takes a logit for each move of the last batch, and a value for each of its states.
    pub fn answer(&mut self, mut logits: &[f32], values: &[f32]) -> Result<(), String> {
        let seconds = self.batch_left.elapsed().as_secs_f64() / self.settings.lanes as f64;
        let running = self.slots.iter_mut().filter_map(|slot| match slot {
            Slot::Running(running) => Some(running),
            _ => None,
        });
        let mut running: Vec<_> = running.collect();
        let counts: Vec<usize> = running.iter().flat_map(|running| running.move_counts()).collect();
        if (counts.iter().sum(), counts.len()) != (logits.len(), values.len()) {
            return Err("the network's answer does not fit the batch".to_owned());
        }
        if !logits.iter().chain(values).all(|number| number.is_finite()) {
            return Err("the network's answer is not finite; its weights have diverged".to_owned());
        }
        let tokens: usize = running.iter().map(|running| running.tokens).sum();
        let mut answers = counts.iter().zip(values).map(|(&count, &value)| {
            let own;
            (own, logits) = logits.split_at(count);
            (own, value)
        });
        for running in &mut running {
            let started = Instant::now();
            running.search.answer(&mut answers);
            let share = running.tokens as f64 / tokens.max(1) as f64;
            running.seconds += seconds * share + started.elapsed().as_secs_f64();
        }
        Ok(())
    }

    /// A report for each statement, in order. Searches that are not over end as out of time.
    pub fn take_reports(&mut self) -> Vec<Report> {
        let report = |(mut slot, statement): (Slot, String)| loop {
            match slot {
                Slot::Waiting(text) => slot = Slot::start(&self.engine, &text, &self.settings),
                Slot::Running(_) => slot.finish(&self.engine, &self.settings),
                Slot::Done(report) => return Report { statement, ..*report },
            }
        };
        let slots = std::mem::take(&mut self.slots).into_iter();
        slots.zip(std::mem::take(&mut self.statements)).map(report).collect()
    }
}

fn for_each(slots: &mut [Slot], threads: usize, work: impl Fn(&mut Slot) + Sync) {
    if threads < 2 {
        return slots.iter_mut().for_each(work);
    }
    let queue = Mutex::new(slots.iter_mut());
    let next = || queue.lock().ok()?.next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that cannot start leaves its work to the others.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, drain);
        }
        drain();
    });
}

impl Slot {
    /// It has all that it will give to the next batch.
    fn is_ready(&self) -> bool {
        match self {
            Slot::Waiting(_) => false,
            Slot::Running(running) => running.wanted.is_some() && !running.search.is_paused(),
            Slot::Done(_) => true,
        }
    }

    fn advance(&mut self, engine: &Engine, settings: &Settings, work: impl Fn(&mut Running)) {
        if let Slot::Waiting(text) = self {
            *self = Slot::start(engine, text, settings);
        }
        if let Slot::Running(running) = self {
            work(running);
            if running.is_over(settings) {
                self.finish(engine, settings);
            }
        }
    }

    fn start(engine: &Engine, text: &str, settings: &Settings) -> Slot {
        let started = Instant::now();
        let mut mover = engine.mover(settings.moves);
        let statement = match engine.calculus.statement(&mut mover.env, text) {
            Ok(statement) => statement,
            Err(error) => return Slot::Done(Box::new(Report::failure(error.to_string()))),
        };
        let goal = mover.env.normalise(statement).expect("parsing has normalised it once");
        let testers = settings.prune.then(|| engine.testers.clone());
        let search = Search::new(Graph::new(mover, goal, testers), settings.tree);
        Slot::Running(Box::new(Running {
            search,
            statement,
            seconds: started.elapsed().as_secs_f64(),
            states: Vec::new(),
            wanted: None,
            tokens: 0,
        }))
    }

    fn finish(&mut self, engine: &Engine, settings: &Settings) {
        *self = match std::mem::replace(self, Slot::Waiting(String::new())) {
            Slot::Running(running) => {
                let Running { search, statement, seconds, .. } = *running;
                Slot::Done(Box::new(Report::of(engine, settings, search, statement, seconds)))
            }
            other => other,
        };
    }
}

impl Running {
    fn is_over(&self, settings: &Settings) -> bool {
        self.search.is_over() || settings.timeout.is_some_and(|limit| self.seconds >= limit)
    }

    /// `pause`, or the end of its time if that comes first.
    fn deadline(&self, settings: &Settings, now: Instant, pause: Instant) -> Instant {
        let left = settings.timeout.map(|limit| (limit - self.seconds).max(0.0));
        let end = left.and_then(|left| now.checked_add(Duration::try_from_secs_f64(left).ok()?));
        end.map_or(pause, |end| end.min(pause))
    }

    fn run_until(&mut self, settings: &Settings, pause: Instant) {
        let started = Instant::now();
        let until = self.deadline(settings, started, pause);
        while !self.is_over(settings) {
            self.search.advance_uniformly(until);
            if self.search.is_paused() {
                break;
            }
        }
        self.seconds += started.elapsed().as_secs_f64();
    }

    fn gather(&mut self, engine: &Engine, settings: &Settings, pause: Instant) {
        let started = Instant::now();
        let affordable = 1 + self.search.graph.expansions as usize / EXPANSIONS_PER_LEAF;
        let count = *self.wanted.get_or_insert(affordable.min(settings.leaves_per_batch));
        self.search.gather(count, self.deadline(settings, started, pause), |graph, id, offers| {
            let (context, goal) = (graph.context(id), graph.nodes[id].goal);
            self.states.push(encode_state(&engine.vocabulary, &graph.mover, context, goal, offers));
        });
        self.seconds += started.elapsed().as_secs_f64();
    }

    fn move_counts(&self) -> impl Iterator<Item = usize> {
        self.search.leaves.iter().map(|leaf| self.search.graph.nodes[leaf.node].untried.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::report::Stop;
    use crate::fixture::{ADD_COMM, NAT, ZERO_ADD, engine, settings};

    fn start() -> Lockstep {
        let (statements, mut settings) =
            ([ZERO_ADD, "(= y z)", ADD_COMM].map(String::from), settings());
        settings.tree.expansions = 100;
        Lockstep::new(engine(NAT), &statements, settings, Policy::Network)
    }

    #[test]
    fn batches_and_reports_are_the_same_for_any_number_of_threads() {
        let run = |threads| {
            let (mut searches, mut tokens) = (start(), Vec::new());
            while !searches.is_done() {
                let Some(batch) = searches.advance(threads) else { continue };
                let (logits, values) =
                    (vec![0.0; batch.rules.len()], vec![0.5; batch.lengths.len()]);
                searches.answer(&logits, &values).unwrap();
                tokens.push(batch.tokens);
            }
            let reports = searches.take_reports();
            (reports.iter().map(|it| (it.stop, it.expansions)).collect::<Vec<_>>(), tokens)
        };
        let (reports, tokens) = run(1);
        assert_eq!(reports[0].0, Stop::Proved);
        assert_eq!(reports[1..], [(Stop::Error, 0), (Stop::OutOfExpansions, 100)]);
        assert_eq!(run(3), (reports, tokens));
    }

    #[test]
    fn an_answer_must_fit_and_be_finite_and_unfinished_searches_are_out_of_time() {
        let mut searches = start();
        assert_eq!(searches.advance(1).unwrap().move_counts, [2, 3]);
        assert!(searches.answer(&[0.0; 4], &[0.5; 2]).unwrap_err().contains("does not fit"));
        assert!(searches.answer(&[f32::NAN; 5], &[0.5; 2]).unwrap_err().contains("not finite"));
        let report = searches.take_reports().remove(2);
        assert_eq!((&*report.statement, report.stop), (ADD_COMM, Stop::OutOfTime));
    }
}
