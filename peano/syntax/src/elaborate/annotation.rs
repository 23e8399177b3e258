//! Validating `#forward` and `#backward`, and turning them into a rule's [`Usage`].

use peano_kernel::{Node, Term};

use super::elaborator::Elaborator;
use crate::ast::{Annotation, Expr, Name};
use crate::signature::{Declaration, Trigger, Usage};
use crate::tactic::{Pattern, Telescope, Terms};
use crate::text::Fault;

impl<'a> Elaborator<'a> {
    /// What `annotation` adds to the usage of `rule`.
    pub(crate) fn annotate(
        &mut self,
        rule: Name,
        annotation: &Annotation<'a>,
    ) -> Result<Usage, Fault> {
        self.resolve(rule)?;
        let Some(declaration) = self.signature.find(rule.text) else {
            return Err(Fault::new(rule.at, format!("`{}` is no rule", rule.text)));
        };
        let mut usage = Usage::default();
        match annotation {
            Annotation::Forward(patterns) => {
                usage.forward.push(self.trigger(declaration, patterns, rule.at)?);
            }
            Annotation::Backward(flags) => {
                let inputs = Telescope::new(self.env, declaration.ty).inputs.len();
                if flags.len() > inputs {
                    let (name, flags) = (rule.text, flags.len());
                    let message =
                        format!("found {flags} flags, but `{name}` has {inputs} input(s)");
                    return Err(Fault::new(rule.at, message));
                }
                usage.backward.push(flags.clone());
            }
        }
        Ok(usage)
    }

    fn trigger(
        &mut self,
        rule: &'a Declaration,
        patterns: &[(Expr<'a>, Expr<'a>)],
        at: usize,
    ) -> Result<Trigger, Fault> {
        let (mut variables, mut rest) = (Vec::new(), rule.ty);
        while let Node::Pi(domain, body) = self.env.node(rest) {
            let name = rule.written.parameters.get(variables.len()).and_then(Option::as_deref);
            let local = self.bind(name, domain, at)?;
            variables.push(local);
            rest = self.env.instantiate(body, local);
        }

        let (read, others) = self.with_implicit(|elaborator| {
            let read = patterns.iter().map(|(pattern, ty)| elaborator.pattern(pattern, ty));
            read.collect::<Result<Vec<_>, _>>()
        })?;
        variables.extend(others.iter().map(|&(_, local)| local));

        // Closing a term over the variables and stripping the binders again makes it a pattern.
        let mut close = |body: Term| {
            let closed = variables.iter().rev().fold(body, |body, &v| self.env.forall(v, body));
            let mut term = closed;
            for _ in &variables {
                if let Node::Pi(_, body) = self.env.node(term) {
                    term = body;
                }
            }
            (closed, Pattern { term, scope: variables.len() })
        };
        let (mut terms, mut facts) = (Vec::new(), Vec::new());
        for (term, is_fact) in read {
            if is_fact { &mut facts } else { &mut terms }.push(close(term).1);
        }
        let closed = close(rest).0;
        let closed = self.normal(closed, at)?;
        Ok(Trigger { inputs: Telescope::new(self.env, closed).inputs, terms, facts })
    }

    /// What must be matched, and whether it is a fact.
    fn pattern(&mut self, pattern: &Expr<'a>, ty: &Expr<'a>) -> Result<(Term, bool), Fault> {
        let ty = self.normal_type(ty)?;
        if self.env.is_proposition(ty) {
            return Ok((ty, true));
        }
        let term = self.term_of_type(pattern, ty)?;
        Ok((self.normal(term, pattern.at)?, false))
    }
}
