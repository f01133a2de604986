//! Answers for small graphs that are built by hand.

use serde_json::json;

use super::{Answer, Solver, Term};
use crate::pattern::Pattern;
use crate::schema::{Graph, Keyword, Kinds, Members, NodeId, Num};

fn solve(graph: &mut Graph, keywords: impl IntoIterator<Item = Keyword>) -> Answer {
    let goal: Vec<Term> = keywords.into_iter().map(|keyword| Term::Holds(graph.rule(keyword))).collect();
    Solver::default().solve(graph, &goal, 1_000)
}

#[test]
fn a_listed_container_is_tried_in_mixed_spellings() {
    let mut graph = Graph::new();
    graph.has_draft4_integer = true;
    let integer = graph.node(Keyword::Types(Kinds::PLAIN_INTEGER));
    let items = Keyword::Items { prefix: vec![integer, graph.node(Keyword::Not(integer))], rest: NodeId::ANYTHING };
    let mut answer = |listed| solve(&mut graph, [Keyword::Values(vec![listed]), items.clone()]);

    assert_eq!(answer(json!([1, 2])).found().unwrap().to_string(), "[1,2.0]");
    assert!(answer(json!([1.5, 2])).is_empty());
    assert!(matches!(answer(json!([1, 2, 3, 4, 5, 6, 7, 8, 9])), Answer::Unknown));
}

#[test]
fn a_pattern_that_gives_up_proves_nothing() {
    let answer = |source, text: String| {
        let pattern = Keyword::Pattern(Pattern::new(source).unwrap());
        solve(&mut Graph::new(), [Keyword::Values(vec![text.into()]), pattern])
    };
    assert!(matches!(answer(r"^(?:(a+)+\1b|a*$)", "a".repeat(60)), Answer::Unknown));
    assert!(answer("^(?!-)([a-z0-9]+-?)+$", "a".repeat(60) + "!").is_empty());
}

#[test]
fn unique_items_are_found_for_every_kind_of_item() {
    let mut graph = Graph::new();
    let boolean = graph.node(Keyword::Types(Kinds::BOOLEAN));
    let named = ["a", "b"].map(|name| (name.to_owned(), boolean)).into();
    let pair = Keyword::Members(Members { named, patterns: Vec::new(), rest: NodeId::NOTHING });
    for (count, keywords) in [
        (2, vec![Keyword::Types(Kinds::BOOLEAN)]),
        (3, vec![Keyword::Values(vec![json!(1), json!("b"), json!([])])]),
        (5, vec![Keyword::Types(Kinds::NUMBER), Keyword::MultipleOf(Num::Unsigned(7))]),
        (5, vec![Keyword::Types(Kinds::STRING), Keyword::Pattern(Pattern::new("^[v-z]$").unwrap())]),
        (5, vec![Keyword::Types(Kinds::ARRAY), Keyword::Items { prefix: Vec::new(), rest: boolean }]),
        (9, vec![Keyword::Types(Kinds::OBJECT), pair]),
    ] {
        let rules = keywords.into_iter().map(|keyword| graph.rule(keyword)).collect();
        let items = Keyword::Items { prefix: Vec::new(), rest: graph.node_of(rules) };
        let list = [Keyword::Types(Kinds::ARRAY), items, Keyword::MinItems(count), Keyword::UniqueItems];
        assert!(solve(&mut graph, list).found().is_some(), "{count}");
    }
}
