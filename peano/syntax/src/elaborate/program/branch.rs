//! Reading one branch of a function: its patterns, its guards and its right side.

use peano_kernel::{Env, Node, Term};

use crate::ast::{self, Condition, Expr, Form, Name};
use crate::elaborate::elaborator::Elaborator;
use crate::tactic::Terms;
use crate::text::{Fault, same_name};

pub struct Branch {
    pub at: usize,
    /// The locals that its patterns bind, in order.
    pub variables: Vec<Term>,
    pub patterns: Vec<Term>,
    /// Each term with the pattern that it must fit.
    pub guards: Vec<(Term, Term)>,
    pub right: Term,
    /// What follows `iff`.
    pub proposition: Option<Term>,
}

impl<'a> Elaborator<'a> {
    /// `function` has the type `ty`, in normal form.
    pub(super) fn branch(
        &mut self,
        (name, function, mut ty): (Name, Term, Term),
        ast::Branch { left, right, condition }: &ast::Branch<'a>,
    ) -> Result<Branch, Fault> {
        let (head, arguments) = head_and_arguments(left);
        if !matches!(head.form, Form::Name(text) if same_name(text, name.text)) {
            let message =
                format!("a branch of `{0}` starts with `{0}` and its patterns", name.text);
            return Err(Fault::new(head.at, message));
        }
        let mut patterns = Vec::new();
        for argument in arguments {
            let Node::Pi(domain, body) = self.env.node(ty) else {
                let message = format!("{} takes no further argument", self.quote(function));
                return Err(Fault::new(argument.at, message));
            };
            patterns.push(self.constructor_pattern(argument, domain)?);
            ty = body;
        }
        let (mut guards, mut proposition) = (Vec::new(), None);
        match condition {
            Condition::Iff(written) => {
                let stated = self.term_of_type(written, Env::PROP)?;
                proposition = Some(self.normal(stated, written.at)?);
            }
            Condition::If(written) => {
                for (tested, pattern) in written {
                    let term = self.term(tested)?;
                    let ty = self.kernel(tested.at, |env| env.infer(term))?;
                    guards.push((
                        self.normal(term, tested.at)?,
                        self.constructor_pattern(pattern, ty)?,
                    ));
                }
            }
        }
        let value = self.term_of_type(right, ty)?;
        let right = self.normal(value, right.at)?;
        let variables = self.context.iter().map(|entry| entry.value).collect();
        Ok(Branch { at: left.at, variables, patterns, guards, right, proposition })
    }

    fn constructor_pattern(&mut self, written: &Expr<'a>, expected: Term) -> Result<Term, Fault> {
        let (head, arguments) = head_and_arguments(written);
        let refusal = |message: String| Err(Fault::new(head.at, message));
        let Form::Name(text) = head.form else {
            return refusal("a pattern is made of constructors and quoted variables".into());
        };
        if text.starts_with('\'') && arguments.is_empty() {
            if self.context.iter().any(|entry| entry.name.is_some_and(|own| same_name(own, text))) {
                return refusal(format!("`{text}` is bound twice in this branch"));
            }
            if self.env.infer(expected) != Ok(Env::TYPE) {
                return refusal(format!("`{text}` must stand for a value, not a type or a proof"));
            }
            return self.bind(Some(text), expected, head.at);
        }
        let signature = self.signature;
        let declared = signature.find(text).map(|declaration| declaration.constant);
        let Some((datatype, constructor)) =
            declared.and_then(|constant| signature.program().constructor(constant))
        else {
            return refusal(format!("`{text}` is no constructor; a variable is written `'{text}`"));
        };
        if datatype.sort != expected {
            let (expected, found) = (self.quote(expected), self.quote(datatype.sort));
            return refusal(format!("expected a pattern of {expected}, found one of {found}"));
        }
        if arguments.len() != constructor.fields.len() {
            let (fields, given) = (constructor.fields.len(), arguments.len());
            return refusal(format!("`{text}` has {fields} fields, but the pattern has {given}"));
        }
        arguments.iter().zip(&constructor.fields).try_fold(
            constructor.constant,
            |applied, (argument, &field)| {
                let argument = self.constructor_pattern(argument, field)?;
                Ok(self.env.app(applied, argument))
            },
        )
    }
}

impl Branch {
    pub fn left(&self, env: &mut Env, function: Term) -> Term {
        env.apps(function, &self.patterns)
    }

    pub fn mentions(&self, env: &Env, constants: &[Term]) -> bool {
        let tested = self.guards.iter().map(|&(term, _)| term);
        let mut parts = tested.chain([self.right]).chain(self.proposition);
        parts.any(|part| env.any_part(part, |inner| constants.contains(&inner)))
    }
}

fn head_and_arguments<'e, 'a>(written: &'e Expr<'a>) -> (&'e Expr<'a>, &'e [Expr<'a>]) {
    match &written.form {
        Form::Apply(head, arguments) => (head, arguments),
        _ => (written, &[]),
    }
}
