//! Reading a term, and checking its sort.

use super::applications::Application;
use super::scope::{Meaning, Scope, distinct_names};
use crate::read::smtlib::limits::{MAX_DIGITS, MAX_NESTING, Read, too_deep};
use crate::read::smtlib::problem::{Binder, Head, Sort, Term};
use crate::read::smtlib::sexpr::{Form, Sexpr};
use crate::text::Fault;

impl<'a> Scope<'a> {
    pub fn term_of(&mut self, written: &Sexpr<'a>, sort: Sort) -> Read<Term> {
        let term = self.term(written, Some(sort))?;
        self.require_sort(written, term, sort)
    }

    pub fn require_sort(&self, written: &Sexpr, term: Term, sort: Sort) -> Read<Term> {
        if term.sort == sort { Ok(term) } else { Err(self.wrong_sort(written, term.sort, sort)) }
    }

    pub fn wrong_sort(&self, written: &Sexpr, found: Sort, expected: Sort) -> Fault {
        let [found, expected] = [found, expected].map(|sort| self.problem.sorts.show(sort));
        written.fault(format!("expected a term of sort {expected}, and this has sort {found}"))
    }

    /// `hint` is the sort that its place suggests. The caller checks the sort that it has.
    pub fn term(&mut self, written: &Sexpr<'a>, hint: Option<Sort>) -> Read<Term> {
        self.problem.spend(1)?;
        let bare = Application { whole: written, arguments: &[], hint };
        let term = match &written.form {
            Form::Numeral(digits) if digits.len() > MAX_DIGITS => {
                Err(written
                    .fault(format!("a numeral longer than the limit of {MAX_DIGITS} digits")))
            }
            Form::Numeral(digits) => Ok(Term::numeral(digits)),
            Form::Literal(theory) => {
                Err(written.fault(format!("this literal is not supported: {theory} are not read")))
            }
            Form::Keyword(_) => Err(written.expected("a term")),
            Form::Word(_) | Form::Quoted(_) => self.application(written, bare),
            Form::List(items) => match items.split_first() {
                None => Err(written.malformed("a term, found `()`")),
                Some((head, rest)) => self.compound(head, Application { arguments: rest, ..bare }),
            },
        }?;
        if term.depth > 2 * MAX_NESTING { Err(too_deep(written.at)) } else { Ok(term) }
    }

    fn compound(&mut self, head: &Sexpr<'a>, call: Application<'_, 'a>) -> Read<Term> {
        let Application { whole, arguments, hint } = call;
        let is_free = |name| self.local(name).is_none() && self.global(name).is_none();
        match (head.word(), arguments) {
            (Some("as" | "_"), _) => {
                self.application(whole, Application { arguments: &[], ..call })
            }
            (Some("let"), [bindings, body]) => self.parallel_let(bindings, body, hint),
            (Some("let"), _) => Err(whole.malformed("(let ((NAME TERM) ...) TERM)")),
            (Some(word @ ("forall" | "exists")), [variables, body]) => {
                let (names, variables) = self.variables(variables)?;
                let read = |scope: &mut Self| scope.term_of(body, Sort::BOOL);
                let (body, all) =
                    (self.with_locals(&names, variables.clone(), read)?, word == "forall");
                Ok(Term::forall(variables, body.signed(all)).signed(all))
            }
            (Some(word @ ("forall" | "exists")), _) => {
                Err(whole.malformed(&format!("({word} ((NAME SORT) ...) TERM)")))
            }
            (Some("lambda"), [variables, body]) if is_free("lambda") => {
                self.lambda(variables, body)
            }
            (Some("match"), _) => self.matching(whole, arguments, hint),
            (Some("!"), [inner, attributes @ ..]) => self.annotated(inner, attributes, hint),
            (Some("par"), _) => Err(whole.fault("`par` stands only at the top of an assertion")),
            _ => self.application(head, call),
        }
    }

    fn parallel_let(
        &mut self,
        bindings: &Sexpr<'a>,
        body: &Sexpr<'a>,
        hint: Option<Sort>,
    ) -> Read<Term> {
        let pairs = bindings.list("a list of bindings")?.iter();
        let pairs: Vec<_> =
            pairs.map(|pair| pair.tuple::<2>("(NAME TERM)")).collect::<Read<_>>()?;
        let names = distinct_names(pairs.iter().map(|[name, _]| name))?;
        let mut values = Vec::new();
        for [_, value] in pairs {
            let value = self.term(value, None)?;
            values.push(self.problem.share(value)?);
        }
        self.with_locals(&names, values, |scope| scope.term(body, hint))
    }

    fn lambda(&mut self, written: &Sexpr<'a>, body: &Sexpr<'a>) -> Read<Term> {
        let (names, variables) = self.variables(written)?;
        let mut term =
            self.with_locals(&names, variables.clone(), |scope| scope.term(body, None))?;
        for &variable in variables.iter().rev() {
            let sort = self.problem.sorts.arrow(variable.sort, term.sort);
            let sort = self.require_small(sort, written.at)?;
            term = Term::new(Head::Bind(Binder::Lambda, vec![variable]), vec![term], sort);
        }
        Ok(term)
    }

    /// Of all attributes, only `:named` has a meaning.
    fn annotated(
        &mut self,
        inner: &Sexpr<'a>,
        attributes: &[Sexpr<'a>],
        hint: Option<Sort>,
    ) -> Read<Term> {
        let term = self.term(inner, hint)?;
        let is_keyword = |written: &Sexpr| matches!(written.form, Form::Keyword(_));
        for (index, attribute) in attributes.iter().enumerate() {
            if !is_keyword(attribute) && (index == 0 || !is_keyword(&attributes[index - 1])) {
                return Err(attribute.expected("an attribute, such as `:named`"));
            }
        }
        // A polymorphic term has no one meaning to name.
        for name in
            given_names(attributes).filter(|_| self.parameters.is_empty()).collect::<Vec<_>>()
        {
            self.problem.visit(&term)?;
            if !term.free_variables().is_empty() {
                return Err(name.fault("a term with free variables cannot be named"));
            }
            let value = self.problem.share(term.clone())?;
            self.name(name, Meaning::Abbreviation(value))?;
        }
        Ok(term)
    }
}

/// The value of each `:named`.
pub fn given_names<'s, 'a>(attributes: &'s [Sexpr<'a>]) -> impl Iterator<Item = &'s Sexpr<'a>> {
    let named =
        attributes.windows(2).filter(|pair| matches!(pair[0].form, Form::Keyword(":named")));
    named.map(|pair| &pair[1])
}
