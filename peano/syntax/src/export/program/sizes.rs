//! The sizes that measures add up. Each is defined when a recursion first needs it.
//!
//! The target's size is one less than the elaborator's, so that no lemma need say it is positive.

use peano_kernel::Term;

use super::group::Group;
use super::output::{GIVENS, Output};
use crate::export::target::Target;
use crate::signature::{Datatype, Measure, Size};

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

    pub fn size_name(&self, size: Size, sort: Term) -> String {
        format!("{}'{}", self.name(sort), word(size))
    }

    pub fn size_of(&mut self, size: Size, sort: Term, term: Term) -> String {
        format!("{} {}", self.size_name(size, sort), self.terms.show_argument(term))
    }

    /// Whether a field of type `ty` counts towards the size of a value of `datatype`.
    pub fn counts(&self, size: Size, datatype: &Datatype, ty: Term) -> bool {
        let other = self.signature.program().datatype(ty);
        other.is_some_and(|other| size == Size::Whole || other.group == datatype.group)
    }

    /// Adds the names of the sizes that it rests on to `known`.
    pub fn require_size(&mut self, size: Size, sort: Term, known: &mut Vec<String>) {
        let (program, name) = (self.signature.program(), self.size_name(size, sort));
        let Some(datatype) = program.datatype(sort).filter(|_| !known.contains(&name)) else {
            return;
        };
        let group = &program.datatypes()[datatype.group.clone()];
        let names: Vec<String> = group.iter().map(|each| self.size_name(size, each.sort)).collect();
        known.extend(names.iter().cloned());
        for &field in group.iter().flat_map(|each| &each.constructors).flat_map(|each| &each.fields)
        {
            if self.counts(size, datatype, field) {
                self.require_size(size, field, known);
            }
        }
        if !self.has(&name) {
            let members: Vec<String> =
                group.iter().map(|each| self.size_function(size, each)).collect();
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
}

pub fn word(size: Size) -> &'static str {
    if size == Size::Spine { "spine" } else { "size" }
}

/// The sum of the elaborator's sizes, from the target's.
fn total(mut sizes: Vec<String>) -> String {
    sizes.push(sizes.len().to_string());
    sizes.join(" + ")
}
