//! The sizes that measures add up, the lemmas that bound them, and the tactic that compares them.
//! Each is written when a recursion first needs it.
//!
//! The target's size is one less than the elaborator's, so that no lemma need say it is positive.

use peano_kernel::Term;
use rustc_hash::FxHashSet;

use super::group::Group;
use super::output::{GIVENS, Output, lambda};
use crate::elaborate::Leaf;
use crate::export::target::Target;
use crate::signature::{Datatype, Function, Measure, Size};
use crate::tactic::Terms;

pub const COQ_SUPPORT: &str = include_str!("sizes.v");

/// Deep patterns and long lexicographic orders take more rounds than `grind` allows by default.
const LEAN_GRIND: &str = "grind (ematch := 200) (gen := 200) (splits := 200)";

/// The sizes and the bounds that a comparison may use, by name.
#[derive(Default)]
struct Known {
    sizes: Vec<String>,
    bounds: Vec<String>,
}

impl Output<'_> {
    /// The numbers that the measures give to a call.
    pub fn measures(&mut self, group: &Group, function: usize, arguments: &[Term]) -> Vec<String> {
        let parameters = &group.functions[function].parameters;
        let measure = |measure: &Measure| match measure {
            Measure::Rank(ranks) => ranks[function].to_string(),
            Measure::Sum(size, places) => {
                let sized = places[function].iter().map(|&place| {
                    let sort = self.terms.env.type_of_local(parameters[place]);
                    self.size_of(*size, sort, arguments[place])
                });
                total(sized.collect())
            }
        };
        group.measures.iter().map(measure).collect()
    }

    /// Writes what it takes to compare the measures of the group's calls, and gives the tactic.
    pub fn prepare_measures(&mut self, group: &Group) -> String {
        let mut known = Known::default();
        for measure in group.measures {
            let Measure::Sum(size, places) = measure else { continue };
            for (function, places) in group.functions.iter().zip(places) {
                for &place in places {
                    let sort = self.terms.env.type_of_local(function.parameters[place]);
                    self.require_size(*size, sort, &mut known);
                }
            }
            for leaf in &group.leaves {
                let arguments = leaf.calls.iter().flat_map(|call| {
                    places[call.function].iter().map(|&place| call.arguments[place])
                });
                self.require_bounds(*size, group, leaf, arguments.collect(), &mut known);
            }
        }
        self.comparison(&known)
    }

    fn comparison(&mut self, Known { sizes, bounds }: &Known) -> String {
        if self.target == Target::Lean {
            // Naming the bounds gives a theorem the parameters that they need.
            return format!(
                "{LEAN_GRIND}{}",
                bounds.iter().map(|it| format!(" /- {it} -/")).collect::<String>()
            );
        }
        self.support.insert(COQ_SUPPORT);
        let of_facts = sizes.iter().map(|size| format!("Sizes.of_facts {size}; "));
        let noted: String =
            of_facts.chain(bounds.iter().map(|bound| format!("{bound}'use; "))).collect();
        let unfolded = if sizes.is_empty() {
            String::new()
        } else {
            format!("cbn [{}] in *; ", sizes.join(" "))
        };
        format!("{noted}{unfolded}Sizes.compare")
    }

    fn size_name(&self, size: Size, sort: Term) -> String {
        format!("{}'{}", self.name(sort), word(size))
    }

    fn size_of(&mut self, size: Size, sort: Term, term: Term) -> String {
        format!("{} {}", self.size_name(size, sort), self.terms.show_argument(term))
    }

    /// Whether a field of type `ty` counts towards the size of a value of `datatype`.
    fn counts(&self, size: Size, datatype: &Datatype, ty: Term) -> bool {
        let other = self.signature.program().datatype(ty);
        other.is_some_and(|other| size == Size::Whole || other.group == datatype.group)
    }

    fn require_size(&mut self, size: Size, sort: Term, known: &mut Known) {
        let (program, name) = (self.signature.program(), self.size_name(size, sort));
        let Some(datatype) = program.datatype(sort).filter(|_| !known.sizes.contains(&name)) else {
            return;
        };
        let group = &program.datatypes()[datatype.group.clone()];
        let names: Vec<String> = group.iter().map(|each| self.size_name(size, each.sort)).collect();
        known.sizes.extend(names.iter().cloned());
        for &field in group.iter().flat_map(|each| &each.constructors).flat_map(|each| &each.fields)
        {
            if self.counts(size, datatype, field) {
                self.require_size(size, field, known);
            }
        }
        if !self.has(&name) {
            let members: Vec<String> =
                group.iter().map(|each| self.size_function(size, each)).collect();
            self.support.extend(self.pick(None, Some(COQ_SUPPORT)));
            self.declare(&names, &self.together("Fixpoint", &members));
        }
    }

    fn size_function(&mut self, size: Size, datatype: &Datatype) -> String {
        let (name, sort) = (self.size_name(size, datatype.sort), self.name(datatype.sort));
        let mut text = match self.target {
            Target::Lean => format!("@[grind] def {name}{GIVENS} : {sort} → _root_.Nat"),
            Target::Coq => {
                format!("{name} (a' : {sort}) {{struct a'}} : Datatypes.nat := match a' with")
            }
        };
        for constructor in &datatype.constructors {
            let (mut pattern, mut sized) = (self.name(constructor.constant), Vec::new());
            for (number, &field) in (1..).zip(&constructor.fields) {
                pattern += &format!(" a'{number}");
                if self.counts(size, datatype, field) {
                    sized.push(format!("{} a'{number}", self.size_name(size, field)));
                }
            }
            text += &format!("\n  | {pattern} => {}", total(sized));
        }
        text + self.pick("", "\n  end")
    }

    /// For the functions that decide the size of `terms`, or of what the leaf's guards found.
    fn require_bounds(
        &mut self,
        size: Size,
        group: &Group,
        leaf: &Leaf,
        mut terms: Vec<Term>,
        known: &mut Known,
    ) {
        let (program, mut seen) = (self.signature.program(), FxHashSet::default());
        let facts = leaf.situation.facts.iter();
        let is_bounded = |&term: &Term| {
            program.function(self.terms.env.head(term)).is_some_and(|it| !it.bounds.is_empty())
        };
        terms.extend(facts.map(|&(tested, _)| tested).filter(is_bounded));
        while let Some(term) = terms.pop() {
            if !seen.insert(term) {
                continue;
            }
            if let Ok(sort) = self.terms.env.infer(term) {
                self.require_size(size, sort, known);
            }
            let (head, arguments) = self.terms.env.spine(term);
            if let Some((datatype, constructor)) = program.constructor(head) {
                let fields = arguments.iter().zip(&constructor.fields);
                terms
                    .extend(fields.filter(|it| self.counts(size, datatype, *it.1)).map(|it| *it.0));
            }
            let Some(function) = program.function(head) else { continue };
            for &(_, place) in function.bounds.iter().filter(|bound| bound.0 == size) {
                terms.extend(arguments.get(place));
                if function.group != group.functions[0].group {
                    self.require_bound(function, size, place, known);
                }
            }
        }
    }

    fn require_bound(&mut self, function: &Function, size: Size, place: usize, known: &mut Known) {
        let name = format!("{}'{}'{}", self.name(function.constant), word(size), place + 1);
        if !self.has(&name) {
            self.prove_bound(&name, function, size, place);
        }
        if !known.bounds.contains(&name) {
            known.bounds.push(name);
        }
    }

    /// That the function's result is no larger than its argument at `place`.
    fn prove_bound(&mut self, name: &str, function: &Function, size: Size, place: usize) {
        let alone = std::slice::from_ref(function);
        let group = Group::new(self.terms.env, self.signature.program(), alone);
        let mut known = Known::default();
        self.require_size(size, function.result, &mut known);
        for leaf in &group.leaves {
            self.require_bounds(size, &group, leaf, leaf.value.into_iter().collect(), &mut known);
        }
        let (comparison, constant) = (self.comparison(&known), self.name(function.constant));
        self.scoped(|output| {
            let binders = output.binders(&function.parameters);
            let (arguments, sized) = (output.arguments(&function.parameters), output.size_name(size, function.result));
            let bound = output.size_of(size, function.result, function.parameters[place]);
            let claim = format!("{sized} ({constant}{arguments}) {} {bound}", output.pick("≤", "<="));
            let (then, split) = output.pick((" <;> ", "(repeat' split)"), ("; ", "Sizes.follow_cases"));
            let induction = function.induction.map(|rule| format!("apply ({} {})", output.name(rule), lambda(&binders, &claim)));
            let unfolding = output.unfoldings[&function.constant].clone();
            let steps = induction.into_iter().chain(["intros".into(), unfolding, split.into(), comparison]);
            let proof = steps.collect::<Vec<_>>().join(then);
            output.theorem_by_tactics(name, &output.for_all(&binders, &claim), &proof);
            let pattern = format!("{constant}{}", arguments.replace(' ', " ?"));
            let note = format!("Sizes.note ({name}{arguments})");
            let text = match output.target {
                Target::Lean => format!("grind_pattern {name} => {constant}{arguments}"),
                Target::Coq => format!(
                    "Ltac {name}'use := repeat match goal with\n  | |- context [{pattern}] => {note}\n  \
                     | _ : context [{pattern}] |- _ => {note}\n  end."
                ),
            };
            output.declare(&[format!("{name}'use")], &text);
        });
    }
}

fn word(size: Size) -> &'static str {
    if size == Size::Spine { "spine" } else { "size" }
}

/// The sum of the elaborator's sizes, from the target's.
fn total(mut sizes: Vec<String>) -> String {
    sizes.push(sizes.len().to_string());
    sizes.join(" + ")
}
