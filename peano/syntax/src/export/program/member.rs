//! Values that show a type to be nonempty. No function's result depends on them.

use peano_kernel::{Env, Node, Term};

use super::output::{Output, lambda};
use crate::signature::{Datatype, Function};

impl Output<'_> {
    /// Any function of the same type, from what was declared before this one.
    pub fn any_like(&mut self, function: &Function) -> Option<String> {
        let ty = self.signature.declaration_of(function.constant).expect("it is declared").ty;
        let (count, sorts) = (function.declarations.start, self.sorts_within(ty));
        // A datatype gets a member once all fields of one of its constructors have one.
        while self.member(ty, count).is_none() {
            let (datatype, value) =
                sorts.iter().rev().find_map(|&it| Some((it, self.built(it, count)?)))?;
            let sort = self.name(datatype.sort);
            self.definition(&format!("{sort}'member"), &format!(" : {sort}"), &value);
        }
        self.member(ty, count)
    }

    fn member(&self, ty: Term, count: usize) -> Option<String> {
        if ty == Env::PROP {
            return Some(self.pick("_root_.True", "Logic.True").to_owned());
        }
        if let Node::Pi(_, result) = self.terms.env.node(ty) {
            return Some(lambda(" _", &self.member(result, count)?));
        }
        let is_earlier = |&it: &Term| self.signature.place_of(it).is_some_and(|at| at < count);
        let declared = self.signature.constant_of_type(ty).filter(is_earlier);
        let defined = || Some(format!("{}'member", self.terms.names.get(&ty)?));
        declared.map(|it| self.name(it)).or_else(|| defined().filter(|name| self.has(name)))
    }

    /// A value of a datatype that has no member yet.
    fn built(&self, datatype: &Datatype, count: usize) -> Option<String> {
        self.member(datatype.sort, count).is_none().then_some(())?;
        datatype.constructors.iter().find_map(|constructor| {
            let mut fields = constructor.fields.iter();
            fields.try_fold(self.name(constructor.constant), |text, &field| {
                Some(format!("{text} {}", self.member(field, count)?))
            })
        })
    }
}

impl<'a> Output<'a> {
    /// The datatypes of the results of `ty`, of their fields, and so on.
    fn sorts_within(&self, ty: Term) -> Vec<&'a Datatype> {
        let (mut found, mut waiting) = (Vec::<&Datatype>::new(), vec![ty]);
        while let Some(ty) = waiting.pop() {
            if let Node::Pi(_, result) = self.terms.env.node(ty) {
                waiting.push(result);
            } else if let Some(datatype) = self.signature.program().datatype(ty)
                && found.iter().all(|other| other.sort != ty)
            {
                found.push(datatype);
                waiting.extend(datatype.constructors.iter().flat_map(|each| &each.fields));
            }
        }
        found
    }
}
