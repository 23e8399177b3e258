//! Induction along a recursion, from the measures that make the recursion end.

use peano_kernel::{Node, Term};

use super::group::{Group, Recursion, variables};
use super::output::{GIVENS, Output, lambda, numbered};
use crate::elaborate::Leaf;
use crate::export::target::Target;

/// Above the numbers of a tree's locals, and of those that the translator makes.
const FIRST_INPUT: u32 = 1 << 24;

impl Output<'_> {
    /// `comparison` is the tactic that compares measures.
    pub fn inductions(&mut self, group: &Group, comparison: &str) {
        let Some(rules) = group.functions.iter().map(|it| it.induction).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        if self.target == Target::Coq {
            let all = self.by_descent(group, comparison);
            for (place, &rule) in rules.iter().enumerate() {
                let arguments = numbered("a", group.functions[place].parameters.len());
                let own = format!("{}{arguments} eq_refl", conjunct(place, "all' _"));
                self.rule(rule, &format!("{all}\n  exact {}", lambda(&arguments, &own)));
            }
            return;
        }
        let member =
            |place| self.scoped(|it| it.recursive_theorem(group, &rules, place, comparison));
        let members: Vec<String> = (0..rules.len()).map(member).collect();
        let names: Vec<String> = rules.iter().map(|&rule| self.name(rule)).collect();
        self.declare(&names, &self.together("", &members));
    }

    /// Tells Lean why a function with named parameters ends, or a theorem that recurses like it.
    pub fn termination(&mut self, group: &Group, place: usize, comparison: &str) -> String {
        let parameters = &group.functions[place].parameters;
        match &group.recursion {
            Recursion::Structural(places) => {
                format!("\ntermination_by structural {}", self.name(parameters[places[place]]))
            }
            Recursion::Measured if group.reaches(place, place) => {
                let measures = self.measures(group, place, parameters);
                let order =
                    if measures.len() > 1 { "simp only [_root_.Prod.lex_def] <;> " } else { "" };
                format!(
                    "\ntermination_by ({})\ndecreasing_by all_goals {order}{comparison}",
                    measures.join(", ")
                )
            }
            _ => String::new(),
        }
    }

    fn recursive_theorem(
        &mut self,
        group: &Group,
        rules: &[Term],
        place: usize,
        comparison: &str,
    ) -> String {
        let mut statement = self.signature.declaration_of(rules[place]).expect("it is declared").ty;
        let (env, mut inputs) = (&mut *self.terms.env, Vec::new());
        for number in (FIRST_INPUT..).take(rules.len() + group.leaves.len()) {
            let Node::Pi(domain, body) = env.node(statement) else {
                unreachable!("it takes a case a leaf")
            };
            let input = env.local(number, domain);
            statement = env.instantiate(body, input);
            inputs.push(input);
        }
        let parameters = &group.functions[place].parameters;
        for &parameter in parameters {
            let Node::Pi(_, body) = env.node(statement) else {
                unreachable!("it holds of all arguments")
            };
            statement = env.instantiate(body, parameter);
        }
        let binders = self.binders(&inputs) + &self.binders(parameters);
        let passed = self.arguments(&inputs);
        let proof = self.by_leaves(group, place, |output, number, leaf| {
            let mut text = output.name(inputs[rules.len() + number]) + &output.case_inputs(leaf);
            for call in &leaf.calls {
                let (rule, arguments) =
                    (output.name(rules[call.function]), output.arguments(&call.arguments));
                text += &format!(" ({rule}{passed}{arguments})");
            }
            text
        });
        let (name, claim) = (self.name(rules[place]), self.terms.show(statement));
        let termination = self.termination(group, place, comparison);
        format!("theorem {name}{GIVENS}{binders} : {claim} :=\n  {proof}{termination}")
    }

    /// What a leaf's case takes before its induction hypotheses.
    fn case_inputs(&mut self, leaf: &Leaf) -> String {
        self.arguments(&variables(self.terms.env, leaf))
            + &numbered("fact", leaf.situation.facts.len())
    }

    /// By induction on a tuple of numbers: each motive holds of the arguments with those measures.
    fn by_descent(&mut self, group: &Group, comparison: &str) -> String {
        let count = group.functions.len();
        let members = (0..count).map(|place| self.scoped(|output| output.descent(group, place)));
        let (claims, proofs): (Vec<String>, Vec<String>) = members.unzip();
        let (motives, cases) = (numbered("P", count), numbered("h", group.leaves.len()));
        let holes =
            (0..count).fold("Logic.I".to_owned(), |rest, _| format!("(Logic.conj _ {rest})"));
        format!(
            "intros{motives}{cases}.\n  assert (all' : forall m', {} /\\ Logic.True).\n  \
             {{ refine (Sizes.descent {} _ _); intros m' ih'; refine {holes};\n  [ {} ];\n  \
             clear ih'{cases}; {comparison}. }}",
            claims.join(" /\\ "),
            group.measures.len(),
            proofs.join("\n  | "),
        )
    }

    /// One function's claim about the tuple `m'`, and its proof but for comparing the measures.
    fn descent(&mut self, group: &Group, place: usize) -> (String, String) {
        let parameters = &group.functions[place].parameters;
        let (binders, names) = (self.binders(parameters), self.arguments(parameters));
        let measures = self.tuple(group, place, parameters);
        let claim = self.for_all(&binders, &format!("{measures} = m' -> P'{}{names}", place + 1));
        let cases = self.by_leaves(group, place, |output, number, leaf| {
            let mut text = format!("h'{}{}", number + 1, output.case_inputs(leaf));
            for call in &leaf.calls {
                let measures = output.tuple(group, call.function, &call.arguments);
                let below = conjunct(call.function, &format!("ih' {measures} _"));
                text += &format!(" ({below}{} eq_refl)", output.arguments(&call.arguments));
            }
            format!("refine ({text})")
        });
        (format!("({claim})"), format!("intros{names} <-; {cases}"))
    }

    fn tuple(&mut self, group: &Group, function: usize, arguments: &[Term]) -> String {
        let measures = self.measures(group, function, arguments);
        measures
            .iter()
            .rfold("Datatypes.tt".to_owned(), |rest, measure| format!("({measure}, {rest})"))
    }
}

fn conjunct(place: usize, conjunction: &str) -> String {
    let rest = (0..place).fold(conjunction.to_owned(), |rest, _| format!("Logic.proj2 ({rest})"));
    format!("Logic.proj1 ({rest})")
}
