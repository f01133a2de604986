//! Where drift finds the other version: referenced files at a publisher, and a configuration that has moved.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::drift_baselines::{commit_all, git};
use crate::server::{ok, serve};
use crate::{Folder, assert_has};

/// A publisher on the loopback address.
struct Site {
    address: String,
    files: Arc<Mutex<HashMap<String, String>>>,
}

impl Site {
    fn new() -> Self {
        let files = Arc::new(Mutex::new(HashMap::<String, String>::new()));
        let served = files.clone();
        let address = serve(move |path| match served.lock().unwrap().get(path) {
            Some(text) => ok(text.clone()),
            None => ("404 Not Found".to_owned(), Vec::new()),
        });
        Self { address, files }
    }

    fn publish(&self, path: &str, value: &Value) -> String {
        self.files.lock().unwrap().insert(path.to_owned(), value.to_string());
        value.to_string()
    }

    fn withdraw(&self, path: &str) {
        self.files.lock().unwrap().remove(path);
    }
}

fn text_up_to(length: u32) -> Value {
    json!({ "type": "string", "maxLength": length })
}

#[test]
fn upstream_fetches_the_files_that_are_referred_to() {
    let (site, folder) = (Site::new(), Folder::new("upstream-references"));
    let order = |sku: &str| {
        let properties =
            json!({ "sku": { "$ref": sku }, "unit": { "$ref": format!("{}/shared/unit.json", site.address) } });
        json!({ "$id": format!("{}/v1/order.json", site.address), "type": "object", "properties": properties })
    };
    let manifest =
        format!("[[schema]]\npath = \"order.json\"\nmap-url = {{ \"{}/shared/\" = \"vendor\" }}\n", site.address);
    folder.file("exactify.toml", manifest).file("order.json", site.publish("/v1/order.json", &order("parts/sku")));
    folder.file("parts/sku.json", site.publish("/v1/parts/sku", &json!({ "$ref": "../text.json" })));
    folder.file("text.json", site.publish("/v1/text.json", &text_up_to(8)));
    folder.file("vendor/unit.json", site.publish("/shared/unit.json", &text_up_to(8)));
    folder.run("drift --upstream --fail-on any", 0);

    for path in ["/v1/text.json", "/shared/unit.json"] {
        site.publish(path, &text_up_to(7));
        assert_has(&folder.run("drift --upstream", 1).stdout, &["narrower"]);
        assert_has(&folder.run("drift --upstream --update", 2).stderr, &["by hand"]);
        site.publish(path, &json!({ "message": "Not Found" }));
        assert_has(&folder.run("drift --upstream", 2).stderr, &[path, "not a schema"]);
        site.withdraw(path);
        assert_has(&folder.run("drift --upstream", 2).stderr, &[path, "404"]);
        site.publish(path, &text_up_to(8));
    }

    let described = site.publish("/v1/text.json", &json!({ "type": "string", "maxLength": 8, "description": "d" }));
    folder.run("drift --upstream --update", 0);
    assert_eq!(folder.read("text.json"), described);

    // A file that is new is compared, and never written. One that is no longer referred to may be gone.
    site.withdraw("/v1/parts/sku");
    site.publish("/v1/order.json", &order("new.json"));
    site.publish("/v1/new.json", &text_up_to(7));
    assert_has(&folder.run("drift --upstream", 1).stdout, &["narrower"]);
    assert_has(&folder.run("drift --upstream --update", 2).stderr, &["by hand"]);
    assert!(!folder.0.join("new.json").exists());
}

#[test]
fn upstream_fetches_the_parts_of_a_description() {
    let (site, folder) = (Site::new(), Folder::new("upstream-description"));
    let get = json!({ "parameters": [{ "$ref": "../common/limit.json" }] });
    let api =
        json!({ "openapi": "3.0.3", "paths": { "/a": { "get": get } }, "components": { "schemas": { "A": {} } } });
    let limit = |is_required: bool| json!({ "name": "limit", "in": "query", "required": is_required });
    folder.file(
        "exactify.toml",
        format!("[[schema]]\npath = \"api/shop.json\"\nupstream = \"{}/x/v1/api\"\n", site.address),
    );
    folder.file("api/shop.json", site.publish("/x/v1/api", &api));
    folder.file("common/limit.json", site.publish("/x/common/limit.json", &limit(false)));
    folder.run("drift --upstream --fail-on any", 0);

    site.publish("/x/common/limit.json", &limit(true));
    let report: Value = serde_json::from_str(&folder.run("drift --upstream --format json", 1).stdout).unwrap();
    let operation = &report["schemas"][1];
    assert_eq!(operation["module"], "shop (GET /a)");
    folder.file("exactify.toml", format!("{}accept = {}\n", folder.read("exactify.toml"), operation["id"]));
    folder.run("drift --upstream --update", 0);
    assert_eq!(folder.read("common/limit.json"), limit(true).to_string());
}

#[test]
fn a_configuration_that_has_moved_is_found() {
    let folder = Folder::new("against-moved");
    let manifest = "[[schema]]\npath = [\"a.json\", \"b.json\"]\nmodule = \"all\"\n";
    folder.file("old/exactify.toml", manifest).file("old/Cargo.toml", "[package]\n");
    commit_all(folder.file("old/a.json", text_up_to(8).to_string()).file("old/b.json", "{}"));
    git(&folder, &["mv", "old", "new"]);
    git(&folder, &["mv", "new/exactify.toml", "new/types.toml"]);

    for (inside, config) in [("", "new/types.toml"), ("new", "types.toml")] {
        let run =
            |status| Folder(folder.0.join(inside)).run(&format!("drift --against HEAD --config {config}"), status);
        folder.file("new/a.json", text_up_to(8).to_string());
        assert_has(&run(0).stdout, &["No drift."]);
        folder.file("new/a.json", text_up_to(7).to_string());
        assert_has(&run(1).stdout, &["narrower"]);
    }
}

#[test]
fn two_configurations_that_are_gone_are_not_guessed_between() {
    let (folder, manifest) = (Folder::new("against-ambiguous"), "[[schema]]\npath = \"a.json\"\n");
    commit_all(folder.file("one.toml", manifest).file("two.toml", manifest).file("a.json", "{}"));
    git(&folder, &["rm", "one.toml", "two.toml"]);
    assert_has(
        &folder.file("exactify.toml", manifest).run("drift --against HEAD", 2).stderr,
        &["one.toml or two.toml"],
    );
}

#[test]
fn a_first_configuration_is_compared_with_the_schemas_that_were_there() {
    let folder = Folder::new("against-first");
    commit_all(folder.file("a.json", text_up_to(8).to_string()));
    let inner = Folder(folder.0.join("types"));
    inner
        .file("exactify.toml", "[[schema]]\npath = \"../a.json\"\n[[schema]]\npath = \"b.json\"\n")
        .file("b.json", "{}");
    assert_has(&inner.run("drift --against HEAD", 0).stdout, &["a: same", "b\n  Documents: added"]);
    folder.file("a.json", text_up_to(7).to_string());
    assert_has(&inner.run("drift --against HEAD", 1).stdout, &["narrower"]);
}
