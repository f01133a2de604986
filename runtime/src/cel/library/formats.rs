//! Named formats, as in `format.dns1123Label().validate(self)`.

use cel::common::types::{CelList, CelOptional, CelString};
use cel::common::value::{CowVal, Val};
use cel::{DeclarationError, Env, add_member_overload, add_overload};

use crate::format::{Date, Format, kubernetes};

const NAMED: [Named; 13] = [
    Named("dns1123Label", is_label),
    Named("dns1123Subdomain", is_subdomain),
    Named("dns1035Label", starts_with_letter),
    Named("dns1123LabelPrefix", |text| is_label(&completed(text))),
    Named("dns1123SubdomainPrefix", |text| is_subdomain(&completed(text))),
    Named("dns1035LabelPrefix", |text| starts_with_letter(&completed(text))),
    Named("qualifiedName", |text| match text.split_once('/') {
        Some((prefix, name)) => is_subdomain(prefix) && is_name(name),
        None => is_name(text),
    }),
    Named("labelValue", |text| text.is_empty() || is_name(text)),
    Named("uri", kubernetes::Uri::accepts),
    Named("uuid", kubernetes::Uuid::accepts),
    Named("byte", kubernetes::Byte::accepts),
    Named("date", Date::accepts),
    Named("datetime", kubernetes::DateTime::accepts),
];

#[derive(Debug, Clone, Copy)]
struct Named(&'static str, fn(&str) -> bool);

opaque!(Named, "kubernetes.NamedFormat");

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    for format in NAMED {
        env.add_overload_with(&format!("format.{}", format.0), "named", vec![], move |_| Ok(CowVal::owned(format)))?;
    }
    add_overload!(env, fn named: (CelString) -> CelOptional, name = "format.named")?;
    add_member_overload!(env, fn validate: (Named, CelString) -> CelOptional)
}

fn named(name: &CelString<'_>) -> CelOptional<'static> {
    NAMED.into_iter().find(|format| format.0 == name.inner()).map(|format| Box::new(format) as Box<dyn Val>).into()
}

/// Nothing if `text` is in the format, and else a list of complaints.
fn validate(&Named(name, accepts): &Named, text: &CelString<'_>) -> CelOptional<'static> {
    if accepts(text) {
        return CelOptional::none();
    }
    let complaint: Box<dyn Val> = Box::new(CelString::from(format!("it is not in the format {name}")));
    CelOptional::of(Box::new(CelList::from(vec![complaint])))
}

/// Whether it starts and ends with a `letter` or a digit, and has only those and `marks` between.
fn is_word(text: &str, letter: fn(&char) -> bool, marks: &str) -> bool {
    let is_end = |c: char| letter(&c) || c.is_ascii_digit();
    text.starts_with(is_end) && text.ends_with(is_end) && text.chars().all(|c| is_end(c) || marks.contains(c))
}

fn is_label(text: &str) -> bool {
    text.len() <= 63 && is_word(text, char::is_ascii_lowercase, "-")
}

fn starts_with_letter(text: &str) -> bool {
    is_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase())
}

fn is_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|label| is_word(label, char::is_ascii_lowercase, "-"))
}

fn is_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, char::is_ascii_alphabetic, "-_.")
}

/// A prefix may end in a hyphen. The server puts a letter in place of that and of the byte before it.
fn completed(prefix: &str) -> String {
    match prefix.as_bytes() {
        [start @ .., _, b'-'] => String::from_utf8_lossy(start).into_owned() + "a",
        _ => prefix.to_owned(),
    }
}
