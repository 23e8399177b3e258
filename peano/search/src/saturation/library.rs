//! The lemmas written so far. Each is checked before a later proof may cite it.

use std::sync::Arc;

use peano_kernel::{Env, Term};
use peano_syntax::{Role, Terms};
use rustc_hash::FxHashMap;

use super::chain::Chain;
use super::fact::{Fact, Origin};
use super::outline::Outline;
use super::read::{Opened, Reader};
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

/// The proof of one goal or law, while its lemmas are being written.
struct Draft {
    outline: Outline,
    hypotheses: Vec<Term>,
    lemmas: FxHashMap<*const Fact, Term>,
}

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

    /// Makes a lemma of a goal, given the fact that marks it as proved. Gives its number.
    pub fn add_goal(&mut self, statement: Term, goal: &Opened, mark: &Arc<Fact>) -> Option<usize> {
        if let Some(&number) = self.by_statement.get(&statement) {
            return Some(number);
        }
        let hypotheses = goal.hypotheses(&mut self.env);
        let mut draft = self.draft(mark, hypotheses)?;
        let marked = draft.outline.proof(mark)?;
        let link = marked.links.iter().find(|link| matches!(link.by.origin, Origin::Goal))?;
        self.write(&mut draft, statement, &goal.inputs, &link.conditions[0])
    }

    /// Makes a lemma of a derived fact that owes nothing to a goal. Gives its number.
    pub fn add_law(&mut self, fact: &Arc<Fact>) -> Option<usize> {
        let mut draft = self.draft(fact, Vec::new())?;
        self.add_fact(&mut draft, fact)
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

    fn draft(&mut self, root: &Arc<Fact>, hypotheses: Vec<Term>) -> Option<Draft> {
        let Library { calculus, env, symbols, by_statement, .. } = self;
        let outline = Outline::new(root, symbols, &mut |fact| {
            let stated = statement(env, (calculus, symbols), fact, &hypotheses);
            stated.is_some_and(|(statement, _)| by_statement.contains_key(&statement))
        })?;
        Some(Draft { outline, hypotheses, lemmas: FxHashMap::default() })
    }

    fn add_fact(&mut self, draft: &mut Draft, fact: &Arc<Fact>) -> Option<usize> {
        let (statement, inputs) =
            statement(&mut self.env, (&self.calculus, &self.symbols), fact, &draft.hypotheses)?;
        if let Some(&number) = self.by_statement.get(&statement) {
            return Some(number);
        }
        let chain = draft.outline.proof(fact)?;
        self.write(draft, statement, &inputs, &chain)
    }

    fn add_cited(&mut self, draft: &mut Draft, chain: &Chain) -> Option<()> {
        for link in &chain.links {
            link.conditions.iter().try_for_each(|condition| self.add_cited(draft, condition))?;
            if link.by.is_derived() && !draft.lemmas.contains_key(&Arc::as_ptr(&link.by)) {
                let number = self.add_fact(draft, &link.by)?;
                draft.lemmas.insert(Arc::as_ptr(&link.by), self.constant(number));
            }
        }
        Some(())
    }

    fn write(
        &mut self,
        draft: &mut Draft,
        statement: Term,
        inputs: &[Term],
        chain: &Chain,
    ) -> Option<usize> {
        self.add_cited(draft, chain)?;
        // One of the lemmas that it cites may be the statement itself.
        if let Some(&number) = self.by_statement.get(&statement) {
            return Some(number);
        }
        let Library { calculus, env, symbols, .. } = self;
        let (signature, lemmas) = (calculus.signature(), &draft.lemmas);
        let writer = Writer { env, signature, symbols, lemmas, names: Vec::new() };
        let script = writer.script(inputs, chain)?;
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
