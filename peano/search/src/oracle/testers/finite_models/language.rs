//! A theory's sorts and symbols as a finite model sees them, and expressions over those.

use peano_kernel::{Env, Node, Term};
use peano_syntax::{Role, Telescope};

use crate::theory::Calculus;

/// An index into [`Language::domains`].
pub type DomainId = usize;
pub const TRUTH: DomainId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Truth,
    /// A declared type.
    Sort,
    Function(DomainId, DomainId),
}

/// A constant, which a model gives a table.
pub struct Symbol {
    pub constant: Term,
    pub name: String,
    pub inputs: Vec<DomainId>,
    pub result: DomainId,
}

pub struct Language {
    /// Each with its type and its name. A function's parts come before it.
    pub domains: Vec<(Domain, Term, String)>,
    pub symbols: Vec<Symbol>,
    pub eq: Option<Term>,
}

/// Truth is 0 or 1, an element is its number, and a function is its table read as digits.
#[derive(Debug)]
pub enum Expr {
    Slot(usize),
    Table(usize, Vec<Expr>),
    /// A function of this domain, and its argument.
    Call(DomainId, Box<[Expr; 2]>),
    Equal(Box<[Expr; 2]>),
    Implies(Box<[Expr; 2]>),
    /// Over this domain, in the next slot.
    Forall(DomainId, Box<Expr>),
    /// A function of this domain, of the next slot.
    Lambda(DomainId, Box<Expr>),
}

impl Language {
    pub fn new(calculus: &Calculus, env: &mut Env) -> Self {
        let eq = calculus.equality().map(|equality| equality.eq);
        let domains = vec![(Domain::Truth, Env::PROP, "prop".to_owned())];
        let mut language = Language { domains, symbols: Vec::new(), eq };
        for declared in calculus.signature.declarations().iter().filter(|d| d.role == Role::Assumed)
        {
            let (constant, name) = (declared.constant, declared.name.clone());
            if declared.ty == Env::TYPE {
                language.domains.push((Domain::Sort, constant, name));
                continue;
            }
            let telescope = Telescope::new(env, declared.ty);
            let types =
                telescope.inputs.iter().map(|input| input.ty).chain([telescope.conclusion()]);
            // This also lists the domains of functions that axioms quantify over.
            let domains: Vec<_> =
                types.map(|ty| language.add_domain(calculus, env, ty.term)).collect();
            if let Some(mut inputs) = domains.into_iter().collect::<Option<Vec<_>>>()
                && let Some(result) = inputs.pop()
            {
                language.symbols.push(Symbol { constant, name, inputs, result });
            }
        }
        language
    }

    pub fn domain(&self, ty: Term) -> Option<DomainId> {
        self.domains.iter().position(|&(_, known, _)| known == ty)
    }

    fn add_domain(&mut self, calculus: &Calculus, env: &Env, ty: Term) -> Option<DomainId> {
        self.domain(ty).or_else(|| {
            let Node::Pi(input, body) = env.node(ty) else { return None };
            let (from, to) =
                (self.add_domain(calculus, env, input)?, self.add_domain(calculus, env, body)?);
            self.domains.push((Domain::Function(from, to), ty, calculus.show(env, ty)));
            Some(self.domains.len() - 1)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{LISTS, engine};

    #[test]
    fn sorts_and_the_predicates_of_induction_are_domains_and_functions_are_symbols() {
        let calculus = engine(LISTS).calculus;
        let language = Language::new(&calculus, &mut calculus.workspace());
        let domains: Vec<_> = language.domains.iter().map(|(_, _, name)| name).collect();
        assert_eq!(domains, ["prop", "item", "list", "[list -> prop]"]);
        let names: Vec<_> = language.symbols.iter().map(|symbol| &symbol.name).collect();
        assert_eq!(names, ["nil", "cons", "app", "rev", "revacc"]);
        assert_eq!((&language.symbols[1].inputs[..], language.symbols[1].result), (&[1, 2][..], 2));
    }
}
