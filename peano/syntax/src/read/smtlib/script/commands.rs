//! The commands of a script, one after another.

use super::scope::{PolymorphicAssertion, Scope};
use super::sorts::arity;
use super::terms::given_names;
use crate::read::smtlib::limits::{Budget, Read};
use crate::read::smtlib::problem::{Assertion, Problem, Sort};
use crate::read::smtlib::sexpr::{Scanner, Sexpr};
use crate::text::Fault;

/// These ask for output, or set what has no bearing on the answer.
const IGNORED: &str = "set-info set-logic set-option echo get-assertions get-assignment get-info \
    get-model get-option get-proof get-unsat-assumptions get-unsat-core get-value";

const UNSUPPORTED: &str = "push pop reset reset-assertions check-sat-assuming declare-codatatype \
    declare-codatatypes declare-sort-parameter";

/// The commands that have a fixed number of parts.
const FORMS: [(&str, &str); 11] = [
    ("assert", "TERM"),
    ("assert-not", "TERM"),
    ("prove", "TERM"),
    ("check-sat", ""),
    ("declare-sort", "NAME ARITY"),
    ("define-sort", "NAME (NAME ...) SORT"),
    ("declare-const", "NAME SORT"),
    ("define-const", "NAME SORT TERM"),
    ("declare-datatype", "NAME (CONSTRUCTOR ...)"),
    ("declare-datatypes", "((NAME ARITY) ...) ((CONSTRUCTOR ...) ...)"),
    ("define-funs-rec", "((NAME ((NAME SORT) ...) SORT) ...) (TERM ...)"),
];

/// The problem that `text` states, with the instances that it needs of what is polymorphic.
pub fn read(text: &str) -> Read<Problem> {
    let mut scope = Scope::new(Problem::new(Budget::for_text(text)));
    if Scanner::new(text).is_done() {
        return Err(Fault::new(0, "the script is empty: it has no command"));
    }
    let mut scanner = Scanner::new(text);
    while let Some(command) = scanner.sexpr()? {
        if command.after("exit").is_some() {
            break;
        }
        scope.command(&command)?;
        scope.parameters.clear();
        (scope.open_family, scope.open_declaration) = (None, None);
    }
    scope.instantiate()?;
    Ok(scope.problem)
}

impl<'a> Scope<'a> {
    fn command(&mut self, command: &Sexpr<'a>) -> Read<()> {
        let parts = command.list("a command in parentheses")?.split_first();
        let (head, parts) = parts.ok_or_else(|| command.malformed("a command, found `()`"))?;
        let name = head.word().ok_or_else(|| head.expected("the name of a command"))?;
        let is_among = |names: &str| names.split(' ').any(|own| own == name);
        self.problem.subject = ("premise".to_owned(), command.at);
        match (name, parts) {
            _ if is_among(IGNORED) => Ok(()),
            _ if is_among(UNSUPPORTED) => Err(head.fault(format!("`{name}` is not supported"))),
            ("check-sat", []) => {
                self.problem.question.get_or_insert(command.at);
                Ok(())
            }
            _ if self.problem.question.is_some() => Err(head.fault(format!(
                "`{name}` after `check-sat` is not supported: a script asks one question"
            ))),
            ("assert", [formula]) => self.assert(formula),
            ("assert-not", [formula]) => {
                let formula = self.under_par(formula)?;
                let denied = self.assertion(formula)?;
                self.problem
                    .assertions
                    .push(Assertion { formula: denied.formula.negated(), ..denied });
                Ok(())
            }
            ("prove", [formula]) => {
                self.problem.subject.0 = "goal".to_owned();
                let formula = self.under_par(formula)?;
                let goal = self.assertion(formula)?;
                self.problem.goals.push(goal);
                Ok(())
            }
            ("declare-sort", [name]) => self.declare_sort(name, 0).map(drop),
            ("declare-sort", [name, count]) => self.declare_sort(name, arity(count)?).map(drop),
            ("define-sort", [name, parameters, sort]) => self.define_sort([name, parameters, sort]),
            ("declare-datatype", [name, body]) => self.declare_datatype(name, body),
            ("declare-datatypes", [heads, bodies]) => self.declare_datatypes(heads, bodies),
            ("declare-const", [name, sort]) => self.declare_constant(name, sort),
            ("define-const", [name, sort, body]) => self.define_constant([name, sort, body]),
            ("declare-fun", _) => self.declare_function(command, parts),
            ("define-fun", _) => self.define_function(command, parts, false),
            ("define-fun-rec", _) => self.define_function(command, parts, true),
            ("define-funs-rec", [headers, bodies]) => self.define_functions(headers, bodies),
            _ => Err(match FORMS.iter().find(|(own, _)| *own == name) {
                Some((_, form)) => {
                    command.malformed(&format!("({})", [name, form].join(" ").trim()))
                }
                None => head.fault(format!("`{name}` is not a command that is supported")),
            }),
        }
    }

    fn assert(&mut self, written: &Sexpr<'a>) -> Read<()> {
        let written = self.under_par(written)?;
        let template = self.template(Vec::new(), written);
        let assertion = self.assertion(written)?;
        if self.parameters.is_empty() {
            self.problem.assertions.push(assertion);
        } else {
            let generic = assertion.formula;
            self.polymorphic_assertions.push(PolymorphicAssertion { template, generic });
        }
        Ok(())
    }

    pub fn assertion(&mut self, written: &Sexpr<'a>) -> Read<Assertion> {
        let formula = self.term_of(written, Sort::BOOL)?;
        self.problem.visit(&formula)?;
        let negated = written.after("not").and_then(|parts| parts.first());
        let attributes = written.after("!").or_else(|| negated?.after("!")).unwrap_or_default();
        let name = given_names(attributes).find_map(Sexpr::as_symbol).map(str::to_owned);
        Ok(Assertion { name, at: written.at, formula })
    }
}
