//! Theories, states and searches that the unit tests share.

use std::sync::Arc;
use std::time::{Duration, Instant};

use peano_kernel::{Env, Term};
use peano_syntax::{Document, Equation, Printer};

use crate::api::{Engine, Lockstep, Policy, Report, Settings};
use crate::moves::{Effect, Kind, Move, Mover, Wording};
use crate::proof::declare;
use crate::theory::{Calculus, Claim, Context, introduce_all};
use crate::tree::{Graph, Search};

pub const NAT: &str = include_str!("../../../lemmata/theories/nat-add.p");
pub const NAT_MUL: &str = include_str!("../../../lemmata/theories/nat-mul.p");
pub const GROUPS: &str = include_str!("../../../lemmata/theories/groups.p");
pub const LISTS: &str = include_str!("../../../lemmata/theories/lists.p");
pub const LOGIC: &str = include_str!("../../../lemmata/theories/propositional-logic.p");
pub const ORDERS: &str = include_str!("../../../tests/conformance/theories/orders.p");
pub const WEATHER: &str = "rain : prop. wet : prop. slips : prop. sun : prop.
    soaks : [rain -> wet]. slides : [wet -> slips].";
/// Equations may be written of `nat` and not of `bag`, whose members the axioms never tell apart.
pub const BAGS: &str = "nat : type. bag : type. = : [nat -> nat -> prop].
    z : nat. s : [nat -> nat]. none : bag. add : [bag -> bag]. shake : [bag -> bag].
    count : [bag -> nat].
    count_none : (= (count none) z).
    count_add : [('b : bag) -> (= (count (add 'b)) (s (count 'b)))].
    count_shake : [('b : bag) -> (= (count (shake 'b)) (count 'b))].";

pub const PROGRAM: &str =
    "data bool { false. true. } data nat { Z. S nat. } data list { nil. cons nat list. }
    function plus : [nat -> nat -> nat] { (plus Z 'b) = 'b. (plus (S 'a) 'b) = (S (plus 'a 'b)). }
    function le : [nat -> nat -> bool] {
        (le Z 'b) = true. (le (S 'a) Z) = false. (le (S 'a) (S 'b)) = (le 'a 'b). }
    function app : [list -> list -> list] {
        (app nil 'ys) = 'ys. (app (cons 'x 'xs) 'ys) = (cons 'x (app 'xs 'ys)). }
    function rev : [list -> list] {
        (rev nil) = nil. (rev (cons 'x 'xs)) = (app (rev 'xs) (cons 'x nil)). }
    function onto : [list -> list -> list] {
        (onto nil 'ys) = 'ys. (onto (cons 'x 'xs) 'ys) = (onto 'xs (cons 'x 'ys)). }
    function len : [list -> nat] { (len nil) = Z. (len (cons 'x 'xs)) = (S (len 'xs)). }
    function insert : [nat -> list -> list] {
        (insert 'a nil) = (cons 'a nil).
        (insert 'a (cons 'b 'bs)) = (cons 'a (cons 'b 'bs)) if (le 'a 'b) = true.
        (insert 'a (cons 'b 'bs)) = (cons 'b (insert 'a 'bs)) if (le 'a 'b) = false. }";

pub const ZERO_ADD: &str = "[('a : nat) -> (= (+ z 'a) 'a)]";
pub const ADD_COMM: &str = "[('a : nat) -> ('b : nat) -> (= (+ 'a 'b) (+ 'b 'a))]";
pub const ZERO_ADD_PROOF: &str = "apply nat_ind.
    goal (= (+ z z) z) { apply +_z. }
    goal [('a : nat) -> (= (+ z 'a) 'a) -> (= (+ z (s 'a)) (s 'a))] {
        intro a : nat. intro h1 : (= (+ z a) a).
        suffices (= (s (+ z a)) (s a)) by +_s. suffices (= (s a) (s a)) by h1.
    }";

pub fn settings() -> Settings {
    serde_json::from_str(include_str!("../tests/settings.json")).unwrap()
}

pub fn big_steps() -> Settings {
    let mut settings = settings();
    settings.moves.big_steps = true;
    settings
}

/// A time at which no test is still running.
pub fn never() -> Instant {
    Instant::now() + Duration::from_secs(1 << 24)
}

/// `count` successors of `term`.
pub fn unary(count: usize, term: &str) -> String {
    format!("{}{term}{}", "(s ".repeat(count), ")".repeat(count))
}

/// The quantifiers of `count` numbers, and the sum of those.
pub fn sum_of(count: usize) -> (String, String) {
    let sum = (1..count).fold("'a0".to_owned(), |sum, n| format!("(+ {sum} 'a{n})"));
    ((0..count).map(|n| format!("('a{n} : nat) -> ")).collect(), sum)
}

pub fn engine(theory: &str) -> Engine {
    Engine::new(Document::from_text("test.p", theory).into_theory().unwrap(), None).unwrap()
}

/// They are called `l0`, `l1` and so on.
pub fn with_lemmas(theory: &str, lemmas: &[&str]) -> Engine {
    let numbered = (0..).zip(lemmas).map(|(n, &text)| (n, format!("l{n}"), text.to_owned()));
    engine(theory).with_lemmas(&numbered.collect::<Vec<_>>()).unwrap()
}

/// A statement with its inputs introduced, and named as a script would name them.
pub struct State {
    pub engine: Engine,
    pub mover: Mover,
    pub context: Context,
    pub goal: Term,
}

impl State {
    pub fn new(theory: &str, statement: &str) -> Self {
        State::posed(engine(theory), statement).introduced()
    }

    /// Its inputs are still in the goal.
    pub fn posed(engine: Engine, statement: &str) -> Self {
        State::under(settings(), engine, statement)
    }

    pub fn with_big_steps(engine: Engine, statement: &str) -> Self {
        State::under(big_steps(), engine, statement)
    }

    fn under(settings: Settings, engine: Engine, statement: &str) -> Self {
        let mut mover = engine.mover(settings.moves);
        let goal = engine.calculus.statement(&mut mover.env, statement).unwrap();
        let goal = mover.env.normalise(goal).unwrap();
        State { engine, mover, context: Context::default(), goal }
    }

    pub fn introduced(mut self) -> Self {
        (self.context, self.goal) = introduce_all(&mut self.mover.env, self.goal);
        self
    }

    pub fn parts(&mut self) -> (Arc<Calculus>, &mut Env, Claim) {
        let claim = Claim::of_state(&self.context, self.goal);
        (self.engine.calculus.clone(), &mut self.mover.env, claim)
    }

    pub fn sides(&self) -> Equation {
        Equation::of(&self.mover.env, self.engine.calculus.equality().unwrap(), self.goal).unwrap()
    }

    pub fn show(&self, term: Term) -> String {
        self.printer(&self.mover.env).show(term)
    }

    pub fn show_closed(&mut self, claim: &Claim) -> String {
        let statement = claim.close(&mut self.mover.env);
        self.engine.calculus.show(&self.mover.env, statement)
    }

    pub fn moves(&mut self) -> Vec<Move> {
        let offers = self.mover.moves(&self.context, self.goal).list;
        offers.into_iter().map(|offer| self.mover.intern(offer.step)).collect()
    }

    /// Each move of this kind as its line, then any subgoals, then `!` if it closes the goal.
    /// Panics unless the kernel finds that its term proves what its effect says.
    pub fn lines(&mut self, kind: &Kind) -> Vec<String> {
        let moves = self.moves().into_iter().filter(|each| each.is(kind));
        moves.map(|each| self.checked_line(&each)).collect()
    }

    pub fn checked_line(&mut self, taken: &Move) -> String {
        let Mover { calculus, env, .. } = &mut self.mover;
        let step = taken.justified(calculus, env, self.goal).unwrap();
        let expected = match taken.effect() {
            Effect::Introduce => env.type_of_local(taken.rule),
            Effect::Replace => env.pi(taken.results[0], self.goal),
            Effect::Split | Effect::Reduce => self.goal,
            Effect::AddFact => taken.results[0],
            Effect::AddObject => env.infer(taken.results[0]).unwrap(),
        };
        assert_eq!(env.check(step.term, expected), Ok(()));
        let added = step.addition.map(|entry| (entry, env.infer(entry.term()).unwrap()));
        let mut printer = self.printer(&self.mover.env);
        let addition = added.map_or(String::new(), |(it, ty)| declare(&mut printer, it, ty).1);
        let results: Vec<_> = taken.results.iter().map(|&each| printer.show(each)).collect();
        let (rule, result) = (&printer.show(taken.rule), results.first().map_or("", |text| text));
        let mut line =
            (taken.kind.line)(&Wording { rule, result, addition: &addition, is_cited: false });
        if taken.effect() == Effect::Split {
            line.extend(results.iter().map(|subgoal| format!(" | {subgoal}")));
        }
        line + if taken.closes { "!" } else { "" }
    }

    pub fn graph(self) -> Graph {
        Graph::new(self.mover, self.goal, None)
    }

    fn printer<'a>(&'a self, env: &'a Env) -> Printer<'a> {
        let mut printer = Printer::new(env, self.engine.calculus.signature());
        for &entry in &self.context.entries {
            declare(&mut printer, entry, env.type_of_local(entry.term()));
        }
        printer
    }
}

/// A uniform search that has run to its end.
pub fn searched(theory: &str, statement: &str, expansions: u32) -> Search {
    let mut search = Search::new(State::posed(engine(theory), statement).graph(), settings().tree);
    search.settings.expansions = expansions;
    while !search.is_over() {
        search.advance_uniformly(never());
    }
    search
}

pub fn report(engine: &Engine, statement: &str, settings: Settings) -> Report {
    let statements = [statement.to_owned()];
    let mut searches = Lockstep::new(engine.clone(), &statements, settings, Policy::Uniform);
    while !searches.is_done() {
        searches.advance(1);
    }
    searches.take_reports().remove(0)
}

/// `count` statements from the grammar's priors alone.
pub fn sampled(engine: &Engine, count: usize, seed: u64) -> Vec<String> {
    let mut sampler = engine.sampler(count, 20, 0, seed);
    while sampler.pending().next().is_some() {
        sampler.advance(None).unwrap();
    }
    sampler.statements()
}

/// Whether a statement of [`BAGS`] has an equation between bags, or cannot be read at all.
pub fn equates_bags(engine: &Engine, statement: &str) -> bool {
    let (calculus, env) = (&engine.calculus, &mut engine.calculus.workspace());
    let bag = calculus.signature().get("bag").unwrap().constant;
    let on_bags = peano_kernel::Node::App(calculus.equality().unwrap().eq, bag);
    calculus.statement(env, statement).is_err() || env.find(on_bags).is_some()
}
