use super::Version::{Core, Kubernetes};
use super::{Version, to_json};

fn read(yaml: &str, version: Version) -> Result<String, String> {
    match to_json(yaml, Some(version)) {
        Ok(documents) => Ok(documents.into_iter().map(|document| document.json).collect::<Vec<_>>().join(" ")),
        Err(problem) => Err(problem.message().to_owned()),
    }
}

/// The last column is what `kubectl` 1.34 makes of it.
#[test]
fn a_scalar_means_what_its_version_says() {
    let cases = [
        ("0644", "644", "420"),
        ("089", "89", "89"),
        ("0o10", "8", "8"),
        ("0O10", r#""0O10""#, "8"),
        ("0b101", r#""0b101""#, "5"),
        ("0b-1", r#""0b-1""#, "-1"),
        ("0x10", "16", "16"),
        ("0XFF", r#""0XFF""#, "255"),
        ("-0x10", r#""-0x10""#, "-16"),
        ("0x-1", r#""0x-1""#, r#""0x-1""#),
        ("2024_01", r#""2024_01""#, "202401"),
        ("_1", r#""_1""#, r#""_1""#),
        ("+1", "1", "1"),
        ("1e3", "1e3", "1000"),
        ("1.", "1.0", "1"),
        ("-.5", "-0.5", "-0.5"),
        ("1_0.5", r#""1_0.5""#, "10.5"),
        (".5_0", r#"".5_0""#, "0.5"),
        ("._5", r#""._5""#, r#""._5""#),
        ("12:30", r#""12:30""#, r#""12:30""#),
        ("2001-01-01", r#""2001-01-01""#, r#""2001-01-01""#),
        ("y", r#""y""#, "true"),
        ("Off", r#""Off""#, "false"),
        ("oN", r#""oN""#, r#""oN""#),
        ("tRue", r#""tRue""#, r#""tRue""#),
        ("nUll", r#""nUll""#, r#""nUll""#),
        ("NULL", "null", "null"),
        ("'no'", r#""no""#, r#""no""#),
        ("18446744073709551617", "18446744073709551617", "18446744073709552000"),
        ("-9223372036854775809", "-9223372036854775809", "-9223372036854776000"),
        ("0xFFFFFFFFFFFFFFFFFF", "4722366482869645213695", r#""0xFFFFFFFFFFFFFFFFFF""#),
        ("!!str 1", r#""1""#, r#""1""#),
        ("!!int '12'", "12", "12"),
        ("!Ref 12", r#""12""#, r#""12""#),
        ("!!binary YWJj", r#""YWJj""#, r#""abc""#),
    ];
    for (yaml, core, kubernetes) in cases {
        assert_eq!(read(&format!("- {yaml}"), Core), Ok(format!("[{core}]")), "{yaml}");
        assert_eq!(read(&format!("- {yaml}"), Kubernetes), Ok(format!("[{kubernetes}]")), "{yaml}");
    }
}

#[test]
fn a_key_is_kept_as_written_except_by_kubernetes() {
    let cases = [
        ("200", "200"),
        ("1.10", "1.1"),
        ("007", "7"),
        ("on", "true"),
        ("1e6", "1e+06"),
        ("0.123456789", "0.12345679"),
    ];
    for (key, kubernetes) in cases {
        assert_eq!(read(&format!("{key}: 1"), Core), Ok(format!(r#"{{"{key}":1}}"#)));
        assert_eq!(read(&format!("{key}: 1"), Kubernetes), Ok(format!(r#"{{"{kubernetes}":1}}"#)));
    }
    assert_eq!(read("{null: 1, ~: 2}", Core).as_deref(), Ok(r#"{"null":1,"~":2}"#));
}

#[test]
fn mappings_are_merged() {
    let yaml = "{a: 1, <<: [{a: 2, b: 1}, {b: 2, c: 3}], c: 4, '<<': 5}";
    assert_eq!(read(yaml, Core).as_deref(), Ok(r#"{"a":1,"c":4,"<<":5,"b":1}"#));
    assert_eq!(read(yaml, Kubernetes).as_deref(), Ok(r#"{"a":2,"c":4,"<<":5,"b":1}"#));
}

#[test]
fn empty_documents_are_passed_over() {
    assert_eq!(read("---\n# none\n---\na:\n---\n---\n&x [b]\n...\n", Core).as_deref(), Ok(r#"{"a":null} ["b"]"#));
}

#[test]
fn what_json_cannot_hold_is_refused_with_the_cause() {
    let nested = |depth: usize, inner: &str| format!("{}{inner}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(read(&nested(127, ""), Core).is_ok());
    let cases = [
        ("{200: a, '200': b}", Core, r#"the key "200" is given twice"#),
        ("{y: a, on: b}", Kubernetes, r#"the key "true" is given twice"#),
        ("null: a", Kubernetes, "a key that is null"),
        ("a: {{ .Values.a }}", Core, "this key is a list or a mapping"),
        ("a: .inf", Core, "no such number"),
        ("a: 1e999", Core, "no such number"),
        ("a: !!int x", Core, "not what its tag says"),
        ("<<: 1", Core, "cannot merge"),
        ("&a [*a]", Core, "inside what it stands for"),
        (&nested(128, ""), Core, "127 levels"),
        (&nested(100_000, ""), Core, "127 levels"),
        (&format!("- &a {}\n- {}", nested(100, ""), nested(100, "*a")), Core, "127 levels"),
        (&format!("- &a {}\n{}", "x".repeat(100_000), "- *a\n".repeat(1_000)), Core, "aliases stand for more"),
    ];
    for (yaml, version, cause) in cases {
        let message = read(yaml, version).unwrap_err();
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
