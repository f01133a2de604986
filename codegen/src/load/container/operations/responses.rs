//! The variants of an operation's responses: one for each status, and for each media type that has a type of its own.

use super::media::{self, Content};
use super::parameters::{self, Member};
use super::{Describer, Written, statuses, word};
use crate::schema::Origin;
use crate::schema::operation::{Codec, Location, Reply};

pub(super) fn describe(describer: &mut Describer<'_, '_, '_>, written: &Written) -> Vec<Reply> {
    let (mut replies, produces) = (Vec::<Reply>::new(), media::swagger_types(describer, written, "produces"));
    for (status, origin) in describer.walk.members(written.origin.child("responses")) {
        let Some((name, statuses)) = statuses::named(&status) else {
            if !status.starts_with("x-") {
                describer.warn(&origin, format_args!("`{status}` is no status, so this response is left out"));
            }
            continue;
        };
        let origin = describer.walk.resolved(origin);
        let headers = headers(describer, &origin, &written.name);
        let mut reply = Reply {
            description: describer.value(&origin)["description"].as_str().map(str::to_owned),
            statuses,
            headers: headers.iter().map(|header| header.parameter.clone()).collect(),
            headers_schema: None,
            bodies: Vec::new(),
            schema: None,
            name,
        };
        if !headers.is_empty() {
            let name = format!("{}::{}Headers", written.name, reply.name);
            let mut schema = parameters::object(describer, &name, &headers);
            schema["description"] = format!("The headers of the response `{status}`.").into();
            reply.headers_schema = Some(describer.add_schema(&name, schema));
        }

        let is_empty = written.method == "HEAD" || statuses::has_no_body(statuses);
        let contents = if is_empty { Vec::new() } else { media::contents(describer, &origin, &produces, true) };
        if contents.is_empty() {
            replies.push(reply.clone());
        }
        for (index, content) in contents.into_iter().enumerate() {
            let name =
                if index == 0 { reply.name.clone() } else { format!("{}_{}", reply.name, word(&content.label())) };
            let schema = body_schema(describer, &content, &format!("{}::{name}_body_{index}", written.name));
            replies.push(Reply { name, schema, bodies: content.bodies, ..reply.clone() });
        }
    }
    replies.sort_by_key(|reply| reply.statuses.1 - reply.statuses.0);
    replies
}

fn headers(describer: &mut Describer<'_, '_, '_>, response: &Origin, owner: &str) -> Vec<Member> {
    let mut headers: Vec<Member> = Vec::new();
    for (name, origin) in describer.walk.members(response.child("headers")) {
        let is_known = name.eq_ignore_ascii_case("content-type")
            || headers.iter().any(|it| it.parameter.name.eq_ignore_ascii_case(&name));
        if !is_known {
            let origin = describer.walk.resolved(origin);
            headers.push(parameters::member(describer, &origin, (Location::Header, &name), owner));
        }
    }
    headers
}

/// It is only a reference, and so gets no type of its own. A discriminator can point it at a union.
fn body_schema(describer: &mut Describer<'_, '_, '_>, content: &Content, name: &str) -> Option<Origin> {
    if content.codec == Codec::Bytes {
        return None;
    }
    let schema = media::schema_of(describer, content);
    Some(describer.add_schema(name, schema))
}
