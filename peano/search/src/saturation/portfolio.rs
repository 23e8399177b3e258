//! Sharing the work among completions: two for all goals together, and some aimed at each.
//!
//! The aimed ones start afresh in each round, with more work, and with the goals proved and the
//! short facts found since. So only three completions are in memory at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use peano_kernel::Term;
use peano_syntax::Role;

use super::completion::Completion;
use super::fact::Fact;
use super::laws::ranked;
use super::library::{Derived, Library};
use super::order::{Kind, Order, precedence};
use super::read::{Opened, Problem};
use super::symbols::Meaning;
use crate::theory::Calculus;

/// The work of an aimed completion in the first round, and its factor from one round to the next.
const FIRST_SHARE: u64 = 1000;
const GROWTH: u64 = 3;
/// So many of the shortest shared facts are offered to an aimed completion.
const MAX_OFFERED: usize = 60;
/// The work of checking one step of a script.
const WORK_PER_STEP: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Strategy {
    kind: Kind,
    names_subterms: bool,
    /// How many shares of work it gets.
    shares: u64,
}

const STRATEGIES: [Strategy; 4] = [
    Strategy { kind: Kind::KnuthBendix, names_subterms: true, shares: 3 },
    Strategy { kind: Kind::Path, names_subterms: false, shares: 1 },
    Strategy { kind: Kind::KnuthBendix, names_subterms: false, shares: 1 },
    Strategy { kind: Kind::Path, names_subterms: true, shares: 1 },
];

struct Goal {
    statement: Term,
    opened: Opened,
    problem: Option<Problem>,
    /// Those that have neither saturated nor run out of memory. None is left once it is proved.
    strategies: Vec<Strategy>,
    is_proved: bool,
}

#[derive(Clone, Copy)]
enum Turn {
    Shared(usize),
    Aimed(usize, Strategy),
}

/// Proves goals from the first-order Horn premises of a theory. What it finds depends only on the
/// total work that it is given.
pub struct Saturation {
    library: Library,
    premises: Vec<Arc<Fact>>,
    goals: Vec<Goal>,
    proved: Vec<Arc<Fact>>,
    unreported: Vec<Derived>,
    ranks: Arc<[u32]>,
    shared: [Completion; 2],
    aimed: Option<Completion>,
    /// The rest of the round, each turn with the work that it has left.
    turns: VecDeque<(Turn, u64)>,
    round: u32,
    /// Work that was done beyond what was asked for.
    debt: u64,
}

impl Saturation {
    /// The lemmas that it writes are named `prefix` and a number.
    pub fn new(calculus: &Calculus, goals: &[String], prefix: &str) -> Result<Self, String> {
        let mut library = Library::new(calculus, prefix);
        let declared =
            calculus.rules.iter().map(|rule| calculus.signature().declaration_of(rule.term));
        let stated = declared.flatten().filter(|it| it.is_proof && it.role != Role::BuiltIn);
        let premises: Vec<_> =
            stated.filter_map(|it| library.reader().rule(it.constant, 0)).collect();
        let read = |(number, text): (usize, &String)| {
            let env = &mut library.env;
            let statement = calculus.statement(env, text).map_err(|error| error.to_string())?;
            let normal = env.normalise(statement).expect("parsing has normalised it once");
            let opened = Opened::new(env, normal, 0);
            let problem = library.reader().problem(number, &opened);
            // Without hypotheses or names, it would only repeat a shared completion.
            let suits = |strategy: &Strategy| {
                problem
                    .as_ref()
                    .is_some_and(|it| strategy.names_subterms || !it.hypotheses.is_empty())
            };
            let strategies = STRATEGIES.into_iter().filter(suits).collect();
            Ok(Goal { statement, opened, problem, strategies, is_proved: false })
        };
        let goals = goals.iter().enumerate().map(read).collect::<Result<Vec<_>, String>>()?;
        let ranks = precedence(&library.symbols, &premises);
        let shared = [Kind::KnuthBendix, Kind::Path].map(|kind| {
            let mut completion = Completion::new(Order::new(kind, ranks.clone()), 0);
            let problems = goals.iter().filter_map(|goal| goal.problem.as_ref());
            let plain = problems.filter(|it| it.hypotheses.is_empty()).map(|it| &it.goal);
            premises.iter().chain(plain).for_each(|fact| completion.assume(fact));
            completion
        });
        let (proved, aimed, turns) = (Vec::new(), None, VecDeque::new());
        Ok(Saturation {
            library,
            premises,
            goals,
            proved,
            unreported: Vec::new(),
            ranks,
            shared,
            aimed,
            turns,
            round: 0,
            debt: 0,
        })
    }

    /// Goes on for `work` units of about a microsecond.
    pub fn advance(&mut self, work: u64) {
        while self.debt < work && !self.is_done() {
            let checked = self.library.checked_steps;
            let (spent, fact) = self.step();
            let proved = fact.and_then(|fact| self.settle(&fact));
            self.unreported.extend(proved);
            self.debt += spent + WORK_PER_STEP * (self.library.checked_steps - checked);
        }
        self.debt = self.debt.saturating_sub(work);
    }

    /// The goals that were proved since the last call.
    pub fn take_proved(&mut self) -> Vec<Derived> {
        std::mem::take(&mut self.unreported)
    }

    /// Whether more work would prove no more goals or, if there are none, find no more laws.
    pub fn is_done(&self) -> bool {
        match self.goals.is_empty() {
            true => self.is_saturated() || self.shared.iter().all(Completion::is_over),
            false => self.goals.iter().all(|goal| goal.strategies.is_empty()),
        }
    }

    /// At most `count` facts that follow from the premises, the most useful first.
    pub fn laws(&mut self, count: usize) -> Vec<Derived> {
        let facts: Vec<_> = ranked(self.found(), &self.premises).into_iter().cloned().collect();
        let numbers = facts.iter().filter_map(|fact| self.library.add_law(fact));
        let numbers: Vec<_> = numbers.take(count).collect();
        numbers.into_iter().map(|number| self.library.derived(number)).collect()
    }

    fn is_saturated(&self) -> bool {
        self.shared.iter().any(Completion::is_saturated)
    }

    /// What the shared completions have found, that says nothing of a goal.
    fn found(&self) -> Vec<&Arc<Fact>> {
        let all = self.shared.iter().flat_map(Completion::units);
        all.filter(|fact| self.library.symbols.is_general(&fact.cells)).collect()
    }

    fn plan_round(&mut self) {
        let share = FIRST_SHARE * GROWTH.pow(self.round.min(20));
        self.round += 1;
        // Redundancy is judged by sampling, so the aimed completions get a few rounds regardless.
        let is_hopeless = self.is_saturated() && self.round > 3;
        let mut aimed = Vec::new();
        for (number, goal) in self.goals.iter_mut().enumerate() {
            if is_hopeless && goal.problem.as_ref().is_some_and(|it| it.hypotheses.is_empty()) {
                goal.strategies.clear();
            }
            aimed.extend(
                goal.strategies.iter().map(|&it| (Turn::Aimed(number, it), share * it.shares)),
            );
        }
        let open = self.goals.iter().filter(|goal| !goal.strategies.is_empty()).count() as u64;
        self.turns.extend((0..2).map(|number| (Turn::Shared(number), share * (2 + open / 2))));
        self.turns.extend(aimed);
    }

    fn aim(&self, problem: &Problem, strategy: Strategy) -> Completion {
        let order = Order::new(strategy.kind, self.ranks.clone());
        let mut completion = Completion::new(order, self.round as u64);
        let definitions = problem.definitions.iter().filter(|_| strategy.names_subterms);
        let given = definitions.chain(&problem.hypotheses).chain([&problem.goal]);
        given.chain(&self.premises).for_each(|fact| completion.assume(fact));
        let mut found = self.found();
        found.sort_by_key(|fact| fact.cells.len());
        self.proved
            .iter()
            .chain(found.into_iter().take(MAX_OFFERED))
            .for_each(|it| completion.offer(it));
        completion
    }

    /// One step of the completion whose turn it is: the work that it took, and what it found.
    fn step(&mut self) -> (u64, Option<Arc<Fact>>) {
        if self.turns.is_empty() {
            self.plan_round();
        }
        let (turn, left) = self.turns[0];
        if let Turn::Aimed(number, strategy) = turn
            && self.aimed.is_none()
        {
            let goal = &self.goals[number];
            let problem = goal.problem.as_ref().filter(|_| goal.strategies.contains(&strategy));
            self.aimed = problem.map(|problem| self.aim(problem, strategy));
        }
        let completion = match turn {
            Turn::Shared(number) => Some(&mut self.shared[number]),
            Turn::Aimed(..) => self.aimed.as_mut(),
        };
        let is_open = |goal: usize| !self.goals[goal].is_proved;
        match completion {
            Some(completion)
                if left > 0
                    && !completion.is_over()
                    && !matches!(turn, Turn::Aimed(goal, _) if !is_open(goal)) =>
            {
                let before = completion.work();
                let fact = completion.step();
                let spent = completion.work() - before;
                self.turns[0].1 = left.saturating_sub(spent);
                (spent, fact)
            }
            _ => {
                if let Turn::Aimed(number, strategy) = turn
                    && self.aimed.take().is_some_and(|completion| completion.is_over())
                {
                    self.goals[number].strategies.retain(|&it| it != strategy);
                }
                self.turns.pop_front();
                (1, None)
            }
        }
    }

    /// The proof of the goal that `fact` marks as proved, if it does.
    fn settle(&mut self, fact: &Arc<Fact>) -> Option<Derived> {
        let &Meaning::Mark(number) = self.library.symbols.meaning(fact.cells[0])? else {
            return None;
        };
        let goal =
            Some(&mut self.goals[number]).filter(|goal| fact.is_unit() && !goal.is_proved)?;
        let lemma = self.library.add_goal(goal.statement, &goal.opened, fact)?;
        (goal.is_proved, goal.strategies) = (true, Vec::new());
        let constant = self.library.constant(lemma);
        // A statement may bring symbols that the order does not know.
        let is_ranked = |fact: &Arc<Fact>| {
            fact.cells.iter().all(|cell| cell.is_variable() || cell.number() < self.ranks.len())
        };
        if let Some(fact) = self.library.reader().rule(constant, 0).filter(is_ranked) {
            if fact.is_unit() {
                self.shared.iter_mut().for_each(|completion| completion.offer(&fact));
            }
            self.proved.push(fact);
        }
        Some(self.library.derived(lemma))
    }
}
