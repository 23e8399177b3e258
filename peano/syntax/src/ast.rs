//! Syntax trees, which readers make and the elaborator takes. Each `at` is a byte offset in the source text.

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub at: usize,
}

#[derive(Debug)]
pub struct Expr<'a> {
    pub at: usize,
    pub form: Form<'a>,
}

impl<'a> Expr<'a> {
    /// The names written for the inputs of an arrow.
    pub fn input_names(&self) -> Vec<Option<String>> {
        self.inputs().into_iter().map(|name| name.map(str::to_owned)).collect()
    }

    pub fn inputs(&self) -> Vec<Option<&'a str>> {
        let (mut names, mut rest) = (Vec::new(), self);
        while let Form::Arrow(inputs, result) = &rest.form {
            names.extend(inputs.iter().map(|input| input.name.map(|name| name.text)));
            rest = result;
        }
        names
    }
}

#[derive(Debug)]
pub enum Form<'a> {
    Name(&'a str),
    Apply(Box<Expr<'a>>, Vec<Expr<'a>>),
    Arrow(Vec<Binder<'a>>, Box<Expr<'a>>),
    Lambda(Vec<Binder<'a>>, Box<Expr<'a>>),
}

#[derive(Debug)]
pub struct Binder<'a> {
    pub name: Option<Name<'a>>,
    pub ty: Expr<'a>,
}

/// A constant, an axiom or a definition. `assume` makes one without a name.
#[derive(Debug)]
pub struct Declare<'a> {
    pub name: Option<Name<'a>>,
    pub ty: Expr<'a>,
    pub value: Option<Expr<'a>>,
}

#[derive(Debug)]
pub enum Annotation<'a> {
    /// Each pattern with its type.
    Forward(Vec<(Expr<'a>, Expr<'a>)>),
    /// For each of the first inputs, whether it is flagged `infer`.
    Backward(Vec<bool>),
}

#[derive(Debug)]
pub enum Item<'a> {
    Declare(Declare<'a>),
    Import { path: Name<'a>, extent: std::ops::Range<usize> },
    Theorem { name: Name<'a>, proof: GoalBlock<'a> },
    Verify { name: Name<'a>, steps: Vec<Step<'a>> },
    Data(Vec<Data<'a>>),
    Functions { is_assumed: bool, group: Vec<Definition<'a>> },
    Integers,
    Annotate { rule: Name<'a>, annotation: Annotation<'a> },
    Using,
}

#[derive(Debug)]
pub struct Data<'a> {
    pub name: Name<'a>,
    pub variants: Vec<Variant<'a>>,
}

/// A constructor. A field that has a name gets a selector.
#[derive(Debug)]
pub struct Variant<'a> {
    pub name: Name<'a>,
    pub fields: Vec<Binder<'a>>,
}

/// A function by cases.
#[derive(Debug)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub ty: Expr<'a>,
    pub branches: Vec<Branch<'a>>,
    /// A proof of its induction principle.
    pub termination: Option<Vec<Step<'a>>>,
}

#[derive(Debug)]
pub struct Branch<'a> {
    pub left: Expr<'a>,
    pub right: Expr<'a>,
    pub condition: Condition<'a>,
}

#[derive(Debug)]
pub enum Condition<'a> {
    /// Each term with the pattern that it must fit. There may be none.
    If(Vec<(Expr<'a>, Expr<'a>)>),
    Iff(Expr<'a>),
}

/// A goal and the steps that should close it.
#[derive(Debug)]
pub struct GoalBlock<'a> {
    pub goal: Expr<'a>,
    pub steps: Vec<Step<'a>>,
}

#[derive(Debug)]
pub struct Step<'a> {
    pub at: usize,
    pub action: Action<'a>,
}

#[derive(Debug)]
pub enum Action<'a> {
    Intro {
        name: Name<'a>,
        ty: Expr<'a>,
    },
    Show {
        name: Option<Name<'a>>,
        fact: Expr<'a>,
        rule: Name<'a>,
    },
    Construct {
        name: Name<'a>,
        ty: Expr<'a>,
        value: Expr<'a>,
        rule: Name<'a>,
    },
    Apply {
        rule: Name<'a>,
        blocks: Vec<GoalBlock<'a>>,
    },
    Have {
        name: Option<Name<'a>>,
        block: GoalBlock<'a>,
    },
    Suffices {
        goal: Expr<'a>,
        rule: Name<'a>,
    },
    /// A step that stands for many. It leaves the goal after `to`, or those of its blocks.
    Reduce {
        method: Method<'a>,
        goal: Option<Expr<'a>>,
        rules: Vec<Name<'a>>,
        blocks: Vec<GoalBlock<'a>>,
    },
    CurrentGoal(Expr<'a>),
    Declare(Declare<'a>),
    Halt,
    Using,
}

#[derive(Debug)]
pub enum Method<'a> {
    Simplify,
    Induct(Vec<Expr<'a>>),
    Split(Expr<'a>),
    /// The hypothesis with this number, counted from 1.
    Use(usize),
    Generalise,
}

impl<'a> Action<'a> {
    /// The rule that it cites.
    pub fn rule(&self) -> Option<Name<'a>> {
        match *self {
            Action::Show { rule, .. }
            | Action::Construct { rule, .. }
            | Action::Apply { rule, .. }
            | Action::Suffices { rule, .. } => Some(rule),
            _ => None,
        }
    }
}
