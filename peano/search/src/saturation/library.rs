//! The lemmas written so far. Each is checked before a later proof may cite it.

use std::sync::Arc;

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Role, Terms};
use rustc_hash::FxHashMap;

use super::chain::{Chain, Link};
use super::fact::Fact;
use super::outline::Outline;
use super::plan::Plan;
use super::read::{Opened, Reader};
use super::rules::Rules;
use super::schemas::Instance;
use super::script::{Writer, proposition};
use super::symbols::Symbols;
use super::term::sides;
use crate::proof::{Line, Proof, Summary, replay};
use crate::theory::Calculus;

/// A theorem, with the named lemmas that its proof needs. Each cites only those before it.
#[derive(Clone, Debug)]
pub struct Derived {
    pub lemmas: Vec<(String, Proof)>,
    pub proof: Proof,
}

struct Lemma {
    name: String,
    constant: Term,
    proof: Proof,
}

pub struct Library {
    /// Its signature has the lemmas, whose terms are in `env`.
    pub calculus: Calculus,
    pub env: Env,
    pub symbols: Symbols,
    prefix: String,
    lemmas: Vec<Lemma>,
    by_statement: FxHashMap<Term, usize>,
    /// The steps of all the scripts that were checked, as a measure of work.
    pub checked_steps: u64,
}

/// The lemma that stands for each derived fact which a proof cites.
type Cited = FxHashMap<*const Fact, Term>;

impl Library {
    pub fn new(calculus: &Calculus, prefix: &str) -> Self {
        Library {
            calculus: calculus.clone(),
            env: calculus.workspace(),
            symbols: Symbols::new(),
            prefix: prefix.to_owned(),
            lemmas: Vec::new(),
            by_statement: FxHashMap::default(),
            checked_steps: 0,
        }
    }

    pub fn reader(&mut self) -> Reader<'_> {
        let equality = self.calculus.equality().copied().filter(|_| self.calculus.rewrites);
        Reader { env: &mut self.env, equality, symbols: &mut self.symbols }
    }

    /// Adds what the instances of schemas say.
    pub fn read_instances(&mut self, instances: Vec<Instance>, rules: &mut Rules) {
        for Instance { proof, opened } in instances {
            // A script cannot apply a rule to more inputs than it has, so that takes a lemma.
            let proof = match self.env.node(opened.conclusion) {
                Node::Pi(..) => self.add_instance(proof, &opened).map(|it| self.constant(it)),
                _ => Some(proof),
            };
            let statement = opened.statement(&mut self.env);
            proof.into_iter().for_each(|proof| self.reader().read((proof, statement), 0, rules));
        }
    }

    fn add_instance(&mut self, rule: Term, instance: &Opened) -> Option<usize> {
        let (open, mut inputs) = (instance.statement(&mut self.env), Vec::new());
        self.env.collect_locals(open, &mut inputs);
        let statement = self.env.foralls(&inputs, open);
        inputs.extend(&instance.inputs);
        self.add(statement, Plan { rule: Some(rule), ..Plan::direct(inputs, vec![], vec![]) })
    }

    /// Makes a lemma of a derived fact that owes nothing to a goal. Gives its number.
    pub fn add_law(&mut self, fact: &Fact) -> Option<usize> {
        let (statement, inputs) =
            statement(&mut self.env, (&self.calculus, &self.symbols), fact, &[])?;
        self.add(statement, Plan::direct(inputs, Vec::new(), vec![Chain::of(fact, &self.symbols)?]))
    }

    /// Makes a lemma of `statement`, after those that its proof needs. Gives its number.
    pub fn add(&mut self, statement: Term, mut plan: Plan) -> Option<usize> {
        // The plan keeps alive the facts by whose addresses lemmas are looked up.
        let (mut cited, _original) = (Cited::default(), plan.clone());
        if !self.by_statement.contains_key(&statement) {
            self.prepare(&mut plan, &mut cited)?;
        }
        self.write(statement, &plan, &cited)
    }

    pub fn constant(&self, number: usize) -> Term {
        self.lemmas[number].constant
    }

    pub fn derived(&self, number: usize) -> Derived {
        let (proof, mut lemmas) = (self.lemmas[number].proof.clone(), Vec::new());
        let mut cited: Vec<&String> = self.lemmas[number].proof.summary.rules.iter().collect();
        for Lemma { name, proof, .. } in self.lemmas[..number].iter().rev() {
            if cited.contains(&name) {
                cited.extend(&proof.summary.rules);
                lemmas.push((name.clone(), proof.clone()));
            }
        }
        lemmas.reverse();
        Derived { lemmas, proof }
    }

    fn prepare(&mut self, plan: &mut Plan, cited: &mut Cited) -> Option<()> {
        let Library { calculus, env, symbols, by_statement, .. } = self;
        let mut outline = Outline::new(&mut plan.chains, symbols, &mut |fact| {
            let stated = statement(env, (calculus, symbols), fact, &plan.hypotheses);
            stated.is_some_and(|(statement, _)| by_statement.contains_key(&statement))
        })?;
        for chain in &plan.chains {
            self.add_cited(chain, (&mut outline, &plan.hypotheses), cited)?;
        }
        plan.branches.iter_mut().try_for_each(|(_, branch)| self.prepare(branch, cited))
    }

    fn add_cited(
        &mut self,
        chain: &Chain,
        (outline, hypotheses): (&mut Outline, &[Term]),
        cited: &mut Cited,
    ) -> Option<()> {
        for Link { by, conditions, .. } in &chain.links {
            conditions
                .iter()
                .try_for_each(|it| self.add_cited(it, (outline, hypotheses), cited))?;
            if !by.is_derived() || cited.contains_key(&Arc::as_ptr(by)) {
                continue;
            }
            let (statement, inputs) =
                statement(&mut self.env, (&self.calculus, &self.symbols), by, hypotheses)?;
            let mut plan = Plan::direct(inputs, Vec::new(), Vec::new());
            if !self.by_statement.contains_key(&statement) {
                plan.chains.push(Chain::clone(&*outline.proof(by)?));
                self.add_cited(&plan.chains[0], (outline, hypotheses), cited)?;
            }
            let number = self.write(statement, &plan, cited)?;
            cited.insert(Arc::as_ptr(by), self.constant(number));
        }
        Some(())
    }

    /// Checks the script and names the lemma, unless `statement` is one by now.
    fn write(&mut self, statement: Term, plan: &Plan, lemmas: &Cited) -> Option<usize> {
        if let Some(&number) = self.by_statement.get(&statement) {
            return Some(number);
        }
        let Library { calculus, env, symbols, .. } = self;
        let signature = calculus.signature();
        let script = Writer { env, signature, symbols, lemmas, names: Vec::new() }.script(plan)?;
        let text = calculus.show(env, statement);
        let moves = replay(calculus, env, &text, &Line::text(&script));
        debug_assert!(moves.is_ok(), "{text}\n{}{:?}", Line::text(&script), moves.err());
        let summary = Summary::of(calculus, &moves.ok()?);
        self.checked_steps += summary.actions.len() as u64;

        let mut names = (self.lemmas.len() + 1..).map(|number| format!("{}{number}", self.prefix));
        let name = names.find(|name| calculus.signature().find(name).is_none())?;
        let constant = env.declare(statement).ok()?;
        calculus.signature.add_unwritten(env, &name, constant, Role::Proved).ok()?;
        self.by_statement.insert(statement, self.lemmas.len());
        self.lemmas.push(Lemma {
            name,
            constant,
            proof: Proof { statement: text, script, summary },
        });
        Some(self.lemmas.len() - 1)
    }
}

/// A fact as a closed statement, under those of `hypotheses` that it rests on; and its inputs.
fn statement(
    env: &mut Env,
    (calculus, symbols): (&Calculus, &Symbols),
    fact: &Fact,
    hypotheses: &[Term],
) -> Option<(Term, Vec<Term>)> {
    let cells = symbols.unfold(&fact.cells)?;
    let (left, right) = sides(&cells);
    let conclusion = proposition(env, (calculus.signature(), symbols), left, right)?;
    let numbered = hypotheses.iter().zip(0..u64::BITS);
    let needed: Vec<_> =
        numbered.filter(|it| fact.hypotheses >> it.1 & 1 == 1).map(|it| *it.0).collect();
    let mut inputs = Vec::new();
    needed.iter().for_each(|&it| env.collect_locals(env.type_of_local(it), &mut inputs));
    env.collect_locals(conclusion, &mut inputs);
    inputs.extend(needed);
    Some((env.foralls(&inputs, conclusion), inputs))
}
