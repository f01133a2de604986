mod types;

use exactify_runtime::prelude::*;
use exactify_runtime::serde_json::json;
use exactify_runtime::{Error, Matching};
use types::{Root, builder, root, rule};

fn main() -> Result<(), Error> {
    let unbuilt: builder::RootBBuilder = root::B::builder().key("app").operator(root::b::Operator::In);
    let selector: root::A = unbuilt.build()?;
    let key: &Matching<rule::RootBKey> = &selector.key;
    assert_eq!(key, &root::b::Key::new("app")?);

    let whole = Root::builder().a(&selector).b(selector).pay(json!({ "by": "card" })).note("paid").build()?;
    assert_eq!(whole.a, whole.b);
    assert!(whole.pay.as_ref().is_some_and(root::Pay::is_card));
    assert_eq!(whole.note.non_null().map(String::as_str), Some("paid"));

    let error = Root::from_json(r#"{"b": {"key": "name", "operator": "In"}}"#).unwrap_err();
    assert_eq!(error.pointer(), "/b");
    assert_eq!(Root::builder().pay(json!({ "by": "post" })).build().unwrap_err().pointer(), "/pay/by");

    use root::b::Operator::NotIn;
    assert_eq!(NotIn, root::a::Operator::NotIn);
    assert_eq!(Root::builder().host(json!(null)).build()?.to_json()?, r#"{"host":null}"#);
    let outer = root::Outer::from_json(r#"{"x": 1, "held": {"key": "app"}}"#)?;
    assert_eq!(outer.held().key, "app");

    // These are too wide for a derive.
    let shown = format!("{:?}", (root::Wide::V299, root::Open::V7, root::Open::from("w")));
    assert_eq!(shown, r#"(V299, V7, Other("w"))"#);
    Ok(())
}
