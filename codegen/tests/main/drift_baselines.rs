//! `drift --against` in a repository of its own, and `drift --upstream` against a server on the loopback address.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::server::{ok, serve};
use crate::{Folder, assert_has};

const MANIFEST: &str = "[[schema]]\npath = \"schemas/order.json\"\nmodule = \"order::v1\"\nnon-exhaustive = true\n";

fn git(folder: &Folder, arguments: &[&str]) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let output = Command::new("git").args(identity).args(arguments).current_dir(&folder.0).output().unwrap();
    assert!(output.status.success(), "{}", crate::outside::text(&output));
}

fn commit_all(folder: &Folder) {
    for arguments in [&["init"][..], &["add", "."], &["commit", "-m", "Change"]] {
        git(folder, arguments);
    }
}

fn text_up_to(length: u32) -> String {
    json!({ "type": "string", "maxLength": length }).to_string()
}

fn repository(name: &str) -> Folder {
    let folder = Folder::new(name);
    let order = json!({ "type": "object", "properties": { "sku": { "$ref": "common.json#/$defs/sku" } } });
    folder.file("exactify.toml", MANIFEST).file("schemas/order.json", order.to_string());
    folder.file("schemas/common.json", r#"{"$defs": {"sku": {"type": "string", "maxLength": 8}}}"#).run("generate", 0);
    commit_all(&folder);
    folder
}

#[test]
fn a_change_in_a_referenced_file_is_found_and_can_be_accepted_exactly() {
    let folder = repository("against");
    assert_has(&folder.run("drift --against HEAD", 0).stdout, &["order::v1: same", "No drift."]);
    folder.run("drift --against no-such-branch", 2);

    let shorten = |to: &str| {
        folder
            .file("schemas/common.json", format!(r#"{{"$defs": {{"sku": {{"type": "string", "maxLength": {to}}}}}}}"#));
    };
    shorten("7");
    let report: Value = serde_json::from_str(&folder.run("drift --against HEAD --format json", 1).stdout).unwrap();
    let schema = &report["schemas"][0];
    assert_eq!(
        (&schema["verdict"], &schema["changes"][0]["file"]),
        (&json!("narrower"), &json!("schemas/common.json"))
    );

    folder.file("exactify.toml", format!("{MANIFEST}accept = [{}]\n", schema["id"]));
    assert_has(&folder.run("drift --against HEAD", 0).stdout, &["reviewed and accepted"]);
    shorten("6");
    folder.run("drift --against HEAD", 1);
}

#[test]
fn a_rename_and_added_and_removed_schemas_count() {
    let folder = repository("against-config");
    folder.file("exactify.toml", format!("{MANIFEST}rename-field = {{ \"/properties/sku\" = \"article\" }}\n"));
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["Documents: same", "`Order::sku` is removed"]);

    folder.file("exactify.toml", format!("{MANIFEST}{}", MANIFEST.replace("v1", "v2")));
    assert_has(&folder.run("drift --against HEAD", 0).stdout, &["order::v2", "added"]);
    folder.file("exactify.toml", MANIFEST.replace("v1", "v2"));
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["the module `order::v1` is removed"]);
}

#[test]
fn the_api_is_compared_with_the_code_that_was_checked_in() {
    let folder = repository("against-code");
    folder.file("generated/order/v1.rs", folder.read("generated/order/v1.rs").replace("pub sku:", "pub old_name:"));
    git(&folder, &["commit", "-am", "Code from another generator"]);
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["`Order::old_name` is removed"]);
}

#[test]
fn a_break_is_found_whatever_repository_the_environment_names() {
    let folder = Folder::new("against-hook");
    let main = Folder(folder.0.join("main"));
    commit_all(main.file("api/exactify.toml", MANIFEST).file("api/schemas/order.json", text_up_to(8)));
    git(&main, &["worktree", "add", "../linked"]);
    git(&folder, &["clone", "--separate-git-dir", "apart.git", "main", "apart"]);
    std::fs::remove_file(folder.0.join("apart/.git")).unwrap();

    let [of_linked, of_apart, apart] =
        ["main/.git/worktrees/linked", "apart.git", "apart"].map(|path| folder.0.join(path));
    type Variables<'a> = &'a [(&'a str, &'a Path)];
    let cases: [(&str, &str, Variables<'_>); 5] = [
        ("linked", "", &[("GIT_DIR", &of_linked)]),
        ("linked", "api", &[("GIT_DIR", &of_linked)]),
        ("main", "", &[("GIT_DIR", ".git".as_ref())]),
        ("main", "api", &[("GIT_DIR", "../.git".as_ref()), ("GIT_WORK_TREE", ".".as_ref())]),
        ("apart", "api", &[("GIT_DIR", &of_apart), ("GIT_WORK_TREE", &apart)]),
    ];
    for (tree, inside, variables) in cases {
        let config = if inside.is_empty() { "--config api/exactify.toml" } else { "" };
        for (length, status, verdict) in [(8, 0, "same"), (7, 1, "narrower")] {
            folder.file(&format!("{tree}/api/schemas/order.json"), text_up_to(length));
            let mut command =
                Folder(folder.0.join(tree).join(inside)).command(&format!("drift --against HEAD {config}"));
            let output = command.envs(variables.iter().copied()).output().unwrap();
            assert_has(&crate::outside::text(&output), &[verdict]);
            assert_eq!(output.status.code(), Some(status), "{variables:?}");
        }
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_the_commit_had_them() {
    let folder = Folder::new("against-links");
    let checkout = Folder(folder.0.join("checkout"));
    let link = |path: &str, target: &str| {
        let _ = std::fs::remove_file(checkout.0.join(path));
        std::os::unix::fs::symlink(target, checkout.0.join(path)).unwrap();
    };
    folder.file("outside.json", text_up_to(8));
    checkout.file("exactify.toml", MANIFEST).file("v1/order.json", text_up_to(8)).file("v2/order.json", text_up_to(7));
    checkout.file("deep/er/other.json", "{}");
    link("schemas", "deep/er");
    link("../alias", "checkout");
    for target in ["../../v1/order.json", "../../../outside.json", checkout.0.join("v1/order.json").to_str().unwrap()] {
        link("deep/er/order.json", target);
        commit_all(&checkout);
        assert_has(&checkout.run("drift --against HEAD", 0).stdout, &["No drift."]);
        link("deep/er/order.json", "../../v2/order.json");
        assert_has(&checkout.run("drift --against HEAD", 1).stdout, &["narrower"]);
        link("deep/er/order.json", target);
    }
    checkout.file("v1/order.json", text_up_to(6));
    assert_has(&folder.run("drift --against HEAD --config alias/exactify.toml", 1).stdout, &["narrower"]);

    link("deep/er/order.json", "order.json");
    commit_all(&checkout);
    link("deep/er/order.json", "../../v1/order.json");
    assert_has(&checkout.run("drift --against HEAD", 2).stderr, &["loop"]);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_was_recorded() {
    let folder = Folder::new("against-submodule");
    let submodule = Folder(folder.0.join("schemas"));
    commit_all(submodule.file("order.json", text_up_to(8)));
    commit_all(folder.file("exactify.toml", MANIFEST));
    assert_has(&folder.run("drift --against HEAD", 0).stdout, &["No drift."]);

    commit_all(submodule.file("order.json", text_up_to(7)));
    assert_has(&folder.run("drift --against HEAD", 1).stdout, &["narrower"]);

    std::fs::remove_dir_all(submodule.0.join(".git")).unwrap();
    assert_has(&folder.run("drift --against HEAD", 2).stderr, &["submodule", "lacks the commit"]);
}

#[test]
fn annotations_have_paths_from_the_top_of_the_repository() {
    let folder = Folder::new("annotations");
    commit_all(folder.file("api/exactify.toml", MANIFEST).file("api/schemas/order.json", text_up_to(8)));
    folder.file("old.json", text_up_to(8)).file("api/schemas/order.json", text_up_to(7));
    let cases = [
        ("api", "--against HEAD"),
        ("", "--against HEAD --config ./api/exactify.toml"),
        ("api/schemas", "--against HEAD --config ../exactify.toml"),
        ("api/schemas", "../../old.json order.json"),
    ];
    for (inside, arguments) in cases {
        let report = Folder(folder.0.join(inside)).run(&format!("drift {arguments} --format github"), 1).stdout;
        let files: BTreeSet<_> =
            report.lines().filter_map(|line| line.split_once(" file=")?.1.split(',').next()).collect();
        assert_eq!(files, BTreeSet::from(["api/schemas/order.json"]), "{arguments}");
    }
}

#[test]
fn what_is_not_a_schema_is_never_no_drift() {
    let address = serve(|path| match path {
        "/missing" => ("404 Not Found".to_owned(), b"{}".to_vec()),
        "/page" => ok("<!DOCTYPE html><title>Moved</title>"),
        "/loop" => ("302 Found\r\nLocation: /loop".to_owned(), Vec::new()),
        "/huge" => ok(vec![b' '; 33 << 20]),
        "/text" => ok("\"gone\""),
        "/message" => ok(r#"{"message": "Not Found"}"#),
        "/problem" => ok(r#"{"id": "7", "title": "Not Found", "description": "No such file", "status": 404}"#),
        "/nosy" => ok(r#"{"$ref": "../exactify.toml"}"#),
        _ => {
            std::thread::sleep(std::time::Duration::from_secs(20));
            ok("{}")
        }
    });
    let closed = format!("http://{}", std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let folder = Folder::new("upstream-faults");
    let cases = [
        ("/missing", "404"),
        ("/page", "HTML"),
        ("/loop", "redirect"),
        ("/huge", "32 MiB"),
        ("/text", "not a schema"),
        ("/message", "not a schema"),
        ("/problem", "not a schema"),
        ("/nosy", "by hand"),
        ("/slow", "timeout"),
    ];
    for (address, cause) in
        cases.map(|(path, cause)| (format!("{address}{path}"), cause)).into_iter().chain([(closed, "cannot fetch")])
    {
        folder.file("schemas/order.json", "{}").file("exactify.toml", format!("{MANIFEST}upstream = {address:?}\n"));
        let timeout = if cause == "timeout" { "0.2" } else { "60" };
        assert_has(&folder.run(&format!("drift --upstream --update --timeout {timeout}"), 2).stderr, &[cause]);
        assert_eq!(folder.read("schemas/order.json"), "{}");
    }
}

#[test]
fn an_update_is_stored_in_place_or_beside_the_old_module() {
    let published = Arc::new(Mutex::new(String::new()));
    let served = published.clone();
    let address = serve(move |path| match path {
        "/order.json" => ("301 Moved\r\nLocation: /latest".to_owned(), Vec::new()),
        _ => ok(served.lock().unwrap().clone()),
    });
    let publish = |properties: Value| {
        let schema = json!({ "$id": format!("{address}/order.json"), "title": "Order", "type": "object", "additionalProperties": false, "properties": properties });
        *published.lock().unwrap() = format!("{schema:#}\n\n");
        format!("{schema:#}\n\n")
    };
    let folder = Folder::new("upstream");
    let manifest = format!(
        "# Kept.\n{MANIFEST}\n[schema.rename-field]\n\"/properties/a\" = \"first\"\n\"/properties/z\" = \"last\"\n"
    );
    folder
        .file("schemas/order.json", publish(json!({ "a": true, "z": true })))
        .file("exactify.toml", &manifest)
        .run("generate", 0);
    folder.run("drift --upstream --fail-on any", 0);

    let wider = publish(json!({ "a": true, "b": true, "z": true }));
    folder.run("drift --upstream --fail-on any", 1);
    folder.run("drift --upstream --update", 0);
    assert_eq!((folder.read("schemas/order.json"), folder.read("exactify.toml")), (wider.clone(), manifest));
    let old_module = folder.read("generated/order/v1.rs");
    assert_has(&old_module, &["pub b:"]);

    for (revision, properties) in [(2, json!({ "z": true })), (3, json!({ "z": { "type": "string" } }))] {
        let narrower = publish(properties);
        folder.run("drift --upstream", 1);
        folder.run("drift --upstream --update", 0);
        assert_eq!(folder.read(&format!("schemas/order-r{revision}.json")), narrower);
        assert_has(&folder.read(&format!("generated/order/v1_r{revision}.rs")), &["pub last:"]);
    }
    assert_eq!((folder.read("schemas/order.json"), folder.read("generated/order/v1.rs")), (wider, old_module));
    assert_has(&folder.read("exactify.toml"), &["# Kept.", "frozen = true"]);
    assert_has(
        &folder.run("drift --upstream --fail-on any", 0).stderr,
        &["order::v1 is frozen", "order::v1_r2 is frozen"],
    );
    folder.run("generate --check", 0);
}

#[test]
fn a_file_that_leaves_a_list_can_be_accepted() {
    let folder = repository("against-list");
    let manifest = |paths: &str| format!("[[schema]]\npath = [{paths}]\nmodule = \"all\"\n");
    folder.file("a.json", "{}").file("b.json", "{}").file("c.json", "{}");
    folder.file("exactify.toml", manifest(r#""a.json", "b.json", "c.json""#)).run("generate", 0);
    git(&folder, &["add", "."]);
    git(&folder, &["commit", "-m", "Three"]);

    let two = manifest(r#""a.json", "b.json""#);
    let report: Value =
        serde_json::from_str(&folder.file("exactify.toml", &two).run("drift --against HEAD --format json", 1).stdout)
            .unwrap();
    let ids: Value = report["schemas"].as_array().unwrap().iter().map(|schema| schema["id"].clone()).collect();
    folder.file("exactify.toml", format!("{two}accept = {ids}\n")).run("drift --against HEAD", 0);

    let moved = folder.file("moved.toml", &two).run("drift --against HEAD --config moved.toml", 0);
    assert_has(&moved.stderr, &["HEAD has no moved.toml"]);
}

#[test]
fn an_update_does_not_reach_another_module_through_a_shared_file() {
    let address = serve(|_| ok(r#"{"enum": ["a", "b"], "$defs": {"any": true}}"#));
    let stored = r#"{"enum": ["a", "b"], "not": {"const": "b"}, "$defs": {"any": true}}"#;
    let folder = Folder::new("upstream-shared");
    folder.file("common.json", stored).file("order.json", r#"{"not": {"$ref": "common.json"}}"#);
    let manifest = format!(
        "[[schema]]\npath = \"order.json\"\nfrozen = true\n[[schema]]\npath = \"common.json\"\nupstream = {address:?}\n"
    );
    let report = folder.file("exactify.toml", &manifest).run("drift --upstream --format json", 1).stdout;
    let id = serde_json::from_str::<Value>(&report).unwrap()["schemas"][0]["id"].take();

    let ran = folder.file("exactify.toml", format!("{manifest}accept = {id}\n")).run("drift --upstream --update", 2);
    assert_has(&ran.stderr, &["would change the frozen module order"]);
    assert_eq!(folder.read("common.json"), stored);
}
