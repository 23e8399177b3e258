//! A function's decision tree as nested matches, or as the case analyses of a proof.

use peano_kernel::{Node, Term};

use super::group::{Group, Recursion, is_constant};
use super::output::Output;
use crate::elaborate::Leaf;
use crate::export::target::Target;
use crate::signature::{Arm, Body, CaseTree, Function};
use crate::tactic::Terms;

pub const COQ_CLASSICAL: &str = "\
Require ClassicalDescription.
Notation decide' := ClassicalDescription.excluded_middle_informative.
";

/// Each proves an equation between decision trees, by following them to their leaves.
pub const LEAN_FOLLOW: &str =
    "first | (simp only [*]; done) | (repeat' split) <;> first | grind | simp_all";
pub const COQ_FOLLOW: &str = "Cases.follow";

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Matches,
    /// In Lean, with what a guard found as a hypothesis if the size of its term has a bound.
    MatchesForSizes,
    /// What the guards above a leaf found is `fact'1`, `fact'2` and so on. Coq's are tactics.
    Proof,
}

/// What is known on the way down.
#[derive(Clone, Default)]
struct Path {
    depth: usize,
    facts: usize,
    /// The parts of the argument that a Coq fixpoint descends, each after what it was found to be.
    /// Coq sees that a call takes a part only if the call names it.
    parts: Vec<(Term, Term)>,
    descended: Option<Term>,
}

/// Gives the text of a leaf, from its number in the group.
type AtLeaf<'w, 'a> = &'w mut dyn FnMut(&mut Output<'a>, usize, &Leaf) -> String;

struct Walk<'w, 'a> {
    style: Style,
    leaves: std::vec::IntoIter<(usize, &'w Leaf)>,
    /// For the leaves of a proof, and those without a value.
    at_leaf: AtLeaf<'w, 'a>,
}

impl<'a> Output<'a> {
    /// The parameters, which it names, and the type of the result.
    pub fn header(&mut self, function: &Function) -> String {
        format!("{} : {}", self.binders(&function.parameters), self.terms.show(function.result))
    }

    /// The value of a function whose parameters have names.
    pub fn body(&mut self, group: &Group, place: usize) -> String {
        let function = &group.functions[place];
        let tree = match function.body {
            Body::Cases(ref tree) => tree,
            Body::Test { value, proposition } => return self.test(value, proposition),
        };
        let (style, descended) = match (&group.recursion, self.target) {
            (Recursion::Measured, Target::Lean) if !group.splits_after_a_call(self.terms.env) => {
                (Style::MatchesForSizes, None)
            }
            (Recursion::Structural(places), Target::Coq) => {
                (Style::Matches, Some(function.parameters[places[place]]))
            }
            _ => (Style::Matches, None),
        };
        let name = self.name(function.constant);
        let at_leaf = &mut |output: &mut Self, _, leaf: &Leaf| {
            format!("{name}'missing{}", output.arguments(&leaf.situation.arguments))
        };
        let mut walk =
            Walk { style, leaves: group.leaves_of(place).collect::<Vec<_>>().into_iter(), at_leaf };
        self.node(&mut walk, tree, &Path { descended, ..Path::default() })
    }

    /// A proof that splits as the function does, whose parameters have names.
    pub fn by_leaves(
        &mut self,
        group: &Group,
        place: usize,
        mut at_leaf: impl FnMut(&mut Self, usize, &Leaf) -> String,
    ) -> String {
        let tree = match &group.functions[place].body {
            Body::Cases(tree) => tree,
            Body::Test { .. } => &CaseTree::Missing,
        };
        let leaves = group.leaves_of(place).collect::<Vec<_>>().into_iter();
        let mut walk = Walk { style: Style::Proof, leaves, at_leaf: &mut at_leaf };
        self.node(&mut walk, tree, &Path::default())
    }

    fn test(&mut self, value: Term, proposition: Term) -> String {
        let (datatype, _) = self.signature.program().constructor(value).expect("a test gives one");
        let other = datatype.constructors.iter().find(|each| each.constant != value);
        let (yes, no) = (self.name(value), self.name(other.expect("it has two").constant));
        self.support.extend(self.pick(None, Some(COQ_CLASSICAL)));
        let condition = match self.target {
            Target::Lean => self.terms.show(proposition),
            Target::Coq => format!("decide' {}", self.terms.show_argument(proposition)),
        };
        format!("if {condition} then {yes} else {no}")
    }

    fn node(&mut self, walk: &mut Walk<'_, 'a>, tree: &CaseTree, path: &Path) -> String {
        if let CaseTree::Split { on, arms } = tree {
            return self.split(walk, *on, arms, path);
        }
        let (number, leaf) = walk.leaves.next().expect("each leaf is listed");
        match leaf.value.filter(|_| walk.style != Style::Proof) {
            Some(value) => self.with_parts_named(value, path),
            None => (walk.at_leaf)(self, number, leaf),
        }
    }

    fn with_parts_named(&mut self, term: Term, path: &Path) -> String {
        let env = &mut *self.terms.env;
        let parts = path.parts.iter().copied().filter(|&(value, _)| !is_constant(env, value));
        let term = env.substitute(term, &parts.collect::<Vec<_>>());
        self.terms.show(term)
    }

    fn split(&mut self, walk: &mut Walk<'_, 'a>, on: Term, arms: &[Arm], path: &Path) -> String {
        let is_guard = !matches!(self.terms.env.node(on), Node::Local(..));
        let function = self.signature.program().function(self.terms.env.head(on));
        let is_bounded = function.is_some_and(|function| !function.bounds.is_empty());
        let fact = match walk.style {
            Style::Matches => false,
            Style::MatchesForSizes => is_bounded,
            Style::Proof => is_guard,
        };
        let fact = fact.then(|| format!("fact'{}", path.facts + 1));
        let subject = self.with_parts_named(on, path);
        let arm = |arm: &Arm| {
            self.scoped(|output| {
                let named = arm.fields.iter().map(|&field| output.terms.name_local(field));
                let fields: String = named.map(|name| format!(" {name}")).collect();
                let below = output.below(path, on, arm, is_guard);
                (output.name(arm.constructor), fields, output.node(walk, &arm.tree, &below))
            })
        };
        let arms: Vec<_> = arms.iter().map(arm).collect();
        let line = format!("\n{}", "  ".repeat(path.depth + 1));
        if (walk.style, self.target) == (Style::Proof, Target::Coq) {
            return coq_cases(&subject, fact.as_deref(), &arms, &line);
        }
        let label = fact.map(|name| format!("{name} : ")).unwrap_or_default();
        let start = if path.depth == 0 { "" } else { &line };
        let mut text = format!("{start}match {label}{subject} with");
        for (constructor, fields, below) in arms {
            let blank = if below.starts_with('\n') { "" } else { " " };
            text += &format!("{line}| {constructor}{fields} =>{blank}{below}");
        }
        self.pick(text.clone(), format!("{text}{line}end"))
    }

    fn below(&mut self, path: &Path, on: Term, arm: &Arm, is_guard: bool) -> Path {
        let mut below = Path { depth: path.depth + 1, ..path.clone() };
        below.facts += usize::from(is_guard);
        let env = &mut *self.terms.env;
        let value = env.apps(arm.constructor, &arm.fields);
        let is_part = path.parts.iter().any(|&(_, part)| part == on);
        if is_part || path.descended == Some(on) {
            for (known, _) in &mut below.parts {
                *known = env.substitute(*known, &[(on, value)]);
            }
            below.parts.extend(arm.fields.iter().map(|&field| (field, field)));
        }
        below
    }
}

/// Each arm is its constructor, the names of its fields and its proof.
fn coq_cases(
    subject: &str,
    fact: Option<&str>,
    arms: &[(String, String, String)],
    line: &str,
) -> String {
    let proofs = arms.iter().map(|(_, fields, proof)| match fact {
        Some(fact) => format!("intros{fields} {fact}; {proof}"),
        None => proof.clone(),
    });
    let proofs = proofs.collect::<Vec<_>>().join(&format!("{line}| "));
    let fields: Vec<&str> = arms.iter().map(|(_, fields, _)| fields.trim()).collect();
    match fact {
        Some(_) => format!("case_eq ({subject});{line}[ {proofs} ]"),
        None => format!("destruct {subject} as [{}];{line}[ {proofs} ]", fields.join(" | ")),
    }
}
