//! Lists and tuples.

use super::{Content, Field, NameContext, Planned, Planner, Shape, Tuple, words};
use crate::schema::{Keyword, Kinds, NodeId, RuleId};

impl Planner<'_> {
    pub(super) fn array(&mut self, rules: &[RuleId], site: &NameContext) -> Planned {
        if let Some(union) = self.union_that_shapes(rules, Kinds::ARRAY, site) {
            return (union, Vec::new());
        }
        self.note_unsplit(rules, rules);
        let (mut min, mut max, mut layouts) = (0, usize::MAX, Vec::new());
        for &rule in rules {
            match &self.graph[rule] {
                Keyword::MinItems(count) => min = min.max(*count),
                Keyword::MaxItems(count) => max = max.min(*count),
                Keyword::Items { prefix, rest } => layouts.push((prefix.clone(), *rest)),
                _ => {}
            }
        }
        let schemas = |index: usize| -> Vec<NodeId> {
            layouts.iter().map(|(prefix, rest)| *prefix.get(index).unwrap_or(rest)).collect()
        };
        let positions = layouts.iter().map(|(prefix, _)| prefix.len()).max().unwrap_or(0);
        if let Some(blocked) =
            (0..=positions).find(|&index| self.kinds(&self.graph.flatten(&schemas(index))) == Kinds::NONE)
        {
            max = max.min(blocked);
        }
        if min > max {
            return (Shape::Never, Vec::new());
        }

        let positions = positions.min(max);
        let item_site = site.named(words::singular(&site.name));
        let left_over = |planner: &Self, is_held: &dyn Fn(&Keyword) -> bool| {
            let is_held = |keyword: &Keyword| matches!(keyword, Keyword::Items { .. }) || is_held(keyword);
            rules.iter().copied().filter(|&rule| !is_held(&planner.graph[rule])).collect()
        };
        if positions == 0 {
            let unique = rules.iter().any(|&rule| self.graph[rule] == Keyword::UniqueItems);
            let checks = left_over(self, &|keyword| {
                matches!(keyword, Keyword::MinItems(_) | Keyword::MaxItems(_) | Keyword::UniqueItems)
            });
            return (Shape::List { item: self.type_of(&schemas(0), &item_site), min, max, unique }, checks);
        }

        let nodes: Vec<Option<NodeId>> = (0..positions).map(|index| self.documenting(&schemas(index))).collect();
        let keys: Vec<String> = (0..positions).map(words::ordinal).collect();
        let chosen = nodes.iter().map(|node| self.overrides.field_name((*node)?)).collect();
        let names = words::field_names(&keys.iter().map(String::as_str).collect::<Vec<_>>(), chosen, &["rest"]);
        let fields = names.into_iter().enumerate().map(|(index, name)| {
            let item = self.type_of(&schemas(index), &site.variant(&keys[index], 1));
            let content = if index < min { Content::Required(item) } else { Content::Optional(item, None) };
            Field { key: index.to_string(), name, node: nodes[index], content }
        });
        let fields = fields.collect();
        let rest = (max > positions).then(|| self.type_of(&schemas(positions), &item_site));
        let checks = left_over(self, &|keyword| match *keyword {
            Keyword::MinItems(count) => count <= positions,
            Keyword::MaxItems(_) => rest.is_none(),
            _ => false,
        });
        (Shape::Tuple(Tuple { fields, rest }), checks)
    }
}
