//! YAML files through the command: 1.1 for Kubernetes, and 1.2 elsewhere.

use crate::{Folder, Ran, assert_has};

#[track_caller]
fn generate(input: &str, status: i32) -> Ran {
    let text = std::fs::read(format!("{}/tests/inputs/yaml/{input}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Folder::new(input).file(input, text).run(&format!("generate {input}"), status)
}

#[test]
fn a_crd_is_read_as_kubernetes_reads_it() {
    let code = generate("crd-in-yaml-1.1.yaml", 0).stdout;
    assert_has(&code, &["511", "420", "rt::Nullable<String>"]);
    assert!(!code.contains("644") && !code.contains("777"), "{code}");
}

#[test]
fn a_description_keeps_strings_that_look_like_numbers() {
    let code = generate("strings-like-numbers.yaml", 0).stdout;
    assert_has(&code, &[r#""2024_01""#, r#""0b101""#, r#""nUll""#, r#""1.10""#, r#""007""#, r#""on""#]);
}

#[test]
fn a_wide_integer_and_the_key_null_are_read() {
    assert_has(&generate("big-integer.yaml", 0).stdout, &["pub salt: "]);
    assert_has(&generate("key-null.yaml", 0).stdout, &["pub null: Option<String>"]);
}

#[test]
fn a_key_that_stands_twice_in_two_spellings_is_located() {
    assert_has(&generate("repeated-key.yaml", 2).stderr, &[r#"the key "200" is given twice"#, "repeated-key.yaml:3:3"]);
}

#[test]
fn aliases_that_multiply_are_refused_with_the_cause() {
    assert_has(
        &generate("nested-aliases.yaml", 2).stderr,
        &["aliases stand for more", "nested-aliases.yaml:11:", "$ref"],
    );

    let level = |n: usize| format!("l{n}: &l{n} [*l{0}, *l{0}, *l{0}, *l{0}]\n", n - 1);
    let deeper: String = (1..60).map(level).collect();
    let folder = Folder::new("deeper-aliases");
    let ran = folder.file("a.yaml", format!("l0: &l0 a\n{deeper}")).run("generate a.yaml", 2);
    assert_has(&ran.stderr, &["aliases stand for more"]);
}

#[test]
fn verify_reads_a_long_stream_in_the_version_of_its_schema() {
    let folder = Folder::new("yaml-streams");
    let manifest = "apiVersion: example.com/v1\nkind: Mount\nmode: 0644\n---\n";
    folder.file("crd.yaml", include_str!("../inputs/yaml/crd-in-yaml-1.1.yaml"));
    folder.file("mounts.yaml", manifest.repeat(1_100) + &manifest.replace("mode: 0644", "note: no"));
    let ran = folder.run("verify crd.yaml mounts.yaml --samples 0", 1);
    assert_has(&ran.stdout, &["1100 accepted, 1 rejected", "type at /note", "mounts.yaml:4401"]);

    folder.file("a.json", r#"{ "properties": { "mode": { "const": 644 }, "note": { "type": "string" } } }"#);
    assert_has(&folder.run("verify a.json mounts.yaml --samples 0", 0).stdout, &["1101 accepted"]);
}
