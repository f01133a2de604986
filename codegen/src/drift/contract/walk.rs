//! Walks two versions of a description or of a CRD side by side, and lists how their terms differ.

use std::collections::{HashMap, HashSet, VecDeque};

use indexmap::IndexMap;
use serde_json::Value;

use super::alike::Alike;
use super::term::{Content, Key, Kind, Part, Term, Terms};
use super::{crd, judge, messages, openapi};
use crate::drift::changes::{Change, Class, quoted};
use crate::error::clipped;
use crate::load::{Container, Place, Written};
use crate::schema::{Origin, equal};

pub(super) struct Walk<'w> {
    pub written: [&'w Written; 2],
    pub containers: [&'w Container; 2],
    pub alike: Alike<'w>,
    /// Changes to what operations have from the top of the description. They are listed there, once.
    pub inherited: IndexMap<String, Change>,
    /// The schemas that differ and have no type, for the solver to compare.
    pub schemas: IndexMap<[Place; 2], SchemaUse>,
}

/// Where a schema with no type is used.
pub(super) struct SchemaUse {
    /// Each use, in words.
    pub places: Vec<String>,
    pub may_widen: bool,
}

/// The same part in both versions.
pub(super) struct Pair {
    pub old: Part,
    pub new: Part,
    /// What a sentence calls it. Empty for an operation, a description or a CRD, which the report is named after.
    pub words: String,
}

/// A term of the old version, of the new, or of both.
pub(super) type Match = (Key, Option<Term>, Option<Term>);

/// The terms of one part of one version.
pub(super) fn terms(written: &Written, container: &Container, part: &Part) -> IndexMap<Key, Term> {
    let (mut terms, origin) = (Terms { written, container, sender: part.sender, all: IndexMap::new() }, &part.origin);
    match &part.kind {
        Kind::Description => openapi::description(&mut terms, origin),
        Kind::Operation { path_item, path } => openapi::operation(&mut terms, origin, path_item, path),
        Kind::Parameter | Kind::Header | Kind::Body | Kind::Response | Kind::MediaType | Kind::Encoding => {
            openapi::message_part(&mut terms, part);
        }
        Kind::SecurityScheme => openapi::security_scheme(&mut terms, origin),
        Kind::Messages => messages::part(&mut terms, origin),
        Kind::Crd => crd::definition(&mut terms, origin),
        Kind::Version => crd::version(&mut terms, origin),
        Kind::Other => terms.add_all(origin),
    }
    terms.all
}

/// Pairs terms by their keys, and then the operations that are left by their paths without the parameters' names.
fn matches(mut old: IndexMap<Key, Term>, new: IndexMap<Key, Term>) -> Vec<Match> {
    let unnamed = |key: &Key| match key {
        Key::Operation { section, path, method } if section == "paths" => {
            let literals = path.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
            Some((method.clone(), literals.collect::<Vec<_>>().join("{}")))
        }
        _ => None,
    };
    let order: Vec<Key> = old.keys().cloned().collect();
    let mut matches: Vec<Match> =
        new.into_iter().map(|(key, is)| (key.clone(), old.swap_remove(&key), Some(is))).collect();
    let renamed: HashMap<_, Key> = old.keys().filter_map(|key| Some((unnamed(key)?, key.clone()))).collect();
    for (key, was, _) in matches.iter_mut().filter(|(_, was, _)| was.is_none()) {
        *was = unnamed(key).and_then(|path| old.swap_remove(renamed.get(&path)?));
    }
    matches.extend(order.into_iter().filter_map(|key| old.swap_remove(&key).map(|was| (key, Some(was), None))));
    matches
}

impl Walk<'_> {
    pub fn matches(&self, pair: &Pair) -> Vec<Match> {
        let old = terms(self.written[0], self.containers[0], &pair.old);
        matches(old, terms(self.written[1], self.containers[1], &pair.new))
    }

    /// The changes in `terms`, which are those of `root`, and in all their parts. `owner` names the report.
    pub fn changes(&mut self, owner: &str, root: Pair, terms: Vec<Match>) -> Vec<Change> {
        let (mut changes, mut seen) = (Vec::new(), HashSet::new());
        let mut left = VecDeque::from([(root, terms)]);
        while let Some((pair, terms)) = left.pop_front() {
            for (key, was, is) in terms {
                let Some(term) = is.as_ref().or(was.as_ref()) else { continue };
                let words = match &*pair.words {
                    "" => term.words.clone(),
                    outer => clipped(&format!("{} of {outer}", term.words), 300),
                };
                match (was.as_ref().map(|it| &it.content), is.as_ref().map(|it| &it.content)) {
                    (Some(Content::Part(old)), Some(Content::Part(new))) => {
                        // A callback may lead back to its own operation.
                        if seen.insert((old.clone(), new.clone())) {
                            let inner = Pair { old: old.clone(), new: new.clone(), words };
                            let terms = self.matches(&inner);
                            left.push_back((inner, terms));
                        }
                    }
                    (Some(Content::Schema(old)), Some(Content::Schema(new))) => self.schema(owner, &pair, [old, new]),
                    _ => {
                        let origin = is.as_ref().map_or(&pair.new.origin, |is| &is.origin);
                        let is_inherited = [&was, &is].iter().all(|it| it.as_ref().is_some_and(|it| it.is_inherited));
                        let words = if is_inherited { &term.words } else { &words };
                        for (class, what) in self.differences(&pair.new, &key, was.as_ref(), is.as_ref()) {
                            let change = self.change(class, origin, format!("{words} {what}"));
                            if is_inherited {
                                self.inherited.insert(change.message.clone(), change);
                            } else {
                                changes.push(change);
                            }
                        }
                    }
                }
            }
        }
        changes
    }

    fn change(&self, class: Class, origin: &Origin, message: String) -> Change {
        Change::new(class, &self.written[1].file(origin).document, origin.clone(), message)
    }

    /// How a term of `parent` differs, each time as the rest of a sentence that starts with its name.
    fn differences(&self, parent: &Part, key: &Key, was: Option<&Term>, is: Option<&Term>) -> Vec<(Class, String)> {
        for term in is.iter().chain(&was) {
            if let Content::Unreadable(cause) = &term.content {
                return vec![(Class::Behaviour, format!("was not compared: {cause}"))];
            }
        }
        let (was, is) = match (was, is) {
            (Some(was), Some(is)) => (was, is),
            _ if judge::shows_as_type(self.written[1], key, is) => return Vec::new(),
            (Some(was), None) => return vec![(judge::removed(was), "is gone".to_owned())],
            (None, Some(is)) => return vec![(judge::added(self.written[1], parent, key, is), self.news(is))],
            (None, None) => return Vec::new(),
        };
        let replaced = |old: &Value, new: &Value| format!("was {}, and is now {}", quoted(old), quoted(new));
        match (&was.content, &is.content) {
            (Content::Prose(old), Content::Prose(new)) | (Content::Setting(old), Content::Setting(new))
                if equal(old, new) =>
            {
                Vec::new()
            }
            (Content::Prose(_), Content::Prose(new)) => vec![(Class::Annotation, format!("is now {}", quoted(new)))],
            (Content::Setting(old), Content::Setting(new)) => {
                vec![(judge::changed(parent, key, new), replaced(old, new))]
            }
            (Content::Choices(old), Content::Choices(new)) => {
                let lost = old.iter().filter(|it| !new.contains(it));
                let gained = new.iter().filter(|it| !old.contains(it));
                let lost = lost.map(|it| (Class::Behaviour, format!("no longer has {}", quoted(it))));
                lost.chain(gained.map(|it| (Class::Harmless, format!("now has {}", quoted(it))))).collect()
            }
            _ => vec![(
                Class::Behaviour,
                replaced(self.written[0].value(&was.origin), self.written[1].value(&is.origin)),
            )],
        }
    }

    fn news(&self, term: &Term) -> String {
        let value = self.written[1].value(&term.origin);
        match &term.content {
            Content::Part(_) if value["required"] == true => "is new, and required".to_owned(),
            Content::Part(_) if value["storage"] == true => "is new, and is the one that is stored".to_owned(),
            Content::Part(_) => "is new".to_owned(),
            Content::Prose(value) | Content::Setting(value) => format!("is new: {}", quoted(value)),
            _ => format!("is new: {}", quoted(value)),
        }
    }

    fn schema(&mut self, owner: &str, pair: &Pair, places: [&Place; 2]) {
        // The same text may mean something else in another dialect, as `nullable` does.
        let [old, new] = [0, 1].map(|side| {
            let container = self.containers[side];
            (container.kind, self.written[side].file(&container.origin).draft)
        });
        if self.alike.has_type(places) || old == new && self.alike.are_alike(places) {
            return;
        }
        let uses = self.schemas.entry(places.map(Place::clone));
        let uses = uses.or_insert(SchemaUse { places: Vec::new(), may_widen: true });
        uses.places.push(if owner.is_empty() { pair.words.clone() } else { format!("{owner}: {}", pair.words) });
        uses.may_widen &= judge::may_widen(&pair.new);
    }
}
