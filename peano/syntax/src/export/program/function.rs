//! Functions as definitions, with their equations.

use super::group::{Group, Recursion};
use super::output::{GIVENS, Output, numbered};
use super::tree::{COQ_FOLLOW, LEAN_FOLLOW};
use crate::export::target::Target;
use crate::signature::{Body, Function};

/// Each proves either direction of a test's `iff`, once the test is unfolded.
const LEAN_DECIDE: &str = "split <;> intro h' <;> first | assumption | contradiction | rfl";
const COQ_DECIDE: &str =
    "destruct (decide' _); intro; first [assumption | reflexivity | contradiction | discriminate]";

impl Output<'_> {
    /// A group that terminates.
    pub fn functions(&mut self, functions: &[Function]) {
        let group = Group::new(self.terms.env, self.signature.program(), functions);
        for (place, function) in functions.iter().enumerate() {
            let is_partial = group.leaves_of(place).any(|(_, leaf)| leaf.value.is_none());
            if is_partial && matches!(function.body, Body::Cases(_)) {
                self.missing_values(function);
            }
        }
        let is_coq = self.target == Target::Coq;
        let (is_limit, needs_measures) = match group.recursion {
            Recursion::None | Recursion::Structural(_) => {
                (false, is_coq && functions[0].induction.is_some())
            }
            Recursion::Measured => (is_coq || group.splits_after_a_call(self.terms.env), true),
            Recursion::Proved => (true, false),
        };
        let comparison = if needs_measures { self.prepare_measures(&group) } else { String::new() };
        functions.iter().for_each(|function| self.note_name(function.constant));
        match (is_limit, &group.recursion, self.target) {
            (true, ..) => self.define_as_limits(&group),
            (_, _, Target::Lean) => self.define_in_lean(&group, &comparison),
            (_, Recursion::Structural(places), _) => self.define_as_fixpoints(&group, places),
            _ => (0..functions.len()).for_each(|place| self.define_plainly(&group, place)),
        }
        if group.recursion == Recursion::Proved {
            functions.iter().flat_map(|it| it.induction).for_each(|rule| self.as_written(rule));
        } else {
            self.inductions(&group, &comparison);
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

    /// A parameter of an empty type would make theorems vacuous, so the target is shown a member.
    fn missing_values(&mut self, function: &Function) {
        let (name, ty) = (self.name(function.constant), self.type_of(function.constant));
        let member = self.any_like(function).unwrap_or_else(|| "_".to_owned());
        self.definition(&format!("{name}'possible"), &format!(" : {ty}"), &member);
        self.given(&format!("{name}'missing"), &ty, false);
    }

    fn define_in_lean(&mut self, group: &Group, comparison: &str) {
        let (mut names, mut members) = (Vec::new(), Vec::new());
        for (place, function) in group.functions.iter().enumerate() {
            self.scoped(|output| {
                let (name, header) = (output.name(function.constant), output.header(function));
                let body =
                    output.body(group, place) + &output.termination(group, place, comparison);
                members.push(format!("def {name}{GIVENS}{header} :=\n  {body}"));
                names.push(name);
            });
        }
        self.declare(&names, &self.together("", &members));
    }

    fn define_plainly(&mut self, group: &Group, place: usize) {
        let function = &group.functions[place];
        self.scoped(|output| {
            let (header, body) = (output.header(function), output.body(group, place));
            output.definition(&output.name(function.constant), &header, &body);
        });
    }

    /// In Coq, each with the lemma that it is its body.
    fn define_as_fixpoints(&mut self, group: &Group, places: &[usize]) {
        let (mut names, mut members, mut lemmas) = (Vec::new(), Vec::new(), Vec::new());
        for (place, function) in group.functions.iter().enumerate() {
            self.scoped(|output| {
                let name = output.name(function.constant);
                let binders = output.binders(&function.parameters);
                let arguments = output.arguments(&function.parameters);
                let descended = output.name(function.parameters[places[place]]);
                let (ty, body) = (output.terms.show(function.result), output.body(group, place));
                members.push(format!("{name}{binders} {{struct {descended}}} : {ty} :=\n  {body}"));
                let equation = format!("forall{binders}, {name}{arguments} =\n  {body}");
                let proof = format!("intros{arguments}; destruct {descended}; reflexivity");
                lemmas.push((format!("{name}'unfold"), equation, proof));
                names.push(name);
            });
        }
        self.declare(&names, &self.together("Fixpoint", &members));
        for (name, equation, proof) in lemmas {
            self.theorem_by_tactics(&name, &equation, &proof);
        }
    }

    fn equations(&mut self, function: &Function, unfolding: &str) {
        let (then, follow, decide) =
            self.pick((" <;>", LEAN_FOLLOW, LEAN_DECIDE), (";", COQ_FOLLOW, COQ_DECIDE));
        let proof = match (&function.body, function.parameters.len()) {
            (Body::Cases(_), _) => format!("intros; {unfolding}{then} {follow}"),
            (Body::Test { .. }, 0) => format!("{unfolding}; {decide}"),
            (_, arity) => format!("intros{}; {unfolding}; {decide}", numbered("a", arity)),
        };
        function.rules.iter().for_each(|&rule| self.rule(rule, &proof));
    }
}
