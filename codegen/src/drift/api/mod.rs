//! Compares the public Rust API of two versions of a generated file.

mod compare;
mod lowered;
mod model;
mod source;
mod syntax;

use std::collections::HashSet;

use serde::Serialize;

pub(super) use self::lowered::surface;
use self::model::Surface;
use crate::error::Problem;

/// The least version bump that is honest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bump {
    /// The code is the same.
    #[default]
    None,
    /// The code differs, but not its API.
    Patch,
    Minor,
    Major,
}

#[derive(Default, Serialize)]
pub(crate) struct Api {
    pub bump: Bump,
    pub changes: Vec<ApiChange>,
}

#[derive(Serialize)]
pub(crate) struct ApiChange {
    pub bump: Bump,
    /// The type, field or variant.
    pub item: String,
    pub message: String,
    /// Whether the message is hashed into the report's id.
    #[serde(skip)]
    pub is_in_id: bool,
    /// For a type that is removed, a new one that is declared just as it was.
    #[serde(skip)]
    pub moved_to: Option<String>,
}

/// Generated code, and its API.
pub(super) struct Code {
    pub text: String,
    pub surface: Surface,
}

impl Api {
    pub fn of_module(name: &str, is_added: bool) -> Self {
        let (bump, verb) = if is_added { (Bump::Minor, "added") } else { (Bump::Major, "removed") };
        let message = format!("the module `{name}` is {verb}");
        Self { bump, changes: vec![ApiChange { bump, item: name.to_owned(), message, is_in_id: true, moved_to: None }] }
    }

    pub(super) fn between(old: &Code, new: &Code) -> Self {
        if is_same(&old.text, &new.text) { Self::default() } else { compare::compare(&old.surface, &new.surface) }
    }

    /// Compares with the code that was checked in. `regenerate` gives today's code for the same schemas, if it can.
    pub(super) fn since(
        checked_in: &str,
        regenerate: impl FnOnce() -> Option<Code>,
        new: &Code,
    ) -> Result<Self, Problem> {
        if is_same(checked_in, &new.text) {
            return Ok(Self::default());
        }
        let old = match regenerate() {
            Some(today) if is_same(checked_in, &today.text) => today.surface,
            today => source::surface(checked_in, today.as_ref().map(|today| &today.surface))?,
        };
        Ok(compare::compare(&old, &new.surface))
    }

    /// Users store the hash of these messages, so their words and their order must stay the same.
    pub(super) fn note(&mut self, bump: Bump, item: &str, what: &str) {
        self.push(bump, item, what, true);
    }

    /// A break that stays out of the id, so that the ids which users have stored still match.
    fn note_outside_id(&mut self, item: &str, what: &str) {
        self.push(Bump::Major, item, what, false);
    }

    fn push(&mut self, bump: Bump, item: &str, what: &str, is_in_id: bool) {
        self.bump = self.bump.max(bump);
        self.changes.push(ApiChange {
            bump,
            item: item.to_owned(),
            message: format!("`{item}` {what}"),
            is_in_id,
            moved_to: None,
        });
    }

    /// Shows a moved type once. In the id it stays as a removed type and a new one.
    pub(super) fn with_moves_joined(mut self) -> Self {
        let targets: HashSet<String> = self.changes.iter().filter_map(|change| change.moved_to.clone()).collect();
        self.changes.retain(|change| !targets.contains(&change.item));
        for change in &mut self.changes {
            if let Some(target) = &change.moved_to {
                change.message = format!("`{}` has moved to `{target}`", change.item);
            }
        }
        self
    }
}

fn is_same(old: &str, new: &str) -> bool {
    // The first line names the schema's file, which is no part of the code.
    old.lines().skip(1).eq(new.lines().skip(1))
}
