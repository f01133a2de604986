//! Any generated type reads numbers and booleans from formats that have only strings.

use axum::extract::{Form, Path, Query};
use axum::routing::get;
use exactify_runtime::serde_json;

mod api {
    include!(concat!(env!("OUT_DIR"), "/tracker.rs"));
}

use api::{Paging, Serial};

const QUERY: &str = "page=2&size=50&zoom=1.5&mine=true&word=7";
const JSON: &str = r#"{"page":2,"size":50,"zoom":1.5,"mine":true,"word":"7"}"#;

#[test]
fn text_is_read_by_the_schema_and_json_is_not() {
    let expected = Paging::from_json(JSON).unwrap();
    assert_eq!(serde_urlencoded::from_str::<Paging>(QUERY).unwrap(), expected);
    assert_eq!(serde_qs::from_str::<Paging>(QUERY).unwrap(), expected);
    let variables =
        QUERY.split('&').filter_map(|pair| pair.split_once('=')).map(|(name, value)| (name.into(), value.into()));
    assert_eq!(envy::from_iter::<_, Paging>(variables).unwrap(), expected);

    for bad in ["page=0", "page=x", "page=1.5", "page=", "size=11", "mine=1"] {
        assert!(serde_urlencoded::from_str::<Paging>(bad).is_err(), "{bad}");
    }
    assert!(serde_json::from_str::<Paging>(r#"{"page":"2"}"#).is_err());
}

#[tokio::test]
async fn axum_extracts_them() {
    let router = axum::Router::new()
        .route("/query", get(async |Query(paging): Query<Paging>| paging.to_json().unwrap()))
        .route("/form", get(async |Form(paging): Form<Paging>| paging.to_json().unwrap()))
        .route(
            "/path/{page}/{size}/{zoom}/{mine}/{word}",
            get(async |Path(paging): Path<Paging>| paging.to_json().unwrap()),
        )
        .route("/one/{serial}", get(async |Path(serial): Path<Serial>| serial.to_string()))
        .route("/two/{a}/{b}", get(async |Path((a, b)): Path<(Serial, Serial)>| format!("{a} {b}")));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(axum::serve(listener, router).into_future());

    let client = reqwest::Client::builder().no_proxy().build().unwrap();
    let fetch = async |target: &str| client.get(format!("http://{address}{target}")).send().await.unwrap();
    let (query, form) = (format!("/query?{QUERY}"), format!("/form?{QUERY}"));
    for (target, expected) in
        [(&*query, JSON), (&form, JSON), ("/path/2/50/1.5/true/7", JSON), ("/one/-3", "-3"), ("/two/1/2", "1 2")]
    {
        assert_eq!(fetch(target).await.text().await.unwrap(), expected);
    }
    assert_eq!(fetch("/one/3000000000").await.status(), 400);
}
