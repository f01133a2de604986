//! What the README and the manual show of the audit is true.

use std::fs;

use agent_evidence::audit::RuleId;

use crate::command::Folder;
use crate::root;

fn page(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap().replace('\r', "")
}

/// A `console` block is run beside the files of `examples/logs`, and has to print what it shows.
#[test]
fn the_examples_print_what_they_show() {
    let folder = Folder::new("docs");
    for entry in fs::read_dir(root().join("examples/logs")).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    for path in ["README.md", "docs/audit.md"] {
        let page = page(path);
        let blocks = page.split("\n```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
        let examples: Vec<&str> = blocks.flat_map(|block| block.split("\n$ agent-evidence ").skip(1)).collect();
        assert!(examples.iter().any(|example| example.starts_with("check ")), "{path} does not show check");
        for (arguments, shown) in examples.iter().map(|example| example.split_once('\n').unwrap()) {
            let run = folder.run(arguments);
            assert_eq!((run.out + &run.err).trim_end(), shown, "{path}: agent-evidence {arguments}");
        }
    }
}

#[test]
fn the_manuals_table_has_every_rule_and_no_other() {
    let manual = page("docs/audit.md");
    let table = manual.split_once("| Rule | Severity |").unwrap().1.lines().skip(2).take_while(|row| !row.is_empty());
    let shown: Vec<String> = table.map(|row| row.split('|').skip(1).take(2).collect()).collect();
    let rules: Vec<String> = RuleId::ALL.iter().map(|rule| format!(" `{rule}`  {} ", rule.severity())).collect();
    assert_eq!(shown, rules);
}
