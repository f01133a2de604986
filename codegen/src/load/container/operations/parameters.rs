//! A parameter or a header: its member in a struct, and its style.

use serde_json::{Map, Value, json};

use super::media_type::is_json;
use super::{Describer, word};
use crate::document::segments;
use crate::load::keywords::is_structural;
use crate::schema::Origin;
use crate::schema::operation::{Location, Parameter, Style};

/// A parameter, with the schema of its member.
pub(super) struct Member {
    pub parameter: Parameter,
    pub schema: Value,
    /// Where it is written.
    pub origin: Origin,
}

/// The parameter at `origin`. `owner` is the name of the operation, under which an enum of its own goes.
pub(super) fn member(
    describer: &mut Describer<'_, '_, '_>,
    origin: &Origin,
    (location, name): (Location, &str),
    owner: &str,
) -> Member {
    let written = describer.value(origin).clone();
    let (style, explode) = match describer.is_swagger {
        true => swagger_style(&written, location),
        false => stated_style(describer, origin, location).unwrap_or(location.usual_style()),
    };
    let mut parameter = Parameter {
        name: name.to_owned(),
        key: name.to_owned(),
        location,
        style,
        explode,
        is_required: location == Location::Path || written["required"] == true,
        keeps_reserved: written[if location == Location::Path { "x-multi-segment" } else { "allowReserved" }] == true,
        media_type: None,
    };

    let mut place = origin.child("schema");
    if let Some((media_type, holder)) = describer.walk.members(origin.child("content")).into_iter().next() {
        place = describer.walk.resolved(holder).child("schema");
        if is_json(&media_type) {
            (parameter.style, parameter.explode) = (Style::Json, false);
        }
    }
    let mut schema = match describer.value(&place) {
        Value::Object(_) | Value::Bool(_) => {
            let shared = origin.pointer.starts_with("/components/").then(|| segments(&origin.pointer).last()).flatten();
            let name =
                shared.map_or_else(|| format!("{owner}::{}", word(name)), |key| format!("parameters::{}", word(&key)));
            describer.suggest_name(&place, &name);
            describer.reference(&place)
        }
        _ if describer.is_swagger && written["type"].is_string() => swagger_schema(&written),
        _ if parameter.style == Style::Json => json!({}),
        _ => json!({ "type": "string" }),
    };
    if is_secret(describer, location, name) {
        let resolved = describer.walk.resolved(place);
        let is_text = describer.value(&resolved)["type"] == "string" || written["type"] == "string";
        schema = json!({ "type": "string", "format": "password", "allOf": [if is_text { schema } else { json!({}) }] });
    }
    for key in ["description", "deprecated"] {
        if let Some(note) = written.get(key) {
            schema[key] = note.clone();
        }
    }
    Member { parameter, schema, origin: origin.clone() }
}

fn is_secret(describer: &Describer<'_, '_, '_>, location: Location, name: &str) -> bool {
    let name = name.to_lowercase();
    let is_credential = ["authorization", "proxy-authorization", "cookie", "set-cookie"].contains(&&*name);
    location == Location::Header && is_credential || describer.secrets.contains(&(location.word().to_owned(), name))
}

/// `None` if the parameter or the encoding at `origin` says nothing of its style.
pub(super) fn stated_style(
    describer: &mut Describer<'_, '_, '_>,
    origin: &Origin,
    location: Location,
) -> Option<(Style, bool)> {
    let written = describer.value(origin);
    let (name, explode) = (written["style"].as_str().map(str::to_owned), written["explode"].as_bool());
    let usual = if location == Location::Member { Style::Form } else { location.usual_style().0 };
    let style = match (name.as_deref(), location) {
        (None, _) if explode.is_none() && written["allowReserved"] != true => return None,
        (None, _) | (Some("simple"), Location::Path | Location::Header) => usual,
        (Some("form"), Location::Query | Location::Cookie | Location::Member) => Style::Form,
        (Some("label"), Location::Path) => Style::Label,
        (Some("matrix"), Location::Path) => Style::Matrix,
        (Some("cookie"), Location::Cookie) => Style::Cookie,
        (Some("spaceDelimited"), Location::Query | Location::Member) => Style::SpaceDelimited,
        (Some("pipeDelimited"), Location::Query | Location::Member) => Style::PipeDelimited,
        (Some("deepObject"), Location::Query | Location::Member) => Style::DeepObject,
        (Some(other), _) => {
            let message = format!("a {} has no style `{other}`, so it gets its usual one", location.word());
            describer.warn(&origin.child("style"), message);
            usual
        }
    };
    Some((style, explode.unwrap_or(matches!(style, Style::Form | Style::Cookie)) || style == Style::DeepObject))
}

pub(super) fn swagger_style(written: &Value, location: Location) -> (Style, bool) {
    let plain = if matches!(location, Location::Query | Location::Member) { Style::Form } else { Style::Simple };
    match written["collectionFormat"].as_str() {
        _ if written["type"] != "array" => location.usual_style(),
        Some("multi") => location.usual_style(),
        Some("ssv") => (Style::SpaceDelimited, false),
        Some("pipes") => (Style::PipeDelimited, false),
        Some("tsv") => (Style::TabDelimited, false),
        _ => (plain, false),
    }
}

/// In Swagger a parameter has a schema's keywords among its own.
pub(super) fn swagger_schema(written: &Value) -> Value {
    let is_keyword =
        |key: &str| ["format", "default", "description"].contains(&key) || key != "required" && is_structural(key);
    let mut schema: Map<String, Value> = written.as_object().cloned().unwrap_or_default();
    schema.retain(|key, _| is_keyword(key));
    // The items of an inner array are parted by a mark of their own, so each is kept as the text that it is.
    if written["items"]["type"] == "array" {
        schema.insert("items".to_owned(), json!({ "type": "string" }));
    }
    if written["type"] == "file" {
        schema.extend([("type".to_owned(), "string".into()), ("format".to_owned(), "binary".into())]);
    }
    schema.into()
}

/// The schema of a struct for `members`, which is put in the description as `name`.
pub(super) fn object(describer: &mut Describer<'_, '_, '_>, name: &str, members: &[Member]) -> Value {
    for member in members {
        describer.note_source(&describer.place(name).child("properties").child(&member.parameter.key), &member.origin);
    }
    let properties: Map<String, Value> =
        members.iter().map(|it| (it.parameter.key.clone(), it.schema.clone())).collect();
    let required = Vec::from_iter(members.iter().filter(|it| it.parameter.is_required).map(|it| &it.parameter.key));
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
