//! Elaborating terms: resolving names, filling in the type of an equation, and checking each part
//! where it is written so that errors point at it.

use peano_kernel::{Env, Error, Node, Term};

use super::elaborator::Elaborator;
use super::implicit::Implicit;
use crate::ast::{Binder, Expr, Form, Name};
use crate::text::Fault;

impl<'a> Elaborator<'a> {
    pub(crate) fn term(&mut self, written: &Expr<'a>) -> Result<Term, Fault> {
        match &written.form {
            Form::Name(text) => self.name(Name { text, at: written.at }, None),
            Form::Apply(head, arguments) => self.application(head, arguments),
            Form::Arrow(inputs, result) => self.inner(|elaborator| {
                let (locals, body) = elaborator.under(inputs, result, Self::proposition_or_type)?;
                Ok(elaborator.close(inputs, &locals, body, Env::pi))
            }),
            Form::Lambda(inputs, body) => self.inner(|elaborator| {
                let (locals, body) = elaborator.under(inputs, body, Self::term)?;
                Ok(elaborator.close(inputs, &locals, body, Env::lam))
            }),
        }
    }

    pub(crate) fn term_of_type(
        &mut self,
        written: &Expr<'a>,
        expected: Term,
    ) -> Result<Term, Fault> {
        let term = self.term_expecting(written, expected)?;
        self.kernel(written.at, |env| env.check(term, expected))?;
        Ok(term)
    }

    /// `expected` only tells the type of a new implicit parameter.
    fn term_expecting(&mut self, written: &Expr<'a>, expected: Term) -> Result<Term, Fault> {
        match written.form {
            Form::Name(text) => self.name(Name { text, at: written.at }, Some(expected)),
            _ => self.term(written),
        }
    }

    pub(crate) fn proposition_or_type(&mut self, written: &Expr<'a>) -> Result<Term, Fault> {
        let term = match written.form {
            Form::Name(text) => {
                let sort = self.implicit.as_ref().and_then(Implicit::default_sort);
                self.name(Name { text, at: written.at }, sort)?
            }
            _ => self.term(written)?,
        };
        // The parts of an arrow are checked already. Checking it whole would open its binders anew
        // at every level of nesting.
        if !matches!(written.form, Form::Arrow(..)) {
            self.kernel(written.at, |env| env.sort_of(term))?;
        }
        Ok(term)
    }

    /// A proposition or a type, in normal form.
    pub(crate) fn normal_type(&mut self, written: &Expr<'a>) -> Result<Term, Fault> {
        let term = self.proposition_or_type(written)?;
        self.normal(term, written.at)
    }

    fn application(&mut self, head: &Expr<'a>, mut arguments: &[Expr<'a>]) -> Result<Term, Fault> {
        let mut applied = self.term(head)?;
        if self.signature.equality().is_some_and(|equality| equality.eq == applied) {
            (applied, arguments) = self.equality_prefix(applied, arguments)?;
        } else if let (Form::Name("="), Node::App(eq, sort)) = (&head.form, self.env.node(applied))
            && self.signature.equality().is_some_and(|equality| equality.eq == eq)
        {
            match arguments {
                // The printer names the sort of an equation that search made on another.
                [_, _, _] => applied = eq,
                [_] | [_, _] => return self.equation_on(sort, applied, arguments),
                _ => {}
            }
        }
        for argument in arguments {
            let domain = self.kernel(argument.at, |env| {
                let found = env.infer(applied)?;
                match env.node(found) {
                    Node::Pi(domain, _) => Ok(domain),
                    _ => Err(Error::NotAFunction { term: applied, found }),
                }
            })?;
            let argument = self.term_of_type(argument, domain)?;
            applied = self.env.app(applied, argument);
        }
        Ok(applied)
    }

    /// `eq`, which was declared on `sort` alone, applied to `sides`.
    fn equation_on(&mut self, sort: Term, eq: Term, sides: &[Expr<'a>]) -> Result<Term, Fault> {
        sides.iter().try_fold(eq, |applied, written| {
            let side = self.term_expecting(written, sort)?;
            let ty = self.kernel(written.at, |env| env.infer(side))?;
            if ty == sort {
                return Ok(self.env.app(applied, side));
            }
            let [sort, side, ty] = [sort, side, ty].map(|term| self.quote(term));
            let message = format!(
                "`=` is declared on {sort} only, but {side} has type {ty}; \
                 for every sort, declare = : [('t : type) -> 't -> 't -> prop]"
            );
            Err(Fault::new(written.at, message))
        })
    }

    /// `=` applied to its type and perhaps its left side, and the arguments that remain.
    fn equality_prefix<'e>(
        &mut self,
        eq: Term,
        arguments: &'e [Expr<'a>],
    ) -> Result<(Term, &'e [Expr<'a>]), Fault> {
        let (side, rest) = match (self.term(&arguments[0]), arguments) {
            (Ok(left), _) => (left, &arguments[1..]),
            // The left side may be an implicit parameter, whose type the right side tells.
            (Err(_), [Expr { form: Form::Name(left), .. }, right])
                if self.implicit.is_some() && left.starts_with('\'') =>
            {
                (self.term(right)?, arguments)
            }
            (Err(fault), _) => return Err(fault),
        };
        let at = arguments[0].at;
        let prefix = match self.kernel(at, |env| env.infer(side))? {
            Env::TYPE if arguments.len() != 2 => self.env.app(eq, side),
            ty if rest.len() == arguments.len() => self.env.app(eq, ty),
            ty => self.env.apps(eq, &[ty, side]),
        };
        self.kernel(at, |env| env.infer(prefix))?;
        Ok((prefix, rest))
    }

    /// Binds `inputs`, and reads `body` under them.
    fn under(
        &mut self,
        inputs: &[Binder<'a>],
        body: &Expr<'a>,
        read: fn(&mut Self, &Expr<'a>) -> Result<Term, Fault>,
    ) -> Result<(Vec<Term>, Term), Fault> {
        let (mut locals, mut first_fault) = (Vec::new(), None);
        for Binder { name, ty } in inputs {
            match self.proposition_or_type(ty) {
                Ok(domain) => locals.push(self.bind(name.map(|n| n.text), domain, ty.at)?),
                // Later premises may tell the type of an implicit parameter that this one needs.
                Err(fault) if self.implicit.is_some() && name.is_none() => {
                    first_fault.get_or_insert(fault);
                }
                Err(fault) => return Err(first_fault.unwrap_or(fault)),
            }
        }
        let body = read(self, body);
        first_fault.map_or(body, Err).map(|body| (locals, body))
    }

    fn close(
        &mut self,
        inputs: &[Binder],
        locals: &[Term],
        body: Term,
        binder: fn(&mut Env, Term, Term) -> Term,
    ) -> Term {
        inputs.iter().zip(locals).rev().fold(body, |body, (input, &local)| {
            let body =
                if input.name.is_some() { self.env.abstract_over(body, local) } else { body };
            let domain = self.env.type_of_local(local);
            binder(self.env, domain, body)
        })
    }
}
