//! What the type of a Kubernetes resource gets besides what any type has.

use super::check::Checks;
use super::context::Context;
use super::kubernetes::{Kube, Resource};
use super::model::{Content, Kind, Record};
use crate::plan::TypeId;

pub(super) fn of(cx: Context<'_>, checks: &mut Checks<'_>, id: TypeId, kind: &Kind) -> Option<Resource> {
    let node = &cx.graph[cx.plan[id].node?];
    let names = *node.notes.resource.clone()?;
    let kube = match kind {
        Kind::Alias(..) => return None,
        Kind::Record(record) if cx.plan.config.kube => kube(record),
        _ => None,
    };
    let transitions = node.origin.as_ref().filter(|_| names.has_transitions).map(|origin| checks.cel_place(origin));
    Some(Resource { names, transitions, kube })
}

fn kube(record: &Record) -> Option<Kube> {
    let find = |key: &str| record.fields.iter().position(|it| it.key == key && it.content.stored().is_some());
    let (metadata, spec) = (find("metadata")?, find("spec"));
    let needs_no_value = record.fields.iter().enumerate().all(|(index, field)| match field.content {
        Content::Required { .. } => index == metadata || Some(index) == spec,
        Content::Cases(..) => false,
        Content::Optional(..) | Content::Constant(..) | Content::Forbidden => true,
    });
    Some(Kube {
        metadata,
        spec,
        // `HasStatus` lends an `Option`.
        status: find("status").filter(|&index| matches!(record.fields[index].content, Content::Optional(..))),
        has_new: spec.is_some() && needs_no_value,
    })
}
