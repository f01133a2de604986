//! `--memory-limit` holds for every command, whatever the shape of a record.

use serde_json::json;

use crate::command::{Folder, SEED};
use crate::{lines, row, signed};

fn wide(item: &str, count: usize) -> String {
    let items = vec![item; count].join(",");
    format!(r#"{{"action_class":"a.b","label":"sent","date":"2026-03-04","object_id":"d","wide":[{items}]}}"#)
}

#[test]
fn a_wide_record_is_refused_unread_and_the_log_goes_on() {
    let folder = Folder::new("wide");
    let next = lines(&[row("payment.spend", "sent", &[])]);
    folder.write("log", format!("{}\n{next}", wide(r#"{"":0}"#, 20_000))).write("seed", SEED);
    assert!(!folder.output("check log", 1).contains("log.memory_limit"));
    let output = folder.output("check log --memory-limit 16", 2);
    assert!(output.starts_with("log:1: error[log.memory_limit]") && output.contains("\nlog:2: error["), "{output}");
    for command in ["trust", "digest", "sign --seed seed"] {
        folder.cannot_run(&format!("{command} log --memory-limit 16"), "log:1: error[log.memory_limit]");
    }
    // Brackets in a string cost no more than letters.
    folder.write("log", wide(&json!("\"{,".repeat(20_000)).to_string(), 1)).output("check log --memory-limit 1", 0);
}

#[test]
fn what_a_command_keeps_counts_against_the_limit() {
    let folder = Folder::new("kept");
    folder.write("seed", SEED).write("rows", lines(&[row("a.b", "sent", &[])])).write("log", lines(&[signed(&[])]));
    for command in ["trust rows", "digest log", "sign --seed seed log"] {
        folder.output(&format!("{command} --memory-limit 1"), 0);
        folder.cannot_run(&format!("{command} --memory-limit 0"), "raise --memory-limit");
    }
}

/// Runs `command` with a memory limit of 24 MiB, where the system gives it only 10 more.
#[cfg(target_os = "linux")]
#[track_caller]
fn run_confined(folder: &Folder, command: &str, status: i32) {
    let script = format!(r#"ulimit -d {} && exec "$0" {command} --memory-limit 24"#, 34 << 10);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_agent-evidence")]).current_dir(&folder.0);
    let output = shell.output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{command}: {output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_wide_record_that_is_broken_is_not_parsed_either() {
    let (folder, record) = (Folder::new("wide-and-cut"), wide(r#"{"":0}"#, 200_000));
    let cut = record.trim_end_matches(['}', ']']);
    run_confined(folder.write("line", cut), "check line", 2);
    run_confined(folder.write("item", format!("[\n{cut}")), "check item", 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_widest_record_of_each_shape_that_is_let_in_fits() {
    let folder = Folder::new("widest");
    let members =
        json!({ "a": 0, "b": 0, "c": 0, "d": 0, "e": 0, "f": 0, "g": 0, "h": 0, "i": 0, "j": 0, "k": 0, "l": 0 });
    let text = json!("x".repeat(200)).to_string();
    for item in [r#"{"":0}"#, r#"{"":{"":{"":0}}}"#, "[[[0]]]", r#""a""#, &members.to_string(), &text] {
        // The refusal of a record that is too wide tells what each item is reckoned to take.
        let many = 1_500_000 / item.len();
        let refusal = folder.write("log", wide(item, many)).output("check log --memory-limit 0", 2);
        let reckoned: usize = refusal.split_once("may take ").unwrap().1.split(' ').next().unwrap().parse().unwrap();
        // Just under the limit and the reserve of 8 MiB.
        let record = wide(item, many * 31 / reckoned);
        folder.write("log", &record).write("invalid", record.replace(r#""label":"sent","#, ""));
        for (command, status) in [("check log", 0), ("check invalid", 1), ("digest log", 0)] {
            run_confined(&folder, command, status);
        }
    }
}
