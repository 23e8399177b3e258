//! Functions whose recursion the target cannot follow by itself.
//!
//! `f'body` is the definition with its calls left open, `f'within n` unfolds it `n` times, and `f`
//! is the value at which those settle. Induction along the recursion shows that they do settle, and
//! that `f` is then its own body. This needs only the principle, and suits nested and mutual calls.

use super::group::{Group, variables};
use super::output::{GIVENS, Output, lambda, numbered};
use super::tree::{COQ_CLASSICAL, COQ_FOLLOW, LEAN_FOLLOW};
use crate::elaborate::Leaf;
use crate::export::target::Target;
use crate::signature::Function;

pub const LEAN_SUPPORT: &str = include_str!("limit.lean");
pub const COQ_SUPPORT: &str = include_str!("limit.v");

impl Output<'_> {
    pub fn define_as_limits(&mut self, group: &Group) {
        self.support.extend(self.pick(vec![LEAN_SUPPORT], vec![COQ_CLASSICAL, COQ_SUPPORT]));
        let (names, mut open) = (self.names_of(group), String::new());
        for (function, name) in group.functions.iter().zip(&names) {
            open += &format!(" ({name} : {})", self.type_of(function.constant));
        }
        for (place, name) in names.iter().enumerate() {
            self.scoped(|output| {
                let header = open.clone() + &output.header(&group.functions[place]);
                let body = output.body(group, place);
                output.definition(&format!("{name}'body"), &header, &body);
            });
        }
        let stages: Vec<String> =
            group.functions.iter().map(|it| self.stages(it, &names)).collect();
        let declared: Vec<String> = names.iter().map(|name| format!("{name}'within")).collect();
        self.declare(&declared, &self.together("Fixpoint", &stages));
        for (function, name) in group.functions.iter().zip(&names) {
            self.scoped(|output| {
                let header = output.header(function);
                let stage = format!("{name}'within n'{}", output.arguments(&function.parameters));
                output.definition(name, &header, &format!("limit' (fun n' => {stage})"));
            });
        }
    }

    fn stages(&mut self, function: &Function, names: &[String]) -> String {
        let (name, ty) = (self.name(function.constant), self.type_of(function.constant));
        // No value of the limit depends on where it starts.
        let seed = self.any_like(function).unwrap_or_else(|| {
            let seed = format!("{name}'seed");
            self.given(&seed, &ty, false);
            seed
        });
        let next = format!("{name}'body{}", stages_of(names));
        match self.target {
            Target::Lean => format!(
                "def {name}'within{GIVENS} (n' : _root_.Nat) : {ty} :=\n  match n' with\n  \
                 | 0 => {seed}\n  | n' + 1 => {next}"
            ),
            Target::Coq => format!(
                "{name}'within (n' : Datatypes.nat) {{struct n'}} : {ty} :=\n  match n' with\n  \
                 | 0 => {seed}\n  | Datatypes.S n' => {next}\n  end"
            ),
        }
    }

    /// Proves that each function is its body. The induction principles are known.
    pub fn unfold_limits(&mut self, group: &Group) {
        let names = self.names_of(group);
        let claims = group.functions.iter().map(|it| self.scoped(|own| own.settling(it, &names)));
        let (motives, equations): (Vec<String>, Vec<String>) = claims.unzip();
        let cases = group.leaves.iter().map(|leaf| self.settling_at(leaf, &names[leaf.function]));
        let cases: Vec<String> = cases.collect();
        let (second, hole, cases) = match self.target {
            Target::Lean => ("_root_.And.right", " ?_", format!("\n  · {}", cases.join("\n  · "))),
            Target::Coq => ("Logic.proj2", " _", format!(";\n  [ {} ]", cases.join("\n  | "))),
        };
        let inputs = motives.join(" ") + &hole.repeat(group.leaves.len());
        for ((function, name), equation) in group.functions.iter().zip(&names).zip(equations) {
            let induction = self.name(function.induction.expect("it is recursive"));
            let arguments = numbered("a", function.parameters.len());
            let proof = lambda(&arguments, &format!("{second} ({induction} {inputs}{arguments})"));
            let proof = format!("refine {proof}{cases}");
            self.theorem_by_tactics(&format!("{name}'unfold"), &equation, &proof);
        }
    }

    /// Proves that the function settles where its body does. Gives the motive that says so, and the
    /// equation between the two.
    fn settling(&mut self, function: &Function, names: &[String]) -> (String, String) {
        let (name, binders) = (self.name(function.constant), self.binders(&function.parameters));
        let arguments = self.arguments(&function.parameters);
        let (and, implies) = self.pick(("∧", "→"), ("/\\", "->"));
        let call = format!("{name}{arguments}");
        let body = format!("{name}'body {}{arguments}", names.join(" "));
        let stage = format!("{name}'within n'{arguments}");
        let next = format!("{name}'body{}{arguments}", stages_of(names));
        let settles = format!("Eventually' (fun n' => {stage} = {call}) {and} {call} = {body}");
        let step = format!("Eventually' (fun n' => {next} = {body}) {implies} {settles}");
        let proof = lambda(&binders, &format!("settles' (fun n' => {stage}) ({body})"));
        self.theorem_by_term(&format!("{name}'settles"), &self.for_all(&binders, &step), &proof);
        (lambda(&binders, &settles), self.for_all(&binders, &format!("{call} = {body}")))
    }

    /// Once a leaf's calls have settled, the value of the body no longer changes.
    fn settling_at(&self, leaf: &Leaf, name: &str) -> String {
        let inputs = variables(self.terms.env, leaf).len() + leaf.situation.facts.len();
        let (inputs, calls) = (numbered("x", inputs), numbered("ih", leaf.calls.len()));
        let last = format!("always' {}", self.pick("?_", "_"));
        let after = |rest, call| format!("after' {call} ({rest})");
        let waited = calls.split_whitespace().fold(last, after);
        let arguments = " _".repeat(leaf.situation.arguments.len());
        let step = lambda(&(inputs + &calls), &format!("{name}'settles{arguments} ({waited})"));
        let clear = if calls.is_empty() { String::new() } else { format!("clear{calls}; ") };
        let follow = self.pick(LEAN_FOLLOW, COQ_FOLLOW);
        format!("refine {step}; {clear}intros; unfold {name}'body; {follow}")
    }

    fn names_of(&self, group: &Group) -> Vec<String> {
        group.functions.iter().map(|function| self.name(function.constant)).collect()
    }
}

fn stages_of(names: &[String]) -> String {
    names.iter().map(|name| format!(" ({name}'within n')")).collect()
}
