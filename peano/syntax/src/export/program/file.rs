//! The whole file: what it needs first, each declaration in order, and an audit of its theorems.

use super::output::Output;
use super::{bounds, integers, limit, tree};
use crate::export::declarations::translated;
use crate::export::names::Names;
use crate::export::target::Target;
use crate::export::terms::Translator;
use crate::signature::{Declaration, Program, Role, Termination};
use crate::theory::Theory;

const LEAN_OPENING: &str = "\
set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
open scoped Classical
noncomputable section
";
const COQ_OPENING: &str = concat!(
    "Set Warnings \"-non-recursive,-non-full-mutual\".\nUnset Elimination Schemes.\n",
    include_str!("cases.v")
);
/// Each may use those before it.
const SUPPORT: [&str; 5] = [
    limit::LEAN_SUPPORT,
    tree::COQ_CLASSICAL,
    limit::COQ_SUPPORT,
    bounds::COQ_SUPPORT,
    integers::COQ_SUPPORT,
];
/// What Lean declares inside a type, beside its constructors or its field.
const LEAN_MEMBERS: &str = "mk rec recOn casesOn below brecOn noConfusion noConfusionType ctorIdx \
                            toCtorIdx ctorElim ctorElimType";

/// The text of a file, for a theory that declares datatypes or functions.
pub fn export_program(Theory { mut env, signature, goals, .. }: Theory, target: Target) -> String {
    let declarations = translated(&env, &signature);
    let open: Vec<_> = goals.iter().filter(|goal| goal.is_open).collect();
    let wanted = declarations.iter().map(|it| wish(signature.program(), it, target));
    let wanted: Vec<String> = wanted.chain(open.iter().map(|goal| goal.name.clone())).collect();
    let mut globals = Names::new(target);
    let mut names = globals.assign(&wanted.iter().map(String::as_str).collect::<Vec<_>>());
    let goal_names = names.split_off(declarations.len());
    let constants = declarations.iter().map(|declaration| declaration.constant);
    let terms = Translator::new(&mut env, &signature, &globals, constants.zip(names).collect());
    let mut output = Output::new(terms, &signature);
    declarations.iter().for_each(|declaration| output.item(declaration));
    open.into_iter().zip(goal_names).for_each(|(goal, name)| output.goal(goal, &name));

    // The theorems of `integers` are audited through the file's own, which use them.
    let shipped = signature.program().integers().map_or(0..0, |it| it.declarations.clone());
    let is_own = |constant| signature.place_of(constant).is_some_and(|it| !shipped.contains(&it));
    let proved = declarations.iter().filter(|it| it.role == Role::Proved && is_own(it.constant));
    let (audit, stop) = output.pick(("#print axioms", ""), ("Print Assumptions", "."));
    let audits: String =
        proved.map(|it| format!("{audit} {}{stop}\n", output.name(it.constant))).collect();
    let support: String = SUPPORT.into_iter().filter(|it| output.support.contains(it)).collect();
    let body = output.text;
    match target {
        Target::Lean => {
            format!("{LEAN_OPENING}{support}namespace Peano\n\n{body}\n{audits}end Peano\n")
        }
        Target::Coq => {
            format!("{COQ_OPENING}{support}\nSection Peano.\n\n{body}\nEnd Peano.\n{audits}")
        }
    }
}

fn wish(program: &Program, declaration: &Declaration, target: Target) -> String {
    let is_defined = program
        .function(declaration.constant)
        .is_some_and(|it| it.termination != Termination::Assumed);
    let clashes = target == Target::Lean
        && !is_defined
        && LEAN_MEMBERS.split(' ').any(|it| it == declaration.name);
    format!("{}{}", declaration.name, if clashes { "_" } else { "" })
}

impl Output<'_> {
    /// A group is written whole at its first declaration.
    fn item(&mut self, declaration: &Declaration) {
        let (program, constant) = (self.signature.program(), declaration.constant);
        let place = self.signature.place_of(constant).expect("it is declared");
        let integers = program.integers().filter(|it| it.declarations.contains(&place));
        if self.has(&self.name(constant)) {
            return;
        }
        let function =
            program.function(constant).filter(|it| it.termination != Termination::Assumed);
        if let Some(datatype) = program.datatype(constant) {
            self.datatypes(&program.datatypes()[datatype.group.clone()]);
        } else if let Some(function) = function {
            self.functions(&program.functions()[function.group.clone()]);
        } else if let Some(integers) = integers.filter(|_| declaration.role == Role::Assumed) {
            return self.of_integers(integers, declaration);
        } else {
            self.as_written(constant);
        }
        self.text.push('\n');
    }
}
