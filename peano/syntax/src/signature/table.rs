//! The declarations in order, and the ways to look one up.

use std::sync::{Arc, OnceLock};

use peano_kernel::{Env, Equality, Error, Node, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clause::Clause;
use super::declaration::{Declaration, Role, Usage, Written};
use super::program::Program;
use super::roles::Roles;
use crate::tactic::Terms;
use crate::text::composed;

#[derive(Clone, Debug, Default)]
pub struct Signature {
    declarations: Vec<Declaration>,
    /// By the composed spelling, as is `failed`.
    by_name: FxHashMap<String, usize>,
    by_constant: FxHashMap<Term, usize>,
    /// The first constant of each type.
    by_type: FxHashMap<Term, Term>,
    pub(super) equality: Option<Equality>,
    /// The sort that `=` was declared on, if not on all.
    pub(super) equality_sort: Option<Term>,
    pub(super) is_equality_implied: bool,
    program: Arc<Program>,
    /// Read when first needed, and again after each new axiom.
    roles: OnceLock<Arc<Roles>>,
    /// Names whose declaration or proof was refused.
    failed: FxHashSet<String>,
}

impl Signature {
    /// In the order of the file.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    /// The declaration that has exactly this spelling.
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.find(name).filter(|declaration| declaration.name == name)
    }

    /// The declaration that `name` refers to, however either spells its accents.
    pub fn find(&self, name: &str) -> Option<&Declaration> {
        self.by_name.get(&*composed(name)).map(|&index| &self.declarations[index])
    }

    pub fn declaration_of(&self, constant: Term) -> Option<&Declaration> {
        self.by_constant.get(&constant).map(|&index| &self.declarations[index])
    }

    pub fn equality(&self) -> Option<&Equality> {
        self.equality.as_ref()
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The names of the functions whose equations are hypotheses.
    pub fn assumed_functions(&self) -> impl Iterator<Item = &str> {
        let declared = self.program.assumed().filter_map(|own| self.declaration_of(own.constant));
        declared.map(|declaration| declaration.name.as_str())
    }

    pub(crate) fn program_mut(&mut self) -> &mut Program {
        self.roles.take();
        Arc::make_mut(&mut self.program)
    }

    /// They depend on the axioms alone, and on no theorem.
    pub fn roles(&self, env: &Env) -> &Roles {
        self.roles.get_or_init(|| {
            let is_variable = |ty| self.is_type_of_values(env, ty);
            let read = |equality| {
                Roles::new(env, &self.declarations, &self.program, (equality, &is_variable))
            };
            Arc::new(self.equality.as_ref().map(read).unwrap_or_default())
        })
    }

    /// `statement` is in normal form.
    pub fn clause(&self, env: &Env, proof: Term, statement: Term) -> Clause {
        Clause::new(env, proof, statement, |ty| self.is_type_of_values(env, ty))
    }

    /// Tells a sort, or a function into one, from a proposition. `ty` may have loose indices.
    pub fn is_type_of_values(&self, env: &Env, ty: Term) -> bool {
        let last = |mut ty| {
            while let Node::Pi(_, body) = env.node(ty) {
                ty = body;
            }
            ty
        };
        let head = env.head(last(ty));
        match env.node(head) {
            Node::Sort(_) => true,
            Node::Local(_, ty) => last(ty) == Env::TYPE,
            _ => self.declaration_of(head).is_some_and(|declared| last(declared.ty) == Env::TYPE),
        }
    }

    /// The place of a constant among the declarations.
    pub fn place_of(&self, constant: Term) -> Option<usize> {
        self.by_constant.get(&constant).copied()
    }

    /// Whether the declaration's name still refers to it: a theorem can take a built-in rule's.
    pub fn is_visible(&self, declaration: &Declaration) -> bool {
        self.get(&declaration.name).is_some_and(|found| found.constant == declaration.constant)
    }

    /// As it was when it had `count` declarations, but with all of their annotations.
    pub(crate) fn truncated(&self, count: usize) -> Self {
        let declarations = self.declarations[..count].to_vec();
        let mut earlier = Signature::default();
        for (index, Declaration { name, constant, ty, .. }) in declarations.iter().enumerate() {
            earlier.by_name.insert(composed(name).into(), index);
            earlier.by_constant.insert(*constant, index);
            earlier.by_type.entry(*ty).or_insert(*constant);
        }
        let equality = self.equality.filter(|e| earlier.by_constant.contains_key(&e.eq));
        let equality_sort = equality.and(self.equality_sort);
        earlier.program = self.program.clone();
        earlier.program_mut().truncate(count);
        Signature { declarations, equality, equality_sort, ..earlier }
    }

    /// Takes back all but the first `count` declarations, none of which took another's name.
    pub(crate) fn roll_back(&mut self, count: usize) {
        for Declaration { name, constant, ty, .. } in self.declarations.drain(count..) {
            self.by_name.remove(&*composed(&name));
            self.by_constant.remove(&constant);
            if self.by_type.get(&ty) == Some(&constant) {
                self.by_type.remove(&ty);
            }
        }
        self.program_mut().truncate(count);
    }

    pub(crate) fn constant_of_type(&self, ty: Term) -> Option<Term> {
        self.by_type.get(&ty).copied()
    }

    pub(crate) fn add_usage(&mut self, name: &str, more: Usage) {
        if let Some(&index) = self.by_name.get(&*composed(name)) {
            let usage = &mut self.declarations[index].usage;
            usage.forward.extend(more.forward);
            usage.backward.extend(more.backward);
        }
    }

    pub(crate) fn forget_failures(&mut self) {
        self.failed.clear();
    }

    pub(crate) fn has_failed(&self, name: &str) -> bool {
        self.failed.contains(&*composed(name))
    }

    pub(crate) fn mark_failed(&mut self, name: &str) {
        // Uses of a failed lemma must not fall back on the built-in rule of that name.
        if self.find(name).is_none_or(|taken| taken.role == Role::BuiltIn) {
            self.by_name.remove(&*composed(name));
            self.failed.insert(composed(name).into());
        }
    }

    pub(crate) fn add(
        &mut self,
        env: &mut Env,
        name: &str,
        constant: Term,
        role: Role,
        written: Written,
    ) -> Result<(), Error> {
        let ty = env.infer(constant)?;
        let is_proof = env.sort_of(ty)? == Sort::Prop;
        if role == Role::Assumed {
            self.roles.take();
        }
        self.by_name.insert(composed(name).into(), self.declarations.len());
        self.by_constant.insert(constant, self.declarations.len());
        self.by_type.entry(ty).or_insert(constant);
        let (name, usage) = (name.to_owned(), Usage::default());
        self.declarations.push(Declaration { name, constant, ty, role, is_proof, written, usage });
        Ok(())
    }

    /// Adds a constant that has no text of its own.
    pub fn add_unwritten(
        &mut self,
        env: &mut Env,
        name: &str,
        constant: Term,
        role: Role,
    ) -> Result<(), Error> {
        let written = Written { ty: env.infer(constant)?, value: None, parameters: Vec::new() };
        self.add(env, name, constant, role, written)
    }
}
