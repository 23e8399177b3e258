//! The declarations in order, and the ways to look one up.

use peano_kernel::{Env, Equality, Error, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::{Declaration, Role, Usage, Written};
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
        Signature { declarations, equality, equality_sort, ..earlier }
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
