//! Types, terms, branches and statements as text.

use rustc_hash::FxHashMap;

use super::names::Named;
use super::spelling::{Taken, legal};
use crate::read::smtlib::lower::{Branch, Statement};
use crate::read::smtlib::problem::{Head, Problem, Sort, Symbol, Term, Variable};

/// Writes one branch or one statement, within which variables have distinct names.
pub struct Writer<'p> {
    problem: &'p Problem,
    names: &'p FxHashMap<Named, String>,
    variables: FxHashMap<Variable, String>,
    taken: Taken,
    pub text: String,
}

impl<'p> Writer<'p> {
    pub fn new(problem: &'p Problem, names: &'p FxHashMap<Named, String>) -> Self {
        let (variables, taken, text) = Default::default();
        Writer { problem, names, variables, taken, text }
    }

    pub fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    pub fn name(&mut self, named: Named) -> &mut Self {
        let (problem, names) = (self.problem, self.names);
        self.put(match (names.get(&named), named) {
            (Some(name), _) => name,
            (_, Named::Symbol(built_in)) => &problem.symbols.declaration(built_in).name,
            (_, Named::Sort(Sort::BOOL)) => "bool",
            _ => "int",
        })
    }

    pub fn sort(&mut self, sort: Sort) -> &mut Self {
        self.function_type(&[], sort)
    }

    pub fn function_type(&mut self, inputs: &[Sort], mut output: Sort) -> &mut Self {
        let mut inputs = inputs.to_vec();
        while let Some((input, rest)) = self.problem.sorts.as_arrow(output) {
            inputs.push(input);
            output = rest;
        }
        if inputs.is_empty() {
            return self.name(Named::Sort(output));
        }
        self.put("[");
        for input in inputs {
            self.sort(input).put(" -> ");
        }
        self.name(Named::Sort(output)).put("]")
    }

    fn variable(&mut self, variable: Variable) -> &mut Self {
        let wanted = || self.taken.take(&legal(self.problem.variable_name(variable)));
        self.text.push('\'');
        self.text.push_str(self.variables.entry(variable).or_insert_with(wanted));
        self
    }

    pub fn term(&mut self, term: &Term) -> &mut Self {
        let (mut head, mut later) = (term, Vec::new());
        while head.head == Head::Apply {
            later.push(&head.parts[1]);
            head = &head.parts[0];
        }
        let arguments: Vec<_> = head.parts.iter().chain(later.into_iter().rev()).collect();
        self.applied(&head.head, &arguments)
    }

    pub fn call(&mut self, function: Symbol, arguments: &[Term]) -> &mut Self {
        self.applied(&Head::Call(function), &arguments.iter().collect::<Vec<_>>())
    }

    fn applied(&mut self, head: &Head, arguments: &[&Term]) -> &mut Self {
        let [open, close] = if arguments.is_empty() { ["", ""] } else { ["(", ")"] };
        match *head {
            Head::Variable(variable) => self.put(open).variable(variable),
            Head::Call(symbol) => self.put(open).name(Named::Symbol(symbol)),
            _ => unreachable!("a program's terms are plain"),
        };
        for argument in arguments {
            self.put(" ").term(argument);
        }
        self.put(close)
    }

    pub fn branch(&mut self, function: Symbol, branch: &Branch) -> &mut Self {
        self.call(function, &branch.patterns).put(" = ").term(&branch.result);
        for (index, (term, pattern)) in branch.guards.iter().enumerate() {
            self.put(if index == 0 { " if " } else { ", " }).term(term).put(" = ").term(pattern);
        }
        self
    }

    pub fn statement(&mut self, statement: &Statement) -> &mut Self {
        let Statement { variables, hypotheses, sides: [left, right] } = statement;
        let is_bare = variables.is_empty() && hypotheses.is_empty();
        self.put(if is_bare { "" } else { "[" });
        for &variable in variables {
            self.put("(").variable(variable).put(" : ").sort(variable.sort).put(") -> ");
        }
        for hypothesis in hypotheses {
            self.statement(hypothesis).put(" -> ");
        }
        self.put("(= ").term(left).put(" ").term(right).put(if is_bare { ")" } else { ")]" })
    }
}
