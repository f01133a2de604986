//! The media types of a body, and how each is read and written.

use serde_json::{Value, json};

use super::media_type::{essence, is_json};
use super::parameters::stated_style;
use super::{Describer, Written, binary};
use crate::schema::Origin;
use crate::schema::operation::{Body, Codec, Location, Parameter, Style};

/// How many unions and references are looked into.
const MAX_DEPTH: usize = 8;

/// The media types of one body that have the same Rust type.
pub(super) struct Content {
    /// That of the first.
    pub codec: Codec,
    /// For a stream, that of an item.
    pub schema: Option<Origin>,
    pub bodies: Vec<Body>,
}

impl Content {
    /// What tells it from the body's other contents, such as `event-stream`.
    pub fn label(&self) -> String {
        let media_type = self.bodies.first().map_or("", |body| &body.media_type);
        match (self.codec, essence(media_type).rsplit(['/', '.']).next()) {
            (Codec::Form, _) => "form".to_owned(),
            (Codec::Multipart, _) => "multipart".to_owned(),
            (Codec::Text, Some("plain" | "*")) => "text".to_owned(),
            (_, Some("octet-stream" | "*") | None) => "bytes".to_owned(),
            (_, Some(subtype)) => subtype.trim_start_matches("x-").to_owned(),
        }
    }
}

/// The `consumes` or the `produces` of an operation in Swagger.
pub(super) fn swagger_types(describer: &Describer<'_, '_, '_>, written: &Written, key: &str) -> Vec<String> {
    let listed = describer.value(&written.origin).get(key).or(describer.value(&describer.root).get(key));
    listed.and_then(Value::as_array).into_iter().flatten().filter_map(|it| it.as_str().map(str::to_owned)).collect()
}

/// The contents of the body or the response at `origin`, the preferred one first. In Swagger it has one schema for all of
/// `swagger_types`. Only a response may be a stream.
pub(super) fn contents(
    describer: &mut Describer<'_, '_, '_>,
    origin: &Origin,
    swagger_types: &[String],
    may_stream: bool,
) -> Vec<Content> {
    let mut holders = Vec::from_iter(describer.walk.members(origin.child("content")));
    if describer.is_swagger && !describer.value(&origin.child("schema")).is_null() {
        holders.extend(swagger_types.iter().map(|media_type| (media_type.clone(), origin.clone())));
        holders.extend(swagger_types.is_empty().then(|| ("application/json".to_owned(), origin.clone())));
    }
    let mut all = Vec::new();
    for (media_type, holder) in holders {
        let holder = describer.walk.resolved(holder);
        let (codec, schema) = codec(describer, &media_type, &holder, may_stream);
        let encodings =
            if matches!(codec, Codec::Form | Codec::Multipart) { encodings(describer, &holder) } else { Vec::new() };
        all.push((schema, holder, Body { media_type, key: String::new(), codec, encodings }));
    }
    all.sort_by_key(|(.., body)| (body.codec, body.media_type != "application/json"));

    let mut contents: Vec<Content> = Vec::new();
    for (schema, holder, body) in all {
        let is_same_schema = |other: &Option<Origin>| {
            other.as_ref().map(|it| describer.value(it)) == schema.as_ref().map(|it| describer.value(it))
        };
        let is_alike =
            |codec: Codec| codec == body.codec || codec <= Codec::Multipart && body.codec <= Codec::Multipart;
        if let Some(twin) = contents.iter_mut().find(|it| is_alike(it.codec) && is_same_schema(&it.schema)) {
            if let (Codec::Multipart, Some(schema)) = (body.codec, &twin.schema) {
                binary::mark_files(describer, schema);
            }
            twin.bodies.push(body);
            continue;
        }
        if body.codec == Codec::Bytes && !is_plain(describer, &holder.child("schema")) {
            let has_typed_twin = |it: &Content| {
                it.schema.as_ref().is_some_and(|it| describer.value(it) == describer.value(&holder.child("schema")))
            };
            // A request can be sent in the other, but a response comes as the server likes.
            let is_spared = !may_stream && contents.iter().any(has_typed_twin);
            if is_spared {
                continue;
            }
            describer.warn(&holder, format_args!("a body of {} cannot be typed, so it is bytes", body.media_type));
        }
        if let (Codec::Multipart, Some(schema)) = (body.codec, &schema) {
            binary::mark_files(describer, schema);
        }
        contents.push(Content { codec: body.codec, schema, bodies: vec![body] });
    }
    contents
}

/// Whether the schema at `origin` says no more than that it is text or bytes.
fn is_plain(describer: &mut Describer<'_, '_, '_>, origin: &Origin) -> bool {
    let schema = describer.walk.resolved(origin.clone());
    let (schema, parts) = (describer.value(&schema), ["properties", "items", "allOf", "anyOf", "oneOf"]);
    schema["type"] == "string"
        || schema["type"] == "file"
        || schema.get("type").is_none() && parts.iter().all(|key| schema.get(key).is_none())
}

fn codec(
    describer: &mut Describer<'_, '_, '_>,
    media_type: &str,
    holder: &Origin,
    may_stream: bool,
) -> (Codec, Option<Origin>) {
    let [whole, item] =
        ["schema", "itemSchema"].map(|key| Some(holder.child(key)).filter(|it| !describer.value(it).is_null()));
    let (essence, resolved) = (essence(media_type), describer.walk.resolved(holder.child("schema")));
    let (is_plain, stated) = (is_plain(describer, &resolved), describer.value(&resolved));
    let is_binary = binary::is_binary(stated);
    let is_scalar = ["string", "integer", "number", "boolean"].iter().any(|&name| stated["type"] == name);
    // Before `itemSchema` a stream is described as one item, or as an array of them.
    let of_items = match (&item, stated.get("items")) {
        (None, Some(_)) => Some(resolved.child("items")),
        _ => item.clone().or(whole.clone().filter(|_| !is_plain)),
    };
    let lines = ["/jsonl", "/x-jsonl", "/ndjson", "/x-ndjson", "/jsonlines", "/x-jsonlines", "/stream+json"];
    match &*essence {
        "text/event-stream" if may_stream => match of_items {
            Some(schema) if item.is_some() || is_event(describer, &schema, MAX_DEPTH) => (Codec::Events, Some(schema)),
            Some(schema) => (Codec::EventData, Some(schema)),
            None => (Codec::EventText, None),
        },
        _ if may_stream && lines.iter().any(|end| essence.ends_with(end)) => (Codec::Lines, of_items),
        _ if may_stream && essence.ends_with("json-seq") => (Codec::Sequence, of_items),
        _ if is_json(&essence) => (Codec::Json, whole),
        "application/x-www-form-urlencoded" if !is_plain => (Codec::Form, whole),
        "multipart/form-data" if !is_plain => (Codec::Multipart, whole),
        _ if is_binary => (Codec::Bytes, None),
        // Some frameworks write this for whatever they serialize.
        "*/*" | "application/*" if whole.is_some() && (!is_plain || is_scalar) => {
            (if is_plain { Codec::Text } else { Codec::Json }, whole)
        }
        _ if essence.starts_with("text/") && (is_plain || is_scalar) => (Codec::Text, whole.filter(|_| is_scalar)),
        _ => (Codec::Bytes, None),
    }
}

/// Whether the schema at `origin` is of a whole server-sent event, and not of its data.
fn is_event(describer: &mut Describer<'_, '_, '_>, origin: &Origin, depth: usize) -> bool {
    let schema = describer.walk.resolved(origin.clone());
    if let Some(members) = describer.value(&schema)["properties"].as_object() {
        let is_field = |name: &String| ["event", "data", "id", "retry"].contains(&&**name);
        return members.contains_key("event") && members.contains_key("data") && members.keys().all(is_field);
    }
    let branches = ["oneOf", "anyOf"].map(|keyword| describer.walk.items(&schema.child(keyword))).concat();
    depth > 0 && branches.first().is_some_and(|first| is_event(describer, first, depth - 1))
}

fn encodings(describer: &mut Describer<'_, '_, '_>, holder: &Origin) -> Vec<Parameter> {
    let mut encodings = Vec::new();
    for (name, origin) in describer.walk.members(holder.child("encoding")) {
        let stated = stated_style(describer, &origin, Location::Member);
        let written = describer.value(&origin);
        let media_type =
            written["contentType"].as_str().and_then(|all| all.split(',').next()).map(|it| it.trim().to_owned());
        let by_media_type =
            if media_type.as_deref().is_some_and(is_json) { (Style::Json, false) } else { (Style::Repeated, true) };
        let (style, explode) = stated.unwrap_or(by_media_type);
        let keeps_reserved = written["allowReserved"] == true;
        encodings.push(Parameter {
            key: name.clone(),
            name,
            location: Location::Member,
            style,
            explode,
            is_required: false,
            keeps_reserved,
            media_type,
        });
    }
    encodings
}

/// A schema for the description's root file, for the whole of `content` or for an item of it.
pub(super) fn schema_of(describer: &mut Describer<'_, '_, '_>, content: &Content) -> Value {
    match (&content.schema, content.codec) {
        (Some(origin), _) => describer.reference(origin),
        (None, Codec::Text | Codec::EventText | Codec::Bytes) => json!({ "type": "string" }),
        (None, _) => json!({}),
    }
}
