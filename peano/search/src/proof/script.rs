//! Writing proofs as Peano scripts, and states and moves as the text of training examples.

use peano_kernel::{Env, Term};
use peano_syntax::{Printer, Terms};
use serde::Serialize;

use super::derivation::{Derivation, Step};
use super::{Lesson, Proof};
use crate::calculus::Calculus;
use crate::state::{Entry, assumption};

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

/// The names of a context, and its entries as text. It is cloned for each branch of a proof.
#[derive(Clone)]
pub struct Writer<'a> {
    calculus: &'a Calculus,
    names: Vec<(Term, String)>,
    entries: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(calculus: &'a Calculus) -> Self {
        Writer { calculus, names: Vec::new(), entries: Vec::new() }
    }

    pub fn proof(
        calculus: &Calculus,
        env: &mut Env,
        statement: Term,
        derivation: &Derivation,
        discount: f32,
    ) -> Proof {
        let writer = Writer::new(calculus);
        let mut proof = Proof {
            statement: writer.show(env, statement),
            script: Vec::new(),
            actions: Vec::new(),
            lessons: Vec::new(),
            depth: 0,
            rules: Vec::new(),
        };
        proof.script = writer.clone().steps(env, derivation, discount, 0, &mut proof);
        // An empty script is valid, but readers take an empty proof for none.
        if let Step::Known { proof: known } = derivation.step
            && let Some(rule) = calculus.signature().declaration_of(env.head(known))
            && calculus.signature().is_visible(rule)
        {
            proof.actions.push(format!("show {} by {}", proof.statement, rule.name));
            proof.script.push(Line::Text(format!("{}.", proof.actions[0])));
            (proof.depth, proof.rules) = (1, vec![rule.name.clone()]);
        }
        proof
    }

    /// Adds an entry to the context, and gives it as `name : type`.
    pub fn add(&mut self, env: &mut Env, entry: Entry) -> String {
        let term = entry.term();
        if let Some(place) = self.names.iter().position(|&(named, _)| named == term) {
            return self.entries[place].clone();
        }
        let ty = env.infer(term).unwrap_or(term);
        let mut printer = self.printer(env);
        let ty = printer.show(ty);
        let (name, value) = match entry {
            Entry::Variable(_) => (printer.name_variable(term), String::new()),
            Entry::Fact { .. } => (printer.name_numbered(term, "h"), String::new()),
            Entry::Object(_) => {
                (printer.name_numbered(term, "x"), format!(" = {}", printer.show(term)))
            }
        };
        self.entries.push(format!("{name} : {ty}{value}"));
        self.names.push((term, name));
        self.entries[self.entries.len() - 1].clone()
    }

    pub fn state(&self, env: &Env, goal: Term) -> String {
        format!("{} |- {}", self.entries.join(", "), self.show(env, goal)).trim_start().to_owned()
    }

    /// What taking `step` in the state with this goal teaches. The move is written by its result,
    /// which is what tells it from the state's other moves.
    pub fn lesson(
        &self,
        env: &Env,
        goal: Term,
        step: Step,
        subgoals: &[Term],
        value: f32,
    ) -> Lesson {
        let results = match &step {
            Step::Show { fact: result, .. } | Step::Construct { object: result, .. } => &[*result],
            _ => subgoals,
        };
        let results: Vec<String> = results.iter().map(|&result| self.show(env, result)).collect();
        let action = step.verb().map(|verb| match step.rule() {
            Some(rule) => format!("{verb} {} => {}", self.show(env, rule), results.join(", ")),
            None => verb.to_owned(),
        });
        let action = action.map(|action| action.trim_end().to_owned());
        Lesson { state: self.state(env, goal), action, value }
    }

    fn steps(
        mut self,
        env: &mut Env,
        mut at: &Derivation,
        discount: f32,
        mut depth: u32,
        proof: &mut Proof,
    ) -> Vec<Line> {
        let mut lines = Vec::new();
        while let Some(verb) = at.step.verb() {
            depth += 1;
            proof.depth = proof.depth.max(depth);
            self.note(env, at, discount, proof);
            let line = self.line(env, at, verb);
            lines.push(Line::Text(format!("{line}.")));
            proof.actions.push(line);
            if let Step::Apply { .. } = at.step {
                for child in &at.children {
                    lines.push(Line::Text(format!("goal {} {{", self.show(env, child.goal))));
                    lines.push(Line::Block(self.clone().steps(env, child, discount, depth, proof)));
                    lines.push(Line::Text("}".to_owned()));
                }
                break;
            }
            at = &at.children[0];
        }
        lines
    }

    /// Records a step's lesson and rule.
    fn note(&self, env: &Env, at: &Derivation, discount: f32, proof: &mut Proof) {
        let subgoals: Vec<Term> = at.children.iter().map(|child| child.goal).collect();
        let value = discount.powi(at.work as i32);
        proof.lessons.push(self.lesson(env, at.goal, at.step, &subgoals, value));
        if let Some(rule) =
            at.step.rule().and_then(|rule| self.calculus.signature().declaration_of(rule))
            && !proof.rules.contains(&rule.name)
        {
            proof.rules.push(rule.name.clone());
        }
    }

    /// The step without its period. What it adds joins the context.
    fn line(&mut self, env: &mut Env, at: &Derivation, verb: &str) -> String {
        let by = at.step.rule().map(|rule| self.show(env, rule)).unwrap_or_default();
        let entry = at.step.adds(env).map(|added| {
            let entry = Entry::of(env, added);
            self.add(env, entry)
        });
        match (at.step, entry) {
            (Step::Intro { .. }, Some(entry)) => format!("{verb} {entry}"),
            (Step::Show { fact, .. }, _) if !is_cited(env, at, fact) => {
                format!("{verb} {} by {by}", self.show(env, fact))
            }
            (_, Some(entry)) => format!("{verb} {entry} by {by}"),
            (Step::Rewrite { .. }, _) => {
                format!("{verb} {} by {by}", self.show(env, at.children[0].goal))
            }
            _ => format!("{verb} {by}"),
        }
    }

    fn show(&self, env: &Env, term: Term) -> String {
        self.printer(env).show(term)
    }

    fn printer<'e>(&'e self, env: &'e Env) -> Printer<'e> {
        Printer::new(env, self.calculus.signature()).with_locals(self.names.iter().cloned())
    }
}

/// Whether a later step uses the fact as its rule, so that it needs a name.
fn is_cited(env: &mut Env, at: &Derivation, fact: Term) -> bool {
    let assumed = assumption(env, fact);
    at.any_step(&mut |step| step.rule() == Some(assumed))
}

impl Step {
    fn verb(self) -> Option<&'static str> {
        match self {
            Step::Known { .. } => None,
            Step::Intro { .. } => Some("intro"),
            Step::Apply { .. } => Some("apply"),
            Step::Rewrite { .. } => Some("suffices"),
            Step::Show { .. } => Some("show"),
            Step::Construct { .. } => Some("construct"),
        }
    }
}
