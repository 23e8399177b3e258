//! A problem in Peano's shapes. Its terms are plain: variables, calls and applications.

use rustc_hash::FxHashSet;

use crate::read::smtlib::problem::{Sort, Symbol, Term, Variable};

#[derive(Clone)]
pub struct Branch {
    pub patterns: Vec<Term>,
    /// Each is a term, and the pattern that it must match.
    pub guards: Vec<(Term, Term)>,
    pub result: Term,
}

impl Branch {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let guards = self.guards.iter().flat_map(|(term, pattern)| [term, pattern]);
        self.patterns.iter().chain(guards).chain([&self.result])
    }

    pub fn map(&self, change: impl Fn(&Term) -> Term) -> Branch {
        Branch {
            patterns: self.patterns.iter().map(&change).collect(),
            guards: self.guards.iter().map(|(term, own)| (change(term), change(own))).collect(),
            result: change(&self.result),
        }
    }
}

/// For all the variables, the hypotheses imply that the sides are equal.
#[derive(Clone)]
pub struct Statement {
    pub variables: Vec<Variable>,
    pub hypotheses: Vec<Statement>,
    pub sides: [Term; 2],
}

impl Statement {
    pub fn equation(left: Term, right: Term) -> Self {
        Statement { variables: Vec::new(), hypotheses: Vec::new(), sides: [left, right] }
    }

    /// With a term for each variable that it binds.
    pub fn terms(&self) -> Vec<Term> {
        let variables = self.variables.iter().map(|&variable| variable.into());
        let hypotheses = self.hypotheses.iter().flat_map(Statement::terms);
        variables.chain(hypotheses).chain(self.sides.clone()).collect()
    }
}

pub enum Body {
    Branches(Vec<Branch>),
    /// The function gives `value` just where the statement holds.
    Test {
        variables: Vec<Variable>,
        value: bool,
        statement: Statement,
    },
}

impl Body {
    pub fn terms(&self) -> Vec<Term> {
        match self {
            Body::Branches(branches) => branches.iter().flat_map(Branch::terms).cloned().collect(),
            Body::Test { statement, .. } => statement.terms(),
        }
    }
}

/// Functions that call each other, or one alone.
pub struct Group {
    pub functions: Vec<(Symbol, Body)>,
    pub is_recursive: bool,
}

/// A premise or a goal.
pub struct Claim {
    pub name: Option<String>,
    pub at: usize,
    pub statement: Statement,
}

pub struct Datatype {
    pub sort: Sort,
    /// Each with its selectors, one for each field.
    pub constructors: Vec<(Symbol, Vec<Symbol>)>,
}

/// Each part depends only on those before it.
#[derive(Default)]
pub struct Program {
    pub has_booleans: bool,
    pub has_integers: bool,
    pub opaque: Vec<Sort>,
    pub datatypes: Vec<Vec<Datatype>>,
    /// The selectors that are used.
    pub selectors: FxHashSet<Symbol>,
    /// The functions and constants that have no definition.
    pub free: Vec<Symbol>,
    pub groups: Vec<Group>,
    pub premises: Vec<Claim>,
    pub goals: Vec<Claim>,
}
