//! Runs the examples in the README and `docs/`. Those of `agent-evidence.md` are doctests of that crate.

use std::fs;

use crate::outside::{Outside, checkout, text, write};
use crate::{Folder, config};

/// Each fenced block of `page`: the words after its fence, and its text.
fn blocks(page: &str) -> Vec<(Vec<&str>, &str)> {
    let fenced = page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(info, body)| (info.split_whitespace().collect(), body)).collect()
}

/// What a line of a `console` block prints. Those of other programs are tested with those.
fn run(folder: &Folder, line: &str) -> Option<String> {
    Some(match line.split(' ').collect::<Vec<_>>()[..] {
        ["exactify", ref arguments @ ..] => text(&folder.command(&arguments.join(" ")).output().unwrap()),
        ["git", ref arguments @ ..] => {
            crate::drift_baselines::git(folder, arguments);
            String::new()
        }
        ["tail", "-n", count, file] => {
            let text = folder.read(file);
            text.lines().skip(text.lines().count() - count.parse::<usize>().unwrap()).collect::<Vec<_>>().join("\n")
        }
        _ => return None,
    })
}

/// A block whose fence names a file is written there. A `console` block is run, and has to print what it shows.
/// A page with a `src/main.rs` is then run as a program.
#[test]
fn the_command_line_examples_print_what_they_show() {
    let pages = fs::read_dir(checkout().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([checkout().join("README.md")]);
    let mut commands = 0;
    for path in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let (page, folder) = (fs::read_to_string(&path).unwrap().replace('\r', ""), Folder::new("docs"));

        for (info, body) in blocks(&page) {
            match info[..] {
                ["rust", "build.rs"] => assert_eq!(
                    body.trim(),
                    fs::read_to_string(checkout().join("examples/build-script/build.rs"))
                        .unwrap()
                        .replace('\r', "")
                        .trim()
                ),
                ["rust", name] if name.starts_with("examples/") => {
                    let example = fs::read_to_string(checkout().join(name)).unwrap().replace('\r', "");
                    assert!(example.contains(body), "{} departs from {name}", path.display());
                }
                [_, name] => write(&folder.0.join(name), body),
                ["console"] => {
                    for example in format!("\n{body}").split("\n$ ").skip(1) {
                        let (arguments, shown) = example.split_once('\n').unwrap_or((example, ""));
                        let Some(printed) = run(&folder, arguments) else { continue };
                        let printed = printed.replace('\\', "/");
                        assert_eq!(
                            printed.trim_end(),
                            shown.replace('\\', "/").trim_end(),
                            "{}: {arguments}",
                            path.display()
                        );
                        commands += 1;
                    }
                }
                _ => {}
            }
        }
        if folder.0.join("src/main.rs").exists() {
            let feature = ["http", "cel"].into_iter().find(|feature| page.contains(&format!("{feature:?}] }}")));
            let program = Outside::on_runtime_with("docs-program", feature.unwrap_or("default"), "");
            fs::rename(folder.0.join("src"), program.folder.join("src")).unwrap();
            program.run();
        }
    }
    assert!(commands >= 4, "only {commands} examples were found");
}

#[test]
fn the_table_of_types_is_what_is_generated() {
    let page = fs::read_to_string(checkout().join("docs/mapping.md")).unwrap();
    let rows: Vec<Vec<&str>> =
        page.lines().filter(|line| line.starts_with("| `{")).map(|line| line.split('`').collect()).collect();
    assert!(rows.len() > 15);
    for row in rows {
        let member: serde_json::Value = serde_json::from_str(row[1]).unwrap();
        let schema = serde_json::json!({ "type": "object", "required": ["item"], "properties": { "item": member } });
        let generated = config(&schema).generate().unwrap().code().to_owned();
        let spellings = [format!("pub item: {},", row[3]), format!("pub type Item = {};", row[3])];
        assert!(spellings.iter().any(|spelling| generated.contains(spelling)), "{} is not {}", row[1], row[3]);
    }
}
