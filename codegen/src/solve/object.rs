//! Objects: members that must be there, members that must not, and members that have to exist under some name.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::expand::Branch;
use super::string::Language;
use super::{Answer, MAX_SIZE, Search, Term, count_range, failing, holding, weight};
use crate::pattern::Pattern;
use crate::schema::{Keyword, Kinds, Members, NodeId};

/// The subschema that a [`Term::BadOther`] has the member `name` fail, if it can be that member.
pub(super) fn other_schema(keyword: &Keyword, pattern: Option<usize>, name: &str) -> Option<NodeId> {
    let Keyword::Members(members) = keyword else { return None };
    match pattern.and_then(|index| members.patterns.get(index)) {
        Some((pattern, node)) => pattern.is_match(name).then_some(*node),
        None => (!members.named.contains_key(name) && !members.patterns.iter().any(|(own, _)| own.is_match(name)))
            .then_some(members.rest),
    }
}

/// What the facts say of an object.
#[derive(Default)]
struct Shape<'g> {
    rules: Vec<&'g Members>,
    /// The members that must be there, with what else must be true of each.
    present: IndexMap<String, Vec<Term>>,
    absent: Vec<&'g str>,
    /// What must be true of every name.
    names: Vec<Term>,
}

/// A member that has to exist under some name.
#[derive(Clone, Copy)]
enum Need<'g> {
    Any,
    /// One that fails this pattern of the rule, or else its rule for the rest.
    BadValue(&'g Members, Option<usize>),
    BadName(NodeId),
}

impl Shape<'_> {
    fn goal(&self, name: &str) -> Vec<Term> {
        let schemas = self.rules.iter().flat_map(|rule| rule.schemas(name)).map(Term::Is);
        schemas.chain(self.present.get(name).into_iter().flatten().cloned()).collect()
    }

    fn declared(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().flat_map(|rule| rule.named.keys()).map(String::as_str)
    }
}

impl Search<'_> {
    pub(super) fn object(&mut self, facts: &[Term], random: bool) -> Answer {
        let graph = self.graph;
        let (mut min, max) = count_range(graph, facts, |keyword| match *keyword {
            Keyword::MinProperties(min) => Some(min..=usize::MAX),
            Keyword::MaxProperties(max) => Some(0..=max),
            _ => None,
        });
        let (mut shape, mut needs) = (Shape::default(), Vec::new());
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
                Term::Has(name) => drop(shape.present.entry(name.to_string()).or_default()),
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
        if min.max(shape.present.len()) > max || !shape.present.keys().all(|name| self.allows_name(&shape, name)) {
            return Answer::Empty;
        }
        // The members with terms of their own are the likeliest to be impossible.
        let mut order: Vec<_> = shape.present.iter().collect();
        order.sort_by_key(|(_, terms)| terms.is_empty());
        if order.into_iter().any(|(name, _)| self.smallest(&shape.goal(name)).is_empty()) {
            return Answer::Empty;
        }
        if min > MAX_SIZE || !self.burn((min + shape.present.len()) / 4) {
            return Answer::Unknown;
        }
        if (max == 0 && !needs.is_empty())
            || needs.iter().any(|&need| self.place(&shape, need, false).is_err_and(|why| why.is_empty()))
        {
            return Answer::Empty;
        }

        let is_forced = needs.is_empty();
        for need in needs {
            let Ok((name, term)) = self.place(&shape, need, false) else { return Answer::Unknown };
            shape.present.entry(name).or_default().extend(term);
        }
        while shape.present.len() < min {
            match self.place(&shape, Need::Any, false) {
                Ok((name, _)) => drop(shape.present.insert(name, Vec::new())),
                Err(why) => return if is_forced { why } else { Answer::Unknown },
            }
        }
        if random && self.dice.budget > 0 {
            self.add_optional_members(&mut shape, max);
        }
        let mut names: IndexSet<&str> = shape.declared().filter(|name| shape.present.contains_key(*name)).collect();
        names.extend(shape.present.keys().map(String::as_str));
        let mut total = 0;
        let members = names.into_iter().map(|name| {
            let member = self.part(&shape.goal(name), random).found()?;
            total += weight(&member);
            (total <= MAX_SIZE).then(|| (name.to_owned(), member))
        });
        members.collect::<Option<Map<_, _>>>().map_or(Answer::Unknown, |members| Answer::Found(members.into()))
    }

    fn allows_name(&self, shape: &Shape<'_>, name: &str) -> bool {
        !shape.absent.contains(&name)
            && (shape.names.is_empty() || self.first_meeting(&shape.names, [name.into()]).is_some())
    }

    fn add_optional_members(&mut self, shape: &mut Shape<'_>, max: usize) {
        let mut declared: Vec<String> = shape.declared().map(str::to_owned).collect();
        self.dice.rng.shuffle(&mut declared);
        for name in declared.into_iter().take(40) {
            let is_wanted =
                shape.present.len() < max && self.dice.rng.f64() < self.dice.fullness && self.allows_name(shape, &name);
            if is_wanted && self.smallest(&shape.goal(&name)).found().is_some() {
                shape.present.entry(name).or_default();
            }
        }
        while shape.present.len() < max && self.dice.rng.f64() < self.dice.fullness * 0.6 {
            let Ok((name, _)) = self.place(shape, Need::Any, true) else { break };
            shape.present.insert(name, Vec::new());
        }
    }

    /// A name for a member that meets `need`, and what its value must meet besides its own schemas.
    fn place(&mut self, shape: &Shape<'_>, need: Need<'_>, random: bool) -> Result<(String, Option<Term>), Answer> {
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
        for &name in known.iter().filter(|_| !random) {
            let is_taken = matches!(need, Need::Any) && shape.present.contains_key(name);
            let fits = !(is_taken || ruled_out.contains(name) || shape.absent.contains(&name))
                && language.patterns.iter().all(|(pattern, holds)| pattern.is_match(name) == *holds)
                && self.first_meeting(&names, [name.into()]).is_some();
            match fits.then(|| self.smallest(&[shape.goal(name), term.iter().cloned().collect()].concat())) {
                Some(Answer::Found(_)) => return Ok((name.to_owned(), term)),
                Some(Answer::Unknown) => why = Answer::Unknown,
                _ => {}
            }
        }

        language.excluded.extend(known.iter().map(|&name| name.to_owned()));
        let patterns: IndexSet<&Pattern> =
            shape.rules.iter().flat_map(|rule| &rule.patterns).map(|(pattern, _)| pattern).collect();
        let patterns: Vec<&Pattern> = patterns.into_iter().collect();
        match Answer::first_of([why, self.fresh_name(shape, &names, &term, language, &patterns, random)].into_iter()) {
            Answer::Found(Value::String(name)) => Ok((name, term)),
            Answer::Empty => Err(Answer::Empty),
            _ => Err(Answer::Unknown),
        }
    }

    /// A name that no rule spells out. Such names differ only by the patterns that they match, so each set is tried.
    fn fresh_name(
        &mut self,
        shape: &Shape<'_>,
        names: &[Term],
        term: &Option<Term>,
        language: Language,
        undecided: &[&Pattern],
        random: bool,
    ) -> Answer {
        if let Some((&pattern, rest)) = undecided.split_first() {
            if !self.burn(1) {
                return Answer::Unknown;
            }
            if language.patterns.len() > 1 && self.name_in(names, &language, false).is_empty() {
                return Answer::Empty;
            }
            let first = !random || self.dice.rng.bool();
            return Answer::first_of([first, !first].into_iter().map(|holds| {
                let mut narrower = language.clone();
                narrower.patterns.push((pattern.clone(), holds));
                self.fresh_name(shape, names, term, narrower, rest, random)
            }));
        }
        let mut goal: Vec<Term> = term.iter().cloned().collect();
        for rule in &shape.rules {
            let matching =
                rule.patterns.iter().filter(|(pattern, _)| language.patterns.contains(&(pattern.clone(), true)));
            let schemas: Vec<Term> = matching.map(|&(_, node)| Term::Is(node)).collect();
            goal.extend(if schemas.is_empty() { vec![Term::Is(rule.rest)] } else { schemas });
        }
        match self.smallest(&goal) {
            Answer::Empty => Answer::Empty,
            Answer::Found(_) => self.name_in(names, &language, random),
            Answer::Unknown if self.name_in(names, &language, false).is_empty() => Answer::Empty,
            Answer::Unknown => Answer::Unknown,
        }
    }

    /// A string in `language` that meets `terms`.
    fn name_in(&mut self, terms: &[Term], language: &Language, random: bool) -> Answer {
        self.name_on(Branch::default(), terms, language, random)
    }

    fn name_on(&mut self, mut branch: Branch, terms: &[Term], language: &Language, random: bool) -> Answer {
        let graph = self.graph;
        if !self.burn(1) {
            return Answer::Unknown;
        }
        if !branch.add(graph, terms) || !branch.facts.iter().all(|fact| fact.kinds(graph).meets(Kinds::STRING)) {
            return Answer::Empty;
        }
        if let Some(options) = branch.choices.pop() {
            return Answer::first_of(
                options.iter().map(|option| self.name_on(branch.clone(), option, language, random)),
            );
        }
        let listed = holding(graph, &branch.facts)
            .find_map(|keyword| if let Keyword::Values(values) = keyword { Some(values) } else { None });
        match listed {
            Some(values) => {
                let texts = values.iter().filter_map(Value::as_str).map(str::to_owned);
                self.first_in(&branch.facts, language, texts).map_or(Answer::Empty, Answer::Found)
            }
            None => self.string_in(&branch.facts, language.clone(), random),
        }
    }
}
