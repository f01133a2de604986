//! Walks an operation's messages in both versions, and asks of each part whether its reader takes what its sender may send.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::schemas::Carried;
use super::security;
use crate::drift::changes::{Change, Class, quoted};
use crate::drift::contract::alike::Alike;
use crate::drift::contract::judge::is_optional;
use crate::drift::contract::term::{Content, Key, Kind, Part, Sender, Term};
use crate::drift::contract::walk::terms;
use crate::load::{Container, Place, Written};
use crate::schema::{Origin, equal};

/// The settings that decide how a value is spelled.
const SPELLING: [&str; 5] = ["style", "explode", "collectionFormat", "contentType", "produces"];

/// What Swagger has in the place of `servers`, at the top of the description.
const SWAGGER_ADDRESS: [&str; 2] = ["host", "basePath"];

/// The settings that let a sender do more when they are true.
const PERMISSIONS: [&str; 2] = ["allowEmptyValue", "allowReserved"];

pub(super) struct Exchange<'w> {
    pub written: [&'w Written; 2],
    pub containers: [&'w Container; 2],
    pub alike: Alike<'w>,
    pub changes: Vec<Change>,
    /// The schemas that differ, for the solver to compare.
    pub schemas: Vec<Carried>,
}

/// The same part in both versions.
struct Step {
    parts: [Part; 2],
    words: String,
    is_response: bool,
}

type Terms = IndexMap<Key, Term>;

impl Exchange<'_> {
    pub fn operation(&mut self, parts: &[Part; 2]) {
        let mut left = vec![Step { parts: parts.clone(), words: String::new(), is_response: false }];
        for name in SWAGGER_ADDRESS {
            let origins = self.containers.map(|container| container.origin.child(name));
            let [old, new] = [0, 1].map(|side| self.written[side].value(&origins[side]));
            if old != new {
                self.note(
                    Class::Breaking,
                    &origins[1],
                    format!("`{name}` was {}, and is now {}", quoted(old), quoted(new)),
                );
            }
        }
        // A callback may lead back to its own operation.
        let mut seen = HashSet::new();
        while let Some(step) = left.pop() {
            if seen.insert(step.parts.clone()) {
                left.extend(self.step(&step).into_iter().rev());
            }
        }
    }

    /// Judges the terms of one part, and gives the parts inside it.
    fn step(&mut self, step: &Step) -> Vec<Step> {
        let all = [0, 1].map(|side| self.terms(side, &step.parts[side]));
        let mut inner = Vec::new();
        for key in all[1].keys().chain(all[0].keys().filter(|&key| !all[1].contains_key(key))) {
            // A status or a media type that one version lacks may be within one of its ranges.
            let pair = all.each_ref().map(|terms| terms.get(key).or_else(|| covering(terms, key)));
            let Some(own) = all[1].get(key).or(all[0].get(key)) else { continue };
            let words =
                if step.words.is_empty() { own.words.clone() } else { format!("{} of {}", own.words, step.words) };
            let origin = pair[1].map_or(&step.parts[1].origin, |term| &term.origin);
            match pair.map(|term| term.map(|it| &it.content)) {
                [Some(Content::Unreadable(cause)), _] | [_, Some(Content::Unreadable(cause))] => {
                    self.note(Class::Behaviour, origin, format!("{words} was not compared: {cause}"));
                }
                [Some(Content::Part(old)), Some(Content::Part(new))] if new.kind != Kind::Other => {
                    let is_response =
                        new.kind == Kind::Response || step.is_response && !matches!(key, Key::Operation { .. });
                    inner.push(Step { parts: [old.clone(), new.clone()], words, is_response });
                }
                [Some(Content::Schema(old)), Some(Content::Schema(new))] => self.schema(step, [old, new]),
                [Some(Content::Setting(old)), Some(Content::Setting(new))] if !equal(old, new) => {
                    let class = self.setting(step, &all[1], key, new);
                    let message = format!("{words} was {}, and is now {}", quoted(old), quoted(new));
                    self.changes.extend(class.map(|class| self.change(class, origin, message)));
                }
                [Some(Content::Choices(old)), Some(Content::Choices(new))] => {
                    self.choices(step, key, [old, new], origin)
                }
                [Some(_), Some(_)] => {}
                _ => {
                    let side = usize::from(pair[1].is_some());
                    let message = format!("{words} is {}", self.news(side, key, own));
                    let class = self.one_sided(step, &all, key, (side, own));
                    self.changes.extend(class.map(|class| self.change(class, origin, message)));
                }
            }
        }
        inner
    }

    fn terms(&self, side: usize, part: &Part) -> Terms {
        terms(self.written[side], self.containers[side], part)
    }

    fn news(&self, side: usize, key: &Key, term: &Term) -> &'static str {
        let may_be_required = matches!(key, Key::Parameter { .. } | Key::Header(_) | Key::Body);
        match side {
            0 => "gone",
            _ if may_be_required && !is_optional(self.written[1], term) => "new, and required",
            _ => "new",
        }
    }

    /// A term that only the version `side` has. `None` if it is not on the wire.
    fn one_sided(&self, step: &Step, all: &[Terms; 2], key: &Key, (side, term): (usize, &Term)) -> Option<Class> {
        let sender = if let Content::Part(part) = &term.content { part.sender } else { step.parts[side].sender };
        let is_sent = side == sender.side();
        let breaks = match (key, &term.content) {
            // What the client sends would be passed over, or refused.
            (Key::Parameter { .. } | Key::PathParameter(_) | Key::Header(_) | Key::Body, _) if is_sent => {
                sender == Sender::Client
            }
            (Key::Parameter { .. } | Key::PathParameter(_) | Key::Header(_) | Key::Body, _) => {
                !is_optional(self.written[side], term)
            }
            (Key::Status(_), _) => is_sent,
            // A client that expects no body reads none. One that asks for a media type has to get it.
            (Key::MediaType(_), _) if step.is_response => {
                all[1 - sender.side()].keys().any(|it| matches!(it, Key::MediaType(_)))
            }
            (Key::MediaType(_), _) => is_sent,
            (Key::Operation { .. }, _) => side == 0,
            (Key::Encoding(_) | Key::Reference(_), _) => true,
            // With no schema it is anything.
            (_, Content::Schema(place)) => {
                let says_nothing = self.written[side].value(&place.origin).as_object().is_some_and(|it| it.is_empty());
                let is_unread = step.parts[side].kind == Kind::Response && side == 1;
                !(is_sent || says_nothing || is_unread)
            }
            (Key::Field(name), _) if SPELLING.contains(&&**name) => true,
            _ => return None,
        };
        Some(if breaks { Class::Breaking } else { Class::Harmless })
    }

    /// A setting that is `now` in the new version, whose part has `terms`.
    fn setting(&self, step: &Step, terms: &Terms, key: &Key, now: &Value) -> Option<Class> {
        let Key::Field(name) = key else { return None };
        let is_reader = step.parts[1].sender == Sender::Client;
        let breaks = match &**name {
            "required" => (*now == true) == is_reader,
            "explode" | "collectionFormat" if self.is_scalar(terms) => false,
            name if PERMISSIONS.contains(&name) => (*now == true) != is_reader,
            name if SPELLING.contains(&name) => true,
            _ => return None,
        };
        Some(if breaks { Class::Breaking } else { Class::Harmless })
    }

    fn is_scalar(&self, terms: &Terms) -> bool {
        let Some(Term { content: Content::Schema(place), .. }) = terms.get(&Key::Field("schema".to_owned())) else {
            return false;
        };
        let kind = &self.written[1].value(&self.written[1].behind_references(&place.origin))["type"];
        kind.as_str().is_some_and(|kind| kind != "array" && kind != "object")
    }

    fn choices(&mut self, step: &Step, key: &Key, [old, new]: [&[Value]; 2], origin: &Origin) {
        let Key::Field(name) = key else { return };
        match &**name {
            "security" if step.parts[1].sender == Sender::Client => {
                let descriptions = [0, 1].map(|side| (self.written[side], &self.containers[side].origin));
                for held in security::lost(descriptions, [old, new]) {
                    self.note(Class::Breaking, origin, format!("`security` no longer lets in a client with {held}"));
                }
            }
            "servers" | "schemes" | "consumes" => {
                for lost in old.iter().filter(|it| !new.contains(it)) {
                    self.note(Class::Breaking, origin, format!("`{name}` no longer has {}", quoted(lost)));
                }
            }
            _ => {}
        }
    }

    fn schema(&mut self, step: &Step, places: [&Place; 2]) {
        // The same text may mean something else in another dialect, as `nullable` does.
        let [old, new] = [0, 1]
            .map(|side| (self.containers[side].kind, self.written[side].file(&self.containers[side].origin).draft));
        if old != new || !self.alike.are_alike(places) {
            let (words, sender, is_response) = (step.words.clone(), step.parts[1].sender, step.is_response);
            self.schemas.push(Carried { places: places.map(Place::clone), words, sender, is_response });
        }
    }

    fn change(&self, class: Class, origin: &Origin, message: String) -> Change {
        Change::new(class, &self.written[1].file(origin).document, origin.clone(), message)
    }

    fn note(&mut self, class: Class, origin: &Origin, message: String) {
        self.changes.push(self.change(class, origin, message));
    }
}

/// The narrowest range among `terms` that has the status or the media type `key`.
fn covering<'t>(terms: &'t Terms, key: &Key) -> Option<&'t Term> {
    let ranges = match key {
        Key::Status(status) => [format!("{}xx", status.get(..1)?), "default".to_owned()].map(Key::Status),
        Key::MediaType(name) => [format!("{}/*;", name.split('/').next()?), "*/*;".to_owned()].map(Key::MediaType),
        _ => return None,
    };
    ranges.iter().find_map(|range| terms.get(range))
}
