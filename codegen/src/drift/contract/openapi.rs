//! The terms of each part of an OpenAPI or Swagger description. A member that is not named here is a setting.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::term::{Content, Key, Kind, Part, Sender, Terms, listed};
use crate::load::{ContainerKind, Place};
use crate::schema::Origin;

const METHODS: &[&str] = &["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

/// What an operation has from the top of the description, unless it has its own.
const INHERITED: &[&str] = &["servers", "security", "schemes", "consumes", "produces"];

/// The parts that operations share, by the name of their section.
const COMPONENTS: [(&str, Kind, Sender); 4] = [
    ("parameters", Kind::Parameter, Sender::Client),
    ("requestBodies", Kind::Body, Sender::Client),
    ("responses", Kind::Response, Sender::Server),
    ("headers", Kind::Header, Sender::Server),
];

pub(super) fn description(terms: &mut Terms<'_>, root: &Origin) {
    let mut sections = IndexMap::new();
    for (name, at) in terms.members(root) {
        match &*name {
            // What the version means for a schema shows where that is compared.
            "openapi" | "swagger" | "jsonSchemaDialect" | "info" => terms.add_prose(&name, &at),
            "paths" | "x-ms-paths" => operations(terms, "paths", &at, Sender::Client),
            "webhooks" | "x-webhooks" => operations(terms, "webhooks", &at, Sender::Server),
            "components" => sections.extend(terms.members(&at)),
            "definitions" | "parameters" | "responses" | "securityDefinitions" => drop(sections.insert(name, at)),
            _ if INHERITED.contains(&&*name) => {}
            _ => terms.add_other(&name, &at),
        }
    }
    // A component counts where an operation uses it. With no operation here, they are all for other files to use.
    let is_library = !terms.all.keys().any(|key| matches!(key, Key::Operation { .. }));
    for (section, at) in sections {
        match &*section {
            "securitySchemes" | "securityDefinitions" => {
                for (name, at) in terms.members(&at) {
                    let words = format!("the security scheme `{name}`");
                    terms.add_part(Key::SecurityScheme(name), words, &at, Kind::SecurityScheme, Sender::Client);
                }
            }
            "schemas" | "definitions" | "examples" => {}
            _ if section.starts_with("x-") => terms.add_other(&section, &at),
            _ if is_library => components(terms, &section, &at),
            _ => {}
        }
    }
}

fn components(terms: &mut Terms<'_>, section: &str, origin: &Origin) {
    let known = COMPONENTS.into_iter().find(|(name, ..)| *name == section);
    let (_, kind, sender) = known.unwrap_or(("", Kind::Other, Sender::Client));
    for (name, at) in terms.members(origin) {
        let words = format!("`{section}/{name}`");
        terms.add_part(Key::Component { section: section.to_owned(), name }, words, &at, kind.clone(), sender);
    }
}

/// The operations in a map of path items. `sender` sends their requests.
fn operations(terms: &mut Terms<'_>, section: &str, origin: &Origin, sender: Sender) {
    for (path, path_item) in terms.members(origin) {
        if path.starts_with("x-") && section != "webhooks" {
            terms.add_other(&path, &path_item);
            continue;
        }
        for (method, at) in terms.members(&path_item).into_iter().filter(|(key, _)| METHODS.contains(&&**key)) {
            let words = match section {
                "paths" => format!("{} {path}", method.to_uppercase()),
                "webhooks" => format!("webhook {} {path}", method.to_uppercase()),
                name => format!("the callback `{name}` ({} `{path}`)", method.to_uppercase()),
            };
            let kind = Kind::Operation { path_item: path_item.clone(), path: path.clone() };
            let key = Key::Operation { section: section.to_owned(), path: path.clone(), method };
            terms.add_part(key, words, &at, kind, sender);
        }
    }
}

pub(super) fn operation(terms: &mut Terms<'_>, origin: &Origin, path_item: &Origin, path: &str) {
    let mut of_path = terms.members(path_item);
    of_path.retain(|name, _| !METHODS.contains(&&**name));
    let (own, sender) = (terms.members(origin), terms.sender);
    // The operation's own come last, and take the place of those with the same key.
    for (name, at) in of_path.into_iter().chain(own) {
        match &*name {
            "operationId" => terms.add_choices(&name, &at),
            "parameters" => terms.items(&at).iter().for_each(|at| add_parameter(terms, at, path)),
            "requestBody" => terms.add_part(Key::Body, "the body".to_owned(), &at, Kind::Body, sender),
            "responses" => responses(terms, &at),
            "callbacks" => {
                for (name, at) in terms.members(&at) {
                    operations(terms, &name, &at, sender.other());
                }
            }
            _ if INHERITED.contains(&&*name) => add_inheritable(terms, &name, &at),
            _ => terms.add_other(&name, &at),
        }
    }
    for &name in INHERITED {
        let key = Key::Field(name.to_owned());
        if !terms.all.contains_key(&key) {
            add_inheritable(terms, name, &terms.container.origin.child(name));
            terms.all[&key].is_inherited = true;
        }
    }
}

fn add_inheritable(terms: &mut Terms<'_>, name: &str, origin: &Origin) {
    let mut values: Vec<Value> = terms.items(origin).iter().map(|item| terms.value(item).clone()).collect();
    if !terms.value(origin).is_array() {
        values = listed(terms.value(origin));
    }
    let content = match name {
        "servers" if values.is_empty() => Content::Choices(vec![json!({ "url": "/" })]),
        "servers" => Content::Choices(values.into_iter().map(without_descriptions).collect()),
        // An empty requirement is how a description says that none is needed.
        "security" if values.is_empty() => Content::Choices(vec![json!({})]),
        "security" => Content::Choices(values.into_iter().map(with_sorted_lists).collect()),
        // A client may not be able to read a new media type.
        "produces" => Content::Setting(with_sorted_lists(values.into())),
        _ => Content::Choices(values),
    };
    terms.add_field(name, origin, content);
}

fn without_descriptions(mut server: Value) -> Value {
    if let Value::Object(members) = &mut server {
        members.retain(|key, value| key != "description" || !value.is_string());
        members.values_mut().for_each(|value| *value = without_descriptions(value.take()));
    }
    with_sorted_lists(server)
}

fn with_sorted_lists(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) => items.sort_by_cached_key(Value::to_string),
        Value::Object(members) => members.values_mut().for_each(|value| *value = with_sorted_lists(value.take())),
        _ => {}
    }
    value
}

fn add_parameter(terms: &mut Terms<'_>, origin: &Origin, path: &str) {
    let parameter = terms.value(origin);
    if parameter["$ref"].is_string() {
        // It cannot be followed, which this notes.
        terms.members(origin);
        return;
    }
    let [location, name] = ["in", "name"].map(|key| match &parameter[key] {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    });
    let words = format!("the {location} parameter `{name}`");
    let position = path.split('{').skip(1).position(|rest| rest.split('}').next() == Some(&name));
    let (key, words, kind) = match (&*location, position) {
        ("body", _) => (Key::Body, "the body".to_owned(), Kind::Body),
        ("path", Some(position)) => (Key::PathParameter(position), words, Kind::Parameter),
        ("header", _) => (Key::Parameter { location, name: name.to_lowercase() }, words, Kind::Parameter),
        _ => (Key::Parameter { location, name }, words, Kind::Parameter),
    };
    terms.add_part(key, words, origin, kind, terms.sender);
}

fn responses(terms: &mut Terms<'_>, origin: &Origin) {
    for (status, at) in terms.members(origin) {
        if status.starts_with("x-") {
            terms.add_other(&status, &at);
        } else {
            let words = format!("the response `{status}`");
            terms.add_part(Key::Status(status.to_lowercase()), words, &at, Kind::Response, terms.sender.other());
        }
    }
}

/// A parameter, a header, a body, a response, a media type or an encoding. A member means the same in all of them.
pub(super) fn message_part(terms: &mut Terms<'_>, Part { kind, origin, sender }: &Part) {
    let is_value = matches!(kind, Kind::Parameter | Kind::Header);
    let is_swagger = terms.container.kind == ContainerKind::Swagger;
    // Swagger's `type`, `enum` and so on stand in the parameter itself.
    let mixed = Place { origin: origin.clone(), is_mixed: true };
    let is_mixed = is_swagger && is_value && terms.value(origin).get("type").is_some();
    if is_mixed {
        terms.add_field("schema", origin, Content::Schema(mixed.clone()));
    }
    for (name, at) in terms.members(origin) {
        let is_schema = terms.written.value(&at).is_object() || terms.written.value(&at).is_boolean();
        match &*name {
            _ if is_mixed && mixed.has(&name) => {}
            // Such a name is never sent.
            "name" if *kind == Kind::Body || terms.value(origin)["in"] == "path" => terms.add_prose(&name, &at),
            "name" if terms.value(origin)["in"] == "header" => {
                let lower = terms.value(&at).as_str().unwrap_or_default().to_lowercase();
                terms.add_field(&name, &at, Content::Setting(lower.into()));
            }
            "schema" | "itemSchema" if is_schema => {
                terms.add_field(&name, &at, Content::Schema(Place { origin: at.clone(), is_mixed: false }));
            }
            "content" | "headers" | "encoding" | "links" => {
                for (member, at) in terms.members(&at) {
                    let (key, noun, kind) = match &*name {
                        "content" => (Key::MediaType(media_type(&member)), "media type", Kind::MediaType),
                        "headers" => (Key::Header(member.to_lowercase()), "header", Kind::Header),
                        "encoding" => (Key::Encoding(member.clone()), "encoding of", Kind::Encoding),
                        _ => (Key::Link(member.clone()), "link", Kind::Other),
                    };
                    terms.add_part(key, format!("the {noun} `{member}`"), &at, kind, *sender);
                }
            }
            _ => terms.add_other(&name, &at),
        }
    }
    if is_value || *kind == Kind::Body {
        terms.add_default("required", origin, terms.value(origin)["in"] == "path");
    }
    if is_value {
        terms.add_default("allowEmptyValue", origin, false);
    }
    if is_value && is_swagger {
        terms.add_default("collectionFormat", origin, "csv");
    } else if is_value {
        add_default_style(terms, origin);
    }
}

fn add_default_style(terms: &mut Terms<'_>, origin: &Origin) {
    let parameter = terms.value(origin);
    let usual = if parameter["in"] == "query" || parameter["in"] == "cookie" { "form" } else { "simple" };
    terms.add_default("style", origin, usual);
    terms.add_default("explode", origin, parameter["style"].as_str().unwrap_or(usual) == "form");
    terms.add_default("allowReserved", origin, false);
}

/// `Text/Plain; charset=utf-8` as `text/plain;charset=utf-8`. A parameter's value may depend on its case.
fn media_type(written: &str) -> String {
    let (essence, parameters) = written.split_once(';').unwrap_or((written, ""));
    format!("{};{}", essence.trim().to_lowercase(), parameters.trim())
}

pub(super) fn security_scheme(terms: &mut Terms<'_>, origin: &Origin) {
    for (name, at) in terms.members(origin) {
        match &*name {
            // The specification calls it a hint, for documentation.
            "bearerFormat" => terms.add_prose(&name, &at),
            // Each name has its description as its value.
            "scopes" => {
                let scopes = terms.members(&at).into_keys().map(Value::from).collect();
                terms.add_field(&name, &at, Content::Choices(scopes));
            }
            "flows" => {
                for (flow, at) in terms.members(&at) {
                    let words = format!("the flow `{flow}`");
                    terms.add_part(Key::SecurityScheme(flow), words, &at, Kind::SecurityScheme, Sender::Client);
                }
            }
            _ => terms.add_other(&name, &at),
        }
    }
}
