//! The commands that declare and define functions, with `par` where TIP has put it over the years.

use super::scope::{Meaning, Parameters, Scope};
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Declaration, Definition, Kind, Sort, Term, Variable};
use crate::read::smtlib::sexpr::Sexpr;

const DEFINITION: &str = "a name, a list of variables with their sorts, a sort and a body";

/// All of a definition but its body.
struct Header<'a> {
    name: Sexpr<'a>,
    parameters: Parameters<'a>,
    names: Vec<&'a str>,
    variables: Vec<Variable>,
    output: Sort,
}

impl<'a> Scope<'a> {
    pub fn declare_function(&mut self, command: &Sexpr<'a>, parts: &[Sexpr<'a>]) -> Read<()> {
        let [name, inputs, output] = &self.without_par(parts)?[..] else {
            return Err(command.malformed("(declare-fun NAME (SORT ...) SORT)"));
        };
        let inputs = self.sorts(inputs.list("a list of sorts")?)?;
        let output = self.sort(output)?;
        self.declare_as(name, Kind::Declared, inputs, output).map(drop)
    }

    pub fn declare_constant(&mut self, name: &Sexpr<'a>, sort: &Sexpr<'a>) -> Read<()> {
        let sort = self.under_par(sort)?;
        let sort = self.sort(sort)?;
        self.declare_as(name, Kind::Declared, Vec::new(), sort).map(drop)
    }

    pub fn define_constant(&mut self, [name, sort, body]: [&Sexpr<'a>; 3]) -> Read<()> {
        let (name, output) = (name.clone(), self.sort(sort)?);
        let (parameters, names, variables) = Default::default();
        self.define(Header { name, parameters, names, variables, output }, body)
    }

    pub fn define_function(
        &mut self,
        command: &Sexpr<'a>,
        parts: &[Sexpr<'a>],
        is_recursive: bool,
    ) -> Read<()> {
        let [name, variables, output, body] = &self.without_par(parts)?[..] else {
            return Err(command.malformed(DEFINITION));
        };
        let header = self.header([name, variables, output])?;
        match is_recursive {
            true => self.define_group(vec![header], std::slice::from_ref(body)),
            false => self.define(header, body),
        }
    }

    pub fn define_functions(&mut self, headers: &Sexpr<'a>, bodies: &Sexpr<'a>) -> Read<()> {
        let mut group = Vec::new();
        for written in headers.list("a list of functions")? {
            let parts = self.under_par(written)?.list("(NAME ((NAME SORT) ...) SORT)")?;
            let [name, variables, output] = &self.without_par(parts)?[..] else {
                return Err(written.malformed("(NAME ((NAME SORT) ...) SORT)"));
            };
            group.push(self.header([name, variables, output])?);
        }
        match bodies.list("a list of bodies")? {
            all if all.len() == group.len() => self.define_group(group, all),
            _ => Err(bodies.malformed(&format!("{} bodies, one for each function", group.len()))),
        }
    }

    /// Opens the parameters of `(par (a) (NAME ...))` or `NAME (par (a) (INPUTS SORT)) ...`, and
    /// gives the parts as they would stand with no `par`.
    fn without_par(&mut self, parts: &[Sexpr<'a>]) -> Read<Vec<Sexpr<'a>>> {
        let mut plain = parts.to_vec();
        if let Some(index) = parts.iter().take(2).position(|part| part.after("par").is_some()) {
            let inner = self.under_par(&parts[index])?.list("a function's inputs and its sort")?;
            plain.splice(index..=index, inner.iter().cloned());
        }
        Ok(plain)
    }

    fn header(&mut self, [name, variables, output]: [&Sexpr<'a>; 3]) -> Read<Header<'a>> {
        let ((names, variables), output) = (self.variables(variables)?, self.sort(output)?);
        Ok(Header {
            name: name.clone(),
            parameters: self.parameters.clone(),
            names,
            variables,
            output,
        })
    }

    fn define(&mut self, header: Header<'a>, written: &Sexpr<'a>) -> Read<()> {
        let template = self.template(header.names.clone(), written);
        let body = self.body(&header, written)?;
        // As a definition it would hide a goal's variables from induction.
        let is_constant = |symbol| self.problem.is_declared_constant(symbol);
        if (header.variables.is_empty() && header.parameters.is_empty())
            && (body.has_quantifier() || body.symbols().into_iter().any(is_constant))
        {
            let body = self.problem.share(body)?;
            return self.name(&header.name, Meaning::Abbreviation(body));
        }
        let index = self.declare_header(&header, None)?;
        self.templates.insert(index, template);
        self.keep(index, header, body);
        Ok(())
    }

    fn define_group(&mut self, group: Vec<Header<'a>>, bodies: &[Sexpr<'a>]) -> Read<()> {
        let first = self.problem.symbols.declarations.len();
        for header in &group {
            self.declare_header(header, Some(first))?;
        }
        self.open_declaration = Some(first);
        for (index, (header, written)) in (first..).zip(group.into_iter().zip(bodies)) {
            let body = self.body(&header, written)?;
            self.templates.insert(index, self.template(header.names.clone(), written));
            self.keep(index, header, body);
        }
        Ok(())
    }

    fn body(&mut self, header: &Header<'a>, written: &Sexpr<'a>) -> Read<Term> {
        self.parameters = header.parameters.clone();
        self.problem.subject = (header.name.symbol("a name")?.to_owned(), header.name.at);
        let read = |scope: &mut Self| scope.term_of(written, header.output);
        self.is_generic = true;
        let body = self.with_locals(&header.names, header.variables.clone(), read)?;
        self.is_generic = false;
        self.problem.visit(&body)?;
        Ok(body)
    }

    fn keep(&mut self, index: usize, header: Header<'a>, body: Term) {
        let symbol = self.problem.instance(index, self.parameter_sorts());
        self.problem.definitions.insert(symbol, Definition { variables: header.variables, body });
    }

    fn declare_header(&mut self, header: &Header<'a>, group: Option<usize>) -> Read<usize> {
        self.parameters = header.parameters.clone();
        let inputs = header.variables.iter().map(|variable| variable.sort).collect();
        self.declare_as(&header.name, Kind::Defined { group }, inputs, header.output)
    }

    fn declare_as(
        &mut self,
        written: &Sexpr<'a>,
        kind: Kind,
        inputs: Vec<Sort>,
        output: Sort,
    ) -> Read<usize> {
        let (name, at) = (written.symbol("a name")?.to_owned(), written.at);
        let parameters = self.parameter_sorts();
        self.declare(written, Declaration { name, at, kind, parameters, inputs, output })
    }
}
