//! The differences between two APIs.

mod moves;
mod overlap;
mod sharing;

use self::sharing::is_same_type;
use super::model::{Convenience, Kind, Meaning, Member, Public, Surface, Ty};
use super::{Api, Bump};
use crate::drift::changes::quoted;
use crate::schema::Feature;

/// One type in one version.
type Side<'a> = (&'a Surface, &'a Public);

pub(super) fn compare(old: &Surface, new: &Surface) -> Api {
    let mut api = Api { bump: Bump::Patch, changes: Vec::new() };
    let mut moves = moves::between(old, new);
    for (name, before) in &old.types {
        let Some(after) = new.types.get(name) else {
            api.note(Bump::Major, name, "is removed");
            if let Some(removal) = api.changes.last_mut() {
                removal.moved_to = moves.remove(name.as_str()).map(str::to_owned);
            }
            continue;
        };
        // Where a type has only moved, and an alias stands in its place, its members are compared there.
        if let Some(((was, old_builder), (is, builder))) = old.under(name).zip(new.under(name)) {
            types(&mut api, name, (old, was), (new, is), [old_builder, builder]);
        }
        deprecation(&mut api, name, before.is_deprecated, after.is_deprecated);
    }
    sharing::parted_and_joined(&mut api, old, new);
    for name in new.types.keys().filter(|name| !old.types.contains_key(*name)) {
        api.note(Bump::Minor, name, "is a new type");
    }
    // The runtime has `indexmap` by default, so a first map breaks no build.
    for name in new.features.difference(&old.features).filter(|name| *name != Feature::Indexmap.name()) {
        api.note(Bump::Major, name, "is now a needed feature of exactify-runtime");
    }
    api.changes.sort_by_key(|change| std::cmp::Reverse(change.bump));
    api
}

fn path(ty: &str, member: &str) -> String {
    if member.is_empty() { ty.to_owned() } else { format!("{ty}::{member}") }
}

fn types(
    api: &mut Api,
    name: &str,
    old @ (_, before): Side<'_>,
    new @ (_, after): Side<'_>,
    builders: [Option<&str>; 2],
) {
    if before.kind != after.kind {
        let [was, is] = [before.kind, after.kind].map(|kind| match kind {
            Kind::Alias => "an alias",
            Kind::Struct => "a struct",
            Kind::Enum => "an enum",
        });
        return api.note(Bump::Major, name, &format!("was {was}, and is now {is}"));
    }
    for (member, was) in &before.members {
        match after.members.get(member) {
            Some(is) => members(api, &path(name, member), (old, was), (new, is)),
            None => api.note(Bump::Major, &path(name, member), "is removed"),
        }
    }
    setters(api, name, before, after);
    new_members(api, name, before, after);
    match builders {
        [Some(_), None] => api.note(Bump::Major, name, "no longer has a builder"),
        [Some(was), Some(is)] if was != is => {
            api.note(Bump::Major, name, &format!("had the builder `{was}`, and now has `{is}`"));
        }
        _ => {}
    }
    match (before.non_exhaustive, after.non_exhaustive) {
        (false, true) => api.note(Bump::Major, name, "is now `#[non_exhaustive]`"),
        (true, false) => api.note(Bump::Minor, name, "is no longer `#[non_exhaustive]`"),
        _ => {}
    }
    for (from, to, bump, has, is) in
        [(before, after, Bump::Major, "no longer", "is removed"), (after, before, Bump::Minor, "now", "is new")]
    {
        let derives: Vec<&str> = from.derives.difference(&to.derives).map(String::as_str).collect();
        if !derives.is_empty() {
            api.note(bump, name, &format!("{has} implements {}", derives.join(", ")));
        }
        for other in from.traits.difference(&to.traits) {
            api.push(bump, name, &format!("{has} has {other}"), false);
        }
        from.associated.difference(&to.associated).for_each(|item| api.note(bump, &path(name, item), is));
    }
    for (constant, was) in before.constants.iter().filter(|(constant, _)| before.associated.contains(*constant)) {
        if let Some(is) = after.constants.get(constant).filter(|is| *is != was) {
            api.note_outside_id(&path(name, constant), &format!("stood for {was}, and now stands for {is}"));
        }
    }
    for (method, was) in before.results.iter().filter(|(method, _)| before.associated.contains(*method)) {
        if let Some(is) = after.results.get(method).filter(|is| !is_same_type(old.0, new.0, was, is)) {
            let (was, is) = (old.0.spell(was), new.0.spell(is));
            api.note(Bump::Major, &path(name, method), &format!("gave `{was}`, and now gives `{is}`"));
        }
    }
    for (method, was) in &before.defaults {
        if let Some(is) = after.defaults.get(method).filter(|is| *is != was) {
            api.note_outside_id(
                &path(name, method),
                &format!("gave {}, and now gives {}", quoted(&was.0), quoted(&is.0)),
            );
        }
    }
    if before.has_display && !after.has_display && !after.is_string_enum {
        api.note(Bump::Major, name, "no longer implements Display");
    }
    if before.is_string_enum && !after.is_string_enum {
        api.note_outside_id(name, "no longer has `as_str`, `all`, `Display` and `FromStr`");
    }
    order(api, name, before, after);
    overlap::tags(api, name, before, after);
    overlap::trials(api, name, old, new);
}

/// A program that uses the item still compiles, with a warning.
fn deprecation(api: &mut Api, path: &str, was: bool, is: bool) {
    if is && !was {
        api.push(Bump::Minor, path, "is now deprecated", false);
    }
}

/// A field or a variant that both versions have.
fn members(
    api: &mut Api,
    path: &str,
    ((old, before), was): (Side<'_>, &Member),
    ((new, after), is): (Side<'_>, &Member),
) {
    let [old_type, new_type] =
        [(old, was), (new, is)].map(|(surface, it)| it.ty.as_ref().map_or("()".to_owned(), |ty| surface.spell(ty)));
    let is_same = was.ty.as_ref().zip(is.ty.as_ref()).is_some_and(|(was, is)| is_same_type(old, new, was, is));
    if old_type != new_type && !is_same {
        api.note(Bump::Major, path, &format!("was `{old_type}`, and is now `{new_type}`"));
    } else {
        for lost in was.conveniences.difference(&is.conveniences) {
            let what = match lost {
                Convenience::From => "is no longer made by `From`",
                Convenience::PlainValue => "is no longer made from a plain value in a builder",
                Convenience::Preset => "is no longer filled in by a narrower form of the struct",
            };
            api.note_outside_id(path, what);
        }
    }

    deprecation(api, path, was.is_deprecated, is.is_deprecated);

    let Some((was, is)) = was.meaning.as_ref().zip(is.meaning.as_ref()).filter(|(was, is)| was != is) else { return };
    let has =
        |public: &Public, meaning: &Meaning| public.members.values().any(|it| it.meaning.as_ref() == Some(meaning));
    let what = format!("stood for {was}, and now stands for {is}");
    match (was, is) {
        (Meaning::Key(_), Meaning::Key(_)) => api.note(Bump::Major, path, &what),
        _ if before.is_string_enum && after.is_string_enum => api.note(Bump::Major, path, &what),
        // An edited pattern or alternative is still the same one. It is not if two have swapped places, as in
        // `oneOf: [A, B]` and `oneOf: [B, A]`, and each has the name that the other had.
        (Meaning::Pattern(_), Meaning::Pattern(_)) | (Meaning::Branch(_), Meaning::Branch(_))
            if !(has(after, was) && has(before, is)) => {}
        _ => api.note_outside_id(path, &what),
    }
}

fn setters(api: &mut Api, name: &str, before: &Public, after: &Public) {
    for (setter, was) in before.builder.iter().flat_map(|builder| &builder.setters) {
        let path = path(name, setter);
        match (was, after.builder.as_ref().and_then(|builder| builder.setters.get(setter))) {
            _ if after.members.contains_key(setter) => {
                api.note(Bump::Major, &path, "is a new field, which takes the name of a variant's setter");
            }
            (_, None) => api.note_outside_id(&path, "is no longer a method of the builder"),
            (Some(was), Some(Some(is))) if was != is => {
                api.note_outside_id(&path, &format!("set `{was}`, and now sets `{is}`"));
            }
            _ => {}
        }
    }
}

fn new_members(api: &mut Api, name: &str, before: &Public, after: &Public) {
    for (added, member) in after.members.iter().filter(|(member, _)| !before.members.contains_key(*member)) {
        let is_optional = member.is_map || matches!(&member.ty, Some(Ty::Other(path, _)) if path == "Option");
        let (bump, what) = match after.kind {
            _ if before.non_exhaustive && (after.kind == Kind::Enum || is_optional) => (Bump::Minor, "is new"),
            Kind::Enum => (Bump::Major, "is a new variant, which breaks an exhaustive `match`"),
            _ if is_optional => {
                (Bump::Major, "is a new field, which breaks literals of a struct that is not `non-exhaustive`")
            }
            _ => (Bump::Major, "is a new required field, which whoever builds the struct has to set"),
        };
        api.note(bump, &path(name, added), what);
    }
}

/// The order of the members that both versions have. A derived `<` follows it, and the first map that matches wins.
fn order(api: &mut Api, name: &str, before: &Public, after: &Public) {
    let kept: Vec<(usize, &String, &Member)> =
        before.members.keys().filter_map(|member| after.members.get_full(member)).collect();
    let is_ordered = [before, after].iter().all(|public| public.derives.contains("PartialOrd"));
    if is_ordered && !kept.is_sorted_by_key(|&(index, ..)| index) {
        let members = if after.kind == Kind::Enum { "variants" } else { "fields" };
        api.note_outside_id(name, &format!("has its {members} in another order, which changes what `<` gives"));
    }

    let maps = kept.iter().filter_map(|&(index, field, member)| match &member.meaning {
        Some(Meaning::Pattern(source)) => Some((index, field, literal_prefix(source))),
        _ => None,
    });
    let maps: Vec<_> = maps.collect();
    for (position, &(index, field, prefix)) in maps.iter().enumerate() {
        let may_overlap = |other: &str| other.starts_with(prefix) || prefix.starts_with(other);
        if let Some((_, other, _)) = maps[..position].iter().find(|&&(now, _, other)| now > index && may_overlap(other))
        {
            api.note_outside_id(&path(name, field), &format!("now takes the members that match `{other}` as well"));
        }
    }
}

/// Text that every match of `pattern` starts with, as far as that is plain to see.
fn literal_prefix(pattern: &str) -> &str {
    let body = pattern.strip_prefix('^').filter(|body| !body.contains('|')).unwrap_or_default();
    let end = body.find(|c: char| !c.is_ascii_alphanumeric() && !"-_/:@".contains(c)).unwrap_or(body.len());
    // A quantifier can make the character before it optional.
    &body[..end.saturating_sub(usize::from(body[end..].starts_with(['?', '*', '{'])))]
}
