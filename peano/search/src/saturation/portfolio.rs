//! Sharing the work: two completions serve all goals, and each goal has some of its own and a
//! tableau.
//!
//! A goal's own completions start afresh in each round, with more work, and with the goals proved
//! and the short facts found since. So only three completions are in memory at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use peano_kernel::Term;
use peano_syntax::Role;
use rustc_hash::FxHashSet;

use super::chain::Chain;
use super::completion::Completion;
use super::fact::Fact;
use super::laws::ranked;
use super::library::{Derived, Library};
use super::order::{Kind, Order, precedence};
use super::passive::Weights;
use super::plan::Plan;
use super::read::{Opened, Problem};
use super::rules::Rules;
use super::schemas::{Schema, instances};
use super::symbols::Meaning;
use super::tableau::{Background, Tableau};
use crate::theory::Calculus;

/// A share of work in the first round, and its factor from one round to the next.
const FIRST_SHARE: u64 = 1000;
const GROWTH: u64 = 3;
/// So many of the shortest shared facts are offered to a goal's own completions.
const MAX_OFFERED: usize = 60;
/// The work of checking one step of a script.
const WORK_PER_STEP: u64 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Strategy {
    kind: Kind,
    names_subterms: bool,
    shares: u64,
}

const STRATEGIES: [Strategy; 4] = [
    Strategy { kind: Kind::KnuthBendix, names_subterms: true, shares: 3 },
    Strategy { kind: Kind::Path, names_subterms: false, shares: 1 },
    Strategy { kind: Kind::KnuthBendix, names_subterms: false, shares: 1 },
    Strategy { kind: Kind::Path, names_subterms: true, shares: 1 },
];
/// Those of a tableau if all rules are Horn clauses, and if not.
const TABLEAU_SHARES: (u64, u64) = (6, 24);

/// A goal that is neither proved nor given up.
struct Goal {
    statement: Term,
    opened: Opened,
    problem: Problem,
    /// The instances of schemas that only its own formulas call for.
    instances: Rules,
    is_horn: bool,
    /// Those that have neither saturated nor run out of memory.
    strategies: Vec<Strategy>,
    tableau: Option<Tableau>,
}

impl Goal {
    /// Whether it brings no facts of its own, so that the shared completions can prove it.
    fn is_plain(&self) -> bool {
        self.problem.rules.clauses.is_empty() && self.instances.clauses.is_empty()
    }

    fn is_hopeless(&self) -> bool {
        self.strategies.is_empty() && (self.is_horn || self.tableau.is_none())
    }
}

#[derive(Clone, Copy)]
enum Turn {
    Shared(usize),
    Aimed(usize, Strategy),
    Tableau(usize),
}

/// Proves goals from the first-order premises of a theory. What it finds depends only on the total
/// work that it is given.
pub struct Saturation {
    library: Library,
    premises: Rules,
    ranks: Arc<[u32]>,
    goals: Vec<Option<Goal>>,
    /// The goals that are proved, as clauses.
    proved: Rules,
    unreported: Vec<Derived>,
    shared: [Completion; 2],
    /// The shortest of what they had found when their last turn ended.
    shortest: Vec<Arc<Fact>>,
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
        let (mut library, mut premises) = (Library::new(calculus, prefix), Rules::default());
        let (mut schemas, mut claims, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let declared =
            calculus.rules.iter().filter_map(|it| calculus.signature.declaration_of(it.term));
        for premise in declared.filter(|it| it.is_proof && it.role != Role::BuiltIn) {
            match Schema::new(&mut library.env, premise.constant, premise.ty) {
                Some(schema) => schemas.push(schema),
                None => {
                    claims.push(premise.ty);
                    library.reader().read((premise.constant, premise.ty), 0, &mut premises);
                }
            }
        }
        let general = instances(&mut library.env, &schemas, &claims, &mut seen);
        library.read_instances(general, &mut premises);
        let read = |(number, text): (usize, &String)| {
            let statement =
                calculus.statement(&mut library.env, text).map_err(|e| e.to_string())?;
            Ok(read_goal(&mut library, (number, statement), &premises, (&schemas, seen.clone())))
        };
        let goals = goals.iter().enumerate().map(read).collect::<Result<Vec<_>, String>>()?;
        let ranks = precedence(&library.symbols, &premises.clauses);
        let shared = [Kind::KnuthBendix, Kind::Path].map(|kind| {
            let mut completion = Completion::new(Order::new(kind, ranks.clone()), Weights::EVEN, 0);
            let plain =
                goals.iter().flatten().filter(|it| it.is_plain()).map(|it| &it.problem.goal);
            premises.clauses.iter().chain(plain).for_each(|fact| completion.assume(fact));
            completion
        });
        Ok(Saturation {
            library,
            premises,
            ranks,
            goals,
            proved: Rules::default(),
            unreported: Vec::new(),
            shared,
            shortest: Vec::new(),
            aimed: None,
            turns: VecDeque::new(),
            round: 0,
            debt: 0,
        })
    }

    /// Goes on for `work` units of about a microsecond.
    pub fn advance(&mut self, work: u64) {
        while self.debt < work && !self.is_done() {
            let checked = self.library.checked_steps;
            self.debt += self.step();
            self.debt += WORK_PER_STEP * (self.library.checked_steps - checked);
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
            false => self.goals.iter().all(Option::is_none),
        }
    }

    /// At most `count` facts that follow from the premises, the most useful first.
    pub fn laws(&mut self, count: usize) -> Vec<Derived> {
        let facts = ranked(self.found(), &self.premises.clauses).into_iter().cloned();
        let facts: Vec<_> = facts.collect();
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
        // Redundancy is judged by sampling, so a goal's own completions get a few rounds regardless.
        let is_decided = self.is_saturated() && self.round > 3;
        let plain = self.goals.iter().flatten().filter(|goal| goal.is_plain()).count() as u64;
        self.turns.extend((0..2).map(|number| (Turn::Shared(number), share * (2 + plain / 2))));
        for (number, slot) in self.goals.iter_mut().enumerate() {
            let Some(goal) = slot else { continue };
            if is_decided && goal.is_plain() {
                goal.strategies.clear();
            }
            let shares = if goal.is_horn { TABLEAU_SHARES.0 } else { TABLEAU_SHARES.1 };
            let aimed =
                goal.strategies.iter().map(|&it| (Turn::Aimed(number, it), share * it.shares));
            self.turns.extend(aimed.chain([(Turn::Tableau(number), share * shares)]));
            slot.take_if(|goal| goal.is_hopeless());
        }
    }

    /// One step of whatever has its turn. Gives the work that it took.
    fn step(&mut self) -> u64 {
        if self.turns.is_empty() {
            self.plan_round();
        }
        let (turn, left) = self.turns[0];
        let spent = (left > 0).then(|| match turn {
            Turn::Shared(number) => self.step_shared(number),
            Turn::Aimed(number, strategy) => self.step_aimed(number, strategy),
            Turn::Tableau(number) => self.step_tableau(number),
        });
        if let Some(spent) = spent.flatten() {
            self.turns[0].1 = left.saturating_sub(spent);
            return spent;
        }
        (_, self.aimed) = (self.turns.pop_front(), None);
        if let Turn::Shared(_) = turn {
            let mut found = self.found();
            found.sort_by_key(|fact| fact.cells.len());
            self.shortest = found.into_iter().take(MAX_OFFERED).cloned().collect();
        }
        1
    }

    fn step_shared(&mut self, number: usize) -> Option<u64> {
        let completion = Some(&mut self.shared[number]).filter(|it| !it.is_over())?;
        let before = completion.work();
        let (fact, after) = (completion.step(), completion.work());
        fact.and_then(|fact| self.settle_marked(&fact));
        Some(after - before)
    }

    fn step_aimed(&mut self, number: usize, strategy: Strategy) -> Option<u64> {
        let goal = self.goals[number].as_mut()?;
        let completion = self.aimed.get_or_insert_with(|| {
            let order = Order::new(strategy.kind, self.ranks.clone());
            let (mut completion, problem) =
                (Completion::new(order, Weights::EVEN, self.round as u64), &goal.problem);
            let definitions = problem.definitions.iter().filter(|_| strategy.names_subterms);
            let own = definitions.chain(&problem.rules.clauses).chain([&problem.goal]);
            let given = own.chain(&goal.instances.clauses).chain(&self.premises.clauses);
            given.for_each(|fact| completion.assume(fact));
            self.proved.clauses.iter().chain(&self.shortest).for_each(|it| completion.offer(it));
            completion
        });
        if completion.is_over() {
            goal.strategies.retain(|&it| it != strategy);
            self.goals[number].take_if(|goal| goal.is_hopeless());
            return None;
        }
        let before = completion.work();
        let (fact, after) = (completion.step(), completion.work());
        fact.and_then(|fact| self.settle_marked(&fact));
        Some(after - before)
    }

    fn step_tableau(&mut self, number: usize) -> Option<u64> {
        let goal = self.goals[number].as_mut()?;
        let (tableau, mut premises) = (goal.tableau.as_mut()?, goal.instances.clone());
        premises.extend(&self.premises);
        let offered = &[&self.proved.clauses[..], &self.shortest].concat();
        let background = Background { premises: &premises, offered, ranks: &self.ranks };
        let spent = tableau.step(&mut self.library.reader(), &background);
        if let Some(tableau) = goal.tableau.take_if(|tableau| tableau.is_over()) {
            tableau.proof().and_then(|plan| self.settle(number, plan.clone()));
            self.goals[number].take_if(|goal| goal.is_hopeless());
        }
        Some(spent)
    }

    /// Reports the goal that `fact` marks as proved, if it does.
    fn settle_marked(&mut self, fact: &Fact) -> Option<()> {
        let Library { symbols, env, .. } = &mut self.library;
        let &Meaning::Mark(number) = symbols.meaning(fact.cells[0])? else { return None };
        let opened = &self.goals[number].as_ref().filter(|_| fact.is_unit())?.opened;
        let (_, chains) = Chain::conditions(fact, &fact.cells, symbols)?;
        let plan = Plan::direct(opened.inputs.clone(), opened.hypotheses(env), chains);
        self.settle(number, plan)
    }

    fn settle(&mut self, number: usize, plan: Plan) -> Option<()> {
        let lemma = self.library.add(self.goals[number].as_ref()?.statement, plan)?;
        self.goals[number] = None;
        self.unreported.push(self.library.derived(lemma));
        let (constant, known) = (self.library.constant(lemma), self.proved.clauses.len());
        let statement = self.library.env.infer(constant).ok()?;
        self.library.reader().read((constant, statement), 0, &mut self.proved);
        for fact in self.proved.clauses[known..].iter().filter(|fact| fact.is_unit()) {
            self.shared.iter_mut().for_each(|completion| completion.offer(fact));
        }
        Some(())
    }
}

/// `None` if its conclusion is not first-order. `seen` has the instances among the premises.
fn read_goal(
    library: &mut Library,
    (number, statement): (usize, Term),
    premises: &Rules,
    (schemas, mut seen): (&[Schema], FxHashSet<Term>),
) -> Option<Goal> {
    let normal = library.env.normalise(statement).ok()?;
    let opened = Opened::new(&mut library.env, normal, 0);
    let problem = library.reader().problem(number, &opened)?;
    let claims = [opened.premises(&mut library.env), vec![opened.conclusion]].concat();
    let (found, mut own) =
        (instances(&mut library.env, schemas, &claims, &mut seen), Rules::default());
    library.read_instances(found, &mut own);
    let all = [premises, &own, &problem.rules];
    let is_horn = all.iter().all(|rules| rules.are_horn());
    let has_moves = !is_horn || all.iter().any(|rules| !rules.reductions.is_empty());
    let tableau = has_moves.then(|| Tableau::new(number, normal, opened.clone()));
    let strategies = STRATEGIES.to_vec();
    let mut goal =
        Goal { statement, opened, problem, instances: own, is_horn, strategies, tableau };
    if goal.is_plain() {
        // The others would only repeat the shared completions.
        goal.strategies.retain(|strategy| strategy.names_subterms);
    }
    Some(goal)
}
