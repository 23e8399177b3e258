//! Functions as definitions, with their equations.

use super::group::{Group, Recursion};
use super::limit::LEAN_FOLLOW;
use super::output::{GIVENS, Output, numbered};
use crate::export::target::Target;
use crate::signature::{Body, Function};

impl Output<'_> {
    /// A group that terminates.
    pub fn functions(&mut self, functions: &[Function]) {
        let group = Group::new(self.terms.env, self.signature.program(), functions);
        for (place, function) in functions.iter().enumerate() {
            let is_partial = group.leaves_of(place).any(|(_, leaf)| leaf.value.is_none());
            if is_partial && matches!(function.body, Body::Cases(_)) {
                let (name, ty) = (self.name(function.constant), self.type_of(function.constant));
                self.given(&format!("{name}'missing"), &ty, false);
            }
        }
        let is_lean = self.target == Target::Lean;
        let (is_limit, needs_measures) = match group.recursion {
            Recursion::None | Recursion::Structural(_) => {
                (false, !is_lean && functions[0].induction.is_some())
            }
            Recursion::Measured => (!is_lean || group.splits_after_a_call(self.terms.env), true),
            Recursion::Proved => (true, false),
        };
        let comparison = if needs_measures { self.prepare_measures(&group) } else { String::new() };
        functions.iter().for_each(|function| self.note_name(function.constant));
        match is_limit {
            true => self.define_as_limits(&group),
            false => self.define_directly(&group, &comparison),
        }
        match group.recursion {
            Recursion::Proved => {
                functions.iter().flat_map(|it| it.induction).for_each(|rule| self.as_written(rule))
            }
            _ => self.inductions(&group, &comparison),
        }
        if is_limit {
            self.unfold_limits(&group);
        }
        for function in functions {
            let name = self.name(function.constant);
            let unfolding = match self.target {
                Target::Lean if is_limit => format!("(rw [{name}'unfold]; unfold {name}'body)"),
                Target::Lean => format!("rw [{name}.eq_def]"),
                Target::Coq if is_limit => format!("rewrite {name}'unfold; unfold {name}'body"),
                Target::Coq if group.recursion == Recursion::None => format!("unfold {name}"),
                Target::Coq => format!("rewrite {name}'unfold"),
            };
            self.equations(function, &unfolding);
            self.unfoldings.insert(function.constant, unfolding);
        }
    }

    fn define_directly(&mut self, group: &Group, comparison: &str) {
        let (mut names, mut members, mut lemmas) = (Vec::new(), Vec::new(), Vec::new());
        for (place, function) in group.functions.iter().enumerate() {
            let name = self.name(function.constant);
            self.scoped(|output| {
                let binders = output.binders(&function.parameters);
                let (result, body) =
                    (output.terms.show(function.result), output.body(group, place));
                match (output.target, &group.recursion) {
                    (Target::Lean, _) => {
                        let termination = output.termination(group, place, comparison);
                        members.push(format!(
                            "def {name}{GIVENS}{binders} : {result} :=\n  {body}{termination}"
                        ));
                    }
                    (Target::Coq, Recursion::Structural(places)) => {
                        let descended = output.name(function.parameters[places[place]]);
                        members.push(format!(
                            "{name}{binders} {{struct {descended}}} : {result} :=\n  {body}"
                        ));
                        let arguments = output.arguments(&function.parameters);
                        let equation =
                            output.for_all(&binders, &format!("{name}{arguments} =\n  {body}"));
                        let proof = format!("intros{arguments}; destruct {descended}; reflexivity");
                        lemmas.push((format!("{name}'unfold"), equation, proof));
                    }
                    (Target::Coq, _) => {
                        output.definition(&name, &format!("{binders} : {result}"), &body)
                    }
                }
            });
            names.push(name);
        }
        if !members.is_empty() {
            self.declare(&names, &self.together("Fixpoint", &members));
        }
        for (name, equation, proof) in lemmas {
            self.theorem_by_tactics(&name, &equation, &proof);
        }
    }

    fn equations(&mut self, function: &Function, unfolding: &str) {
        let variables = numbered("a", function.parameters.len());
        let proof = match (&function.body, self.target) {
            (Body::Cases(_), Target::Lean) => format!("intros; {unfolding} <;> {LEAN_FOLLOW}"),
            (Body::Cases(_), Target::Coq) => format!("intros; {unfolding}; Cases.follow"),
            (Body::Test { .. }, Target::Lean) => {
                let start = if variables.is_empty() {
                    String::new()
                } else {
                    format!("intro{variables}; ")
                };
                format!(
                    "{start}{unfolding}; split <;> intro h' <;> first | assumption | contradiction | rfl"
                )
            }
            (Body::Test { .. }, Target::Coq) => {
                let start = if variables.is_empty() {
                    String::new()
                } else {
                    format!("intros{variables}; ")
                };
                format!(
                    "{start}{unfolding}; destruct (decide' _); intro; first [assumption | reflexivity | contradiction | discriminate]"
                )
            }
        };
        function.rules.iter().for_each(|&rule| self.rule(rule, &proof));
    }
}
