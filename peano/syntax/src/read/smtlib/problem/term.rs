//! Monomorphic terms. `let` is gone, `ite` is a case on `Bool`, and `exists` is "not for all not".

use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sorts::Sort;
use super::symbols::Symbol;

/// Each binder of the file has variables of its own, so substitution captures none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub number: usize,
    pub sort: Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    Forall,
    /// Binds one variable.
    Lambda,
    /// The arm of a case for this constructor, which binds its fields.
    Arm(Symbol),
    /// The last arm of a case, for all other constructors.
    Otherwise,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Variable(Variable),
    Call(Symbol),
    /// Its parts are a function and one argument.
    Apply,
    /// Its parts are the term that is examined, then the arms.
    Case,
    /// Its one part is the body.
    Bind(Binder, Vec<Variable>),
    /// The result where a conditional equation says nothing. It stands only in tail position.
    Missing,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// As a tree, however much is shared.
    pub size: usize,
    pub depth: usize,
    pub sort: Sort,
    pub head: Head,
    pub parts: Vec<Term>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term(Rc<Node>);

impl Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl From<Variable> for Term {
    fn from(variable: Variable) -> Term {
        Term::new(Head::Variable(variable), Vec::new(), variable.sort)
    }
}

impl Term {
    pub fn new(head: Head, parts: Vec<Term>, sort: Sort) -> Term {
        let size = parts.iter().fold(1usize, |sum, part| sum.saturating_add(part.size));
        let depth = 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0);
        Term(Rc::new(Node { size, depth, sort, head, parts }))
    }

    /// A quantifier or an arm, which has the sort of its body.
    pub fn bind(binder: Binder, variables: Vec<Variable>, body: Term) -> Term {
        let sort = body.sort;
        Term::new(Head::Bind(binder, variables), vec![body], sort)
    }

    pub fn case(examined: Term, arms: impl IntoIterator<Item = Term>) -> Term {
        let parts: Vec<_> = std::iter::once(examined).chain(arms).collect();
        let sort = parts[1].sort;
        Term::new(Head::Case, parts, sort)
    }

    pub fn with_parts(&self, parts: Vec<Term>) -> Term {
        Term::new(self.head.clone(), parts, self.sort)
    }

    pub fn map(&self, change: impl FnMut(&Term) -> Term) -> Term {
        match self.parts.is_empty() {
            true => self.clone(),
            false => self.with_parts(self.parts.iter().map(change).collect()),
        }
    }

    pub fn try_map<E>(&self, change: impl FnMut(&Term) -> Result<Term, E>) -> Result<Term, E> {
        match self.parts.is_empty() {
            true => Ok(self.clone()),
            false => Ok(self.with_parts(self.parts.iter().map(change).collect::<Result<_, _>>()?)),
        }
    }

    /// This case, with another term to examine.
    pub fn examining(&self, examined: Term) -> Term {
        Term::case(examined, self.parts[1..].iter().cloned())
    }

    fn arm_for(&self, constructor: Symbol) -> &Term {
        let fits = |arm: &&Term| arm.bound_by(Binder::Arm(constructor)).is_some();
        self.parts[1..].iter().find(fits).unwrap_or(&self.parts[self.parts.len() - 1])
    }

    /// The variables and the body of the arm that this case takes at `constructor`.
    pub fn arm(&self, constructor: Symbol) -> (&[Variable], &Term) {
        let arm = self.arm_for(constructor);
        (arm.bound_by(Binder::Arm(constructor)).map_or(&[], |(fields, _)| fields), &arm.parts[0])
    }

    /// If this is a case on `examined`, that case with only its arm for `constructor`.
    pub fn narrowed(&self, examined: &Term, constructor: Symbol) -> Term {
        match self.head == Head::Case && self.parts[0] == *examined {
            true => Term::case(examined.clone(), [self.arm_for(constructor).clone()]),
            false => self.clone(),
        }
    }

    /// Whether `part` is a proper subterm.
    pub fn has_inside(&self, part: &Term) -> bool {
        self.size > part.size && self.any(&mut |own| own == part)
    }

    pub fn variable(&self) -> Option<Variable> {
        if let Head::Variable(variable) = self.head { Some(variable) } else { None }
    }

    pub fn symbol(&self) -> Option<Symbol> {
        if let Head::Call(symbol) = self.head { Some(symbol) } else { None }
    }

    /// The variables and the body, if it is such a binder.
    pub fn bound_by(&self, binder: Binder) -> Option<(&[Variable], &Term)> {
        match &self.head {
            Head::Bind(own, variables) if *own == binder => Some((variables, &self.parts[0])),
            _ => None,
        }
    }

    /// Whether `test` holds of a subterm. It sees them outermost first, from left to right.
    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        test(self) || self.parts.iter().any(|part| part.any(test))
    }

    /// With repeats, and with the constructors of arms.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        self.any(&mut |term| {
            if let Head::Call(symbol) | Head::Bind(Binder::Arm(symbol), _) = term.head {
                symbols.push(symbol);
            }
            false
        });
        symbols
    }

    pub fn has_quantifier(&self) -> bool {
        self.any(&mut |term| term.bound_by(Binder::Forall).is_some())
    }

    /// In the order of their first occurrences.
    pub fn free_variables(&self) -> Vec<Variable> {
        let (mut seen, mut free) = (FxHashSet::default(), Vec::new());
        self.any(&mut |term| {
            match &term.head {
                Head::Bind(_, variables) => seen.extend(variables.iter().copied()),
                Head::Variable(variable) if seen.insert(*variable) => free.push(*variable),
                _ => {}
            }
            false
        });
        free
    }

    /// Replaces the outermost subterms for which `change` has a replacement.
    pub fn replace(&self, change: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        change(self).unwrap_or_else(|| self.map(|part| part.replace(change)))
    }

    pub fn substitute(&self, values: &FxHashMap<Variable, Term>) -> Term {
        match &self.head {
            _ if values.is_empty() => self.clone(),
            Head::Variable(variable) => values.get(variable).unwrap_or(self).clone(),
            // A shared term can come to lie inside a copy of itself.
            Head::Bind(_, bound) if bound.iter().any(|own| values.contains_key(own)) => {
                let mut values = values.clone();
                values.retain(|variable, _| !bound.contains(variable));
                self.map(|body| body.substitute(&values))
            }
            _ => self.map(|part| part.substitute(values)),
        }
    }

    pub fn instantiate(&self, variables: &[Variable], values: &[Term]) -> Term {
        self.substitute(&variables.iter().copied().zip(values.iter().cloned()).collect())
    }

    /// The same for all terms that differ only in their variables' names.
    pub fn canonical(&self) -> Term {
        fn rename(term: &Term, numbers: &mut FxHashMap<Variable, usize>) -> Term {
            let mut renamed = |&variable: &Variable| {
                let next = numbers.len();
                Variable { number: *numbers.entry(variable).or_insert(next), ..variable }
            };
            let head = match &term.head {
                Head::Variable(variable) => Head::Variable(renamed(variable)),
                Head::Bind(binder, bound) => {
                    Head::Bind(*binder, bound.iter().map(renamed).collect())
                }
                head => head.clone(),
            };
            Term::new(
                head,
                term.parts.iter().map(|part| rename(part, numbers)).collect(),
                term.sort,
            )
        }
        rename(self, &mut FxHashMap::default())
    }
}
