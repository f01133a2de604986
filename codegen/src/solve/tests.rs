//! Answers for small graphs that are built by hand.

use serde_json::json;

use super::{Answer, Solver, Term};
use crate::pattern::Pattern;
use crate::schema::{Graph, Keyword, Kinds, NodeId};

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
