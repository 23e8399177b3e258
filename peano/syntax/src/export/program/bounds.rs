//! The tactic that compares measures, and the lemmas it needs: that a function's result is no
//! larger than one of its arguments. Each is proved when a recursion first needs it.

use peano_kernel::Term;
use rustc_hash::FxHashSet;

use super::group::Group;
use super::output::{Output, lambda};
use super::sizes::word;
use crate::elaborate::Leaf;
use crate::export::target::Target;
use crate::signature::{Function, Measure, Size};
use crate::tactic::Terms;

pub const COQ_SUPPORT: &str = include_str!("bounds.v");

/// Deep patterns and long lexicographic orders take more rounds than `grind` allows by default.
const LEAN_GRIND: &str = "grind (ematch := 200) (gen := 200) (splits := 200)";

/// The sizes and the bounds that a comparison may use, by name.
#[derive(Default)]
struct Known {
    sizes: Vec<String>,
    bounds: Vec<String>,
}

impl Output<'_> {
    /// Writes what it takes to compare the measures of the group's calls, and gives the tactic.
    pub fn prepare_measures(&mut self, group: &Group) -> String {
        let mut known = Known::default();
        for measure in group.measures {
            let Measure::Sum(size, places) = measure else { continue };
            for (function, places) in group.functions.iter().zip(places) {
                for &place in places {
                    let sort = self.terms.env.type_of_local(function.parameters[place]);
                    self.require_size(*size, sort, &mut known.sizes);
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
            // `grind` finds the bounds, but a theorem gets the parameters only of what it names.
            let named = bounds.iter().map(|bound| format!(" /- {bound} -/"));
            return LEAN_GRIND.to_owned() + &named.collect::<String>();
        }
        self.support.insert(COQ_SUPPORT);
        let mut text: String = sizes.iter().map(|it| format!("Sizes.of_facts {it}; ")).collect();
        text.extend(bounds.iter().map(|bound| format!("{bound}'use; ")));
        text.extend((!sizes.is_empty()).then(|| format!("cbn [{}] in *; ", sizes.join(" "))));
        text + "Sizes.compare"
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
                self.require_size(size, sort, &mut known.sizes);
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
        self.require_size(size, function.result, &mut known.sizes);
        for leaf in &group.leaves {
            self.require_bounds(size, &group, leaf, leaf.value.into_iter().collect(), &mut known);
        }
        let (binders, arguments, bound) = self.scoped(|output| {
            let binders = output.binders(&function.parameters);
            let bound = output.size_of(size, function.result, function.parameters[place]);
            (binders, output.arguments(&function.parameters), bound)
        });
        let (constant, sized) =
            (self.name(function.constant), self.size_name(size, function.result));
        let claim = format!("{sized} ({constant}{arguments}) {} {bound}", self.pick("≤", "<="));
        let motive = lambda(&binders, &claim);
        let induction = function.induction.map(|it| format!("apply ({} {motive})", self.name(it)));
        let (then, split) = self.pick((" <;> ", "(repeat' split)"), ("; ", "Sizes.follow_cases"));
        let (unfolding, comparison) =
            (self.unfoldings[&function.constant].clone(), self.comparison(&known));
        let steps =
            induction.as_deref().into_iter().chain(["intros", &unfolding, split, &comparison]);
        let proof = steps.collect::<Vec<_>>().join(then);
        self.theorem_by_tactics(name, &self.for_all(&binders, &claim), &proof);
        self.offer_bound(name, &constant, &arguments);
    }

    /// Has comparisons use the bound on each call of the function that they meet.
    fn offer_bound(&mut self, name: &str, function: &str, arguments: &str) {
        let call = format!("context [{function}{}]", arguments.replace(' ', " ?"));
        let note = format!("Sizes.note ({name}{arguments})");
        let text = match self.target {
            Target::Lean => format!("grind_pattern {name} => {function}{arguments}"),
            Target::Coq => format!(
                "Ltac {name}'use := repeat match goal with\n  | |- {call} => {note}\n  \
                 | _ : {call} |- _ => {note}\n  end."
            ),
        };
        self.declare(&[format!("{name}'use")], &text);
    }
}
