//! What the engine has understood of a theory, for its author to read.

use std::cmp::Ordering;

use peano_kernel::Env;
use peano_syntax::{Declaration, Role};
use serde::Serialize;

use crate::moves::{MoveSettings, is_shown_forwards, open_parameters_are_cut};
use crate::theory::{COMMON_CONSTANTS, Calculus, Rule};

#[derive(Debug, Serialize)]
pub struct Description {
    pub sorts: Vec<SortDescription>,
    pub functions: Vec<FunctionDescription>,
    /// The premises that the theory states, without those that equality brings.
    pub rules: Vec<RuleDescription>,
    /// Where search will leave moves out, and why.
    pub limits: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct SortDescription {
    pub name: String,
    pub has_equality: bool,
}

/// A function, a constant, a predicate or a proposition.
#[derive(Debug, Serialize)]
pub struct FunctionDescription {
    pub name: String,
    pub ty: String,
    pub is_defined: bool,
}

#[derive(Debug, Serialize)]
pub struct RuleDescription {
    pub name: String,
    pub role: &'static str,
    /// Each way in which search uses it.
    pub uses: Vec<&'static str>,
}

impl Description {
    pub fn of(calculus: &Calculus, settings: MoveSettings) -> Self {
        let (signature, env) = (calculus.signature(), &calculus.env);
        let is_equality =
            |it: &Declaration| calculus.equality().is_some_and(|e| e.eq == it.constant);
        let (mut sorts, mut functions) = (Vec::new(), Vec::new());
        for declared in
            signature.declarations().iter().filter(|it| !it.is_proof && !is_equality(it))
        {
            let (name, is_defined) = (declared.name.clone(), declared.role == Role::Defined);
            if declared.ty == Env::TYPE && !is_defined {
                let has_equality = signature.has_equality_on(declared.constant);
                sorts.push(SortDescription { name, has_equality });
            } else {
                let ty = calculus.show(env, declared.written.ty);
                functions.push(FunctionDescription { name, ty, is_defined });
            }
        }

        let (mut rules, mut limits) = (Vec::new(), Vec::new());
        for rule in calculus.premise_rules() {
            let declared = signature.declaration_of(rule.term);
            let Some(declared) = declared.filter(|it| it.role != Role::BuiltIn) else { continue };
            let (name, role) = (declared.name.clone(), role(rule, declared));
            let open = rule.directions.iter().flatten().map(|it| it.open_parameters).max();
            if let Some(open) = open.filter(|&open| open_parameters_are_cut(rule, open))
                && !rule.is_conditional
            {
                limits.push(format!(
                    "one side of `{name}` leaves {open} parameters open, so it is rewritten only \
                     to terms that the goal or the context has"
                ));
            }
            rules.push(RuleDescription { name, role, uses: uses(calculus, rule, settings) });
        }
        if !calculus.rare_constants.is_empty() {
            limits.push(format!(
                "a type has more than {COMMON_CONSTANTS} constants, so a rewrite brings in the \
                 {} rarest only if its equation, the goal or the context has them",
                calculus.rare_constants.len()
            ));
        }
        Description { sorts, functions, rules, limits }
    }
}

fn role(rule: &Rule, declared: &Declaration) -> &'static str {
    match () {
        _ if !declared.is_proof => "construction",
        _ if rule.is_induction => "induction",
        _ if rule.directions.is_some() && rule.is_conditional => "conditional equation",
        _ if rule.directions.is_some() => "equation",
        _ if rule.is_conditional => "implication",
        _ => "fact",
    }
}

fn uses(calculus: &Calculus, rule: &Rule, settings: MoveSettings) -> Vec<&'static str> {
    let rewriting = rule.directions.as_ref().filter(|_| calculus.rewrites);
    let rewriting = rewriting.map(|[forwards, _]| match forwards.order {
        Some(Ordering::Greater) => "rewrites (simpler on the right)",
        Some(Ordering::Less) => "rewrites (simpler on the left)",
        _ => "rewrites (neither side always simpler)",
    });
    let is_known = rule.telescope.inputs.is_empty();
    let backwards = !is_known && !rule.usage.backward.is_empty();
    let others = [
        is_known.then_some("known"),
        backwards.then_some("backwards"),
        is_shown_forwards(calculus, rule, settings).then_some("forwards"),
    ];
    [rewriting].into_iter().chain(others).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{BAGS, GROUPS, LOGIC, NAT, ORDERS, engine, settings};

    fn described(theory: &str) -> Description {
        Description::of(&engine(theory).calculus, settings().moves)
    }

    fn rule(theory: &str, name: &str) -> String {
        let rule = described(theory).rules.into_iter().find(|rule| rule.name == name).unwrap();
        format!("{}: {}", rule.role, rule.uses.join(", "))
    }

    #[test]
    fn each_rule_has_a_role_and_the_uses_that_its_annotations_leave() {
        assert_eq!(rule(NAT, "+_s"), "equation: rewrites (simpler on the right)");
        assert_eq!(rule(NAT, "nat_ind"), "induction: backwards");
        assert_eq!(rule(GROUPS, "op_comm"), "equation: rewrites (neither side always simpler)");
        assert_eq!(rule(LOGIC, "not_e"), "implication: backwards, forwards");
        assert_eq!(rule(LOGIC, "em"), "fact: forwards");
        assert_eq!(rule(ORDERS, "s"), "construction: forwards");
        assert_eq!(rule(BAGS, "count_none"), "equation: rewrites (simpler on the right), known");
    }

    #[test]
    fn sorts_say_whether_they_have_equality_and_limits_name_their_cause() {
        let bags = described(BAGS);
        let sorts: Vec<_> = bags.sorts.iter().map(|it| (&*it.name, it.has_equality)).collect();
        assert_eq!(sorts, [("nat", true), ("bag", false)]);
        assert_eq!((&*bags.functions[5].ty, bags.limits.len()), ("[bag -> nat]", 0));
        let wide = described(&format!("{NAT} first : (= (+ 'a (+ 'b 'c)) 'a)."));
        assert!(wide.limits[0].starts_with("one side of `first` leaves 2 parameters open"));
    }
}
