//! What a file has declared: the names of the kernel's constants, and how search should use them.

use peano_kernel::{Env, Equality, Error, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::print::Printer;
use crate::tactic::{Input, Pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A constant or an axiom.
    Assumed,
    Defined,
    Proved,
    /// A rule that equality brings.
    BuiltIn,
}

/// The patterns of one `#forward` annotation.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// The rule's inputs, then the variables that only the patterns have.
    pub inputs: Vec<Input>,
    /// Each must match a term at hand.
    pub terms: Vec<Pattern>,
    /// Each must match a known fact.
    pub facts: Vec<Pattern>,
}

/// A rule's annotations. With none, it is used both ways.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub forward: Vec<Trigger>,
    /// For each `#backward`, which of the first inputs are flagged `infer`.
    pub backward: Vec<Vec<bool>>,
}

/// A declaration as its file has it, with definitions still folded.
#[derive(Clone, Debug)]
pub struct Written {
    pub ty: Term,
    /// The value of a definition, or the proof of a theorem.
    pub value: Option<Term>,
    /// The names of its first inputs.
    pub(crate) parameters: Vec<Option<String>>,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub constant: Term,
    /// In normal form.
    pub ty: Term,
    pub role: Role,
    /// Its type is a proposition.
    pub is_proof: bool,
    pub written: Written,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    declarations: Vec<Declaration>,
    by_name: FxHashMap<String, usize>,
    by_constant: FxHashMap<Term, usize>,
    /// The first constant of each type.
    by_type: FxHashMap<Term, Term>,
    equality: Option<Equality>,
    /// Names whose declaration or proof was refused.
    pub(crate) failed: FxHashSet<String>,
}

impl Signature {
    /// In the order of the file.
    pub fn declarations(&self) -> &[Declaration] {
        &self.declarations
    }

    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.by_name.get(name).map(|&index| &self.declarations[index])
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

    /// The declared name most like `name`, if any is close.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        let names = self.declarations.iter().map(|declaration| declaration.name.as_str());
        let allowed = name.len() / 3;
        names
            .filter(|other| name.len() < 64 && other.len().abs_diff(name.len()) <= allowed)
            .map(|other| (strsim::osa_distance(name, other), other))
            .filter(|&(distance, _)| distance <= allowed)
            .min()
            .map(|(_, other)| other)
    }

    /// The constants, definitions and axioms as text, without comments, theorems or the names of
    /// bound variables. Files that give the same list state the same theory.
    pub fn assumptions(&self, env: &mut Env) -> Vec<String> {
        let stated =
            self.declarations.iter().filter(|d| matches!(d.role, Role::Assumed | Role::Defined));
        let write = |declaration: &Declaration| {
            let value = env.normalise(declaration.constant).unwrap_or(declaration.constant);
            let mut printer = Printer::new(env, self);
            let head = format!("{} : {}", declaration.name, printer.show(declaration.ty));
            if declaration.role == Role::Defined {
                format!("{head} = {}", printer.show(value))
            } else {
                head
            }
        };
        stated.map(write).collect()
    }

    /// As it was when it had `count` declarations, but with all of their annotations.
    pub(crate) fn truncated(&self, count: usize) -> Self {
        let declarations = self.declarations[..count].to_vec();
        let mut earlier = Signature::default();
        for (index, Declaration { name, constant, ty, .. }) in declarations.iter().enumerate() {
            earlier.by_name.insert(name.clone(), index);
            earlier.by_constant.insert(*constant, index);
            earlier.by_type.entry(*ty).or_insert(*constant);
        }
        let equality = self.equality.filter(|e| earlier.by_constant.contains_key(&e.eq));
        Signature { declarations, equality, ..earlier }
    }

    pub(crate) fn constant_of_type(&self, ty: Term) -> Option<Term> {
        self.by_type.get(&ty).copied()
    }

    pub(crate) fn set_usage(&mut self, name: &str, usage: Usage) {
        if let Some(&index) = self.by_name.get(name) {
            self.declarations[index].usage = usage;
        }
    }

    pub(crate) fn mark_failed(&mut self, name: &str) {
        // Uses of a failed lemma must not fall back on the built-in rule of that name.
        if self.get(name).is_none_or(|taken| taken.role == Role::BuiltIn) {
            self.by_name.remove(name);
            self.failed.insert(name.to_owned());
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
        self.by_name.insert(name.to_owned(), self.declarations.len());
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

    pub(crate) fn add_equality(&mut self, env: &mut Env) -> Result<(), Error> {
        let equality = env.declare_equality()?;
        self.add_unwritten(env, "=", equality.eq, Role::Assumed)?;
        // Terms are compared in normal form, so `eval` is reflexivity under another name.
        let rules = [
            ("eval", equality.refl),
            ("eq_refl", equality.refl),
            ("eq_symm", equality.symm),
            ("rewrite", equality.subst),
        ];
        for (name, constant) in rules {
            if self.get(name).is_none() {
                self.add_unwritten(env, name, constant, Role::BuiltIn)?;
            }
        }
        self.equality = Some(equality);
        Ok(())
    }
}
