//! Each program, run as its user would run it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use exactify_runtime::serde_json::json;
use programs::mcp::{JsonrpcResponse, ServerResult};
use programs::package::Package;

/// The file `name` with `text`, after `program` has been run on it.
fn edited(program: &str, name: &str, text: &str, arguments: &[&str]) -> String {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&file, text).unwrap();
    assert!(Command::new(program).arg(&file).args(arguments).status().unwrap().success());
    fs::read_to_string(file).unwrap()
}

#[test]
fn a_bump_changes_one_line() {
    let package = "{\r\n\t\"version\": \"1.4.9\",\r\n\t\"name\": \"caf\\u0065\",\r\n\t\"x-size\": 1.0e3,\r\n\
        \t\"exports\": { \"types\": \"./a.d.ts\", \"worker\": \"./w.js\", \"import\": \"./a.mjs\", \"default\": \"./a.js\" }\r\n}";
    assert_eq!(
        edited(env!("CARGO_BIN_EXE_bump-version"), "package.json", package, &[]),
        package.replace("1.4.9", "1.4.10")
    );
}

#[test]
fn the_order_of_exports_is_kept_without_document_too() {
    let text =
        r#"{"exports":{"./b":{"worker":"./w.js","types":"./b.d.ts","default":"./b.js"},".":"./a.js"},"z":1,"a":2}"#;
    assert_eq!(Package::from_json(text).unwrap().to_json().unwrap(), text);
}

#[test]
fn an_include_is_added_among_comments() {
    let add = |text| edited(env!("CARGO_BIN_EXE_add-include"), "tsconfig.json", text, &["tests"]);
    let config = "{\n  // Strict.\n  \"compilerOptions\": { \"strict\": true, /* for now */ \"target\": \"ES2022\" },\n  \
        \"include\": [\n    \"src\", // the library\n  ],\n  \"exclude\": [\"dist\"],\n}\n";
    let expected = config.replace("library\n", "library\n    \"tests\",\n");
    assert_eq!(add(config), expected);
    assert_eq!(add(&expected), expected);
    assert_eq!(add("{ \"include\": null }"), "{ \"include\": [\"tests\"] }");
}

#[test]
fn the_server_answers_each_request() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let mut server =
        Command::new(env!("CARGO_BIN_EXE_mcp-server")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    for (id, method) in ["server/discover", "tools/list", "tools/call", "prompts/list", "sing"].into_iter().enumerate()
    {
        let params = json!({ "_meta": meta, "name": "shout", "arguments": { "text": "hello" } });
        writeln!(input, "{}", json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })).unwrap();
    }
    drop(input);

    let output = String::from_utf8(server.wait_with_output().unwrap().stdout).unwrap();
    let answers = output.lines().map(|line| match JsonrpcResponse::from_json(line).unwrap() {
        JsonrpcResponse::Error(response) => response.error.code.to_string(),
        JsonrpcResponse::Result(response) => {
            match ServerResult::from_value(response.result.to_value().unwrap()).unwrap() {
                ServerResult::Discover(result) => result.supported_versions.concat(),
                ServerResult::ListTools(result) => result.tools[0].name.clone(),
                ServerResult::CallTool(result) => result.content[0].as_text().unwrap().text.clone(),
                other => panic!("{other:?}"),
            }
        }
    });
    assert_eq!(answers.collect::<Vec<_>>(), ["2026-07-28", "shout", "HELLO", "-32601", "-32600"]);
}
