//! Recorded traffic through the types of operations.

use exactify_runtime::{Operation, OperationResponse, Value, http, serde_json};

include!(concat!(env!("OUT_DIR"), "/exchanges.rs"));

fn recorded(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{}/traffic/{file}", env!("EXACTIFY_SCHEMAS"))).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn bytes(body: &Value) -> Vec<u8> {
    if body.is_null() { Vec::new() } else { body.to_string().into_bytes() }
}

fn json(body: &[u8]) -> Value {
    if body.is_empty() { Value::Null } else { serde_json::from_slice(body).unwrap() }
}

/// Reads both messages and writes them back. Says whether the response is of a variant that the description has.
fn replay<O: Operation<Response: std::fmt::Debug>>(exchange: &Value) -> bool {
    let [method, target] = ["method", "target"].map(|key| exchange[key].as_str().unwrap());
    let request = http::Request::builder().method(method).uri(target).body(bytes(&exchange["request"])).unwrap();
    let written = O::from_http(request).and_then(|operation| operation.to_http()).expect(target);
    assert_eq!((written.method().as_str(), &*written.uri().to_string()), (method, target));
    assert_eq!(json(written.body()), exchange["request"], "{target}");

    let status = u16::try_from(exchange["status"].as_u64().unwrap()).unwrap();
    let response = http::Response::builder().status(status).header("content-type", "application/json");
    let response = O::Response::from_http(response.body(bytes(&exchange["response"])).unwrap()).expect(target);
    let written = response.to_http().expect(target);
    assert_eq!((written.status().as_u16(), &json(written.body())), (status, &exchange["response"]), "{target}");
    !format!("{response:?}").starts_with("Other")
}

#[test]
fn each_of_githubs_exchanges_is_found_read_and_written_back() {
    let (exchanges, mut declared) = (recorded("github/exchanges.jsonl"), 0);
    for exchange in &exchanges {
        let [id, method, target] = ["operation", "method", "target"].map(|key| exchange[key].as_str().unwrap());
        let path = target.split('?').next().unwrap();
        assert_eq!(github::operations::Request::find(&method.parse().unwrap(), path), Some(id));
        declared += usize::from(run(id, exchange));
    }
    // One `get-commit` is of a path that this cut of the description lacks, and has an array for its body.
    assert_eq!((exchanges.len(), declared), (45, 44));
}

#[test]
fn openais_events_are_read_from_a_stream_that_is_cut_anywhere() {
    use openai::operations::create_response::Response;

    let events = recorded("openai/ResponseStreamEvent.jsonl");
    let stream: String =
        events.iter().map(|it| format!("event: {}\ndata: {it}\n\n", it["type"].as_str().unwrap())).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for longest in [1, 7, 100, 5_000].repeat(5) {
        let start = http::Response::builder().header("content-type", "text/event-stream").body([]).unwrap();
        let Ok(Response::OkEventStream { mut body, .. }) = Response::from_http(start) else { panic!("no stream") };
        let (mut rest, mut read) = (stream.as_bytes(), Vec::new());
        while !rest.is_empty() {
            let (chunk, after) = rest.split_at(rng.usize(1..=longest).min(rest.len()));
            body.feed(chunk);
            read.extend(body.by_ref().map(|event| event.unwrap().to_value().unwrap()));
            rest = after;
        }
        body.finish();
        assert!(body.next().is_none() && read == events);
    }
}
