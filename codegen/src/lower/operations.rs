//! The enums of a description's operations, and the tables by which their messages are read and written.

use std::collections::HashSet;

use super::context::Context;
use super::docs;
use super::outlines::{Outline, OutlineId, Outlines};
use super::ty::Type;
use crate::load::{OPERATIONS, has_no_body};
use crate::plan::{TypeId, words};
use crate::schema::operation::{self as loaded, Body, Codec, Parameter, Style};
use crate::schema::{FileId, Keyword, NodeId, Origin};

pub(crate) struct Operations {
    /// The module that they are in.
    pub scope: Vec<String>,
    pub all: Vec<Operation>,
    pub outlines: Vec<Outline>,
    pub is_tolerant: bool,
}

pub(crate) struct Operation {
    /// Its variant among all operations.
    pub variant: String,
    pub request: Type,
    /// The module of its enum `Response`.
    pub scope: Vec<String>,
    pub id: String,
    pub method: String,
    pub path: String,
    pub parameters: Vec<Carried<Parameter>>,
    pub bodies: Vec<Carried<Body>>,
    pub needs_body: bool,
    /// The last is `Other`.
    pub replies: Vec<ReplyVariant>,
    pub secret_headers: Vec<String>,
}

/// A parameter or a body, with the outline of its value.
pub(crate) type Carried<T> = (T, OutlineId);

pub(crate) struct ReplyVariant {
    pub name: String,
    pub docs: Vec<String>,
    pub fields: Vec<ReplyField>,
    /// `None` for `Other`.
    pub statuses: Option<(u16, u16)>,
    pub headers: Vec<Carried<Parameter>>,
    pub bodies: Vec<Carried<Body>>,
}

pub(crate) enum ReplyField {
    Status,
    AllHeaders,
    Headers(Type),
    Bytes,
    Body(Type),
    Items(Type),
}

impl ReplyField {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::AllHeaders | Self::Headers(_) => "headers",
            Self::Bytes | Self::Body(_) | Self::Items(_) => "body",
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Status => Type::runtime("http::StatusCode"),
            Self::AllHeaders => Type::runtime("http::HeaderMap"),
            Self::Bytes => Type::Vec(Box::new(Type::Primitive("u8"))),
            Self::Headers(ty) | Self::Body(ty) => ty.clone(),
            Self::Items(item) => Type::Runtime("Items".to_owned(), vec![item.clone()]),
        }
    }
}

/// `None` if `file` has no operation.
pub(super) fn lower(cx: Context<'_>, file: FileId) -> Option<Operations> {
    let own = cx.plan.operations.all.iter().filter(|operation| operation.request.file == file);
    let own: Vec<(&loaded::Operation, TypeId)> =
        own.filter_map(|it| Some((it, cx.plan.type_in_operation(&it.request)?))).collect();
    // One that the user has renamed is at the top of the file.
    let scope = own.iter().map(|&(_, id)| cx.plan[id].scope.clone()).max()?;
    let scope = if scope.is_empty() { vec![OPERATIONS.to_owned()] } else { scope };
    let (mut outlines, mut modules) = (Outlines::new(cx.graph), HashSet::new());
    let all = own.into_iter().map(|(written, id)| {
        let module = words::claim(&mut modules, [words::snake(&cx.plan[id].name)], "_");
        operation(cx, &mut outlines, written, id, [&scope[..], &[module]].concat())
    });
    let all = all.collect();
    Some(Operations { scope, all, outlines: outlines.all.into_iter().collect(), is_tolerant: cx.plan.config.tolerant })
}

fn operation(
    cx: Context<'_>,
    outlines: &mut Outlines<'_>,
    written: &loaded::Operation,
    id: TypeId,
    scope: Vec<String>,
) -> Operation {
    let mut names = HashSet::from(["Other".to_owned()]);
    let mut replies: Vec<ReplyVariant> = Vec::new();
    for reply in &written.replies {
        let name = words::claim(&mut names, [words::type_name(&reply.name)], "");
        replies.push(variant(cx, outlines, reply, name, written.method == "HEAD"));
    }
    let other = if cx.plan.config.tolerant { ", or a body that is not even of the right JSON type" } else { "" };
    replies.push(ReplyVariant {
        name: "Other".to_owned(),
        docs: vec![format!("A status that the description lacks{other}.")],
        fields: vec![ReplyField::Status, ReplyField::AllHeaders, ReplyField::Bytes],
        statuses: None,
        headers: Vec::new(),
        bodies: Vec::new(),
    });
    let bodies = written.bodies.iter().map(|body| carried(outlines, body, member(cx, &written.request, &body.key)));
    Operation {
        bodies: bodies.collect(),
        variant: cx.plan[id].name.clone(),
        request: cx.spelling.of(id),
        scope,
        id: written.id.clone(),
        method: written.method.clone(),
        path: written.path.clone(),
        parameters: parameters(cx, outlines, &written.parameters, Some(&written.request)),
        needs_body: written.needs_body,
        replies,
        secret_headers: written.secret_headers.clone(),
    }
}

fn variant(
    cx: Context<'_>,
    outlines: &mut Outlines<'_>,
    reply: &loaded::Reply,
    name: String,
    is_head: bool,
) -> ReplyVariant {
    let ty = |schema: &Option<Origin>| Some(cx.spelling.of(cx.plan.type_in_operation(schema.as_ref()?)?));
    let (first, last) = reply.statuses;
    let mut fields = if first == last { Vec::new() } else { vec![ReplyField::Status] };
    fields.extend(ty(&reply.headers_schema).map(ReplyField::Headers));
    match ty(&reply.schema) {
        Some(item) if reply.bodies.iter().any(|body| body.codec.is_stream()) => fields.push(ReplyField::Items(item)),
        Some(body) => fields.push(ReplyField::Body(body)),
        None if is_head || has_no_body(reply.statuses) => {}
        None => fields.push(ReplyField::Bytes),
    }

    let status = match last - first {
        0 => first.to_string(),
        99 => format!("{}XX", first / 100),
        _ => "Any other status".to_owned(),
    };
    let media_type = reply.bodies.first().map(|body| format!(", as `{}`", body.media_type)).unwrap_or_default();
    let node = reply.schema.as_ref().and_then(|schema| cx.plan.operations.nodes.get(schema)).copied();
    ReplyVariant {
        name,
        docs: docs::escaped(&Vec::from_iter(
            [format!("{status}{media_type}.")].into_iter().chain(reply.description.clone()),
        )),
        fields,
        statuses: Some(reply.statuses),
        headers: parameters(cx, outlines, &reply.headers, reply.headers_schema.as_ref()),
        bodies: reply.bodies.iter().map(|body| carried(outlines, body, node)).collect(),
    }
}

/// The subschema of the member `key`, in the schema that was written for a struct.
fn member(cx: Context<'_>, object: &Origin, key: &str) -> Option<NodeId> {
    cx.graph[*cx.plan.operations.nodes.get(object)?].rules.iter().find_map(|&rule| match &cx.graph[rule] {
        Keyword::Members(members) => members.named.get(key).copied(),
        _ => None,
    })
}

fn parameters(
    cx: Context<'_>,
    outlines: &mut Outlines<'_>,
    all: &[Parameter],
    object: Option<&Origin>,
) -> Vec<Carried<Parameter>> {
    let carried = all.iter().map(|parameter| {
        let node = object.filter(|_| parameter.style != Style::Json).and_then(|it| member(cx, it, &parameter.key));
        (parameter.clone(), node.map_or(OutlineId::Text, |node| outlines.of(node)))
    });
    carried.collect()
}

fn carried(outlines: &mut Outlines<'_>, body: &Body, node: Option<NodeId>) -> Carried<Body> {
    let is_text = matches!(body.codec, Codec::Form | Codec::Multipart | Codec::Text | Codec::Events);
    (body.clone(), node.filter(|_| is_text).map_or(OutlineId::Any, |node| outlines.of(node)))
}
