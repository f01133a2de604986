//! An object whose conditions turn on one member: the members that they touch become one enum field.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::gaps::{Gap, Part};
use super::object::{Layout, Member};
use super::union::outcomes;
use super::{
    Case, CasePayload, Cases, Content, Field, NameContext, Planned, Planner, Rest, Shape, TypeId, holding, with, words,
};
use crate::schema::{Keyword, Kinds, Members, NodeId, RuleId};
use crate::solve::Term;

/// A member that is always there and always one of `values`, and that conditions turn on.
pub(super) struct Tag {
    name: String,
    values: Vec<String>,
}

/// The object when its tag has one value.
struct Split {
    value: String,
    /// The rule that the tag has that value.
    selector: RuleId,
    rules: Vec<RuleId>,
    layout: Layout,
}

impl Planner<'_> {
    pub(super) fn struct_with_cases(
        &mut self,
        id: TypeId,
        tag: Tag,
        rules: &[RuleId],
        site: &NameContext,
    ) -> Option<Planned> {
        let Tag { name: tag, values } = tag;
        let whole = self.layout(rules);
        let object = self.graph.rule(Keyword::Types(Kinds::OBJECT));
        let present = self.graph.rule(Keyword::Required(vec![tag.clone()]));
        let mut splits = Vec::new();
        for value in values {
            let constant = self.graph.node(Keyword::Values(vec![value.as_str().into()]));
            let selector = self.graph.rule(Keyword::Members(Members::only(&tag, constant)));
            let rules = self.simplify(&[rules, &[object, present, selector]].concat());
            let mut layout = self.layout(&rules);
            let tag_schemas = layout.members.shift_remove(&tag).map_or(Vec::new(), |member| member.written);
            if self.kinds(&rules) != Kinds::NONE
                && tag_schemas.iter().all(|&node| self.graph.accepts(node, &value.as_str().into()))
            {
                splits.push(Split { value, selector, rules, layout });
            }
        }
        let [first, _, ..] = splits.as_slice() else { return None };
        let is_alike = |a: &Member, b: &Member| a.required == b.required && a.nodes == b.nodes;
        let shared: IndexMap<String, Member> = (first.layout.members.iter())
            .filter(|&(key, member)| {
                splits.iter().all(|split| split.layout.members.get(key).is_some_and(|own| is_alike(own, member)))
            })
            .map(|(key, member)| (key.clone(), member.clone()))
            .collect();
        let varying: IndexSet<&String> = splits
            .iter()
            .flat_map(|split| split.layout.members.keys())
            .filter(|&key| !shared.contains_key(key))
            .collect();
        let has_own_members = whole.members.keys().any(|key| *key != tag);
        if varying.is_empty() || !has_own_members || splits.iter().any(|split| split.layout.rest != first.layout.rest) {
            return None;
        }

        // A member that has its type already, and stays optional in some case, reads better as a plain field.
        let typed = self.typed_members(rules);
        let stays_optional = |planner: &mut Self, key: &String| {
            let members = splits.iter().filter_map(|split| split.layout.members.get(key));
            members
                .filter(|member| !member.required)
                .any(|member| planner.kinds(&planner.graph.flatten(&member.nodes)) != Kinds::NONE)
        };
        if varying.iter().all(|&key| typed.contains(key)) && varying.iter().any(|key| stays_optional(self, key)) {
            return None;
        }

        // Where every case holds one and the same member, the enum is that member and the tag only selects.
        let holds_only = |key: &&String| {
            splits.iter().all(|split| split.layout.members.get(*key).is_some_and(|member| member.required))
        };
        let sole = varying.first().copied().filter(|key| varying.len() == 1 && holds_only(key));
        let mut cases = self.cases(&tag, &splits, &shared, whole.members.get(&tag), site);
        let sole = sole.filter(|_| cases.iter().all(|case| matches!(case.payload, CasePayload::Member(_))));
        let field_key = sole.unwrap_or(&tag);
        let written = whole.members.get(field_key).map_or(Vec::new(), |member| member.written.clone());
        let (node, enum_site) = (self.documenting(&written), site.member(field_key));
        let enum_id = self.add_shaped(Shape::Never, &enum_site, node.filter(|&node| !self.graph[node].is_definition));
        self.add_payload_structs(&mut cases, &splits, &whole, &site.named(self.types[enum_id.0].name.clone()));
        self.types[enum_id.0].rules = vec![object, self.own_schema(&tag, &splits, &shared)];
        self.types[enum_id.0].shape = Shape::Cases(Cases { tag: tag.clone(), cases });
        self.types[enum_id.0].file = self.types[id.0].file;

        let order: IndexSet<&String> = whole.members.keys().chain([field_key]).chain(shared.keys()).collect();
        let mut fields = Vec::new();
        for key in order {
            if let Some(member) = shared.get(key) {
                fields.push(self.field(key, member, &site.member(key)));
            } else if key == field_key {
                let name = written.iter().find_map(|&node| self.overrides.field_name(node)).unwrap_or_default();
                fields.push(Field { key: key.clone(), name, node, content: Content::Cases(enum_id) });
            }
        }
        splits.iter().for_each(|split| self.note_unsplit(&split.rules, &split.layout.checks));
        let rest = self.rest(first.layout.rest.clone(), site);
        Some((Shape::Struct(self.named_struct(fields, rest)), self.checks_by_case(&splits)))
    }

    /// The member that the most conditions turn on, if it is always there and always one of a few strings.
    ///
    /// The first that only has too many values is left in `oversized`.
    pub(super) fn tag(&mut self, rules: &[RuleId], oversized: &mut Option<Tag>) -> Option<Tag> {
        let mut mentions: IndexMap<String, (usize, IndexSet<String>)> = IndexMap::new();
        for &rule in rules {
            let tests = match &self.graph[rule] {
                Keyword::If { condition, .. } => vec![*condition],
                Keyword::Any(branches) | Keyword::One(branches) => branches.clone(),
                _ => continue,
            };
            for test in tests {
                for (name, values) in self.listed_members(&self.graph.flatten(&[test])) {
                    let (count, texts) = mentions.entry(name).or_default();
                    *count += 1;
                    texts.extend(values.iter().filter_map(Value::as_str).map(str::to_owned));
                }
            }
        }
        if mentions.is_empty() {
            return None;
        }
        mentions.sort_by_cached_key(|_, (count, _)| std::cmp::Reverse(*count));
        let declared = self.listed_members(rules);
        let all = with(&holding(rules), [Term::Kinds(Kinds::OBJECT)]);
        mentions.into_iter().take(4).find_map(|(name, (_, mentioned))| {
            let values: Vec<String> = match declared.get(&name) {
                Some(values) => values.iter().map(|value| value.as_str().map(str::to_owned)).collect::<Option<_>>()?,
                None => {
                    let listed =
                        self.graph.node(Keyword::Values(mentioned.iter().map(|text| text.as_str().into()).collect()));
                    let is_complete = self.is_impossible(&with(&all, [Term::BadMember(name.as_str().into(), listed)]));
                    is_complete.then(|| mentioned.into_iter().collect())?
                }
            };
            if values.len() > self.options.max_cases {
                let requires =
                    |&rule: &RuleId| matches!(&self.graph[rule], Keyword::Required(names) if names.contains(&name));
                *oversized = oversized.take().or(rules.iter().any(requires).then_some(Tag { name, values }));
                return None;
            }
            self.is_impossible(&with(&all, [Term::Lacks(name.as_str().into())])).then_some(Tag { name, values })
        })
    }

    /// Warns of the members that would have had a type for each value of `tag`.
    pub(super) fn note_oversized(&mut self, tag: Tag, rules: &[RuleId]) {
        let turns_on_tag = |planner: &mut Self, rule: RuleId| {
            let tests = planner.graph.flatten(&planner.graph[rule].in_place());
            planner.listed_members(&tests).contains_key(&tag.name)
        };
        let cases: Vec<RuleId> = rules.iter().copied().filter(|&rule| turns_on_tag(self, rule)).collect();
        let cases: Vec<NodeId> = cases.into_iter().flat_map(|rule| outcomes(&self.graph[rule])).collect();
        let (typed, mut parts) = (self.typed_members(rules), Vec::new());
        for rule in self.graph.flatten(&cases) {
            let Keyword::Members(members) = &*self.graph.keyword(rule) else { continue };
            let typed_here = self.typed_members(&[rule]);
            let lost = members.named.iter().filter(|&(name, &node)| {
                *name != tag.name && typed_here.contains(name) && (self.has_parts(node) || !typed.contains(name))
            });
            parts.extend(lost.map(|(name, &node)| (node, Part::Member(name.clone()))));
        }
        let (values, limit) = (tag.values.len(), self.options.max_cases);
        self.gaps.add_parts(self.graph, parts, |parts| Gap::Cases { parts, tag: tag.name, values, limit });
    }

    /// The members to which `rules` allow only listed values.
    pub(super) fn listed_members(&mut self, rules: &[RuleId]) -> IndexMap<String, Vec<Value>> {
        let mut schemas: IndexMap<String, Vec<NodeId>> = IndexMap::new();
        for &rule in rules {
            if let Keyword::Members(members) = &self.graph[rule] {
                members.named.iter().for_each(|(name, &node)| schemas.entry(name.clone()).or_default().push(node));
            }
        }
        let listed = schemas.into_iter().filter_map(|(name, nodes)| {
            let values = self.listed_values(&self.graph.flatten(&nodes))?;
            Some((name, values.into_iter().map(|(value, _)| value).collect()))
        });
        listed.collect()
    }

    fn cases(
        &mut self,
        tag: &str,
        splits: &[Split],
        shared: &IndexMap<String, Member>,
        declared: Option<&Member>,
        site: &NameContext,
    ) -> Vec<Case> {
        let values: Vec<Value> = splits.iter().map(|split| split.value.as_str().into()).collect();
        let nodes: Vec<NodeId> =
            declared.into_iter().flat_map(|member| member.written.iter().chain(&member.nodes)).copied().collect();
        let chosen =
            values.iter().map(|value| nodes.iter().find_map(|&node| self.overrides.value_name(node, value))).collect();
        let labels: Vec<Value> = words::without_shared_prefix(&values);
        let names = words::variant_names(&labels.iter().collect::<Vec<_>>(), chosen);
        let cases = splits.iter().zip(names).map(|(split, name)| {
            let own = split.layout.members.iter().filter(|&(key, _)| !shared.contains_key(key) && key != tag);
            let fields: Vec<Field> =
                own.map(|(key, member)| self.field(key, member, &site.member(&name).member(key))).collect();
            let stored: Vec<&Content> =
                fields.iter().map(|field| &field.content).filter(|content| content.stored().is_some()).collect();
            let payload = match stored[..] {
                [&Content::Required(only)] => CasePayload::Member(only),
                _ => CasePayload::Unit,
            };
            Case { name, tag: split.value.clone(), fields, payload }
        });
        cases.collect()
    }

    /// Gives a struct to each case that stores more than one required member. Cases that are alike share one.
    fn add_payload_structs(&mut self, cases: &mut [Case], splits: &[Split], whole: &Layout, site: &NameContext) {
        let stored = |case: &Case| -> Vec<(String, Content)> {
            let fields = case.fields.iter().filter(|field| field.content.stored().is_some());
            fields.map(|field| (field.key.clone(), field.content.clone())).collect()
        };
        for index in 0..cases.len() {
            let contents = stored(&cases[index]);
            if contents.is_empty() || !matches!(cases[index].payload, CasePayload::Unit) {
                continue;
            }
            let fields = cases[index].fields.iter().filter(|field| field.content.stored().is_some()).cloned().collect();
            let shape = self.named_struct(fields, vec![Rest { name: String::new(), pattern: None, value: None }]);
            let names: IndexMap<String, String> =
                shape.fields.iter().map(|field| (field.key.clone(), field.name.clone())).collect();
            let members = &splits[index].layout.members;
            let branch = self.branch_that_declares(&splits[index], whole, &names);
            let id = self.add_shaped(Shape::Struct(shape), &site.variant(&cases[index].name, 1), branch);
            self.types[id.0].rules = self.closed_object(names.keys().filter_map(|key| members.get_key_value(key)));
            for case in cases[index..].iter_mut().filter(|case| stored(case) == contents) {
                case.payload = CasePayload::Struct(id);
                for field in &mut case.fields {
                    field.name = names.get(&field.key).cloned().unwrap_or_default();
                }
            }
        }
    }

    /// The `then`, `else` or branch that sets this case's members apart, which is where a rename points.
    fn branch_that_declares(&self, split: &Split, whole: &Layout, keys: &IndexMap<String, String>) -> Option<NodeId> {
        let is_added =
            |key: &String, node: &NodeId| whole.members.get(key).is_none_or(|member| !member.written.contains(node));
        split.rules.iter().find_map(|&rule| {
            let (Keyword::Members(members), (node, _)) = (&self.graph[rule], self.graph.rules[rule.0].source?) else {
                return None;
            };
            let adds = members.named.iter().any(|(key, schema)| keys.contains_key(key) && is_added(key, schema));
            (adds && !self.graph[node].is_definition).then_some(node)
        })
    }

    /// The rules of an object that has just `members`.
    fn closed_object<'m>(&mut self, members: impl Iterator<Item = (&'m String, &'m Member)> + Clone) -> Vec<RuleId> {
        let named = members
            .clone()
            .map(|(key, member)| (key.clone(), self.graph.node(Keyword::All(member.nodes.clone()))))
            .collect();
        let required = members.filter(|(_, member)| member.required).map(|(key, _)| key.clone()).collect();
        let members = Members { named, patterns: Vec::new(), rest: NodeId::NOTHING };
        [Keyword::Types(Kinds::OBJECT), Keyword::Members(members), Keyword::Required(required)]
            .map(|keyword| self.graph.rule(keyword))
            .to_vec()
    }

    /// What the enum accepts when it is read on its own.
    fn own_schema(&mut self, tag: &String, splits: &[Split], shared: &IndexMap<String, Member>) -> RuleId {
        let branches = splits.iter().map(|split| {
            let nodes = vec![self.graph.node(Keyword::Values(vec![split.value.as_str().into()]))];
            let selector = Member { written: Vec::new(), nodes, required: true };
            let own = split.layout.members.iter().filter(|&(key, _)| !shared.contains_key(key));
            let rules = self.closed_object([(tag, &selector)].into_iter().chain(own));
            self.graph.node_of(rules)
        });
        let keyword = Keyword::One(branches.collect());
        self.graph.rule(keyword)
    }

    /// What the cases leave over: once if they all do, else on the condition of the case.
    fn checks_by_case(&mut self, splits: &[Split]) -> Vec<RuleId> {
        let mut checks: Vec<RuleId> = splits.first().map_or(Vec::new(), |split| split.layout.checks.clone());
        checks.retain(|rule| splits.iter().all(|split| split.layout.checks.contains(rule)));
        let common = checks.len();
        for split in splits {
            let own: Vec<RuleId> =
                split.layout.checks.iter().copied().filter(|rule| !checks[..common].contains(rule)).collect();
            if !own.is_empty() {
                let (condition, then) = (self.graph.node_of(vec![split.selector]), self.graph.node_of(own));
                checks.push(self.graph.rule(Keyword::If { condition, then, otherwise: NodeId::ANYTHING }));
            }
        }
        checks
    }
}
