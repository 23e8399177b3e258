//! Writing proofs as Peano scripts, and states and moves as the text of training examples.

use peano_kernel::{Env, Term};
use peano_syntax::{Printer, Terms};
use serde::Serialize;

use super::derivation::{Derivation, Reason};
use crate::moves::{Effect, Step, Wording};
use crate::theory::{Calculus, Entry};

/// What one state teaches: the move to take, if one is known, and how promising the state is.
#[derive(Clone, Debug, Serialize)]
pub struct Lesson {
    pub state: String,
    pub action: Option<String>,
    pub value: f32,
}

/// A theorem whose term has passed the kernel, and whose printed script has been checked again.
#[derive(Clone, Debug, Serialize)]
pub struct Proof {
    pub statement: String,
    pub script: Vec<Line>,
    /// One for each step.
    pub actions: Vec<String>,
    /// One for each step.
    pub lessons: Vec<Lesson>,
    /// The most steps from the statement to a closed goal.
    pub depth: u32,
    /// The theory's rules that it uses, in order of first use.
    pub rules: Vec<String>,
}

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
        if let Reason::Known(known) = derivation.reason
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
        let (name, declared) = declare(&mut self.printer(env), entry, ty);
        self.entries.push(declared);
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
        let results = match step.addition.filter(|_| step.kind.effect.is_forward()) {
            Some(Entry::Fact { claim: result, .. } | Entry::Object(result)) => &[result],
            _ => subgoals,
        };
        let results: Vec<String> = results.iter().map(|&result| self.show(env, result)).collect();
        let verb = step.kind.verb;
        let action = Some(match step.kind.effect {
            Effect::Introduce => verb.to_owned(),
            _ => format!("{verb} {} => {}", self.show(env, step.rule), results.join(", ")),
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
        while let Reason::Step(step) = at.reason {
            depth += 1;
            proof.depth = proof.depth.max(depth);
            self.note(env, at, step, discount, proof);
            let line = self.line(env, at, step);
            lines.push(Line::Text(format!("{line}.")));
            proof.actions.push(line);
            if step.kind.effect == Effect::Split {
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
    fn note(&self, env: &Env, at: &Derivation, step: Step, discount: f32, proof: &mut Proof) {
        let subgoals: Vec<Term> = at.children.iter().map(|child| child.goal).collect();
        let value = discount.powi(at.work as i32);
        proof.lessons.push(self.lesson(env, at.goal, step, &subgoals, value));
        if let Some(rule) =
            at.reason.rule().and_then(|rule| self.calculus.signature().declaration_of(rule))
            && !proof.rules.contains(&rule.name)
        {
            proof.rules.push(rule.name.clone());
        }
    }

    /// The step without its period. What it adds joins the context.
    fn line(&mut self, env: &mut Env, at: &Derivation, step: Step) -> String {
        let result = match step.addition {
            Some(Entry::Fact { claim, .. }) if step.kind.effect.is_forward() => Some(claim),
            Some(Entry::Object(object)) => Some(object),
            _ => at.children.first().map(|child| child.goal),
        };
        let rule = self.show(env, step.rule);
        let addition = step.addition.map(|entry| self.add(env, entry)).unwrap_or_default();
        let result = result.map(|result| self.show(env, result)).unwrap_or_default();
        let is_cited = step
            .addition
            .is_some_and(|added| at.any_reason(&mut |reason| reason.rule() == Some(added.term())));
        (step.kind.line)(&Wording { rule: &rule, result: &result, addition: &addition, is_cited })
    }

    fn show(&self, env: &Env, term: Term) -> String {
        self.printer(env).show(term)
    }

    fn printer<'e>(&'e self, env: &'e Env) -> Printer<'e> {
        Printer::new(env, self.calculus.signature()).with_locals(self.names.iter().cloned())
    }
}

/// Names `entry`, of type `ty`. Gives the name, and `name : type` or `name : type = value`.
pub fn declare(printer: &mut Printer, entry: Entry, ty: Term) -> (String, String) {
    let (term, ty) = (entry.term(), printer.show(ty));
    let (name, value) = match entry {
        Entry::Variable(_) => (printer.name_variable(term), String::new()),
        Entry::Fact { .. } => (printer.name_numbered(term, "h"), String::new()),
        Entry::Object(_) => {
            (printer.name_numbered(term, "x"), format!(" = {}", printer.show(term)))
        }
    };
    let declared = format!("{name} : {ty}{value}");
    (name, declared)
}
