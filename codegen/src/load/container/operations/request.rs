//! The struct of an operation: its parameters, and its body.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::media::{self, Content};
use super::parameters::{self, Member};
use super::{Describer, Written, binary, word};
use crate::schema::Origin;
use crate::schema::operation::{Body, Codec, Location, Operation, Parameter, Style};

/// The operation with no id and no replies yet.
pub(super) fn describe(describer: &mut Describer<'_, '_, '_>, written: &Written) -> Operation {
    let Written { origin, method, name, .. } = written;
    // Some descriptions tell two operations at one path apart by a fragment, which is never sent.
    let path = format!("/{}", written.path.split('#').next().unwrap_or_default().trim_start_matches('/'));
    let declared = declared_parameters(describer, written);
    let mut members = members(describer, written, &path, &declared);

    let (contents, is_required, description) = match describer.is_swagger {
        true => swagger_body(describer, written, &declared),
        false => {
            let body = describer.walk.resolved(origin.child("requestBody"));
            let (required, description) =
                (describer.value(&body)["required"] == true, describer.value(&body)["description"].clone());
            (media::contents(describer, &body, &[], false), required, description)
        }
    };
    let (mut schema, needs_body) = (parameters::object(describer, name, &members), is_required && !contents.is_empty());
    let mut bodies = Vec::new();
    for (index, content) in contents.iter().enumerate() {
        let wish = if index == 0 { "body".to_owned() } else { format!("{}_body", word(&content.label())) };
        let mut wishes = std::iter::successors(Some(wish), |wish| Some(format!("request_{wish}")));
        let key = wishes.find(|key| schema["properties"].get(key).is_none()).unwrap_or_default();
        schema["properties"][&key] = body_member(describer, content, &description);
        if content.codec == Codec::Bytes {
            describer.binaries.insert(describer.place(name).child("properties").child(&key));
        }
        if let (Value::Array(required), true) = (&mut schema["required"], needs_body && contents.len() == 1) {
            required.push(key.as_str().into());
        }
        bodies.extend(content.bodies.iter().map(|body| Body { key: key.clone(), ..body.clone() }));
    }

    let notes = describer.value(origin);
    let prose = ["summary", "description"].into_iter().filter_map(|key| notes[key].as_str());
    schema["description"] =
        Vec::from_iter([&*format!("`{method} {path}`")].into_iter().chain(prose)).join("\n\n").into();
    schema["deprecated"] = (notes["deprecated"] == true).into();
    let request = describer.add_schema(name, schema);
    describer.walk.catalog.resources.subschemas.insert(request.clone(), true);
    Operation {
        id: String::new(),
        method: method.clone(),
        path,
        request,
        parameters: members.drain(..).map(|member| member.parameter).collect(),
        bodies,
        needs_body,
        replies: Vec::new(),
        secret_headers: Vec::new(),
    }
}

/// By `in` and name. The operation's own take the place of those of its path.
type Declared = IndexMap<(String, String), Origin>;

fn declared_parameters(describer: &mut Describer<'_, '_, '_>, written: &Written) -> Declared {
    let mut declared = Declared::new();
    for list in written.shared.iter().chain([&written.origin.child("parameters")]) {
        let list = describer.walk.resolved(list.clone());
        for origin in describer.walk.items(&list) {
            let origin = describer.walk.resolved(origin);
            let [location, name] = ["in", "name"].map(|key| describer.value(&origin)[key].as_str().map(str::to_owned));
            let Some((location, name)) = location.zip(name).filter(|(_, name)| !name.is_empty()) else {
                describer.warn(&origin, "this parameter has no `in` or no `name`, and is left out");
                continue;
            };
            let is_same = |(place, other): &(String, String)| {
                *place == location && location == "header" && other.eq_ignore_ascii_case(&name)
            };
            declared.retain(|key, _| !is_same(key));
            declared.insert((location, name), origin);
        }
    }
    declared
}

fn members(describer: &mut Describer<'_, '_, '_>, written: &Written, path: &str, declared: &Declared) -> Vec<Member> {
    let template = path.split('?').next().unwrap_or_default();
    let variables: Vec<&str> = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect();
    let mut members: Vec<Member> = Vec::new();
    for ((location, name), origin) in declared {
        let is_form = describer.value(origin)["content"].get("application/x-www-form-urlencoded").is_some();
        let location = match &**location {
            "path" if variables.contains(&&**name) => Location::Path,
            "query" => Location::Query,
            // The whole query as one form is the same as an object whose members are spread over it.
            "querystring" if is_form => Location::Query,
            // The body says it.
            "header" if name.eq_ignore_ascii_case("content-type") => continue,
            "header" => Location::Header,
            "cookie" => Location::Cookie,
            "body" | "formData" if describer.is_swagger => continue,
            _ => {
                describer.warn(
                    origin,
                    format_args!("this request has no place for the {location} parameter `{name}`, so it is left out"),
                );
                continue;
            }
        };
        members.push(parameters::member(describer, origin, (location, name), &written.name));
    }
    for name in variables {
        if !members.iter().any(|it| it.parameter.location == Location::Path && it.parameter.name == name) {
            describer.warn(
                &written.origin,
                format_args!("`{{{name}}}` in the path is no parameter, so it is taken for a string"),
            );
            members.push(parameters::member(
                describer,
                &written.origin.child("parameters").child(name),
                (Location::Path, name),
                "",
            ));
        }
    }
    for index in 0..members.len() {
        let Parameter { name, location, .. } = &members[index].parameter;
        if members[..index].iter().any(|earlier| earlier.parameter.key == *name) {
            members[index].parameter.key = format!("{name} in {}", location.word());
        }
    }
    members
}

fn body_member(describer: &mut Describer<'_, '_, '_>, content: &Content, description: &Value) -> Value {
    let mut member = media::schema_of(describer, content);
    let media_types = Vec::from_iter(content.bodies.iter().map(|body| format!("`{}`", body.media_type))).join(" or ");
    member["description"] =
        format!("The body, as {media_types}.\n\n{}", description.as_str().unwrap_or_default()).trim().into();
    member
}

/// In Swagger the body is a parameter, or else a form of several.
fn swagger_body(
    describer: &mut Describer<'_, '_, '_>,
    written: &Written,
    declared: &Declared,
) -> (Vec<Content>, bool, Value) {
    let mut consumes = media::swagger_types(describer, written, "consumes");
    if let Some((_, origin)) = declared.iter().find(|((location, _), _)| location == "body") {
        let (required, description) =
            (describer.value(origin)["required"] == true, describer.value(origin)["description"].clone());
        return (media::contents(describer, origin, &consumes, false), required, description);
    }
    let fields = declared.iter().filter(|((location, _), _)| location == "formData");
    let fields = fields
        .map(|((_, name), origin)| parameters::member(describer, origin, (Location::Member, name), &written.name));
    let fields: Vec<Member> = fields.collect();
    if fields.is_empty() {
        return (Vec::new(), false, Value::Null);
    }
    let name = format!("{}::Form", written.name);
    let schema = parameters::object(describer, &name, &fields);
    let origin = describer.add_schema(&name, schema);

    let has_file = fields.iter().any(|field| field.schema["format"] == "binary");
    consumes
        .retain(|media_type| media_type.starts_with("multipart/") || !has_file && media_type.contains("urlencoded"));
    if consumes.is_empty() {
        consumes.push(if has_file { "multipart/form-data" } else { "application/x-www-form-urlencoded" }.to_owned());
    }
    binary::mark_files(describer, &origin);
    let is_required = fields.iter().any(|field| field.parameter.is_required);
    let encodings: Vec<Parameter> =
        fields.into_iter().map(|it| it.parameter).filter(|it| it.style != Style::Repeated).collect();
    let bodies = consumes.into_iter().map(|media_type| {
        let codec = if media_type.starts_with("multipart/") { Codec::Multipart } else { Codec::Form };
        Body { media_type, key: String::new(), codec, encodings: encodings.clone() }
    });
    (vec![Content { codec: Codec::Form, schema: Some(origin), bodies: bodies.collect() }], is_required, json!(null))
}
