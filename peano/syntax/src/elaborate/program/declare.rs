//! What datatypes and functions have in common when they are declared.

use peano_kernel::{Env, Equality, Node, Term};
use rustc_hash::FxHashSet;

use crate::ast::{Expr, Name};
use crate::signature::{Role, Written};
use crate::text::Fault;
use crate::theory::Theory;

impl Theory {
    /// Runs `declare`, and takes back all that it declared if it fails.
    pub(super) fn all_or_none(
        &mut self,
        names: &[Name],
        declare: impl FnOnce(&mut Self, Equality) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let equality = self.equality_on_every_sort(names[0].at)?;
        let before = self.signature.declarations().len();
        declare(self, equality).inspect_err(|_| {
            self.signature.roll_back(before);
            names.iter().for_each(|name| self.signature.mark_failed(name.text));
        })
    }

    fn equality_on_every_sort(&mut self, at: usize) -> Result<Equality, Fault> {
        if self.signature.equality_sort().is_some() {
            let message =
                "datatypes and functions need `=` on every sort: leave its declaration out";
            return Err(Fault::new(at, message));
        }
        if self.signature.equality().is_none() {
            self.signature
                .imply_equality(&mut self.env)
                .map_err(|error| self.refusal(at, error))?;
        }
        Ok(*self.signature.equality().expect("it was just declared"))
    }

    /// A constant with the name that the file gives it.
    pub(super) fn constant(&mut self, name: Name, ty: Term) -> Result<Term, Fault> {
        self.require_new(name, Role::Assumed)?;
        if name.text.starts_with('\'') {
            return Err(Fault::new(name.at, "in a pattern, a name with a quote is a variable"));
        }
        let written = Written { ty, value: None, parameters: Vec::new() };
        self.add(name, Role::Assumed, written, |env| env.declare(ty))
    }

    /// `wish`, with as many primes as make it new.
    pub(super) fn free_name(&self, mut wish: String) -> String {
        while self.signature.find(&wish).is_some() || self.signature.has_failed(&wish) {
            wish.push('\'');
        }
        wish
    }

    pub(super) fn rule(&mut self, wish: String, statement: Term, at: usize) -> Result<Term, Fault> {
        let text = self.free_name(wish);
        self.constant(Name { text: &text, at }, statement)
    }

    /// The type of an argument, a result or a field, in normal form.
    pub(super) fn type_of_values(&mut self, written: &Expr) -> Result<Term, Fault> {
        let mut elaborator = self.elaborator();
        let ty = elaborator.normal_type(written)?;
        if elaborator.env.infer(ty) == Ok(Env::TYPE) {
            return Ok(ty);
        }
        let found = elaborator.quote(ty);
        let message = format!("expected a type of values, not of types or proofs, found {found}");
        Err(Fault::new(written.at, message))
    }

    /// Whether the declarations so far show that `ty` has a member.
    pub(super) fn is_inhabited(&self, ty: Term) -> bool {
        let program = self.signature.program();
        let is_evident = |sort| {
            sort == Env::PROP
                || self.signature.constant_of_type(sort).is_some()
                || program.datatype(sort).is_some_and(|datatype| datatype.is_inhabited)
        };
        let fields = |sort| {
            program
                .datatype(sort)
                .into_iter()
                .flat_map(|it| &it.constructors)
                .map(|each| &each.fields)
        };
        let (mut unknown, mut seen) = (Vec::new(), FxHashSet::default());
        let mut waiting = vec![self.result_type(ty)];
        while let Some(sort) = waiting.pop() {
            if !is_evident(sort) && seen.insert(sort) {
                unknown.push(sort);
                waiting.extend(fields(sort).flatten().map(|&field| self.result_type(field)));
            }
        }
        // Fields are declared before their datatype or with it, so few rounds are needed.
        unknown.sort_by_key(|&sort| self.signature.place_of(sort));
        loop {
            let before = unknown.len();
            unknown.retain(|&sort| {
                let is_built = |fields: &Vec<Term>| {
                    fields.iter().all(|&field| !seen.contains(&self.result_type(field)))
                };
                !(fields(sort).any(is_built) && seen.remove(&sort))
            });
            if unknown.len() == before {
                return !seen.contains(&self.result_type(ty));
            }
        }
    }

    /// What a function of type `ty` gives once it has all its arguments.
    pub(super) fn result_type(&self, mut ty: Term) -> Term {
        while let Node::Pi(_, body) = self.env.node(ty) {
            ty = body;
        }
        ty
    }
}
