//! Objects: members that must be there, members that must not, and members that have to exist under some name.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::string::{self, Language};
use super::{Answer, Branch, MAX_SIZE, Search, Term, count_range, failing, holding, listed_values, weight};
use crate::pattern::Pattern;
use crate::schema::{Keyword, Kinds, Members, NodeId};

/// What the facts say of an object.
#[derive(Default)]
pub(crate) struct Shape<'g> {
    rules: Vec<&'g Members>,
    /// The members that must be there, with what else must be true of each.
    present: IndexMap<String, Vec<Term>>,
    absent: Vec<&'g str>,
    /// What must be true of every name.
    pub names: Vec<Term>,
    /// The most members that it may have.
    max: usize,
}

/// A member that has to exist under some name.
#[derive(Clone, Copy)]
enum Need<'g> {
    Any,
    /// One that the rule refuses: by its pattern at the index, or else as undeclared.
    BadValue(&'g Members, Option<usize>),
    BadName(NodeId),
}

pub(super) fn solve(search: &mut Search<'_>, facts: &[Term]) -> Answer {
    match Shape::of(search, facts) {
        Ok(shape) => shape.fill(|goal| search.smallest(goal).found()).map_or(Answer::Unknown, Answer::Found),
        Err(answer) => answer,
    }
}

impl<'g> Shape<'g> {
    /// The one with the fewest members that meets `facts`, or the answer if there is none to be found.
    pub fn of<'a: 'g>(search: &mut Search<'a>, facts: &'g [Term]) -> Result<Self, Answer> {
        let graph = search.graph;
        let (mut min, max) = count_range(graph, facts, |keyword| match *keyword {
            Keyword::MinProperties(min) => Some(min..=usize::MAX),
            Keyword::MaxProperties(max) => Some(0..=max),
            _ => None,
        });
        let (mut shape, mut needs) = (Self { max, ..Self::default() }, Vec::new());
        for keyword in holding(graph, facts) {
            match keyword {
                Keyword::Members(members) => shape.rules.push(members),
                Keyword::Required(names) => shape.present.extend(names.iter().map(|name| (name.clone(), Vec::new()))),
                Keyword::PropertyNames(node) => shape.names.push(Term::Is(*node)),
                _ => {}
            }
        }
        for keyword in failing(graph, facts) {
            match keyword {
                Keyword::PropertyNames(node) => needs.push(Need::BadName(*node)),
                Keyword::Values(values) if values.contains(&Value::Object(Map::new())) => min = min.max(1),
                _ => {}
            }
        }
        for fact in facts {
            match fact {
                Term::Has(name) => shape.add(name.to_string()),
                Term::BadMember(name, node) => {
                    shape.present.entry(name.to_string()).or_default().push(Term::IsNot(*node))
                }
                Term::Lacks(name) => shape.absent.push(name),
                Term::BadOther(rule, pattern) => {
                    if let Keyword::Members(members) = &graph[*rule] {
                        needs.push(Need::BadValue(members, *pattern));
                    }
                }
                _ => {}
            }
        }
        if min.max(shape.present.len()) > shape.max || !shape.present.keys().all(|name| shape.allows_name(search, name))
        {
            return Err(Answer::Empty);
        }
        // The members that have further terms are the likeliest to be impossible.
        let mut order: Vec<_> = shape.present.iter().collect();
        order.sort_by_key(|(_, terms)| terms.is_empty());
        if order.into_iter().any(|(name, _)| search.smallest(&shape.goal(name)).is_empty()) {
            return Err(Answer::Empty);
        }
        if min > MAX_SIZE || !search.burn((min + shape.present.len()) / 4) {
            return Err(Answer::Unknown);
        }
        if (max == 0 && !needs.is_empty())
            || needs.iter().any(|&need| place(search, &shape, need).is_err_and(|why| why.is_empty()))
        {
            return Err(Answer::Empty);
        }

        let is_forced = needs.is_empty();
        for need in needs {
            let Ok((name, term)) = place(search, &shape, need) else { return Err(Answer::Unknown) };
            shape.present.entry(name).or_default().extend(term);
        }
        while shape.present.len() < min {
            let name = another_name(search, &shape).map_err(|why| if is_forced { why } else { Answer::Unknown })?;
            shape.add(name);
        }
        Ok(shape)
    }

    /// An object with the members that are present, each with the value that `member` gives for its goal.
    pub fn fill(&self, mut member: impl FnMut(&[Term]) -> Option<Value>) -> Option<Value> {
        let mut names: IndexSet<&str> = self.declared().filter(|name| self.has(name)).collect();
        names.extend(self.present.keys().map(String::as_str));
        let mut total = 0;
        let members = names.into_iter().map(|name| {
            let value = member(&self.goal(name))?;
            total += weight(&value);
            (total <= MAX_SIZE).then(|| (name.to_owned(), value))
        });
        members.collect::<Option<_>>().map(Value::Object)
    }

    /// What the value of the member `name` has to meet.
    pub fn goal(&self, name: &str) -> Vec<Term> {
        let schemas = self.rules.iter().flat_map(|rule| rule.schemas(name)).map(Term::Is);
        schemas.chain(self.present.get(name).into_iter().flatten().cloned()).collect()
    }

    pub fn declared(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().flat_map(|rule| rule.named.keys()).map(String::as_str)
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.rules.iter().flat_map(|rule| &rule.patterns).map(|(pattern, _)| pattern)
    }

    pub fn has(&self, name: &str) -> bool {
        self.present.contains_key(name)
    }

    #[cfg(feature = "harness")]
    pub fn has_room(&self) -> bool {
        self.present.len() < self.max
    }

    pub fn add(&mut self, name: String) {
        self.present.entry(name).or_default();
    }

    pub fn allows_name(&self, search: &Search<'_>, name: &str) -> bool {
        !self.absent.contains(&name)
            && (self.names.is_empty() || search.first_meeting(&self.names, [name.into()]).is_some())
    }
}

/// A name for one more member, or the answer if there is none to be found.
pub(crate) fn another_name(search: &mut Search<'_>, shape: &Shape<'_>) -> Result<String, Answer> {
    place(search, shape, Need::Any).map(|(name, _)| name)
}

/// A name for a member that meets `need`, and what its value must meet besides the schemas for that name.
fn place(search: &mut Search<'_>, shape: &Shape<'_>, need: Need<'_>) -> Result<(String, Option<Term>), Answer> {
    let mut known: IndexSet<&str> = shape.declared().chain(shape.present.keys().map(String::as_str)).collect();
    known.extend(&shape.absent);
    let mut language = Language::default();
    let mut names = shape.names.clone();
    let mut term = None;
    match need {
        Need::Any => {}
        Need::BadName(node) => names.push(Term::IsNot(node)),
        Need::BadValue(members, Some(index)) => {
            language.patterns.push((members.patterns[index].0.clone(), true));
            term = Some(Term::IsNot(members.patterns[index].1));
        }
        Need::BadValue(members, None) => {
            language.patterns.extend(members.patterns.iter().map(|(pattern, _)| (pattern.clone(), false)));
            language.excluded.extend(members.named.keys().cloned());
            term = Some(Term::IsNot(members.rest));
        }
    }

    let mut why = Answer::Empty;
    let ruled_out: IndexSet<&str> = language.excluded.iter().map(String::as_str).collect();
    for &name in &known {
        let is_taken = matches!(need, Need::Any) && shape.present.contains_key(name);
        let fits = !(is_taken || ruled_out.contains(name) || shape.absent.contains(&name))
            && language.patterns.iter().all(|(pattern, holds)| pattern.is_match(name) == *holds)
            && search.first_meeting(&names, [name.into()]).is_some();
        match fits.then(|| search.smallest(&[shape.goal(name), term.iter().cloned().collect()].concat())) {
            Some(Answer::Found(_)) => return Ok((name.to_owned(), term)),
            Some(Answer::Unknown) => why = Answer::Unknown,
            _ => {}
        }
    }

    language.excluded.extend(known.iter().map(|&name| name.to_owned()));
    let patterns: IndexSet<&Pattern> = shape.patterns().collect();
    let patterns: Vec<&Pattern> = patterns.into_iter().collect();
    match Answer::first_of([why, fresh_name(search, shape, &names, &term, language, &patterns)].into_iter()) {
        Answer::Found(Value::String(name)) => Ok((name, term)),
        Answer::Empty => Err(Answer::Empty),
        _ => Err(Answer::Unknown),
    }
}

/// A name that no rule spells out. Such names differ only by the patterns that they match, so each set is tried.
fn fresh_name(
    search: &mut Search<'_>,
    shape: &Shape<'_>,
    names: &[Term],
    term: &Option<Term>,
    language: Language,
    undecided: &[&Pattern],
) -> Answer {
    if let Some((&pattern, rest)) = undecided.split_first() {
        if !search.burn(1) {
            return Answer::Unknown;
        }
        if language.patterns.len() > 1 && name_in(search, names, &language).is_empty() {
            return Answer::Empty;
        }
        return Answer::first_of([true, false].into_iter().map(|holds| {
            let mut narrower = language.clone();
            narrower.patterns.push((pattern.clone(), holds));
            fresh_name(search, shape, names, term, narrower, rest)
        }));
    }
    let mut goal: Vec<Term> = term.iter().cloned().collect();
    for rule in &shape.rules {
        let matching = rule.patterns.iter().filter(|(pattern, _)| language.patterns.contains(&(pattern.clone(), true)));
        let schemas: Vec<Term> = matching.map(|&(_, node)| Term::Is(node)).collect();
        goal.extend(if schemas.is_empty() { vec![Term::Is(rule.rest)] } else { schemas });
    }
    match search.smallest(&goal) {
        Answer::Empty => Answer::Empty,
        Answer::Found(_) => name_in(search, names, &language),
        Answer::Unknown if name_in(search, names, &language).is_empty() => Answer::Empty,
        Answer::Unknown => Answer::Unknown,
    }
}

/// A string in `language` that meets `terms`.
fn name_in(search: &mut Search<'_>, terms: &[Term], language: &Language) -> Answer {
    name_on(search, Branch::default(), terms, language)
}

fn name_on(search: &mut Search<'_>, mut branch: Branch, terms: &[Term], language: &Language) -> Answer {
    let graph = search.graph;
    if !search.burn(1) {
        return Answer::Unknown;
    }
    if !branch.add(graph, terms) || !branch.facts.iter().all(|fact| fact.kinds(graph).meets(Kinds::STRING)) {
        return Answer::Empty;
    }
    if let Some(options) = branch.choices.pop() {
        return Answer::first_of(options.iter().map(|option| name_on(search, branch.clone(), option, language)));
    }
    match listed_values(graph, &branch.facts) {
        Some(values) => {
            let texts = values.iter().filter_map(Value::as_str).map(str::to_owned);
            string::first_in(search, &branch.facts, language, texts).map_or(Answer::Empty, Answer::Found)
        }
        None => string::solve(search, &branch.facts, language.clone()),
    }
}
