//! Random descriptions, and documents that are near to fitting them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::model::{Description, Discriminator, Id, Member, Presence, ROOT, Schema, Type};

const TAGS: [&str; 2] = ["kind", "form"];
/// Few, so that branches overlap.
const MEMBERS: [&str; 4] = ["a", "b", "c", "d"];
const TYPES: [Type; 3] = [Type::String, Type::Integer, Type::Boolean];

struct Maker<'r> {
    rng: &'r mut Rng,
    description: Description,
}

pub fn description(rng: &mut Rng) -> Description {
    let mut maker = Maker { rng, description: Description { schemas: Vec::new() } };
    let root = maker.add(true);
    match maker.rng.u8(..5) {
        0 | 1 => maker.family(root),
        2 | 3 => maker.union(root, TAGS[0], true),
        _ => maker.directed_union(root),
    }
    maker.description
}

impl Maker<'_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn add(&mut self, is_named: bool) -> Id {
        let id = self.description.schemas.len();
        self.description.schemas.push(Schema { name: is_named.then(|| format!("S{id}")), ..Schema::default() });
        id
    }

    fn schema(&mut self, id: Id) -> &mut Schema {
        &mut self.description.schemas[id]
    }

    fn add_member(&mut self, id: Id, name: &str, ty: Type, presences: &[Presence]) -> &mut Member {
        let (presence, is_nullable) = (presences[self.rng.usize(..presences.len())], self.one_in(4));
        let members = &mut self.schema(id).members;
        members.retain(|member| member.name != name);
        members.push(Member { name: name.to_owned(), ty, constant: None, is_nullable, presence });
        let last = members.len() - 1;
        &mut members[last]
    }

    fn add_members(&mut self, id: Id, presences: &[Presence]) {
        for _ in 0..self.rng.usize(1..3) {
            let index = self.rng.usize(..MEMBERS.len());
            let ty = if self.one_in(5) { Type::String } else { TYPES[index % TYPES.len()] };
            self.add_member(id, MEMBERS[index], ty, presences);
        }
    }

    fn add_tag(&mut self, id: Id, tag: &str, ty: Type) -> &mut Member {
        self.add_member(id, tag, ty, &[Presence::Required, Presence::Required, Presence::Optional])
    }

    fn map(&mut self, holder: Id, key: Value, target: Id) {
        if let Some(discriminator) = &mut self.schema(holder).discriminator {
            discriminator.mapping.push((key, target));
        }
    }

    /// Makes `root` a parent, which may list its children. Else some of its descendants have a discriminator too, by its tag or by another.
    fn family(&mut self, root: Id) {
        let ty = if self.one_in(4) { Type::Integer } else { Type::String };
        self.add_tag(root, TAGS[0], ty);
        self.schema(root).discriminator = Some(Discriminator { tag: TAGS[0], mapping: Vec::new() });
        let (count, lists_children) = (self.rng.usize(2..7), self.one_in(4));
        if lists_children {
            (self.schema(root).branches, self.schema(root).is_exclusive) = ((1..=count).collect(), true);
        }
        for _ in 0..count {
            let id = self.add(true);
            self.schema(id).base = Some(if lists_children { root } else { self.rng.usize(..id) });
            self.add_members(id, &[Presence::Optional, Presence::Required]);
        }
        for id in 1..=count {
            let line: Vec<Id> = self.description.line(id).skip(1).collect();
            let mut holders = line.into_iter().filter_map(|it| Some((it, self.schema(it).discriminator.as_ref()?.tag)));
            let (holder, tag) = holders.next().unwrap_or((root, TAGS[0]));
            let is_last = self.description.family(id).count() == 1;
            if tag == TAGS[0] && ty == Type::Integer {
                self.map(holder, json!(id), id);
            } else if is_last && self.one_in(3) {
                self.add_tag(id, tag, Type::String).constant = Some(json!(format!("c{id}")));
            } else {
                self.name_further(holder, id);
            }
            if !is_last && !self.one_in(3) {
                let own_tag = if self.one_in(2) { tag } else { TAGS[1] };
                if own_tag != tag {
                    self.add_tag(id, own_tag, Type::String);
                }
                self.schema(id).discriminator = Some(Discriminator { tag: own_tag, mapping: Vec::new() });
            }
        }
    }

    /// May give `id` values beside its name.
    fn name_further(&mut self, holder: Id, id: Id) {
        if self.one_in(4) {
            self.schema(id).own_value = Some(format!("x{id}"));
        }
        for number in 0..self.rng.usize(..3) {
            self.map(holder, json!(format!("m{id}-{number}")), id);
        }
    }

    fn union(&mut self, holder: Id, tag: &'static str, may_nest: bool) {
        self.schema(holder).discriminator = Some(Discriminator { tag, mapping: Vec::new() });
        self.schema(holder).is_exclusive = !self.one_in(4);
        let is_outermost = holder == ROOT;
        let ty = if is_outermost && self.one_in(3) { TYPES[self.rng.usize(1..TYPES.len())] } else { Type::String };
        let count = if ty == Type::Boolean { 2 } else { self.rng.usize(2..5) };
        for index in 0..count {
            let is_inline = ty == Type::String && index > 0 && self.one_in(6);
            let id = self.add(!is_inline);
            self.schema(holder).branches.push(id);
            if ty == Type::String && !is_inline && may_nest && self.one_in(4) {
                let inner_tag = TAGS[self.rng.usize(..TAGS.len())];
                self.nested_union(holder, id, inner_tag);
                continue;
            }
            self.add_members(id, &[Presence::Optional, Presence::Required]);
            if ty != Type::String {
                self.add_tag(id, tag, ty);
                self.map(holder, if ty == Type::Boolean { json!(index == 0) } else { json!(id) }, id);
            } else if is_inline || self.one_in(3) {
                let constant = json!(if self.one_in(2) { "shared".to_owned() } else { format!("c{id}") });
                self.add_tag(id, tag, ty).constant = Some(constant);
            } else {
                self.add_tag(id, tag, ty);
                self.name_further(holder, id);
            }
        }
    }

    /// Makes `id`, a branch of `holder`, a union by `tag`.
    fn nested_union(&mut self, holder: Id, id: Id, tag: &'static str) {
        if tag != TAGS[0] {
            self.add_tag(id, TAGS[0], Type::String);
            self.name_further(holder, id);
        }
        self.union(id, tag, false);
    }

    /// A `oneOf` with no discriminator, whose branches may differ only in members that a direction spares.
    fn directed_union(&mut self, holder: Id) {
        let presences = [Presence::Required, Presence::ReadOnly, Presence::ReadOnly, Presence::WriteOnly];
        self.schema(holder).is_exclusive = true;
        for _ in 0..self.rng.usize(2..4) {
            let is_named = !self.one_in(3);
            let id = self.add(is_named);
            self.schema(holder).branches.push(id);
            self.add_members(id, &presences);
            if self.one_in(4) {
                let is_named = self.one_in(2);
                let excluded = self.add(is_named);
                self.add_members(excluded, &presences);
                self.schema(id).not = Some(excluded);
            }
        }
    }
}

/// An object with most members of one schema, and tags that mostly name some schema.
pub fn document(description: &Description, rng: &mut Rng) -> Value {
    let schemas = &description.schemas;
    let id = rng.usize(..schemas.len());
    let mut members = Map::new();
    for member in schemas.iter().flat_map(|schema| &schema.members) {
        if rng.u8(..8) == 0 {
            members.insert(member.name.clone(), value_of(member.ty));
        }
    }
    for member in description.line(id).flat_map(|id| &schemas[id].members) {
        members.insert(member.name.clone(), value_of(member.ty));
    }
    for tag in TAGS {
        let related = (0..schemas.len())
            .filter(|&it| description.line(id).any(|base| base == it) || schemas[it].branches.contains(&id));
        let meant = match rng.u8(..6) {
            0 => rng.usize(..schemas.len()),
            1 | 2 => rng.choice(related.collect::<Vec<_>>()).unwrap_or(id),
            _ => id,
        };
        if schemas.iter().any(|schema| schema.discriminator.as_ref().is_some_and(|it| it.tag == tag)) {
            members.extend(rng.choice(tags_for(description, meant)).map(|value| (tag.to_owned(), value)));
        }
    }
    for name in Vec::from_iter(members.keys().cloned()) {
        match rng.u8(..20) {
            0..3 => drop(members.remove(&name)),
            3 => members[&name] = Value::Null,
            4 => members[&name] = value_of(TYPES[rng.usize(..TYPES.len())]),
            _ => {}
        }
    }
    members.into()
}

/// The values that might select `id`.
fn tags_for(description: &Description, id: Id) -> Vec<Value> {
    let schema = &description.schemas[id];
    let mappings = description.schemas.iter().filter_map(|it| it.discriminator.as_ref()).flat_map(|it| &it.mapping);
    let mapped = mappings.filter(|(_, target)| *target == id).map(|(key, _)| key.clone());
    let constants = schema.members.iter().filter_map(|member| member.constant.clone());
    let names = [&schema.name, &schema.own_value].into_iter().flatten().map(|name| json!(name));
    mapped.chain(constants).chain(names).collect()
}

fn value_of(ty: Type) -> Value {
    match ty {
        Type::String => json!("text"),
        Type::Integer => json!(99),
        Type::Boolean => json!(true),
    }
}
