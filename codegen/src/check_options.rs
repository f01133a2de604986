//! Checks that the names, paths and attributes in the user's options are Rust, before they reach generated code.

use std::collections::{BTreeMap, HashSet};

use crate::config::Config;
use crate::document::parent;
use crate::error::{Error, Problem};
use crate::plan::words;
use crate::retired;

/// What is wrong with a value, as the end of a sentence that starts with it.
type Fault = Option<&'static str>;

pub(crate) fn check(config: &Config) -> Result<(), Error> {
    let mut problems = Vec::new();
    let mut each = |option: &str, values: &mut dyn Iterator<Item = &String>, fault: fn(&str) -> Fault| {
        problems.extend(
            values.filter_map(|value| Some(Problem::new(format_args!("{option}: `{value}` {}", fault(value)?)))),
        );
    };
    each("root-type", &mut config.root_type.iter(), type_name);
    each("rename-type", &mut config.rename_type.values(), type_name);
    each("rename-variant", &mut config.rename_variant.values(), camel_case);
    each("rename-field", &mut config.rename_field.values(), snake_case);
    each("derive", &mut config.derive.iter(), derive);
    each("derive-at", &mut config.derive_at.values().flatten(), derive);
    each("attribute", &mut config.attribute.iter(), attribute);
    each("attribute-at", &mut config.attribute_at.values().flatten(), attribute);
    each("replace-format", &mut config.replace_format.values(), rust_type);
    each("replace", &mut config.replace.values(), rust_type);
    problems.extend(retired::check(config).err());
    for (name, version) in &config.crates {
        if version != "*" && semver::Version::parse(version).is_err() {
            let message = format!("crate: `{version}` for {name} is neither a version such as 1.2.0 nor `*`");
            problems.push(Problem::new(message));
        }
    }
    problems.extend(given_twice("rename-field", &config.rename_field));
    problems.extend(given_twice("rename-variant", &config.rename_variant));
    Error::check(problems)
}

fn is_name(name: &str, starts_well: fn(char) -> bool) -> bool {
    words::is_identifier(name) && name.is_ascii() && name.trim_start_matches('_').starts_with(starts_well)
}

fn camel_case(name: &str) -> Fault {
    (!is_name(name, char::is_uppercase)).then_some("is not a Rust name in UpperCamelCase")
}

fn snake_case(name: &str) -> Fault {
    (!is_name(name, |first| !first.is_uppercase())).then_some("is not a Rust name in snake_case")
}

fn type_name(name: &str) -> Fault {
    words::RESERVED_TYPES.contains(&name).then_some("would hide a name that generated code needs").or(camel_case(name))
}

fn derive(path: &str) -> Fault {
    match path.rsplit("::").next() {
        _ if syn::parse_str::<syn::Path>(path).is_err() => Some("is not the path of a derive macro"),
        Some("Serialize" | "Deserialize" | "JsonSchema") => {
            Some("is implemented exactly already, which a derive is not")
        }
        _ => None,
    }
}

fn attribute(attribute: &str) -> Fault {
    let parsed = syn::parse::Parser::parse_str(syn::Attribute::parse_outer, attribute);
    (!parsed.is_ok_and(|attributes| !attributes.is_empty())).then_some("is not an attribute such as `#[must_use]`")
}

fn rust_type(path: &str) -> Fault {
    syn::parse_str::<syn::Type>(path).is_err().then_some("is not a Rust type")
}

/// Two fields of a struct, or two variants of an enum, cannot share a name.
fn given_twice(option: &str, names: &BTreeMap<String, String>) -> impl Iterator<Item = Problem> {
    let mut siblings = HashSet::new();
    let twice = names.iter().filter(move |&(pointer, name)| !siblings.insert((parent(pointer), name)));
    twice.map(move |(pointer, name)| {
        Problem::new(format_args!("{option}: `{name}` is given twice under `{}`", parent(pointer)))
    })
}
