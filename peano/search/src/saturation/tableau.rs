//! Natural deduction around completion, for the rules that are no Horn clauses.
//!
//! Each subgoal gets a short completion. If that fails, the subgoal may be split into cases, be
//! reduced by a rule applied backwards, or get a longer completion. These alternatives share the
//! work in fixed proportions.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::Terms;

use super::chain::Chain;
use super::completion::Completion;
use super::fact::Fact;
use super::order::{Kind, Order};
use super::passive::Weights;
use super::plan::Plan;
use super::read::{Opened, Problem, Reader};
use super::rules::{Reduction, Rules};
use super::splits::{Promise, Split, splits};
use super::term::{Cell, arguments};
use super::unify::Matching;

const MAX_SUBGOALS: usize = 5000;
const MAX_DEPTH: usize = 40;
/// The work of a subgoal's first completion: a fixed part, and a part for each clause.
const FIRST_WORK: (u64, u64) = (500, 40);
/// Each further completion gets four times the work of the last, up to this.
const MAX_WORK: u64 = 100_000;
/// So many splits are tested for adding something, after one completion.
const MAX_TESTED: usize = 300;

/// What a unit of work costs each kind of alternative. The cheapest so far goes on.
mod price {
    pub const SPLIT: u64 = 1;
    pub const PLAUSIBLE_SPLIT: u64 = 2;
    /// The only rule that leads towards assuming something.
    pub const INTRODUCTION: u64 = 3;
    pub const REDUCTION: u64 = 6;
    pub const GUESS: u64 = 6;
    pub const REDUCTION_BEFORE_SPLIT: u64 = 24;
    pub const GUESS_BEFORE_INTRODUCTION: u64 = 200;
    pub const COMPLETION: u64 = 6;
}

/// What all of a goal's completions start from.
pub struct Background<'a> {
    pub premises: &'a Rules,
    pub offered: &'a [Arc<Fact>],
    pub ranks: &'a Arc<[u32]>,
}

enum State {
    Open,
    /// With a bit for each hypothesis that the proof uses.
    Proved(Plan, u64),
    Failed,
}

struct Subgoal {
    parent: Option<usize>,
    /// As its parent's rule asks for it.
    statement: Term,
    /// With all the inputs in scope, of which the first `inherited` are its parent's.
    opened: Opened,
    inherited: usize,
    /// How often reductions have brought new inputs on the way here.
    stage: usize,
    /// If it is a case, all those of its split, whatever they are to prove.
    split: Option<Vec<Term>>,
    state: State,
    alternatives: Vec<Alternative>,
    /// The work of its last completion, and whether a longer one may follow.
    work: u64,
    may_go_on: bool,
}

struct Alternative {
    rule: Term,
    conditions: Vec<Chain>,
    hypotheses: u64,
    children: Vec<usize>,
    is_split: bool,
    price: u64,
    spent: u64,
}

pub struct Tableau {
    number: usize,
    subgoals: Vec<Subgoal>,
}

impl Tableau {
    /// For the goal with this number.
    pub fn new(number: usize, statement: Term, opened: Opened) -> Self {
        Tableau { number, subgoals: vec![Subgoal::new(None, statement, opened, 0)] }
    }

    pub fn is_over(&self) -> bool {
        !matches!(self.subgoals[0].state, State::Open) || self.subgoals.len() > MAX_SUBGOALS
    }

    pub fn proof(&self) -> Option<&Plan> {
        self.subgoals[0].proof().map(|it| it.0)
    }

    /// Runs one completion, and gives the work that this took.
    pub fn step(&mut self, reader: &mut Reader, background: &Background) -> u64 {
        let (mut path, mut at) = (Vec::new(), 0);
        while let Some(choice) = self.choose(at) {
            path.push((at, choice));
            let mut children = self.subgoals[at].alternatives[choice].children.iter();
            at = *children.find(|&&it| self.subgoals[it].proof().is_none()).expect("it is open");
        }
        let spent = self.complete(at, path.len(), reader, background);
        self.conclude(at, reader.env);
        for (parent, choice) in path.into_iter().rev() {
            // An alternative that proves a part of its goal has earned more work.
            let is_progress = self.subgoals[at].proof().is_some();
            let alternative = &mut self.subgoals[parent].alternatives[choice];
            alternative.spent = (alternative.spent + spent) >> is_progress as u32;
            self.conclude(parent, reader.env);
            at = parent;
        }
        spent
    }

    fn is_alive(&self, alternative: &Alternative) -> bool {
        alternative.children.iter().all(|&it| !matches!(self.subgoals[it].state, State::Failed))
    }

    /// The alternative to work on, or `None` for another completion.
    fn choose(&self, at: usize) -> Option<usize> {
        let Subgoal { alternatives, work, may_go_on, .. } = &self.subgoals[at];
        let alive = alternatives.iter().enumerate().filter(|it| self.is_alive(it.1));
        let costs = alive.map(|(place, it)| ((it.spent + FIRST_WORK.0) * it.price, Some(place)));
        let again = may_go_on.then_some((4 * work * price::COMPLETION, None));
        costs.chain(again).min()?.1
    }

    fn complete(&mut self, at: usize, depth: usize, reader: &mut Reader, from: &Background) -> u64 {
        let subgoal = &mut self.subgoals[at];
        let (reading, is_first) = (50 + 20 * subgoal.opened.inputs.len() as u64, subgoal.work == 0);
        let Some(problem) = reader.problem(self.number, &subgoal.opened) else {
            subgoal.may_go_on = false;
            return reading;
        };
        let mut rules = problem.rules.clone();
        rules.extend(from.premises);
        let first = FIRST_WORK.0 + FIRST_WORK.1 * rules.clauses.len() as u64;
        subgoal.work = first.max(4 * subgoal.work).min(MAX_WORK);

        let order = Order::new(Kind::KnuthBendix, from.ranks.clone());
        let mut completion = Completion::new(order, Weights::FLAT, subgoal.work);
        // Names come last, since they may hide that the goal is an instance of a premise.
        let given = [&problem.goal].into_iter().chain(&rules.clauses).chain(&problem.definitions);
        let triggers = rules.eliminations.iter().map(|rule| &rule.trigger);
        given.chain(triggers).for_each(|fact| completion.assume(fact));
        from.offered.iter().for_each(|fact| completion.offer(fact));
        while completion.work() < subgoal.work && !completion.is_over() {
            if let Some(fact) = completion.step().filter(|it| it.cells == problem.goal.cells[..2])
                && let Some((_, chains)) = Chain::conditions(&fact, &fact.cells, reader.symbols)
            {
                subgoal.state = State::Proved(subgoal.plan(reader.env, chains), fact.hypotheses);
                return reading + completion.work();
            }
        }
        subgoal.may_go_on = subgoal.work < MAX_WORK && !completion.is_over();
        if depth < MAX_DEPTH {
            if is_first {
                self.add_reductions(at, &rules.reductions, &problem, reader);
            }
            let found = splits(&completion, &rules.eliminations, &problem, reader.symbols);
            let mut useful =
                found.iter().take(MAX_TESTED).filter(|it| !it.is_settled(&mut completion));
            useful.find_map(|split| self.add_split(at, split, reader));
        }
        reading + completion.work()
    }

    fn add_split(&mut self, at: usize, split: &Split, reader: &mut Reader) -> Option<()> {
        let Split { rule, fact, instance, promise } = split;
        let (mark, conditions) = Chain::conditions(fact, instance, reader.symbols)?;
        mark.iter().all(|cell| !cell.is_variable()).then_some(())?;
        let mut values = vec![(rule.result, self.subgoals[at].opened.conclusion)];
        for (&variable, value) in rule.variables.iter().zip(arguments(&mark)) {
            values.push((variable, reader.symbols.term(reader.env, value)?));
        }
        let branches = instantiated(reader.env, &rule.branches, &values)?;
        let mut prices = self.subgoals[at].alternatives.iter().map(|it| it.price);
        let price = match promise {
            Promise::Suggested => price::SPLIT,
            _ if prices.any(|it| it == price::INTRODUCTION) => price::GUESS_BEFORE_INTRODUCTION,
            Promise::Plausible => price::PLAUSIBLE_SPLIT,
            Promise::Guess => price::GUESS,
        };
        let case = branches.first().and(instantiated(reader.env, &rule.branches, &values[1..]));
        let is_made = |subgoal: &Subgoal| case.is_some() && subgoal.split == case;
        let tried = self.subgoals[at].alternatives.iter().flat_map(|it| &it.children);
        let is_repeated = self.ancestors(at).any(is_made)
            || tried.map(|&child| &self.subgoals[child]).any(is_made);
        let children = (!is_repeated).then(|| self.add_children(at, &branches, reader.env))?;
        children.iter().for_each(|&child| self.subgoals[child].split = case.clone());
        // Nothing is lost by a split, so whatever else can be done can be done after it.
        for other in self.subgoals[at].alternatives.iter_mut().filter(|_| price == price::SPLIT) {
            other.price = other.price.max(price::REDUCTION_BEFORE_SPLIT * !other.is_split as u64);
        }
        self.subgoals[at].alternatives.push(Alternative {
            rule: rule.proof,
            conditions,
            hypotheses: fact.hypotheses,
            children,
            is_split: true,
            price,
            spent: 0,
        });
        Some(())
    }

    fn add_reductions(
        &mut self,
        at: usize,
        rules: &[Arc<Reduction>],
        problem: &Problem,
        reader: &mut Reader,
    ) {
        let mut leading = Vec::new();
        for rule in rules {
            if self.add_reduction(at, rule, problem, reader).is_some()
                && rule.leads_to_assuming(rules, 2)
            {
                leading.push(self.subgoals[at].alternatives.len() - 1);
            }
        }
        if let [only] = leading[..] {
            self.subgoals[at].alternatives[only].price = price::INTRODUCTION;
        }
    }

    fn add_reduction(
        &mut self,
        at: usize,
        rule: &Reduction,
        problem: &Problem,
        reader: &mut Reader,
    ) -> Option<()> {
        let matching = Matching::of(&rule.conclusion, &problem.goal.cells[2..])?;
        let mut values = Vec::new();
        for cell in rule.conclusion.iter().filter(|cell| cell.is_variable()) {
            let value: Vec<Cell> = matching.apply(&[*cell])?;
            values.push((rule.variables[cell.number()], reader.symbols.term(reader.env, &value)?));
        }
        let premises = instantiated(reader.env, &rule.premises, &values)?;
        // Cases that were split in between could as well have been split first.
        let stage = self.subgoals[at].stage;
        let is_circular = self.ancestors(at).any(|earlier| {
            let posed = [earlier.statement, earlier.opened.conclusion];
            earlier.stage == stage && posed.iter().any(|it| premises.contains(it))
        });
        let children = (!is_circular).then(|| self.add_children(at, &premises, reader.env))?;
        for &child in &children {
            let child = &mut self.subgoals[child];
            child.stage += (child.opened.inputs.len() > child.inherited) as usize;
        }
        self.subgoals[at].alternatives.push(Alternative {
            rule: rule.proof,
            conditions: Vec::new(),
            hypotheses: rule.hypotheses,
            children,
            is_split: false,
            price: price::REDUCTION,
            spent: 0,
        });
        Some(())
    }

    /// Itself included.
    fn ancestors(&self, at: usize) -> impl Iterator<Item = &Subgoal> {
        std::iter::successors(Some(&self.subgoals[at]), |it| Some(&self.subgoals[it.parent?]))
    }

    fn add_children(&mut self, at: usize, statements: &[Term], env: &mut Env) -> Vec<usize> {
        let (first, outer) = (self.subgoals.len(), self.subgoals[at].opened.inputs.clone());
        for &statement in statements {
            let mut opened = Opened::new(env, statement, outer.len() as u32);
            opened.inputs.splice(..0, outer.iter().copied());
            let child = Subgoal::new(Some(at), statement, opened, outer.len());
            self.subgoals.push(Subgoal { stage: self.subgoals[at].stage, ..child });
        }
        (first..self.subgoals.len()).collect()
    }

    /// Marks an open subgoal as proved or failed, if its alternatives say so.
    fn conclude(&mut self, at: usize, env: &mut Env) {
        let subgoal = &self.subgoals[at];
        let mut alternatives = subgoal.alternatives.iter();
        if subgoal.proof().is_some() {
        } else if let Some(state) = alternatives.find_map(|it| self.proved_by(subgoal, it, env)) {
            self.subgoals[at].state = state;
        } else if !subgoal.may_go_on && !subgoal.alternatives.iter().any(|it| self.is_alive(it)) {
            self.subgoals[at].state = State::Failed;
        }
    }

    fn proved_by(&self, subgoal: &Subgoal, by: &Alternative, env: &mut Env) -> Option<State> {
        let children = || by.children.iter().map(|&child| &self.subgoals[child]);
        if !by.children.is_empty() && children().all(|child| child.proof().is_none()) {
            return None;
        }
        let mut plan = subgoal.plan(env, by.conditions.clone());
        let in_scope =
            u64::MAX.checked_shl(plan.hypotheses.len() as u32).map_or(u64::MAX, |it| !it);
        // A case that is proved without its assumptions shows that the split was needless.
        if by.is_split
            && let Some((proof, used)) =
                children().filter_map(Subgoal::proof).find(|it| it.1 & !in_scope == 0)
        {
            return Some(State::Proved(Plan { inputs: plan.inputs, ..proof.clone() }, used));
        }
        let proofs: Vec<_> = children().map(Subgoal::proof).collect::<Option<_>>()?;
        let used = proofs.iter().fold(by.hypotheses, |used, it| used | it.1);
        plan.rule = Some(by.rule);
        plan.branches =
            children().zip(proofs).map(|(it, proof)| (it.statement, proof.0.clone())).collect();
        Some(State::Proved(plan, used & in_scope))
    }
}

impl Subgoal {
    fn new(parent: Option<usize>, statement: Term, opened: Opened, inherited: usize) -> Self {
        let (state, alternatives) = (State::Open, Vec::new());
        Subgoal {
            parent,
            statement,
            opened,
            inherited,
            stage: 0,
            split: None,
            state,
            alternatives,
            work: 0,
            may_go_on: true,
        }
    }

    fn proof(&self) -> Option<(&Plan, u64)> {
        match &self.state {
            State::Proved(plan, used) => Some((plan, *used)),
            _ => None,
        }
    }

    fn plan(&self, env: &mut Env, chains: Vec<Chain>) -> Plan {
        let inputs = self.opened.inputs[self.inherited..].to_vec();
        Plan::direct(inputs, self.opened.hypotheses(env), chains)
    }
}

fn instantiated(env: &mut Env, terms: &[Term], values: &[(Term, Term)]) -> Option<Vec<Term>> {
    let instance = |&term: &Term| {
        let instance = env.substitute(term, values);
        env.normalise(instance).ok()
    };
    terms.iter().map(instance).collect()
}
