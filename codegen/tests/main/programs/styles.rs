mod types;

use exactify_runtime::serde_json::{self, json};
use exactify_runtime::{Operation, Value, http};

const TEXT: &str = r#""blue""#;
const ARRAY: &str = r#"["blue", "black", "brown"]"#;
const OBJECT: &str = r#"{"R": 100, "G": 200, "B": 150}"#;

const PIECES: [&str; 24] =
    ["a", "1", "/", "?", "&", "%", "%2F", "..", ".", "#", "+", " ", ",", ";", "=", "|", "[", "]", "\r\n", "\t", "\0", "é", "\"", "\\"];

fn hostile(rng: &mut fastrand::Rng) -> String {
    (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

fn cell<O: Operation + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(location: &str, value: &str, sent: &str) {
    let read = |value: &str| serde_json::from_str::<O>(&format!(r#"{{"color": {value}}}"#)).unwrap();
    let start = O::PATH.trim_end_matches("{color}");
    let expected = match location {
        "path" => http::Request::get(format!("{start}{sent}")),
        "query" => http::Request::get(format!("{start}?{sent}")),
        "header" => http::Request::get(start).header("color", sent),
        _ => http::Request::get(start).header("cookie", sent),
    };
    let (expected, written) = (expected.body(Vec::new()).unwrap(), read(value).to_http().unwrap());
    assert_eq!((written.uri(), written.headers()), (expected.uri(), expected.headers()));
    assert_eq!(O::from_http(expected).unwrap(), read(value), "{sent}");

    // Any other value is refused, or comes back the same and has changed nothing but its own place.
    let (mut rng, mut carried) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1_000 {
        let count = 0..rng.usize(..3);
        let other = match serde_json::from_str(value).unwrap() {
            Value::Array(_) => count.map(|_| hostile(&mut rng)).collect(),
            Value::Object(_) => count.map(|_| (hostile(&mut rng), hostile(&mut rng))).collect(),
            _ => json!(hostile(&mut rng)),
        };
        let operation = read(&other.to_string());
        let Ok(request) = operation.to_http() else { continue };
        let rest = request.uri().path().strip_prefix(start).unwrap();
        assert!(!rest.contains('/') && ![".", ".."].contains(&rest), "{request:?}");
        assert!(location == "query" || request.uri().query().is_none(), "{request:?}");
        let shown = format!("{other} as {request:?}, like {sent}");
        assert_eq!(O::from_http(request).expect(&shown), operation, "{shown}");
        carried += 1;
    }
    assert!(carried > 100, "only {carried} values could be sent like {sent}");
}

fn main() {
    include!("cells.rs")
}
