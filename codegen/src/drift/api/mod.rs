//! Compares the public Rust API of two generated files.

mod surface;

use serde::Serialize;

use self::surface::{Kind, Public, Surface, is_named};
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
}

impl Api {
    pub fn of_module(name: &str, is_added: bool) -> Self {
        let (bump, verb) = if is_added { (Bump::Minor, "added") } else { (Bump::Major, "removed") };
        Self {
            bump,
            changes: vec![ApiChange { bump, item: name.to_owned(), message: format!("the module `{name}` is {verb}") }],
        }
    }

    pub fn between(old_code: &str, new_code: &str) -> Result<Self, Problem> {
        // The first line names the schema's file, which is no part of the code.
        if old_code.lines().skip(1).eq(new_code.lines().skip(1)) {
            return Ok(Self::default());
        }
        let (old, new) = (Surface::of(old_code)?, Surface::of(new_code)?);
        let mut api = Self { bump: Bump::Patch, changes: Vec::new() };
        for (name, before) in &old.types {
            match new.types.get(name) {
                None => api.note(Bump::Major, name, "is removed"),
                // Where a type has only moved, and an alias stands in its place, its members are compared there.
                Some(after) => {
                    api.compare(name, (&old, old.through_aliases(before)), (&new, new.through_aliases(after)))
                }
            }
        }
        new.types
            .keys()
            .filter(|name| !old.types.contains_key(*name))
            .for_each(|name| api.note(Bump::Minor, name, "is a new type"));
        new.features
            .difference(&old.features)
            .for_each(|name| api.note(Bump::Major, name, "is now a needed feature of exactify-runtime"));
        api.changes.sort_by_key(|change| std::cmp::Reverse(change.bump));
        Ok(api)
    }

    fn note(&mut self, bump: Bump, item: &str, what: &str) {
        self.bump = self.bump.max(bump);
        self.changes.push(ApiChange { bump, item: item.to_owned(), message: format!("`{item}` {what}") });
    }

    fn compare(&mut self, name: &str, (old, before): (&Surface, &Public), (new, after): (&Surface, &Public)) {
        if before.kind != after.kind {
            let kind = |kind: Kind| ["an alias", "a struct", "an enum"][kind as usize];
            return self.note(
                Bump::Major,
                name,
                &format!("was {}, and is now {}", kind(before.kind), kind(after.kind)),
            );
        }
        let path = |member: &str| if member.is_empty() { name.to_owned() } else { format!("{name}::{member}") };
        for (member, held) in &before.members {
            let Some(now) = after.members.get(member) else {
                self.note(Bump::Major, &path(member), "is removed");
                continue;
            };
            let spell = |surface: &Surface, owner: &Public, held: &Option<syn::Type>| {
                held.as_ref().map_or("()".to_owned(), |held| surface.spell(held, &owner.module, 0))
            };
            let (was, is) = (spell(old, before, held), spell(new, after, now));
            if was != is && !new.is_alias_for(&was, &is) {
                self.note(Bump::Major, &path(member), &format!("was `{was}`, and is now `{is}`"));
            }
            // A program would still compile, and get other data.
            if let Some((was, is)) = before.json.get(member).zip(after.json.get(member)).filter(|(was, is)| was != is) {
                self.note(Bump::Major, &path(member), &format!("stood for `{was}`, and now stands for `{is}`"));
            }
        }
        for setter in before.variant_setters.iter().filter(|&setter| after.members.contains_key(setter)) {
            self.note(Bump::Major, &path(setter), "is a new field, which takes the name of a variant's setter");
        }
        for (member, held) in after.members.iter().filter(|(member, _)| !before.members.contains_key(*member)) {
            let is_optional = after.maps.contains(member) || held.as_ref().is_some_and(|held| is_named(held, "Option"));
            let (bump, what) = match after.kind {
                _ if before.non_exhaustive && (after.kind == Kind::Enum || is_optional) => (Bump::Minor, "is new"),
                Kind::Enum => (Bump::Major, "is a new variant, which breaks an exhaustive `match`"),
                _ if is_optional => {
                    (Bump::Major, "is a new field, which breaks literals of a struct that is not `non-exhaustive`")
                }
                _ => (Bump::Major, "is a new required field, which whoever builds the struct has to set"),
            };
            self.note(bump, &path(member), what);
        }
        if let Some((was, is)) = before.builder.as_ref().zip(after.builder.as_ref()).filter(|(was, is)| was != is) {
            self.note(Bump::Major, name, &format!("had the builder `{was}`, and now has `{is}`"));
        }
        if after.non_exhaustive != before.non_exhaustive {
            let (bump, what) = if after.non_exhaustive {
                (Bump::Major, "is now `#[non_exhaustive]`")
            } else {
                (Bump::Minor, "is no longer `#[non_exhaustive]`")
            };
            self.note(bump, name, what);
        }
        for (from, to, bump, has, is) in
            [(before, after, Bump::Major, "no longer", "is removed"), (after, before, Bump::Minor, "now", "is new")]
        {
            let derives: Vec<&str> = from.derives.difference(&to.derives).map(String::as_str).collect();
            if !derives.is_empty() {
                self.note(bump, name, &format!("{has} implements {}", derives.join(", ")));
            }
            from.associated.difference(&to.associated).for_each(|item| self.note(bump, &path(item), is));
        }
    }
}
