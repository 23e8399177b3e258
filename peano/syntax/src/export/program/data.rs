//! Datatypes as inductive types, with their rules.

use peano_kernel::{Node, Term};

use super::output::{GIVENS, Output, lambda, numbered};
use crate::export::target::Target;
use crate::signature::{Constructor, Datatype};

impl Output<'_> {
    pub fn datatypes(&mut self, group: &[Datatype]) {
        let declarations = &self.signature.declarations()[group[0].declarations.clone()];
        let (rules, constants): (Vec<_>, Vec<_>) = declarations.iter().partition(|d| d.is_proof);
        constants.iter().for_each(|each| self.note_name(each.constant));
        let members: Vec<String> = group.iter().map(|datatype| self.inductive(datatype)).collect();
        let names: Vec<String> = constants.iter().map(|each| self.name(each.constant)).collect();
        self.declare(&names, &self.together("Inductive", &members));
        if self.target == Target::Lean {
            group.iter().for_each(|datatype| self.open_constructors(datatype));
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

    fn by_recursor(&self, group: &[Datatype], datatype: &Datatype) -> String {
        let name = self.name(datatype.sort);
        if self.target == Target::Lean {
            return format!("exact @{name}.rec{}", " _".repeat(self.count_givens(&name)));
        }
        // Coq's own principles leave out the members that a type does not reach.
        let (mut count, mut members) = (0, Vec::new());
        for (motive, Datatype { sort, constructors, .. }) in (1..).zip(group) {
            let sort = self.name(*sort);
            let mut text =
                format!("{sort}'rec (a' : {sort}) {{struct a'}} : P'{motive} a' := match a' with");
            for Constructor { constant, fields } in constructors {
                count += 1;
                let (constant, names) = (self.name(*constant), numbered("a", fields.len()));
                text += &format!("\n  | {constant}{names} => h'{count}{names}");
                text.extend(
                    (1..).zip(fields).filter_map(|(field, &ty)| self.recursion(group, field, ty)),
                );
            }
            members.push(text + " end");
        }
        let inputs = numbered("P", group.len()) + &numbered("h", count);
        let chosen = if group.len() > 1 { format!(" for {name}'rec") } else { String::new() };
        format!("intros{inputs}; exact (fix {}{chosen})", members.join("\n  with "))
    }

    /// The induction hypothesis of a field, if it has one.
    fn recursion(&self, group: &[Datatype], field: usize, mut ty: Term) -> Option<String> {
        let mut arity = 0;
        while let Node::Pi(_, result) = self.terms.env.node(ty) {
            (ty, arity) = (result, arity + 1);
        }
        let sort = self.name(group.iter().find(|datatype| datatype.sort == ty)?.sort);
        let arguments = numbered("x", arity);
        Some(format!(" {}", lambda(&arguments, &format!("{sort}'rec (a'{field}{arguments})"))))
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
