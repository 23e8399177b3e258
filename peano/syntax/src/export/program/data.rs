//! Datatypes as inductive types, with their rules.

use super::output::{GIVENS, Output, numbered};
use crate::export::target::Target;
use crate::signature::Datatype;

impl Output<'_> {
    pub fn datatypes(&mut self, group: &[Datatype]) {
        let declarations = &self.signature.declarations()[group[0].declarations.clone()];
        let (rules, constants): (Vec<_>, Vec<_>) = declarations.iter().partition(|d| d.is_proof);
        constants.iter().for_each(|each| self.note_name(each.constant));
        let members: Vec<String> = group.iter().map(|datatype| self.inductive(datatype)).collect();
        let names: Vec<String> = constants.iter().map(|each| self.name(each.constant)).collect();
        self.declare(&names, &self.together("Inductive", &members));
        match self.target {
            Target::Lean => group.iter().for_each(|datatype| self.open_constructors(datatype)),
            Target::Coq => self.scheme(group),
        }
        for rule in rules.iter().map(|rule| rule.constant) {
            let proof = match group.iter().find(|each| [each.induction, each.cases].contains(&rule))
            {
                Some(datatype) if rule == datatype.induction => self.by_recursor(group, datatype),
                Some(datatype) => self.by_constructor(datatype),
                None => self.pick("intros; cases ‹_ = _› <;> rfl", "intros; congruence").into(),
            };
            self.rule(rule, &proof);
        }
    }

    fn inductive(&mut self, Datatype { sort, constructors, .. }: &Datatype) -> String {
        let name = self.name(*sort);
        // Asked for a `Type`, Coq would put a type with one value into `Prop`.
        let is_small = constructors.iter().all(|each| each.fields.is_empty());
        let mut text = match self.target {
            Target::Lean => format!("inductive {name}{GIVENS} : Type where"),
            Target::Coq => format!("{name} : {} :=", if is_small { "Set" } else { "Type" }),
        };
        for constant in constructors.iter().map(|each| each.constant) {
            text += &format!("\n  | {} : {}", self.name(constant), self.type_of(constant));
        }
        text
    }

    fn open_constructors(&mut self, Datatype { sort, constructors, .. }: &Datatype) {
        let names: Vec<String> = constructors.iter().map(|each| self.name(each.constant)).collect();
        self.text += &format!("export {} ({})\n", self.name(*sort), names.join(" "));
    }

    fn scheme(&mut self, group: &[Datatype]) {
        let names = group.iter().map(|datatype| self.name(datatype.sort));
        let members = names.map(|name| format!("{name}'rec := Induction for {name} Sort Prop"));
        self.text += &format!("{}\n", self.together("Scheme", &members.collect::<Vec<_>>()));
    }

    fn by_recursor(&self, group: &[Datatype], datatype: &Datatype) -> String {
        let name = self.name(datatype.sort);
        if self.target == Target::Lean {
            return format!("exact @{name}.rec{}", " _".repeat(self.count_givens(&name)));
        }
        let count = group.iter().map(|each| each.constructors.len()).sum();
        let (motives, cases) = (numbered("P", group.len()), numbered("h", count));
        let each = apply_each(count);
        format!("intros{motives}{cases}; apply ({name}'rec{motives}); intros; {each}; assumption")
    }

    fn by_constructor(&self, datatype: &Datatype) -> String {
        let (name, count) = (self.name(datatype.sort), datatype.constructors.len());
        let (givens, cases) = (" _".repeat(self.count_givens(&name)), numbered("h", count));
        match self.target {
            Target::Lean => {
                format!("exact fun P'{cases} a' => @{name}.casesOn{givens} P' a'{cases}")
            }
            Target::Coq => format!("intros P'{cases} []; {}", apply_each(count)),
        }
    }
}

fn apply_each(count: usize) -> String {
    let tactics: Vec<String> = (1..=count).map(|number| format!("apply h'{number}")).collect();
    format!("[{}]", tactics.join(" | "))
}
