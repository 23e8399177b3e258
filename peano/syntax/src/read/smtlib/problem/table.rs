//! All that is known of a problem, and the terms that take that knowledge to make.

use rustc_hash::FxHashMap;

use super::sorts::{Sort, Sorts};
use super::symbols::{Declaration, Kind, Symbol, Symbols};
use super::term::{Head, Term, Variable};
use crate::read::smtlib::limits::{Budget, MAX_NESTING, Read, too_deep};

/// A larger term is named before it is copied, so that nested `let`s cannot double it each time.
const MAX_COPIED: usize = 200;

#[derive(Clone)]
pub struct Definition {
    pub variables: Vec<Variable>,
    pub body: Term,
}

#[derive(Clone)]
pub struct Assertion {
    /// From `:named`.
    pub name: Option<String>,
    pub at: usize,
    pub formula: Term,
}

pub struct Problem {
    pub sorts: Sorts,
    pub symbols: Symbols,
    pub definitions: FxHashMap<Symbol, Definition>,
    /// The defined symbols that belong to the theory whether or not an assertion uses them.
    pub kept: Vec<Symbol>,
    pub assertions: Vec<Assertion>,
    /// What TIP's `prove` states.
    pub goals: Vec<Assertion>,
    /// Whether some assertion is polymorphic, and so has more instances than are here.
    pub is_partial: bool,
    /// Where `check-sat` stands.
    pub question: Option<usize>,
    /// The name and the place of what is being translated, for messages and for lifted terms.
    pub subject: (String, usize),
    variable_names: Vec<String>,
    lifted: FxHashMap<Term, Symbol>,
    budget: Budget,
}

impl Problem {
    pub fn new(budget: Budget) -> Self {
        let mut sorts = Sorts::new();
        Problem {
            symbols: Symbols::new(&mut sorts),
            sorts,
            definitions: FxHashMap::default(),
            kept: Vec::new(),
            assertions: Vec::new(),
            goals: Vec::new(),
            is_partial: false,
            question: None,
            subject: Default::default(),
            variable_names: Vec::new(),
            lifted: FxHashMap::default(),
            budget,
        }
    }

    pub fn turn_to(&mut self, symbol: Symbol) {
        let Declaration { name, at, kind, .. } = self.symbols.declaration(symbol);
        let stem = name.rsplit_once('_').filter(|_| *kind == Kind::Lifted).map(|(stem, _)| stem);
        self.subject = (stem.unwrap_or(name).to_owned(), *at);
    }

    pub fn spend(&mut self, work: usize) -> Read<()> {
        self.budget.spend(work, self.subject.1)
    }

    /// Pays for a walk over `term`.
    pub fn visit(&mut self, term: &Term) -> Read<()> {
        // The arm of a case is a level here, which an `ite` in the file does not have.
        if term.depth > 2 * MAX_NESTING {
            return Err(too_deep(self.subject.1));
        }
        self.spend(term.size)
    }

    pub fn variable(&mut self, name: &str, sort: Sort) -> Variable {
        self.variable_names.push(name.to_owned());
        Variable { number: self.variable_names.len() - 1, sort }
    }

    pub fn variable_name(&self, variable: Variable) -> &str {
        &self.variable_names[variable.number]
    }

    /// New variables with the names and sorts of these.
    pub fn copies(&mut self, variables: &[Variable]) -> Vec<Variable> {
        let copy = |&old: &Variable| {
            let name = self.variable_names[old.number].clone();
            self.variable(&name, old.sort)
        };
        variables.iter().map(copy).collect()
    }

    /// A new variable for each input of `symbol`, named after its sort.
    pub fn inputs(&mut self, symbol: Symbol) -> Vec<Variable> {
        let sorts = self.symbols[symbol].inputs.clone();
        sorts.into_iter().map(|sort| self.variable_of(sort)).collect()
    }

    pub fn variable_of(&mut self, sort: Sort) -> Variable {
        let initial = self.sorts.family(sort).name.chars().next().filter(char::is_ascii_alphabetic);
        self.variable(&initial.unwrap_or('f').to_ascii_lowercase().to_string(), sort)
    }

    pub fn instance(&mut self, declaration: usize, arguments: Vec<Sort>) -> Symbol {
        self.symbols.instance(&mut self.sorts, declaration, arguments)
    }

    pub fn constructors(&mut self, sort: Sort) -> Vec<Symbol> {
        let arguments = self.sorts.arguments(sort).to_vec();
        self.sorts.constructors(sort).map(|index| self.instance(index, arguments.clone())).collect()
    }

    /// The constructor at the head of `term`.
    pub fn constructor(&self, term: &Term) -> Option<Symbol> {
        term.symbol().filter(|&symbol| self.symbols.kind(symbol) == Kind::Constructor)
    }

    pub fn kind(&self, term: &Term) -> Option<Kind> {
        term.symbol().map(|symbol| self.symbols.kind(symbol))
    }

    pub fn is_declared_constant(&self, symbol: Symbol) -> bool {
        self.symbols.kind(symbol) == Kind::Declared && self.symbols[symbol].inputs.is_empty()
    }

    pub fn call(&self, symbol: Symbol, arguments: Vec<Term>) -> Term {
        Term::new(Head::Call(symbol), arguments, self.symbols[symbol].output)
    }

    pub fn call_on(&self, symbol: Symbol, variables: &[Variable]) -> Term {
        self.call(symbol, variables.iter().map(|&variable| variable.into()).collect())
    }

    pub fn apply(&self, function: Term, argument: Term) -> Term {
        let (_, output) = self.sorts.as_arrow(function.sort).expect("sorts were checked");
        Term::new(Head::Apply, vec![function, argument], output)
    }

    /// The body of a binder, with new variables that are added to `variables`.
    pub fn opened(&mut self, binder: &Term, variables: &mut Vec<Variable>) -> Read<Term> {
        let Head::Bind(_, bound) = &binder.head else { return Ok(binder.clone()) };
        self.visit(binder)?;
        let copies = self.copies(bound);
        variables.extend(&copies);
        let copies: Vec<_> = copies.into_iter().map(Term::from).collect();
        Ok(binder.parts[0].instantiate(bound, &copies))
    }

    pub fn equal(&mut self, left: &Term, right: &Term) -> Term {
        match (left.as_truth(), right.as_truth()) {
            (_, Some(value)) => left.signed(value),
            (Some(value), _) => right.signed(value),
            _ => {
                let same = self.instance(Symbols::SAME, vec![left.sort]);
                self.call(same, vec![left.clone(), right.clone()])
            }
        }
    }

    /// A call that means `term`, of a function of its free variables. `role` ends that one's name.
    pub fn lift(&mut self, term: &Term, role: &str) -> Read<Term> {
        self.visit(term)?;
        let variables = term.free_variables();
        let symbol = *self.lifted.entry(term.canonical()).or_insert_with(|| {
            let declaration = self.symbols.declare(Declaration {
                name: format!("{}_{role}", self.subject.0),
                at: self.subject.1,
                kind: Kind::Lifted,
                parameters: Vec::new(),
                inputs: variables.iter().map(|variable| variable.sort).collect(),
                output: term.sort,
            });
            let symbol = self.symbols.instance(&mut self.sorts, declaration, Vec::new());
            let definition = Definition { variables: variables.clone(), body: term.clone() };
            self.definitions.insert(symbol, definition);
            symbol
        });
        Ok(self.call_on(symbol, &variables))
    }

    /// `term`, in a form that is small enough to copy.
    pub fn share(&mut self, term: Term) -> Read<Term> {
        if term.size > MAX_COPIED { self.lift(&term, "part") } else { Ok(term) }
    }
}
