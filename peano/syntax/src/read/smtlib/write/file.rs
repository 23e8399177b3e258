//! The declarations of a program, one after another.

use rustc_hash::FxHashMap;

use super::names::{Named, names};
use super::terms::Writer;
use crate::read::smtlib::limits::{MAX_WRITTEN_BYTES, Read};
use crate::read::smtlib::lower::{Body, Claim, Datatype, Group, Program};
use crate::read::smtlib::problem::{Kind, Problem, Symbol, Term};
use crate::text::Fault;

const MARKER: &str = "assumed ";
const PARTIAL: &str = "\
/* The script's polymorphic assertions are stated only at the sorts in use,
   so a counterexample here need not be one there. */";

#[derive(Default)]
pub struct Translation {
    /// Each function that might not pass the elaborator's checks is marked `assumed`.
    pub text: String,
    /// Whether the script says more than the text does.
    pub is_partial: bool,
    /// For each line of the text, the offset in the script of what it stands for.
    pub origins: Vec<usize>,
    /// Where each marker starts, and the functions that it covers.
    markers: Vec<(usize, Vec<String>)>,
}

impl Translation {
    /// The text, with a marker only where `is_assumed` holds of a function. It has the same lines.
    pub fn text_assuming(&self, is_assumed: impl Fn(&str) -> bool) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (at, functions) in &self.markers {
            if !functions.iter().any(|name| is_assumed(name)) {
                text.push_str(&self.text[copied..*at]);
                copied = at + MARKER.len();
            }
        }
        text + &self.text[copied..]
    }
}

struct File<'p> {
    problem: &'p Problem,
    program: &'p Program,
    names: &'p FxHashMap<Named, String>,
    out: Translation,
    /// The offset in the script of what is being written.
    at: usize,
}

pub fn write(problem: &Problem, program: &Program) -> Read<Translation> {
    let out = Translation { is_partial: problem.is_partial, ..Translation::default() };
    let mut file = File { problem, program, names: &names(problem, program), out, at: 0 };
    file.sorts()?;
    file.paragraph();
    for &symbol in &program.free {
        file.at = problem.symbols.declaration(symbol).at;
        file.line(|line| typed(line, problem, symbol).put("."))?;
    }
    for group in &program.groups {
        file.paragraph();
        file.group(group)?;
    }
    file.paragraph();
    for (index, claim) in program.premises.iter().enumerate() {
        file.claim(["", "."], Named::Premise(index), claim)?;
    }
    file.paragraph();
    if problem.is_partial {
        PARTIAL.lines().try_for_each(|text| file.line(|line| line.put(text)))?;
    }
    for (index, claim) in program.goals.iter().enumerate() {
        file.claim(["theorem ", " { }"], Named::Goal(index), claim)?;
    }
    file.out.text.truncate(file.out.text.trim_end().len() + 1);
    Ok(file.out)
}

fn typed<'w, 'p>(
    line: &'w mut Writer<'p>,
    problem: &Problem,
    symbol: Symbol,
) -> &'w mut Writer<'p> {
    let instance = &problem.symbols[symbol];
    line.name(Named::Symbol(symbol)).put(" : ").function_type(&instance.inputs, instance.output)
}

impl<'p> File<'p> {
    fn line(
        &mut self,
        write: impl for<'w> FnOnce(&'w mut Writer<'p>) -> &'w mut Writer<'p>,
    ) -> Read<()> {
        self.out.text.push_str(&write(&mut Writer::new(self.problem, self.names)).put("\n").text);
        self.out.origins.push(self.at);
        if self.out.text.len() > MAX_WRITTEN_BYTES {
            let limit = MAX_WRITTEN_BYTES >> 20;
            return Err(Fault::new(
                self.at,
                format!("in Peano this is larger than the limit of {limit} MiB"),
            ));
        }
        Ok(())
    }

    fn paragraph(&mut self) {
        if !self.out.text.ends_with("\n\n") {
            self.out.text.push('\n');
            self.out.origins.push(self.at);
        }
    }

    fn sorts(&mut self) -> Read<()> {
        let (problem, program) = (self.problem, self.program);
        if program.has_booleans {
            self.line(|line| line.put("data bool { false. true. }"))?;
        } else if program.datatypes.is_empty() {
            self.line(|line| line.put("= : [('t : type) -> 't -> 't -> prop]."))?;
        }
        if program.has_integers {
            self.line(|line| line.put("integers."))?;
        }
        for &sort in &program.opaque {
            self.at = problem.sorts.family(sort).at;
            self.line(|line| line.sort(sort).put(" : type."))?;
            self.line(|line| line.name(Named::Witness(sort)).put(" : ").sort(sort).put("."))?;
        }
        for (index, datatype) in program.datatypes.iter().flat_map(|group| group.iter().enumerate())
        {
            self.at = problem.sorts.family(datatype.sort).at;
            let keyword = if index == 0 { "data " } else { "and " };
            self.line(|line| write_datatype(line.put(keyword), problem, program, datatype))?;
        }
        Ok(())
    }

    fn group(&mut self, group: &Group) -> Read<()> {
        let problem = self.problem;
        let is_recovered = problem.symbols.kind(group.functions[0].0) == Kind::Declared;
        let mut keyword = "function ".to_owned();
        if group.is_recursive || is_recovered {
            let names =
                group.functions.iter().map(|&(own, _)| self.names[&Named::Symbol(own)].clone());
            self.out.markers.push((self.out.text.len(), names.collect()));
            keyword.insert_str(0, MARKER);
        }
        for &(function, ref body) in &group.functions {
            self.at = problem.symbols.declaration(function).at;
            self.line(|line| typed(line.put(&keyword), problem, function).put(" {"))?;
            match body {
                Body::Branches(branches) => {
                    for branch in branches {
                        self.line(|line| line.put("  ").branch(function, branch).put("."))?;
                    }
                }
                Body::Test { variables, value, statement } => self.line(|line| {
                    let arguments: Vec<_> = variables.iter().map(|&own| Term::from(own)).collect();
                    line.put("  ").call(function, &arguments).put(" = ").term(&Term::truth(*value));
                    line.put(" iff ").statement(statement).put(".")
                })?,
            }
            keyword = "} and ".to_owned();
        }
        self.line(|line| line.put("}"))
    }

    fn claim(&mut self, [before, after]: [&str; 2], named: Named, claim: &Claim) -> Read<()> {
        self.at = claim.at;
        self.line(|line| {
            line.put(before).name(named).put(" : ").statement(&claim.statement).put(after)
        })
    }
}

fn write_datatype<'w, 'p>(
    line: &'w mut Writer<'p>,
    problem: &Problem,
    program: &Program,
    datatype: &Datatype,
) -> &'w mut Writer<'p> {
    line.sort(datatype.sort).put(" {");
    for (constructor, selectors) in &datatype.constructors {
        line.put(" ").name(Named::Symbol(*constructor));
        for &selector in selectors {
            let sort = problem.symbols[selector].output;
            match program.selectors.contains(&selector) {
                true => line.put(" (").name(Named::Symbol(selector)).put(" : ").sort(sort).put(")"),
                false => line.put(" ").sort(sort),
            };
        }
        line.put(".");
    }
    line.put(" }")
}
