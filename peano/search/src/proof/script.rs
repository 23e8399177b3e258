//! Writing proofs as Peano scripts.

use peano_kernel::Env;
use peano_syntax::Terms;
use serde::Serialize;

use super::derivation::{Derivation, Reason};
use super::names::Names;
use crate::moves::{Effect, Step, Wording};
use crate::theory::{Calculus, Entry};

/// A line of a script, or the lines between the braces that the lines around it hold.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Line {
    Text(String),
    Block(Vec<Line>),
}

impl Line {
    pub fn text(lines: &[Line]) -> String {
        let written = lines.iter().map(|line| match line {
            Line::Text(text) => format!("{text}\n"),
            Line::Block(inner) => Line::text(inner),
        });
        written.collect()
    }
}

/// The script of a derivation that needs no context.
pub fn script(calculus: &Calculus, env: &mut Env, derivation: &Derivation) -> Vec<Line> {
    // An empty script is valid, but readers take an empty proof for none.
    if let Reason::Known(known) = derivation.reason
        && let Some(rule) = calculus.signature().declaration_of(env.head(known))
        && calculus.signature().is_visible(rule)
    {
        let goal = calculus.show(env, derivation.goal);
        return vec![Line::Text(format!("show {goal} by {}.", rule.name))];
    }
    block(Names::new(calculus), env, derivation)
}

fn block(mut names: Names, env: &mut Env, mut at: &Derivation) -> Vec<Line> {
    let mut lines = Vec::new();
    while let Reason::Step(step) = &at.reason {
        lines.push(Line::Text(format!("{}.", line(&mut names, env, at, step))));
        if has_blocks(at, step) {
            for child in &at.children {
                lines.push(Line::Text(format!("goal {} {{", names.show(env, child.goal))));
                lines.push(Line::Block(block(names.clone(), env, child)));
                lines.push(Line::Text("}".to_owned()));
            }
            break;
        }
        at = &at.children[0];
    }
    lines
}

fn has_blocks(at: &Derivation, step: &Step) -> bool {
    step.kind.effect == Effect::Split
        || (step.kind.effect == Effect::Reduce && at.children.len() != 1)
}

/// The step without its period. What it adds joins the names.
fn line(names: &mut Names, env: &mut Env, at: &Derivation, step: &Step) -> String {
    let result = match step.addition {
        _ if step.kind.effect == Effect::Introduce || has_blocks(at, step) => None,
        Some(Entry::Fact { claim: added, .. } | Entry::Object(added)) => Some(added),
        _ => at.children.first().map(|child| child.goal),
    };
    let result = result.map(|result| names.show(env, result)).unwrap_or_default();
    let rule = step.words.as_deref().map_or_else(|| names.show(env, step.rule), str::to_owned);
    let addition = step.addition.map_or("", |entry| names.add(env, entry));
    let is_cited = step
        .addition
        .is_some_and(|added| at.any_reason(&mut |reason| reason.rule() == Some(added.term())));
    (step.kind.line)(&Wording { rule: &rule, result: &result, addition, is_cited })
}

#[cfg(test)]
mod tests {
    use super::Line;
    use crate::fixture::{LISTS, LOGIC, engine, report, settings};

    fn script(theory: &str, statement: &str) -> Vec<Line> {
        report(&engine(theory), statement, settings()).found.unwrap().script
    }

    #[test]
    fn each_subgoal_has_a_block_with_names_of_its_own() {
        let script = script(LOGIC, "[('A : prop) -> ('B : prop) -> (and ['A -> 'A] ['B -> 'B])]");
        let expected = r#"["intro A : prop.","intro B : prop.","apply and_i.",
            "goal [A -> A] {",["intro h1 : A."],"}","goal [B -> B] {",["intro h1 : B."],"}"]"#;
        let expected: serde_json::Value = serde_json::from_str(expected).unwrap();
        assert_eq!(serde_json::to_value(script).unwrap(), expected);
    }

    #[test]
    fn an_axiom_gets_a_line_all_the_same() {
        assert_eq!(
            Line::text(&script(LISTS, "(= (rev nil) nil)")),
            "show (= (rev nil) nil) by rev_nil.\n"
        );
    }
}
