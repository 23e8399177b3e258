//! The grammar of proof scripts.

use super::parser::{Parsed, Parser};
use crate::ast::{Action, GoalBlock, Method, Name, Step};
use crate::text::Fault;

impl<'a> Parser<'a> {
    pub(super) fn goal_block(&mut self) -> Parsed<GoalBlock<'a>> {
        Ok(GoalBlock { goal: self.term()?, steps: self.block()? })
    }

    pub(super) fn block(&mut self) -> Parsed<Vec<Step<'a>>> {
        self.expect("{")?;
        let steps = self.nested(Self::steps)?;
        self.expect("}")?;
        Ok(steps)
    }

    /// Steps up to a closing brace or the end of the text.
    pub fn steps(&mut self) -> Parsed<Vec<Step<'a>>> {
        let mut steps = Vec::new();
        while !self.sees(0, "}") && !self.at_end() {
            steps.push(Step { at: self.peek(0).at, action: self.action()? });
        }
        Ok(steps)
    }

    fn action(&mut self) -> Parsed<Action<'a>> {
        if self.sees_declaration() {
            return Ok(Action::Declare(self.declaration()?));
        }
        let keyword = self.peek(0);
        let action = if self.accept("intro") {
            let (name, ty) = self.name_and_type()?;
            Action::Intro { name, ty }
        } else if self.accept("show") {
            Action::Show { name: self.label()?, fact: self.term()?, rule: self.by_rule()? }
        } else if self.accept("construct") {
            let (name, ty) = self.name_and_type()?;
            self.expect("=")?;
            Action::Construct { name, ty, value: self.term()?, rule: self.by_rule()? }
        } else if self.accept("suffices") {
            Action::Suffices { goal: self.term()?, rule: self.by_rule()? }
        } else if self.accept("current") {
            self.expect("goal")?;
            self.expect(":")?;
            Action::CurrentGoal(self.term()?)
        } else if self.accept("halt") {
            Action::Halt
        } else if self.accept("using") {
            self.name_list()?;
            Action::Using
        } else if self.accept("have") {
            return Ok(Action::Have { name: self.label()?, block: self.goal_block()? });
        } else if self.accept("apply") {
            return self.apply();
        } else if let Some(method) = self.method()? {
            return self.reduce(method);
        } else if keyword.text == "goal" {
            return Err(Fault::new(keyword.at, "a goal block must follow an `apply`"));
        } else {
            return Err(self.unexpected("a proof step or `}`"));
        };
        self.expect(".")?;
        Ok(action)
    }

    fn apply(&mut self) -> Parsed<Action<'a>> {
        let rule = self.name()?;
        Ok(Action::Apply { rule, blocks: self.goal_blocks()? })
    }

    /// A step's period, and the blocks after it.
    fn goal_blocks(&mut self) -> Parsed<Vec<GoalBlock<'a>>> {
        self.expect(".")?;
        let mut blocks = Vec::new();
        while self.accept("goal") {
            blocks.push(self.goal_block()?);
        }
        Ok(blocks)
    }

    fn method(&mut self) -> Parsed<Option<Method<'a>>> {
        Ok(Some(if self.accept("simplify") {
            Method::Simplify
        } else if self.accept("generalise") || self.accept("generalize") {
            Method::Generalise
        } else if self.accept("split") {
            self.expect("on")?;
            Method::Split(self.term()?)
        } else if self.accept("induct") {
            self.expect("on")?;
            let mut terms = vec![self.term()?];
            while self.accept(",") {
                terms.push(self.term()?);
            }
            Method::Induct(terms)
        } else if self.accept("use") {
            self.expect("hypothesis")?;
            let number = self.peek(0).text.parse().map_err(|_| self.unexpected("its number"))?;
            self.next += 1;
            Method::Use(number)
        } else {
            return Ok(None);
        }))
    }

    fn reduce(&mut self, method: Method<'a>) -> Parsed<Action<'a>> {
        let mut rules = Vec::new();
        while self.accept(if rules.is_empty() { "by" } else { "," }) {
            rules.push(self.name()?);
        }
        let goal = if self.accept("to") { Some(self.term()?) } else { None };
        let blocks = self.goal_blocks()?;
        match (&goal, blocks.first()) {
            (Some(_), Some(block)) => {
                Err(Fault::new(block.goal.at, "a step with `to` has no goal blocks"))
            }
            _ => Ok(Action::Reduce { method, goal, rules, blocks }),
        }
    }

    fn by_rule(&mut self) -> Parsed<Name<'a>> {
        self.expect("by")?;
        self.name()
    }
}
