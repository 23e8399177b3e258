//! What each name means at a point of the script.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Declaration, Problem, Sort, Symbol, Term};
use crate::read::smtlib::sexpr::Sexpr;

/// A script may declare the symbols of other theories, since its logic may not have them.
const CORE: [&str; 10] = ["true", "false", "not", "=>", "and", "or", "xor", "=", "distinct", "ite"];
const RESERVED: [&str; 8] = ["!", "_", "as", "exists", "forall", "let", "match", "par"];

#[derive(Clone)]
pub enum SortName {
    Family(usize),
    /// From `define-sort`.
    Abbreviation {
        parameters: Vec<Sort>,
        sort: Sort,
    },
}

#[derive(Clone)]
pub enum Meaning {
    Declaration(usize),
    /// A closed term.
    Abbreviation(Term),
}

/// The names that a `par` binds, with the sorts that they stand for.
pub type Parameters<'a> = Vec<(&'a str, Sort)>;

/// A term that is read again for each instance.
#[derive(Clone)]
pub struct Template<'a> {
    pub parameters: Parameters<'a>,
    pub variables: Vec<&'a str>,
    pub body: Sexpr<'a>,
    /// How many names had been declared where it stands.
    pub horizon: usize,
}

pub struct PolymorphicAssertion<'a> {
    pub template: Template<'a>,
    /// With its parameters as opaque sorts.
    pub generic: Term,
}

pub struct Scope<'a> {
    pub problem: Problem,
    pub sort_names: FxHashMap<&'a str, SortName>,
    pub parameters: Parameters<'a>,
    /// Each with its number in the order of declaration.
    names: FxHashMap<&'a str, (usize, Meaning)>,
    /// While a template is read again, its horizon.
    pub horizon: Option<usize>,
    locals: FxHashMap<&'a str, Vec<Term>>,
    /// By the declaration of the constructor.
    pub testers: FxHashMap<usize, usize>,
    /// By the declaration of the function.
    pub templates: FxHashMap<usize, Template<'a>>,
    pub polymorphic_assertions: Vec<PolymorphicAssertion<'a>>,
    /// The first family and the first declaration of the recursive group being read.
    pub open_family: Option<usize>,
    pub open_declaration: Option<usize>,
    /// Whether a definition is being read for the first time, with its parameters as they stand.
    pub is_generic: bool,
    /// Whether some definition compares values of a parameter, as TIP does for those at `Int`.
    pub compares_parameters: bool,
}

impl<'a> Scope<'a> {
    pub fn new(problem: Problem) -> Self {
        let family = |sort| SortName::Family(problem.sorts.family_index(sort));
        let truth = |symbol: Symbol| (0, Meaning::Declaration(symbol.0));
        let sort_names = [("Bool", family(Sort::BOOL)), ("Int", family(Sort::INT))];
        let names = [("true", truth(Symbol::TRUE)), ("false", truth(Symbol::FALSE))];
        Scope {
            problem,
            sort_names: sort_names.into_iter().collect(),
            parameters: Vec::new(),
            names: names.into_iter().collect(),
            horizon: None,
            locals: FxHashMap::default(),
            testers: FxHashMap::default(),
            templates: FxHashMap::default(),
            polymorphic_assertions: Vec::new(),
            open_family: None,
            open_declaration: None,
            is_generic: false,
            compares_parameters: false,
        }
    }

    pub fn local(&self, name: &str) -> Option<&Term> {
        self.locals.get(name)?.last()
    }

    pub fn global(&self, name: &str) -> Option<&Meaning> {
        let (number, meaning) = self.names.get(name)?;
        self.horizon.is_none_or(|horizon| *number < horizon).then_some(meaning)
    }

    pub fn global_names(&self) -> impl Iterator<Item = &'a str> {
        self.names.keys().copied()
    }

    pub fn template(&self, variables: Vec<&'a str>, body: &Sexpr<'a>) -> Template<'a> {
        let (parameters, horizon) = (self.parameters.clone(), self.names.len());
        Template { parameters, variables, body: body.clone(), horizon }
    }

    pub fn name(&mut self, written: &Sexpr<'a>, meaning: Meaning) -> Read<()> {
        let name = written.symbol("a name")?;
        let reason = match name {
            _ if written.word().is_some_and(|word| RESERVED.contains(&word)) => "a reserved word",
            _ if CORE.contains(&name) => "built in",
            _ if self.names.contains_key(name) => "already declared",
            _ => {
                self.names.insert(name, (self.names.len(), meaning));
                return Ok(());
            }
        };
        Err(written.fault(format!("`{name}` is {reason}")))
    }

    pub fn declare(&mut self, written: &Sexpr<'a>, declaration: Declaration) -> Read<usize> {
        let index = self.problem.symbols.declare(declaration);
        self.name(written, Meaning::Declaration(index))?;
        Ok(index)
    }

    pub fn name_sort(&mut self, written: &Sexpr<'a>, meaning: SortName) -> Read<()> {
        let name = written.symbol("the name of a sort")?;
        let integers = self.problem.sorts.family_index(Sort::INT);
        match self.sort_names.insert(name, meaning) {
            // In a logic without integers the name is free.
            Some(SortName::Family(family)) if family == integers => Ok(()),
            Some(_) => Err(written.fault(format!("the sort `{name}` is already declared"))),
            None => Ok(()),
        }
    }

    pub fn parameter_sorts(&self) -> Vec<Sort> {
        self.parameters.iter().map(|&(_, sort)| sort).collect()
    }

    /// Runs `read` with these names bound, all at once.
    pub fn with_locals<T>(
        &mut self,
        names: &[&'a str],
        values: impl IntoIterator<Item = impl Into<Term>>,
        read: impl FnOnce(&mut Self) -> Read<T>,
    ) -> Read<T> {
        for (name, value) in names.iter().zip(values) {
            self.locals.entry(name).or_default().push(value.into());
        }
        let outcome = read(self);
        for name in names {
            self.locals.entry(name).or_default().pop();
        }
        outcome
    }
}

/// The names that one binder binds. Only the wildcard may stand twice.
pub fn distinct_names<'s, 'a: 's>(
    written: impl IntoIterator<Item = &'s Sexpr<'a>>,
) -> Read<Vec<&'a str>> {
    let mut seen = FxHashSet::default();
    let name = |written: &Sexpr<'a>| match written.symbol("a name")? {
        name if seen.insert(name) || written.word() == Some("_") => Ok(name),
        name => Err(written.fault(format!("`{name}` is bound twice"))),
    };
    written.into_iter().map(name).collect()
}
