//! Adding a declaration or a theorem to a theory.

use peano_kernel::{Env, Error, Node, Term};

use super::elaborator::Elaborator;
use crate::ast::{Declare, Expr, GoalBlock, Name};
use crate::print::{Printer, kernel_message};
use crate::signature::{Role, Written};
use crate::text::Fault;
use crate::theory::Theory;

impl Theory {
    pub(crate) fn declare(
        &mut self,
        Declare { name, ty: written, value }: &Declare,
    ) -> Result<(), Fault> {
        let generated;
        let name = match name {
            Some(name) => *name,
            None => {
                generated = self.name_for_assumption();
                Name { text: &generated, at: written.at }
            }
        };
        let mut elaborator = self.elaborator();
        if let Some(value) = value {
            let ty = elaborator.proposition_or_type(written)?;
            let value = elaborator.term_of_type(value, ty)?;
            if name.text == "=" {
                return Err(Fault::new(name.at, "equality is built in, and cannot be defined"));
            }
            self.require_new(name, Role::Defined)?;
            let written = Written { ty, value: Some(value), parameters: written.input_names() };
            return self.add(name, Role::Defined, written, |env| env.define(ty, value)).map(drop);
        }
        let (ty, parameters) = elaborator.quantified(written)?;
        if (name.text, ty) == ("prop", Env::TYPE) {
            return Ok(());
        }
        if name.text == "=" && self.signature.restates_equality(&mut self.env, ty) {
            return Ok(());
        }
        self.require_new(name, Role::Assumed)?;
        if name.text == "=" {
            return self.switch_on_equality(ty, name.at);
        }
        self.add(name, Role::Assumed, Written { ty, value: None, parameters }, |env| {
            env.declare(ty)
        })
        .map(drop)
    }

    /// Search and scripts cite rules by name, so `assume` gets one.
    fn name_for_assumption(&self) -> String {
        let signature = &self.signature;
        let names = (signature.declarations().len()..).map(|number| format!("assumed${number}"));
        names.into_iter().find(|name| signature.get(name).is_none()).unwrap_or_default()
    }

    fn switch_on_equality(&mut self, ty: Term, at: usize) -> Result<(), Fault> {
        let ty = self.elaborator().normal(ty, at)?;
        let env = &mut self.env;
        let arrow = |env: &mut Env, inputs: &[Term]| {
            inputs.iter().rev().fold(Env::PROP, |body, &input| env.pi(input, body))
        };
        let any_sort = [Env::TYPE, env.bound(0), env.bound(1)];
        let sort = match env.node(ty) {
            _ if ty == arrow(env, &any_sort) => None,
            Node::Pi(sort, _)
                if ty == arrow(env, &[sort; 2]) && env.infer(sort) == Ok(Env::TYPE) =>
            {
                Some(sort)
            }
            _ => {
                let message = "`=` must have the type [('t : type) -> 't -> 't -> prop], \
                               or [T -> T -> prop] for one sort T";
                return Err(Fault::new(at, message));
            }
        };
        self.signature.add_equality(env, sort).map_err(|error| self.refusal(at, error))
    }

    pub(crate) fn prove(
        &mut self,
        name: Name,
        GoalBlock { goal, steps }: &GoalBlock,
    ) -> Result<(), Fault> {
        self.require_new(name, Role::Proved)?;
        let mut elaborator = self.elaborator();
        let (statement, parameters) = elaborator.quantified(goal)?;
        let theorem = elaborator.theorem(
            (statement, parameters.iter().map(Option::as_deref).collect()),
            steps,
            name.at,
        )?;
        let value = Some(theorem.proof());
        self.add(name, Role::Proved, Written { ty: statement, value, parameters }, |env| {
            env.admit(theorem)
        })
        .map(drop)
    }

    /// The statement of a theorem that is yet to be proved.
    pub(crate) fn pose(&mut self, name: Name, goal: &Expr) -> Result<Term, Fault> {
        self.require_new(name, Role::Proved)?;
        self.elaborator().proposition(goal)
    }

    pub(super) fn require_new(&self, Name { text, at }: Name, role: Role) -> Result<(), Fault> {
        let signature = &self.signature;
        let reason = match signature.find(text) {
            _ if ["prop", "type", "lambda"].contains(&text) => "is a reserved word",
            Some(taken) if taken.role == Role::BuiltIn && role == Role::Proved => return Ok(()),
            Some(taken) if taken.role == Role::BuiltIn => "is a built-in rule of equality",
            None if !signature.has_failed(text) => return Ok(()),
            _ => "is already declared",
        };
        Err(Fault::new(at, format!("`{text}` {reason}")))
    }

    pub(super) fn add(
        &mut self,
        name: Name,
        role: Role,
        written: Written,
        make: impl FnOnce(&mut Env) -> Result<Term, Error>,
    ) -> Result<Term, Fault> {
        let Theory { env, signature, .. } = self;
        make(env)
            .and_then(|constant| {
                signature.add(env, name.text, constant, role, written).map(|()| constant)
            })
            .map_err(|error| self.refusal(name.at, error))
    }

    pub(super) fn refusal(&self, at: usize, error: Error) -> Fault {
        let mut printer = Printer::new(&self.env, &self.signature);
        Fault::new(at, kernel_message(&mut printer, error))
    }

    pub(crate) fn elaborator(&mut self) -> Elaborator<'_> {
        Elaborator::new(&mut self.env, &self.signature)
    }
}
