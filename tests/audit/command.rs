//! The command, as a process.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use agent_evidence::canonical::Digest;
use serde_json::{Value, json};

use crate::{fixture, input_file, lines, row, signed};

/// The key whose seed is 32 bytes of 7, with its PEM forms as OpenSSL writes their insides.
pub const SEED: &str = "BwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwc=";
const PUBLIC: &str = "6kpsY+KcUgq+9VB7Ey7F+ZVHdq6+vnuSQh7qaRRG0iw=";
const PKCS8: &str = "MC4CAQAwBQYDK2VwBCIEIAcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcHBwcH";
const SPKI: &str = "MCowBQYDK2VwAyEA6kpsY+KcUgq+9VB7Ey7F+ZVHdq6+vnuSQh7qaRRG0iw=";

fn pem(label: &str, inside: &str) -> String {
    format!("-----BEGIN {label}-----\n{inside}\n-----END {label}-----\n")
}

pub struct Folder(pub PathBuf);

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new(name: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("audit").join(name));
        let _ = fs::remove_dir_all(&folder.0);
        folder.write("stdin", "");
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Standard input is the file `stdin`.
    pub fn run(&self, arguments: &str) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agent-evidence"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .stdin(fs::File::open(self.0.join("stdin")).unwrap());
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn output(&self, arguments: &str, status: i32) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, status, "{}{}", run.out, run.err);
        run.out
    }

    #[track_caller]
    pub fn cannot_run(&self, arguments: &str, cause: &str) {
        let run = self.run(arguments);
        assert!(
            run.status == 2 && run.out.is_empty() && run.err.contains(cause),
            "{}: {}{}",
            run.status,
            run.out,
            run.err
        );
    }
}

#[test]
fn the_status_tells_errors_from_warnings_and_from_failures() {
    let folder = Folder::new("status");
    folder.write("good", lines(&[row("a.b", "sent", &[])])).write("odd", lines(&[row("a.b", "odd", &[])]));
    folder.write("stdin", lines(&[row("payment.spend", "sent", &[])])).write("empty/notes.txt", "");
    assert_eq!(folder.output("check good --strict", 0), "1 record (1 trust_graduation): 0 errors, 0 warnings\n");
    assert_eq!(folder.output("check odd", 0), folder.output("check odd --strict", 1));
    assert!(folder.output("check good -", 1).starts_with("<stdin>:1: error[trust_graduation.legacy_class]"));
    let run = folder.write("blank", "\r\n").run("check good blank");
    assert_eq!((run.status, run.err.as_str()), (0, "blank: there is no record\n"));
    folder.cannot_run("check odd missing", "missing: ");
    folder.cannot_run("check empty", "no file in this folder");
    folder.cannot_run("check", "<FILE>");
    folder.cannot_run("check good --format xml", "xml");

    let run = folder.write("id", fixture("haltere/refused", &[]).to_string()).run("check id --memory-limit 0");
    assert!(run.status == 2 && run.out.contains("log.memory_limit") && run.err.contains("--memory-limit"));
}

#[test]
fn the_files_of_a_folder_are_one_log() {
    let folder = Folder::new("folder");
    folder.write("logs/a.json", format!("{:#}", fixture("sap/decision", &[]))).write("logs/notes.txt", "hello");
    folder.write(
        "logs/more/b.JSON",
        json!([fixture("sap/offer", &[("/payload/locality", json!("remote"))])]).to_string(),
    );
    let run = folder.run("check logs logs/a.json --format json");
    assert_eq!(
        (run.status, run.err.replace('\\', "/").as_str()),
        (1, "logs/notes.txt: skipped, as it holds no record\n")
    );
    assert_eq!(
        run.out.replace(r"\\", "/").lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>(),
        [
            json!({
                "rule": "sap.local_only", "severity": "error", "file": "logs/a.json", "line": 1,
                "pointer": "/payload/selected_offer_id",
                "message": "the policy is local_only, but the locality of \"offer-1\" is remote",
                "related": [{ "file": "logs/more/b.JSON", "line": 1, "item": 0 }],
            }),
            json!({ "summary": {
                "records": 2, "formats": { "sap": 2 }, "unreadable": 0, "errors": 1, "warnings": 0,
                "rules": { "sap.local_only": 1 },
                "signatures": { "verified": 0, "unverified": 0, "broken": 0, "unsigned": 0, "duplicate": 0 },
            } }),
        ]
    );
}

#[test]
fn a_key_is_read_as_pem_or_base64_however_it_was_saved() {
    let folder = Folder::new("keys");
    folder.write("log", lines(&[signed(&[])])).write("other", "E5j2LG0aRXxRumpLXz29L2n8qTIWIY3ImX5Ba9F9k8o=");
    assert!(folder.output("check log --key other", 1).ends_with("signatures: 1 unverified\n"));
    for text in [PUBLIC.to_owned(), SPKI.to_owned(), pem("PUBLIC KEY", SPKI), pem("PRIVATE KEY", PKCS8)] {
        let windows = format!("\u{feff}\n{text}\n\n").replace('\n', "\r\n");
        for bytes in [text.into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let output = folder.write("key", bytes).output("check log --key other --key key --strict", 0);
            assert!(output.ends_with("signatures: 1 verified\n"));
        }
    }
    for (text, cause) in [
        (String::new(), "not one Ed25519 key"),
        (format!("{PUBLIC}\n{PUBLIC}"), "not one Ed25519 key"),
        ("A".repeat(43), "not a usable"),
        (pem("PUBLIC KEY", PUBLIC), "not an Ed25519 public key"),
        (pem("PUBLIC KEY", SPKI).repeat(2), "several keys"),
        (pem("CERTIFICATE", SPKI), "neither"),
    ] {
        folder.write("key", text).cannot_run("check log --key key", cause);
    }
}

#[test]
fn with_a_key_an_altered_receipt_fails_however_it_is_signed() {
    let folder = Folder::new("altered");
    folder.write("key", PUBLIC);
    for (name, finding) in [("stripped", "error[openreceipt.unsigned]"), ("resigned", "error[openreceipt.untrusted]")] {
        folder.write("log", input_file(name)).output("check log", 0);
        assert!(folder.output("check log --key key", 1).contains(finding), "{name}");
    }
    let output = folder.write("log", lines(&[row("a.b", "sent", &[])])).output("check log --key key", 0);
    assert!(output.ends_with("signatures: none, as there is no OpenReceipt\n"));
}

#[test]
fn no_command_passes_on_no_record() {
    let folder = Folder::new("nothing");
    folder.write("seed", SEED);
    for empty in ["", "\u{feff}\r\n\r\n", "[]"] {
        folder.write("stdin", empty).write("logs/a.jsonl", empty).write("logs/a.jsonl.1", empty);
        for log in ["-", "stdin", "logs"] {
            assert!(folder.output(&format!("check {log}"), 1).contains("error[log.empty]"));
            assert_eq!(folder.output(&format!("trust {log} --format json"), 1), "");
            folder.cannot_run(&format!("sign --seed seed {log}"), "there is no receipt");
        }
    }
    folder.write("stdin", "\n").cannot_run("digest", "there is no document");
    let run = folder.write("stdin", lines(&[fixture("govp/grant", &[])])).run("trust -");
    assert_eq!((run.status, run.err.as_str()), (1, "There is no Trust Graduation row.\n"));
}

#[test]
fn sign_takes_32_bare_bytes_only_as_a_seed_that_is_called_one() {
    let folder = Folder::new("seed");
    folder.write("stdin", unsigned().to_string());
    for (flag, text, cause) in [
        ("--key", PUBLIC.to_owned(), "may be a public key"),
        ("--key", format!("{}\r\n", PUBLIC.trim_end_matches('=')), "may be a public key"),
        ("--key", SEED.to_owned(), "use --seed"),
        ("--key", SPKI.to_owned(), "this is a public key"),
        ("--key", "07".repeat(32), "not one Ed25519 key"),
        ("--key", format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{PUBLIC}"), "not one Ed25519 key"),
        ("--seed", SPKI.to_owned(), "this is a public key"),
        ("--seed", pem("PRIVATE KEY", PKCS8), "use --key"),
        ("--seed key --key", SEED.to_owned(), "cannot be used with"),
    ] {
        folder.write("key", text).cannot_run(&format!("sign {flag} key"), cause);
    }
    folder.cannot_run("sign", "--key");
}

#[test]
fn sign_names_each_broken_signature_that_it_replaces() {
    let folder = Folder::new("replace");
    folder.write("seed", SEED).write("log", lines(&[signed(&[]), signed(&[("/decision", json!("DENY"))])]));
    let told = folder.run("sign --seed seed log").err;
    assert!(told.starts_with("log:2: the signature that is replaced did not hold\nsigned 2 receipts"), "{told}");
}

fn unsigned() -> Value {
    let mut receipt = signed(&[]);
    receipt.as_object_mut().unwrap().remove("signature");
    receipt
}

#[test]
fn sign_gives_the_signature_of_the_other_implementation() {
    let folder = Folder::new("sign");
    folder.write("stdin", format!("{:#}", unsigned())).write("seed", SEED).write("pem", pem("PRIVATE KEY", PKCS8));
    for arguments in ["sign --seed seed", "sign --key pem -", "sign stdin --key pem"] {
        assert_eq!(serde_json::from_str::<Value>(&folder.output(arguments, 0)).unwrap(), signed(&[]));
    }
    folder.write("public", pem("PUBLIC KEY", SPKI)).cannot_run("sign --key public", "this is a public key");
    let other = r#"{"label": "sent",  "date": "2026-03-04", "action_class": "a.b", "n": 1.50}"#;
    folder.write("mixed", format!("{other}\r\n{}\n", unsigned()));
    let output = folder.output("sign --seed seed mixed", 0);
    let (first, second) = output.split_once('\n').unwrap();
    assert_eq!((first, second.parse::<Value>().unwrap()), (other, signed(&[])));
    folder.write("stdin", other).cannot_run("sign --seed seed", "there is no receipt");
    folder.write("stdin", "").cannot_run("sign --seed seed", "there is no receipt");
}

#[test]
fn digest_hashes_the_canonical_form() {
    let folder = Folder::new("digest");
    let digest = |text: &str, flags: &str| folder.write("stdin", text).output(&format!("digest {flags}"), 0);
    assert_eq!(digest("{ }", ""), "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a\n");
    assert_eq!(digest("{ }", "- --base64url"), "RBNvo1WzZ4oRRq0W9-hknpT7T8If536DEMBg9hyq_4o\n");
    assert_eq!(digest("[{\"b\": 1.0,\n\"a\": 2}]", "").trim(), Digest::of_bytes(r#"[{"a":2,"b":1}]"#).to_hex());
    let plain = agent_evidence::canonical::digest(&unsigned()).unwrap();
    assert_eq!(digest(&lines(&[signed(&[]), unsigned()]), ""), format!("{plain}\n{plain}\n"));

    folder.write("stdin", "{}\n[9007199254740993]").cannot_run("digest", "<stdin>:2: /0: ");
    folder.write("stdin", "{\"a\": 1, \"a\": 2}").cannot_run("digest", "duplicate key");
    folder.write("stdin", lines(&[signed(&[("/decision", json!("?"))])])).cannot_run("digest", "/decision");
}

#[test]
fn text_from_a_record_reaches_no_terminal_as_control_codes() {
    let folder = Folder::new("control");
    let text = json!("\u{1b}[2J\r\n\u{7}\u{7f}\u{9b}\u{202e}");
    let name = format!("/{}", text.as_str().unwrap());
    let receipt = fixture("haltere/refused", &[("/id", text.clone())]);
    let log = [
        row("a.b", "", &[("/label", text.clone())]),
        row("a.b", "", &[("/date", text.clone())]),
        fixture("sap/offer", &[(&name, json!(1))]),
        signed(&[("/signature/public_key", text.clone())]),
        receipt.clone(),
        receipt,
    ];
    folder
        .write("log", lines(&log))
        .write("seed", SEED)
        .write("stdin", signed(&[("/nonce", text.clone())]).to_string());
    for arguments in ["check log", "check log --format json", "trust log", "sign --seed seed", "sign --seed seed log"] {
        let run = folder.run(arguments);
        let printed = run.out + &run.err;
        assert!(!printed.contains(|c: char| c != '\n' && c.is_control() || c == '\u{202e}'), "{printed:?}");
        assert!(printed.contains(r"\u001b") || arguments == "sign --seed seed log", "{printed}");
    }
    assert_eq!(folder.output("check log", 1).lines().count(), 7);
    assert_eq!(serde_json::from_str::<Value>(&folder.output("sign --seed seed", 0)).unwrap()["nonce"], text);
}
