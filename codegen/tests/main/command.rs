//! `generate`, `explain` and `verify`.

use crate::{Folder, assert_has};

const SCHEMA: &str = r#"{
  "title": "Job", "type": "object", "required": ["name"], "dependentRequired": { "retries": ["queue"] },
  "properties": { "name": { "type": "string", "pattern": "^[a-z]+$" }, "retries": { "type": "integer", "maximum": 5 }, "queue": { "type": "string" } }
}"#;

#[test]
fn each_command_shows_examples() {
    let folder = Folder::new("help");
    for command in ["", "generate", "explain", "verify", "drift"] {
        assert_has(
            &folder.run(&format!("{command} --help"), 0).stdout,
            &["Examples:", &format!("  exactify {command}")],
        );
    }
}

#[test]
fn generate_names_the_dependency_and_check_compares_with_the_file() {
    let folder = Folder::new("generate");
    folder.file("a.json", r#"{"type": "string", "format": "uri"}"#);
    assert_has(
        &folder.run("generate a.json -o src/a.rs", 0).stderr,
        &[r#"exactify-runtime = { version = "0.2", features = ["uri"] }"#],
    );
    folder.run("generate a.json -o src/a.rs --check", 0);
    assert_has(
        &folder.run("generate a.json -o src/a.rs --check --formats annotate", 1).stdout,
        &["+pub struct A(pub String);"],
    );
}

#[cfg(unix)]
#[test]
fn a_rewritten_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new("mode");
    folder.file("job.json", SCHEMA).file("exactify.toml", "[[schema]]\npath = \"job.json\"").run("generate", 0);
    for (mode, arguments) in
        [(0o600, "generate job.json -o generated/job.rs"), (0o775, "generate"), (0o444, "generate")]
    {
        let file = folder.file("generated/job.rs", "old").0.join("generated/job.rs");
        std::fs::set_permissions(&file, PermissionsExt::from_mode(mode)).unwrap();
        folder.run(arguments, 0);
        assert_has(&folder.read("generated/job.rs"), &["pub struct Job"]);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_is_killed_while_it_writes_leaves_the_folder_as_it_was() {
    let folder = Folder::new("killed");
    folder.file("job.json", SCHEMA).file("src/job.rs", "old");
    // Past the limit on a file's size, the kernel kills the process.
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" generate job.json -o src/job.rs"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_exactify")]).current_dir(&folder.0).output().unwrap();
    assert!(!output.status.success());
    assert_eq!((folder.read("src/job.rs").as_str(), folder.0.join("src").read_dir().unwrap().count()), ("old", 1));
}

#[test]
fn flags_and_the_configuration_are_one_set_of_options() {
    let folder = Folder::new("options");
    let manifest = r##"
        [[schema]]
        path = "job.json"
        root-type = "Task"
        draft = "7"
        non-exhaustive = true
        derive = ["my::Trait"]
        rename-field = { "/properties/name" = "label" }
        replace = { "/properties/queue" = "my::Queue" }
        attribute-at = { "" = "#[must_use]" }
    "##;
    folder.file("job.json", SCHEMA).file("exactify.toml", manifest).run("generate", 0);
    let flags = "--root-type Task --draft 7 --non-exhaustive --derive my::Trait --rename-field /properties/name=label \
                 --replace /properties/queue=my::Queue --attribute-at =#[must_use]";
    let code = folder.run(&format!("generate job.json {flags}"), 0).stdout;
    assert_eq!(code, folder.read("generated/job.rs"));
    assert_has(
        &code,
        &["my::Trait", "#[must_use]\npub struct Task {", "pub label: task::Name", "rt::Custom<my::Queue>"],
    );
}

#[test]
fn each_option_has_a_flag_a_key_and_a_row_in_the_manual() {
    let folder = Folder::new("option-names");
    let help = folder.run("explain --help", 0).stdout;
    let flags = help.lines().filter_map(|line| line.trim_start().strip_prefix("--")?.split([' ', '[']).next());
    let flags: Vec<String> = flags.map(|name| format!("`{name}`")).collect();
    assert!(flags.contains(&"`crate`".to_owned()), "{help}");

    let known_keys = folder.file("exactify.toml", "[[schema]]\nnope = 1").run("generate", 2).stderr;
    assert_has(&known_keys, &[&flags.join(", ")]);
    let manual = std::fs::read_to_string(crate::outside::checkout().join("docs/options.md")).unwrap();
    let names: String = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next()).collect();
    assert_has(&names, &flags.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn explain_gives_each_rule_its_type_and_level() {
    let folder = Folder::new("explain");
    let schema = SCHEMA.replace(
        r#""queue": { "type": "string" }"#,
        r#""queue": { "type": "string", "pattern": "^(?!x)", "format": "hostname" }"#,
    );
    let text = folder.file("job.json", schema).run("explain job.json --replace /properties/retries=u8", 0).stdout;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &text,
        &[
            "# Job",
            "dependentRequired compiled check",
            "#/properties/name job::Name type in the type string pattern in the type matches `^[a-z]+$` as plain code",
            "format fallback",
            "by backtracking",
            "the promise of exactness ends type not enforced",
        ],
    );
}

#[test]
fn verify_sums_up_the_users_rejected_documents_by_rule() {
    let folder = Folder::new("verify");
    folder
        .file("job.json", SCHEMA)
        .file("jobs/good.yaml", "name: a")
        .file("jobs/deep/bad.json", "{\n\"name\": \"A\"}")
        .file("jobs/notes.txt", "?");
    folder.file("log.jsonl", "\u{feff}{\"name\":\"B\"}\r\n\r\n{\"name\":\"b\",\"retries\":9}\r\n{\"name\":\r\n");
    assert_has(
        &folder.run("verify job.json jobs/good.yaml", 0).stdout,
        &["1 accepted, 0 rejected", "exact: the types agree"],
    );

    let ran = folder.run("verify job.json jobs log.jsonl", 1);
    assert_has(
        &ran.stdout,
        &[
            "2  pattern at /name",
            "(line 2, column 9)",
            "1  maximum at /retries",
            "log.jsonl:3",
            "1  syntax",
            "1 accepted, 4 rejected",
            "exact:",
        ],
    );
    assert_has(&ran.stderr, &["sampling", "compiling"]);
    folder.run("verify job.json missing.json", 2);
}

#[test]
fn the_files_of_another_release_do_not_stay_in_the_cache() {
    let folder = Folder::new("old-cache");
    folder.file("runtime/src/read.rs", "").file("runtime/src/lib.rs", "mod read;");
    exactify::harness::Scratch::new(&folder.0).unwrap();
    assert!(folder.0.join("runtime/src/read/mod.rs").exists() && !folder.0.join("runtime/src/read.rs").exists());
}
