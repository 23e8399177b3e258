//! Functions whose recursion the target cannot follow by itself.
//!
//! `f'body` is the definition with the calls left open, `f'within n` unfolds it `n` times, and `f` is
//! the value at which those settle. Induction along the recursion shows that they do settle, and that
//! `f` is then its own body. It needs no more than the principle, and suits nested and mutual calls.

use peano_kernel::{Env, Node, Term};

use super::group::{Group, variables};
use super::output::{GIVENS, Output, lambda, numbered};
use super::tree::COQ_CLASSICAL;
use crate::export::target::Target;
use crate::signature::Function;

pub const LEAN_SUPPORT: &str = include_str!("limit.lean");
pub const COQ_SUPPORT: &str = include_str!("limit.v");

impl Output<'_> {
    pub fn define_as_limits(&mut self, group: &Group) {
        self.support.extend(self.pick(vec![LEAN_SUPPORT], vec![COQ_CLASSICAL, COQ_SUPPORT]));
        let names = self.names_of(group);
        let types: Vec<String> =
            group.functions.iter().map(|it| self.type_of(it.constant)).collect();
        let open: String =
            names.iter().zip(&types).map(|(name, ty)| format!(" ({name} : {ty})")).collect();
        let mut members = Vec::new();
        for ((place, function), name) in group.functions.iter().enumerate().zip(&names) {
            self.scoped(|output| {
                let (header, body) = (output.header(function), output.body(group, place));
                output.definition(&format!("{name}'body"), &format!("{open}{header}"), &body);
            });
            let (seed, ty, earlier) = (self.seed(function), &types[place], within(&names));
            members.push(match self.target {
                Target::Lean => format!(
                    "def {name}'within{GIVENS} (n' : _root_.Nat) : {ty} :=\n  match n' with\n  \
                     | 0 => {seed}\n  | n' + 1 => {name}'body{earlier}"
                ),
                Target::Coq => format!(
                    "{name}'within (n' : Datatypes.nat) {{struct n'}} : {ty} :=\n  match n' with\n  \
                     | 0 => {seed}\n  | Datatypes.S n' => {name}'body{earlier}\n  end"
                ),
            });
        }
        let declared: Vec<String> = names.iter().map(|name| format!("{name}'within")).collect();
        self.declare(&declared, &self.together("Fixpoint", &members));
        for (function, name) in group.functions.iter().zip(&names) {
            self.scoped(|output| {
                let (header, arguments) =
                    (output.header(function), output.arguments(&function.parameters));
                output.definition(
                    name,
                    &header,
                    &format!("limit' (fun n' => {name}'within n'{arguments})"),
                );
            });
        }
    }

    /// The parameters, which it names, and the type of the result.
    pub fn header(&mut self, function: &Function) -> String {
        format!("{} : {}", self.binders(&function.parameters), self.terms.show(function.result))
    }

    /// Proves that each function is its body. The induction principles are known.
    pub fn unfold_limits(&mut self, group: &Group) {
        let names = self.names_of(group);
        let (all, earlier) =
            (names.iter().map(|name| format!(" {name}")).collect::<String>(), within(&names));
        let (and, to) = self.pick(("∧", "→"), ("/\\", "->"));
        let (mut motives, mut equations) = (String::new(), Vec::new());
        for (function, name) in group.functions.iter().zip(&names) {
            self.scoped(|output| {
                let (binders, arguments) = (output.binders(&function.parameters), output.arguments(&function.parameters));
                let (body, stage) = (format!("{name}'body{all}{arguments}"), format!("{name}'within n'{arguments}"));
                let equation = format!("{name}{arguments} = {body}");
                let settles = format!("Eventually' (fun n' => {stage} = {name}{arguments}) {and} {equation}");
                let step = format!("Eventually' (fun n' => {name}'body{earlier}{arguments} = {body}) {to} {settles}");
                let proof = lambda(&binders, &format!("settles' (fun n' => {stage}) ({body})"));
                output.theorem_by_term(&format!("{name}'settles"), &output.for_all(&binders, &step), &proof);
                motives += &format!(" {}", lambda(&binders, &settles));
                equations.push(output.for_all(&binders, &equation));
            });
        }
        let cases = self.settling_cases(group, &names);
        for ((function, name), equation) in group.functions.iter().zip(&names).zip(equations) {
            let induction = self.name(function.induction.expect("it is recursive"));
            let (arguments, holes) = (
                numbered("a", function.parameters.len()),
                self.pick(" ?_", " _").repeat(group.leaves.len()),
            );
            let second = self.pick("_root_.And.right", "Logic.proj2");
            let proof =
                lambda(&arguments, &format!("{second} ({induction}{motives}{holes}{arguments})"));
            self.theorem_by_tactics(
                &format!("{name}'unfold"),
                &equation,
                &format!("refine {proof}{cases}"),
            );
        }
    }

    /// At each leaf: once its calls have settled, the body's value no longer changes.
    fn settling_cases(&mut self, group: &Group, names: &[String]) -> String {
        let mut text = self.pick("", ";\n  [ ").to_owned();
        for (number, leaf) in group.leaves.iter().enumerate() {
            let name = &names[leaf.function];
            let inputs = variables(self.terms.env, leaf).len() + leaf.situation.facts.len();
            let (inputs, calls) = (numbered("x", inputs), numbered("ih", leaf.calls.len()));
            let innermost = format!("always' {}", self.pick("?_", "_"));
            let waited = (1..=leaf.calls.len())
                .fold(innermost, |rest, call| format!("after' ih'{call} ({rest})"));
            let step =
                format!("{name}'settles{} ({waited})", " _".repeat(leaf.situation.arguments.len()));
            let step = lambda(&(inputs + &calls), &step);
            text += &match self.target {
                Target::Lean => {
                    let clear =
                        if calls.is_empty() { String::new() } else { format!("clear{calls}; ") };
                    format!("\n  · refine {step}; {clear}intros; unfold {name}'body; {LEAN_FOLLOW}")
                }
                Target::Coq => {
                    let bar = if number == 0 { "" } else { "\n  | " };
                    format!("{bar}refine {step}; intros; unfold {name}'body")
                }
            };
        }
        text + self.pick("", " ]; Cases.follow")
    }

    fn names_of(&self, group: &Group) -> Vec<String> {
        group.functions.iter().map(|function| self.name(function.constant)).collect()
    }

    /// Any function of this type, to start from. No value of the limit depends on it.
    fn seed(&mut self, function: &Function) -> String {
        let ty = self.signature.declaration_of(function.constant).expect("it is declared").ty;
        if let Some(member) = self.member(ty, function.declarations.start, &mut Vec::new()) {
            return self.terms.show(member);
        }
        let (name, ty) = (format!("{}'seed", self.name(function.constant)), self.terms.show(ty));
        self.given(&name, &ty, false);
        name
    }

    /// A value of `ty` from the first `count` declarations, with no part of a type in `open`.
    fn member(&mut self, ty: Term, count: usize, open: &mut Vec<Term>) -> Option<Term> {
        let (signature, env) = (self.signature, &mut *self.terms.env);
        if ty == Env::PROP {
            let anything = env.bound(0);
            return Some(env.pi(Env::PROP, anything));
        }
        if let Node::Pi(domain, result) = env.node(ty) {
            let value = self.member(result, count, open)?;
            return Some(self.terms.env.lam(domain, value));
        }
        let is_earlier =
            |&constant: &Term| signature.place_of(constant).is_some_and(|at| at < count);
        if let Some(constant) = signature.constant_of_type(ty).filter(is_earlier) {
            return Some(constant);
        }
        let datatype = signature.program().datatype(ty).filter(|_| !open.contains(&ty))?;
        open.push(ty);
        let found = datatype.constructors.iter().find_map(|constructor| {
            let fields = constructor.fields.iter().map(|&field| self.member(field, count, open));
            let fields = fields.collect::<Option<Vec<_>>>()?;
            Some(self.terms.env.apps(constructor.constant, &fields))
        });
        open.pop();
        found
    }
}

/// Proves an equation between decision trees by following them to their leaves.
pub const LEAN_FOLLOW: &str =
    "first | (simp only [*]; done) | (repeat' split) <;> first | grind | simp_all";

fn within(names: &[String]) -> String {
    names.iter().map(|name| format!(" ({name}'within n')")).collect()
}
