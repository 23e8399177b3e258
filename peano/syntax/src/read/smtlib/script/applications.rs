//! An identifier and its arguments. A polymorphic symbol's instance follows from their sorts.

use super::scope::{Meaning, Scope};
use super::sorts::{polymorphic_recursion, wrong_count};
use super::unsupported::unknown;
use crate::read::smtlib::limits::{MAX_DIGITS, Read};
use crate::read::smtlib::problem::{Declaration, Sort, Symbol, Term};
use crate::read::smtlib::sexpr::{Form, Sexpr};

/// An application as it is written, with the sort that its place suggests.
#[derive(Clone, Copy)]
pub struct Application<'s, 'a> {
    pub whole: &'s Sexpr<'a>,
    pub arguments: &'s [Sexpr<'a>],
    pub hint: Option<Sort>,
}

impl<'a> Scope<'a> {
    pub fn application(&mut self, head: &Sexpr<'a>, call: Application<'_, 'a>) -> Read<Term> {
        if let Some(rest) = head.after("as") {
            let [identifier, sort] = rest else { return Err(head.malformed("(as NAME SORT)")) };
            let sort = self.sort(sort)?;
            let term = self.application(identifier, Application { hint: Some(sort), ..call })?;
            return self.require_sort(call.whole, term, sort);
        }
        if let Some(rest) = head.after("_") {
            return self.indexed(head, rest, call);
        }
        let name = head.symbol("the name of a function")?;
        let local = self.local(name).cloned().map(Meaning::Abbreviation);
        match local.or_else(|| self.global(name).cloned()) {
            Some(Meaning::Abbreviation(term)) => return self.apply(term, call.arguments),
            Some(Meaning::Declaration(index)) => return self.call(index, None, call),
            None => {}
        }
        if let Some(tester) = name.strip_prefix("is-").and_then(|name| self.tester(name)) {
            return self.call(tester, None, call);
        }
        if matches!(name, "and" | "or") && call.whole.as_list().is_none() {
            return Err(wrong_count(head, name, 2, 0));
        }
        let term = self.operator(call.whole, name, call.arguments, call.hint)?;
        term.ok_or_else(|| unknown(head, "", name, self.global_names()))
    }

    fn tester(&self, constructor: &str) -> Option<usize> {
        let Meaning::Declaration(index) = self.global(constructor)? else { return None };
        self.testers.get(index).copied()
    }

    /// `(_ is C)`, `(_ divisible N)`, or TIP's `(_ NAME SORT ...)`.
    fn indexed(
        &mut self,
        head: &Sexpr<'a>,
        parts: &[Sexpr<'a>],
        call: Application<'_, 'a>,
    ) -> Read<Term> {
        let [name, indices @ ..] = parts else { return Err(head.malformed("(_ NAME INDEX ...)")) };
        let name = name.symbol("a name")?;
        match (name, indices, call.arguments) {
            ("is", [written], _) => {
                let constructor = written.symbol("a constructor")?;
                let tester = self.tester(constructor);
                self.call(tester.ok_or_else(|| written.expected("a constructor"))?, None, call)
            }
            ("divisible", [Sexpr { form: Form::Numeral(digits), .. }], [argument])
                if digits.len() <= MAX_DIGITS && !digits.starts_with('0') =>
            {
                let parts = vec![self.term_of(argument, Sort::INT)?, Term::numeral(digits)];
                Ok(self.problem.equal(&Term::integer(Symbol::MOD, parts), &Term::numeral("0")))
            }
            _ => {
                let Some(&Meaning::Declaration(index)) = self.global(name) else {
                    return Err(unknown(head, "", name, self.global_names()));
                };
                let count = self.problem.symbols.declarations[index].parameters.len();
                if indices.len() != count {
                    let found = indices.len();
                    let counts = format!("{count} sort parameters, and is given {found}");
                    return Err(head.fault(format!("`{name}` has {counts}")));
                }
                let sorts = self.sorts(indices)?;
                self.call(index, Some(sorts), call)
            }
        }
    }

    fn call(
        &mut self,
        index: usize,
        given: Option<Vec<Sort>>,
        Application { whole, arguments, hint }: Application<'_, 'a>,
    ) -> Read<Term> {
        let Declaration { name, parameters, inputs, output, .. } =
            self.problem.symbols.declarations[index].clone();
        let takes_more = self.problem.sorts.as_arrow(output).is_some();
        if arguments.len() < inputs.len() || (arguments.len() > inputs.len() && !takes_more) {
            return Err(wrong_count(whole, &name, inputs.len(), arguments.len()));
        }
        let mut values = vec![None; parameters.len()];
        values.iter_mut().zip(given.into_iter().flatten()).for_each(|(to, sort)| *to = Some(sort));
        // The hint only fills in what the arguments leave open, as in `(cons x nil)`.
        let mut hinted = values.clone();
        if let Some(hint) = hint.filter(|_| arguments.len() == inputs.len()) {
            self.problem.sorts.bind(output, hint, &parameters, &mut hinted);
        }
        let best = |values: &[Option<Sort>]| -> Vec<Option<Sort>> {
            values.iter().zip(&hinted).map(|(value, hinted)| value.or(*hinted)).collect()
        };
        let mut terms = Vec::new();
        for (argument, &input) in arguments.iter().zip(&inputs) {
            let (expected, is_known) = self.partly_known(input, &parameters, &best(&values));
            let term = self.term(argument, is_known.then_some(expected))?;
            if !self.problem.sorts.bind(input, term.sort, &parameters, &mut values) {
                let (expected, _) = self.partly_known(input, &parameters, &values);
                return Err(self.wrong_sort(argument, term.sort, expected));
            }
            terms.push(term);
        }
        let Some(values) = best(&values).into_iter().collect::<Option<Vec<_>>>() else {
            let cause = format!("the sort of `{name}` is ambiguous here: write (as {name} SORT)");
            return Err(whole.fault(cause));
        };
        let is_recursive = self.open_declaration.is_some_and(|first| index >= first);
        if is_recursive && self.problem.sorts.grow(&values) {
            return Err(polymorphic_recursion(whole, &name));
        }
        let symbol = self.problem.instance(index, values);
        self.require_small(self.problem.symbols[symbol].output, whole.at)?;
        self.apply(self.problem.call(symbol, terms), &arguments[inputs.len()..])
    }

    /// `sort` with the values that are known, and whether those are all that it needs.
    fn partly_known(
        &mut self,
        sort: Sort,
        parameters: &[Sort],
        values: &[Option<Sort>],
    ) -> (Sort, bool) {
        let (sorts, pairs) = (&mut self.problem.sorts, parameters.iter().zip(values));
        let is_known =
            pairs.clone().all(|(&own, value)| value.is_some() || !sorts.mentions(sort, own));
        let values: Vec<_> = pairs.map(|(&own, value)| value.unwrap_or(own)).collect();
        (sorts.substitute(sort, parameters, &values), is_known)
    }
}
