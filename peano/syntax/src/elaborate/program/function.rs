//! Adding functions to a theory, once their equations are known to have a solution.

use peano_kernel::{Env, Equality, Node, Term};

use super::branch::Branch;
use super::calls::{Leaf, leaves};
use super::case_tree::{Compiled, compile};
use super::function_rules::{branch_rules, induction_principles};
use super::size::bounds;
use super::termination::find_measures;
use crate::ast::{Definition, Name, Step};
use crate::print::Printer;
use crate::signature::{Body, Function, Role, Termination, Written};
use crate::tactic::Terms;
use crate::text::Fault;
use crate::theory::Theory;

/// Each function's induction principle has the cases of all in its group.
const MAX_GROUP: usize = 128;
const MAX_ARITY: usize = 256;

/// A function that is declared and whose branches are read, but of which nothing is stated yet.
pub struct Draft<'a> {
    pub name: Name<'a>,
    pub constant: Term,
    /// In normal form.
    pub ty: Term,
    /// Its result type was seen to have a member before any function of the group was declared.
    pub is_inhabited: bool,
    pub branches: Vec<Branch>,
    pub termination: Option<&'a [Step<'a>]>,
}

impl Theory {
    pub(crate) fn define(&mut self, group: &[Definition], is_assumed: bool) -> Result<(), Fault> {
        let names: Vec<Name> = group.iter().map(|definition| definition.name).collect();
        self.all_or_none(&names, |theory, equality| {
            if let Some(name) = names.get(MAX_GROUP) {
                let message = format!("at most {MAX_GROUP} functions may be defined together");
                return Err(Fault::new(name.at, message));
            }
            let first = theory.signature.declarations().len();
            let mut drafts = theory.drafts(group)?;
            for (draft, definition) in drafts.iter_mut().zip(group) {
                for written in &definition.branches {
                    let function = (draft.name, draft.constant, draft.ty);
                    draft.branches.push(theory.elaborator().branch(function, written)?);
                }
            }
            theory.admit_group(&equality, first, &drafts, is_assumed)
        })
    }

    fn drafts<'a>(&mut self, group: &'a [Definition]) -> Result<Vec<Draft<'a>>, Fault> {
        let mut types = Vec::new();
        for definition in group {
            let ty = self.type_of_values(&definition.ty)?;
            if !is_simple(&mut self.env, ty) {
                let message = "a function takes and gives values, whose types depend on no \
                               argument; for a property, give a Boolean";
                return Err(Fault::new(definition.ty.at, message));
            }
            types.push((ty, self.is_inhabited(ty)));
        }
        let declared = group.iter().zip(types).map(|(definition, (ty, is_inhabited))| {
            let (name, termination) = (definition.name, definition.termination.as_deref());
            let constant = self.constant(name, ty)?;
            Ok(Draft { name, constant, ty, is_inhabited, branches: Vec::new(), termination })
        });
        declared.collect()
    }

    /// `first` is the place in the signature of the first draft's constant.
    pub(super) fn admit_group(
        &mut self,
        equality: &Equality,
        first: usize,
        drafts: &[Draft],
        is_assumed: bool,
    ) -> Result<(), Fault> {
        let (mut group, mut doubt) = (Vec::new(), None);
        for draft in drafts {
            group.push(self.function_of(draft, &mut doubt)?);
        }
        if doubt.is_none() {
            doubt = self.show_termination(equality, drafts, &mut group)?;
        }
        if let Some(Fault { at, message, .. }) = doubt.filter(|_| !is_assumed) {
            let advice = "To take its equations on trust, write `assumed function`";
            return Err(Fault::new(at, format!("{message}. {advice}")));
        }
        for (draft, function) in drafts.iter().zip(&mut group) {
            for (number, branch) in (1..).zip(&draft.branches) {
                let suffixes = match branch.proposition {
                    Some(_) => vec!["intro".to_owned(), "elim".to_owned()],
                    None => vec![number.to_string()],
                };
                let statements = branch_rules(&mut self.env, equality, draft.constant, branch);
                for (suffix, statement) in suffixes.into_iter().zip(statements) {
                    let name = format!("{}_{suffix}", draft.name.text);
                    function.rules.push(self.rule(name, statement, branch.at)?);
                }
            }
        }
        let start = self.signature.program().functions().len();
        let (places, declarations) =
            (start..start + group.len(), self.signature.declarations().len());
        for function in group {
            let function =
                Function { group: places.clone(), declarations: first..declarations, ..function };
            self.signature.program_mut().add_function(function);
        }
        Ok(())
    }

    /// As yet assumed, and without rules. `doubt` takes a reason why it must remain assumed.
    fn function_of(&mut self, draft: &Draft, doubt: &mut Option<Fault>) -> Result<Function, Fault> {
        let arity = draft.branches.first().map_or(0, |branch| branch.patterns.len());
        if let Some(other) = draft.branches.iter().find(|branch| branch.patterns.len() != arity) {
            let message = format!("the first branch has {arity} arguments, and so must this one");
            return Err(Fault::new(other.at, message));
        }
        if arity > MAX_ARITY {
            return Err(Fault::new(
                draft.name.at,
                format!("this exceeds the limit of {MAX_ARITY} arguments"),
            ));
        }
        let (mut parameters, mut result) = (Vec::new(), draft.ty);
        while let (true, Node::Pi(domain, body)) = (parameters.len() < arity, self.env.node(result))
        {
            parameters.push(self.env.local(parameters.len() as u32, domain));
            result = body;
        }
        let (body, has_conflict) = match draft.branches.iter().find(|it| it.proposition.is_some()) {
            Some(branch) => (self.test_of(draft, branch, &parameters)?, false),
            None => self.cases_of(draft, &parameters, doubt)?,
        };
        Ok(Function {
            constant: draft.constant,
            group: 0..0,
            declarations: 0..0,
            parameters,
            result,
            body,
            rules: Vec::new(),
            termination: Termination::Assumed,
            has_conflict,
            induction: None,
            bounds: Vec::new(),
        })
    }

    fn test_of(&self, draft: &Draft, branch: &Branch, parameters: &[Term]) -> Result<Body, Fault> {
        let has_two_values =
            self.signature.program().constructor(branch.right).is_some_and(|(ty, _)| {
                ty.constructors.len() == 2
                    && ty.constructors.iter().all(|each| each.fields.is_empty())
            });
        match branch.proposition {
            Some(proposition)
                if draft.branches.len() == 1 && branch.patterns == parameters && has_two_values =>
            {
                Ok(Body::Test { value: branch.right, proposition })
            }
            _ => {
                let message = "a branch with `iff` must be the only one, take variables, and give \
                               one of the two values of a datatype such as the Booleans";
                Err(Fault::new(branch.at, message))
            }
        }
    }

    fn cases_of(
        &mut self,
        draft: &Draft,
        parameters: &[Term],
        doubt: &mut Option<Fault>,
    ) -> Result<(Body, bool), Fault> {
        let (program, at) = (self.signature.program(), draft.name.at);
        let Compiled { tree, conflict, missing } =
            compile(&mut self.env, program, (parameters, &draft.branches), at)?;
        let has_conflict = conflict.is_some();
        if let Some((at, arguments)) = conflict {
            let call = self.quote_call(draft.constant, &arguments);
            let message = format!("this branch and an earlier one give different values to {call}");
            doubt.get_or_insert(Fault::new(at, message));
        }
        if let Some(arguments) = missing.filter(|_| !draft.is_inhabited) {
            let call = self.quote_call(draft.constant, &arguments);
            let message = format!(
                "no branch gives {call}, and its type may have no member; declare a constant of it"
            );
            doubt.get_or_insert(Fault::new(at, message));
        }
        Ok((Body::Cases(tree), has_conflict))
    }

    /// Gives a reason if the group must remain assumed.
    fn show_termination(
        &mut self,
        equality: &Equality,
        drafts: &[Draft],
        group: &mut [Function],
    ) -> Result<Option<Fault>, Fault> {
        let Name { text, at } = drafts[0].name;
        let doubt =
            |why: &str| Fault::new(at, format!("`{text}` is not shown to terminate: {why}"));
        let Some(leaves) = leaves(&mut self.env, group) else {
            return Ok(Some(doubt(
                "it is passed on, or called under a binder, in its own branches",
            )));
        };
        let measures = find_measures(&self.env, self.signature.program(), group, &leaves);
        if measures.is_none() && !drafts.iter().all(|each| each.termination.is_some()) {
            return Ok(Some(doubt("no size of its arguments falls with every call")));
        }
        // The proof could otherwise take a member of an empty type from the function itself.
        if measures.is_none() && !drafts.iter().all(|each| each.is_inhabited) {
            return Ok(Some(doubt("its result type may have no member; declare a constant of it")));
        }
        let termination = measures.map_or(Termination::Proved, Termination::Measures);
        group.iter_mut().for_each(|function| function.termination = termination.clone());
        if let [function] = group {
            function.bounds = bounds(&self.env, self.signature.program(), function, &leaves);
        }
        let constants: Vec<Term> = drafts.iter().map(|draft| draft.constant).collect();
        if drafts
            .iter()
            .flat_map(|draft| &draft.branches)
            .any(|b| b.mentions(&self.env, &constants))
        {
            self.add_inductions(equality, drafts, group, &leaves)?;
        }
        Ok(None)
    }

    fn add_inductions(
        &mut self,
        equality: &Equality,
        drafts: &[Draft],
        group: &mut [Function],
        leaves: &[Leaf],
    ) -> Result<(), Fault> {
        let principles = induction_principles(&mut self.env, equality, group, leaves);
        for ((draft, function), ty) in drafts.iter().zip(group).zip(principles) {
            let (text, at) =
                (self.free_name(format!("{}_induction", draft.name.text)), draft.name.at);
            let name = Name { text: &text, at };
            let proved = draft
                .termination
                .map(|steps| self.elaborator().theorem((ty, Vec::new()), steps, at));
            function.induction = Some(match (&function.termination, proved.transpose()?) {
                (Termination::Proved, Some(theorem)) => {
                    let written =
                        Written { ty, value: Some(theorem.proof()), parameters: Vec::new() };
                    self.add(name, Role::Proved, written, |env| env.admit(theorem))?
                }
                _ => self.constant(name, ty)?,
            });
        }
        Ok(())
    }

    fn quote_call(&mut self, function: Term, arguments: &[Term]) -> String {
        let (call, mut variables) = (self.env.apps(function, arguments), Vec::new());
        self.env.collect_locals(call, &mut variables);
        let mut printer = Printer::new(&self.env, &self.signature);
        variables.into_iter().for_each(|variable| drop(printer.name_variable(variable)));
        printer.quote(call)
    }
}

/// It takes values, no later type mentions them, and it gives no proposition.
fn is_simple(env: &mut Env, ty: Term) -> bool {
    match env.node(ty) {
        Node::Pi(domain, body) => {
            env.loose(body) == 0 && env.infer(domain) == Ok(Env::TYPE) && is_simple(env, body)
        }
        _ => ty != Env::PROP,
    }
}
