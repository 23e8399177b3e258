//! Adding datatypes to a theory, if they are strictly positive and have values.

use peano_kernel::{Env, Equality, Node, Term};

use super::branch::Branch;
use super::data_rules::{applied, distinctness, induction, injectivity};
use super::function::Draft;
use crate::ast::{Data, Name, Variant};
use crate::signature::{Constructor, Datatype};
use crate::tactic::Terms;
use crate::text::Fault;
use crate::theory::Theory;

/// Of the datatypes declared together. Every two constructors of one get a rule.
const MAX_CONSTRUCTORS: usize = 128;
/// Each gets a rule that names them all twice.
const MAX_FIELDS: usize = 64;

impl Theory {
    pub(crate) fn declare_data(&mut self, group: &[Data]) -> Result<(), Fault> {
        let variants = || group.iter().flat_map(|data| &data.variants);
        let names = group.iter().map(|data| data.name).chain(variants().map(|each| each.name));
        self.all_or_none(&names.collect::<Vec<_>>(), |theory, equality| {
            if let Some(variant) = variants().nth(MAX_CONSTRUCTORS) {
                let message = format!("this exceeds the limit of {MAX_CONSTRUCTORS} constructors");
                return Err(Fault::new(variant.name.at, message));
            }
            let first = theory.signature.declarations().len();
            let sorts = group.iter().map(|data| theory.constant(data.name, Env::TYPE));
            let sorts = sorts.collect::<Result<Vec<_>, _>>()?;
            let mut constructors = Vec::new();
            for (data, &sort) in group.iter().zip(&sorts) {
                let each = data.variants.iter().map(|each| theory.constructor(each, sort, &sorts));
                constructors.push(each.collect::<Result<Vec<_>, _>>()?);
            }
            let members: Vec<_> =
                sorts.into_iter().zip(constructors.iter().map(Vec::as_slice)).collect();
            if let Some(empty) = theory.first_empty(&members) {
                let Name { text, at } = group[empty].name;
                let message =
                    format!("`{text}` is empty: no constructor builds a first value of it");
                return Err(Fault::new(at, message));
            }
            theory.add_data_rules(&equality, first, group, &members)?;
            let mut built = variants().zip(constructors.iter().flatten());
            built.try_for_each(|(variant, constructor)| {
                theory.selectors(&equality, variant, constructor)
            })
        })
    }

    fn constructor(
        &mut self,
        variant: &Variant,
        sort: Term,
        group: &[Term],
    ) -> Result<Constructor, Fault> {
        if let Some(field) = variant.fields.get(MAX_FIELDS) {
            return Err(Fault::new(
                field.ty.at,
                format!("this exceeds the limit of {MAX_FIELDS} fields"),
            ));
        }
        let mut fields = Vec::new();
        for field in &variant.fields {
            let ty = self.type_of_values(&field.ty)?;
            if !is_strictly_positive(&self.env, ty, group) {
                let message = "the datatype is not strictly positive: in a field it may stand alone, \
                               or as the result of a function, but as no argument";
                return Err(Fault::new(field.ty.at, message));
            }
            fields.push(ty);
        }
        let ty = self.env.arrows(&fields, sort);
        Ok(Constructor { constant: self.constant(variant.name, ty)?, fields })
    }

    fn first_empty(&self, group: &[(Term, &[Constructor])]) -> Option<usize> {
        let mut empty: Vec<usize> = (0..group.len()).collect();
        loop {
            let is_available =
                |&field: &Term| empty.iter().all(|&e| group[e].0 != self.result_type(field));
            let can_build =
                |&e: &usize| group[e].1.iter().any(|each| each.fields.iter().all(is_available));
            match empty.iter().position(can_build) {
                Some(place) => empty.remove(place),
                None => return empty.first().copied(),
            };
        }
    }

    fn add_data_rules(
        &mut self,
        equality: &Equality,
        first: usize,
        written: &[Data],
        group: &[(Term, &[Constructor])],
    ) -> Result<(), Fault> {
        let mut principles = Vec::new();
        for (place, (data, &(_, constructors))) in written.iter().zip(group).enumerate() {
            let Name { text, at } = data.name;
            let statement = induction(&mut self.env, group, place, true);
            let recursive = self.rule(format!("{text}_induction"), statement, at)?;
            let statement = induction(&mut self.env, &group[place..=place], 0, false);
            principles.push((recursive, self.rule(format!("{text}_cases"), statement, at)?));
            let named: Vec<_> =
                data.variants.iter().map(|each| each.name.text).zip(constructors).collect();
            for (number, &(name, constructor)) in named.iter().enumerate() {
                for (field, statement) in
                    (1..).zip(injectivity(&mut self.env, equality, constructor))
                {
                    self.rule(format!("{name}_injective_{field}"), statement, at)?;
                }
                for &(other_name, other) in &named[number + 1..] {
                    let statement = distinctness(&mut self.env, equality, [constructor, other]);
                    self.rule(format!("{name}_not_{other_name}"), statement, at)?;
                }
            }
        }
        let declarations = first..self.signature.declarations().len();
        let can_build =
            |each: &Constructor| each.fields.iter().all(|&field| self.is_inhabited(field));
        let inhabited: Vec<bool> =
            group.iter().map(|(_, constructors)| constructors.iter().any(can_build)).collect();
        let program = self.signature.program_mut();
        let start = program.datatypes().len();
        for ((&(sort, constructors), (induction, cases)), is_inhabited) in
            group.iter().zip(principles).zip(inhabited)
        {
            program.add_datatype(Datatype {
                sort,
                group: start..start + group.len(),
                declarations: declarations.clone(),
                constructors: constructors.to_vec(),
                induction,
                cases,
                is_inhabited,
            });
        }
        Ok(())
    }

    /// A function with one branch for each field that has a name.
    fn selectors(
        &mut self,
        equality: &Equality,
        variant: &Variant,
        constructor: &Constructor,
    ) -> Result<(), Fault> {
        let (pattern, variables) = applied(&mut self.env, constructor, 0);
        let sort = self.elaborator().kernel(variant.name.at, |env| env.infer(pattern))?;
        for (field, &right) in variant.fields.iter().zip(&variables) {
            let Some(name) = field.name else { continue };
            let (first, result) =
                (self.signature.declarations().len(), self.env.type_of_local(right));
            let (ty, is_inhabited) = (self.env.pi(sort, result), self.is_inhabited(result));
            let is_total =
                self.signature.program().datatype(sort).is_some_and(|d| d.constructors.len() == 1);
            if !is_inhabited && !is_total {
                let message = format!(
                    "`{}` needs a value on the other constructors too, but its type may have no \
                     member; declare a constant of it",
                    name.text
                );
                return Err(Fault::new(name.at, message));
            }
            let (variables, patterns, guards) = (variables.clone(), vec![pattern], Vec::new());
            let branches =
                vec![Branch { at: name.at, variables, patterns, guards, right, proposition: None }];
            let constant = self.constant(name, ty)?;
            let draft = Draft { name, constant, ty, is_inhabited, branches, termination: None };
            self.admit_group(equality, first, &[draft], false)?;
        }
        Ok(())
    }
}

fn is_strictly_positive(env: &Env, field: Term, group: &[Term]) -> bool {
    let is_free = |ty| !env.any_part(ty, |part| group.contains(&part));
    match env.node(field) {
        Node::Pi(domain, body) => is_free(domain) && is_strictly_positive(env, body, group),
        _ => group.contains(&field) || is_free(field),
    }
}
