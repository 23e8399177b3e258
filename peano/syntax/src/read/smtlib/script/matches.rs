//! `match`: the first pattern that fits decides, and together they must cover the datatype.

use rustc_hash::FxHashSet;

use super::scope::{Meaning, Scope, distinct_names};
use super::sorts::wrong_count;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Head, Sort, Symbol, Term};
use crate::read::smtlib::sexpr::Sexpr;

const FORM: &str = "(match TERM ((PATTERN TERM) ...))";

type Case<'s, 'a> = (&'s Sexpr<'a>, &'s Sexpr<'a>);

impl<'a> Scope<'a> {
    pub fn matching(
        &mut self,
        whole: &Sexpr<'a>,
        parts: &[Sexpr<'a>],
        hint: Option<Sort>,
    ) -> Read<Term> {
        let (written, cases) = parts.split_first().ok_or_else(|| whole.malformed(FORM))?;
        let examined = self.term(written, None)?;
        let constructors = self.problem.constructors(examined.sort);
        if constructors.is_empty() {
            let sort = self.problem.sorts.show(examined.sort);
            return Err(
                written.fault(format!("`match` needs a datatype, and this has sort {sort}"))
            );
        }
        let (mut arms, mut covered, mut sort) = (Vec::new(), FxHashSet::default(), None);
        let mut is_complete = false;
        for (pattern, body) in read_cases(whole, cases)? {
            let arm = self.arm(&examined, (pattern, body), sort.or(hint))?;
            let arm = self.require_sort(body, arm.clone(), *sort.get_or_insert(arm.sort))?;
            let is_new = match arm.head {
                Head::Bind(Binder::Arm(constructor), _) => covered.insert(constructor),
                _ => true,
            };
            if is_new && !is_complete {
                is_complete = covered.len() == constructors.len()
                    || arm.bound_by(Binder::Otherwise).is_some();
                arms.push(arm);
            }
        }
        match constructors.iter().find(|constructor| !covered.contains(constructor)) {
            Some(&missing) if !is_complete => {
                let name = &self.problem.symbols.declaration(missing).name;
                Err(whole.fault(format!("this `match` has no case for `{name}`")))
            }
            _ => Ok(match arms[0].bound_by(Binder::Otherwise) {
                Some((_, body)) => body.clone(),
                None => Term::case(examined, arms),
            }),
        }
    }

    fn arm(&mut self, examined: &Term, case: Case<'_, 'a>, hint: Option<Sort>) -> Read<Term> {
        let (pattern, body) = case;
        let parts = pattern.as_list().unwrap_or(std::slice::from_ref(pattern));
        let (head, fields) = parts.split_first().ok_or_else(|| pattern.malformed("a pattern"))?;
        let name = head.symbol("a constructor or a variable")?;
        let Some(constructor) = self.constructor_of(examined.sort, name) else {
            if pattern.as_list().is_some() {
                let sort = self.problem.sorts.show(examined.sort);
                return Err(head.fault(format!("`{name}` is not a constructor of {sort}")));
            }
            let value = self.problem.share(examined.clone())?;
            let body = self.with_locals(&[name], [value], |scope| scope.term(body, hint))?;
            return Ok(Term::bind(Binder::Otherwise, Vec::new(), body));
        };
        let sorts = self.problem.symbols[constructor].inputs.clone();
        if fields.len() != sorts.len() {
            return Err(wrong_count(pattern, name, sorts.len(), fields.len()));
        }
        if let Some(nested) = fields.iter().find(|field| field.as_list().is_some()) {
            return Err(nested.fault("patterns do not nest in SMT-LIB: use another `match`"));
        }
        let names = distinct_names(fields)?;
        let variables: Vec<_> =
            names.iter().zip(sorts).map(|(name, sort)| self.problem.variable(name, sort)).collect();
        let body = self.with_locals(&names, variables.clone(), |scope| scope.term(body, hint))?;
        Ok(Term::bind(Binder::Arm(constructor), variables, body))
    }

    fn constructor_of(&mut self, sort: Sort, name: &str) -> Option<Symbol> {
        let &Meaning::Declaration(index) = self.global(name)? else { return None };
        let arguments = self.problem.sorts.arguments(sort).to_vec();
        let is_own = self.problem.sorts.constructors(sort).contains(&index);
        is_own.then(|| self.problem.instance(index, arguments))
    }
}

/// Older TIP writes `(case PATTERN TERM) ...`, and its `default` holds last wherever it stands.
fn read_cases<'s, 'a>(whole: &Sexpr<'a>, written: &'s [Sexpr<'a>]) -> Read<Vec<Case<'s, 'a>>> {
    let older = written.iter().map(|case| match case.after("case")? {
        [pattern, body] => Some((pattern, body)),
        _ => None,
    });
    if let Some(mut cases) = older.collect::<Option<Vec<_>>>() {
        cases.sort_by_key(|(pattern, _)| pattern.word() == Some("default"));
        return Ok(cases);
    }
    let [cases] = written else { return Err(whole.malformed(FORM)) };
    let case =
        |case: &'s Sexpr<'a>| case.tuple("(PATTERN TERM)").map(|[left, right]| (left, right));
    cases.list("a list of cases")?.iter().map(case).collect()
}
