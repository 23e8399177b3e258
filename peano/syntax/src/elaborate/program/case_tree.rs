//! From a function's branches to one decision tree, after Maranget ("Compiling pattern matching to
//! good decision trees", 2008). Every branch that applies at a leaf must give the leaf's value, so a
//! function that follows the tree satisfies them all.

use peano_kernel::{Env, Node, Term};

use super::branch::Branch;
use crate::signature::{Arm, CaseTree, Program};
use crate::tactic::Terms;
use crate::text::Fault;

/// Of one function. Branches that each test another argument make exponentially many.
const MAX_NODES: usize = 20_000;

/// What is known on the way down a tree.
#[derive(Clone)]
pub struct Situation {
    /// The parameters, with constructors for the variables that were split on.
    pub arguments: Vec<Term>,
    /// Each guard's term that was split on, with its value.
    pub facts: Vec<(Term, Term)>,
}

impl Situation {
    pub fn start(parameters: &[Term]) -> Self {
        Situation { arguments: parameters.to_vec(), facts: Vec::new() }
    }

    pub fn refined(&self, env: &mut Env, on: Term, value: Term) -> Self {
        if !matches!(env.node(on), Node::Local(..)) {
            let facts = self.facts.iter().copied().chain([(on, value)]).collect();
            return Situation { arguments: self.arguments.clone(), facts };
        }
        let mut put = |term| env.substitute(term, &[(on, value)]);
        Situation {
            arguments: self.arguments.iter().map(|&argument| put(argument)).collect(),
            facts: self.facts.iter().map(|&(term, known)| (put(term), put(known))).collect(),
        }
    }

    /// What a guard found `term` to be, or else itself.
    pub fn value_of(&self, term: Term) -> Term {
        self.facts.iter().find(|&&(tested, _)| tested == term).map_or(term, |&(_, value)| value)
    }
}

pub struct Compiled {
    pub tree: CaseTree,
    /// A branch that disagrees with an earlier one, and the arguments at which it does.
    pub conflict: Option<(usize, Vec<Term>)>,
    /// The arguments of a case that no branch covers.
    pub missing: Option<Vec<Term>>,
}

/// `parameters` are the locals numbered from 0. `at` is where too large a tree is reported.
pub fn compile(
    env: &mut Env,
    program: &Program,
    (parameters, branches): (&[Term], &[Branch]),
    at: usize,
) -> Result<Compiled, Fault> {
    let mut compiler = Compiler { env, program, nodes: 0, conflict: None, missing: None };
    let branches: Vec<&Branch> = branches.iter().collect();
    match compiler.node(&Situation::start(parameters), &branches, parameters.len() as u32) {
        Some(tree) => Ok(Compiled { tree, conflict: compiler.conflict, missing: compiler.missing }),
        None => Err(Fault::new(at, format!("its cases exceed the limit of {MAX_NODES}"))),
    }
}

struct Compiler<'a> {
    env: &'a mut Env,
    program: &'a Program,
    nodes: usize,
    conflict: Option<(usize, Vec<Term>)>,
    missing: Option<Vec<Term>>,
}

#[derive(Default)]
struct Fit {
    values: Vec<(Term, Term)>,
    /// What must be split on before the branch is known to apply.
    awaited: Vec<Term>,
}

impl Compiler<'_> {
    fn node(&mut self, here: &Situation, branches: &[&Branch], free: u32) -> Option<CaseTree> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return None;
        }
        let fits = branches.iter().filter_map(|&branch| Some((branch, self.fit(here, branch)?)));
        let (live, fits): (Vec<&Branch>, Vec<Fit>) = fits.unzip();
        let awaiting = |term: &&Term| fits.iter().filter(|fit| fit.awaited.contains(term)).count();
        let first = fits.iter().find(|fit| !fit.awaited.is_empty());
        let Some(&on) = first.and_then(|fit| fit.awaited.iter().rev().max_by_key(awaiting)) else {
            return Some(self.leaf(here, &live, &fits));
        };
        let sort = self.env.infer(on).ok()?;
        let mut arms = Vec::new();
        for constructor in &self.program.datatype(sort)?.constructors {
            let fields = self.env.locals_from(free, &constructor.fields);
            let value = self.env.apps(constructor.constant, &fields);
            let below = here.refined(self.env, on, value);
            let tree = self.node(&below, &live, free + fields.len() as u32)?;
            arms.push(Arm { constructor: constructor.constant, fields, tree });
        }
        Some(CaseTree::Split { on, arms })
    }

    fn leaf(&mut self, here: &Situation, live: &[&Branch], fits: &[Fit]) -> CaseTree {
        let mut agreed = None;
        for (branch, fit) in live.iter().zip(fits) {
            let value = self.instance(branch.right, fit);
            if *agreed.get_or_insert(value) != value {
                self.conflict.get_or_insert((branch.at, here.arguments.clone()));
            }
        }
        if agreed.is_none() {
            self.missing.get_or_insert(here.arguments.clone());
        }
        agreed.map_or(CaseTree::Missing, CaseTree::Leaf)
    }

    /// A guard may bind a variable to a function, which is then applied.
    fn instance(&mut self, term: Term, fit: &Fit) -> Term {
        let filled = self.env.substitute(term, &fit.values);
        self.env.normalise(filled).unwrap_or(filled)
    }

    /// Nothing if the branch cannot apply here.
    fn fit(&mut self, here: &Situation, branch: &Branch) -> Option<Fit> {
        let mut fit = Fit::default();
        for (&pattern, &argument) in branch.patterns.iter().zip(&here.arguments) {
            self.descend(here, pattern, argument, &mut fit)?;
        }
        for &(tested, pattern) in &branch.guards {
            if !fit.awaited.is_empty() {
                break;
            }
            let term = self.instance(tested, &fit);
            self.descend(here, pattern, term, &mut fit)?;
        }
        Some(fit)
    }

    fn descend(&self, here: &Situation, pattern: Term, term: Term, fit: &mut Fit) -> Option<()> {
        if matches!(self.env.node(pattern), Node::Local(..)) {
            fit.values.push((pattern, term));
            return Some(());
        }
        let (wanted, patterns) = self.env.spine(pattern);
        let (found, fields) = self.env.spine(here.value_of(term));
        if self.program.constructor(found).is_none() {
            fit.awaited.push(term);
            return Some(());
        }
        (wanted == found).then_some(())?;
        let mut pairs = patterns.iter().zip(&fields);
        pairs.try_for_each(|(&pattern, &field)| self.descend(here, pattern, field, fit))
    }
}
