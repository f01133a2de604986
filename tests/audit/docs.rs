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
fn every_rule_is_in_the_manual_and_on_its_formats_page() {
    let manual = page("docs/audit.md");
    for rule in RuleId::ALL {
        assert!(manual.contains(&format!("| `{rule}` | {} |", rule.severity())), "{rule}");
        let format = rule.as_str().split('.').next().unwrap().replace('_', "-");
        assert!(format == "log" || page(&format!("src/formats/{format}.md")).contains(&format!("`{rule}`")), "{rule}");
    }
}
