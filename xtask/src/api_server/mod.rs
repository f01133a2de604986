//! `cargo xtask api-server`.

mod manifests;
mod server;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use exactify::harness::{Build, Outcome, Scratch, Subject, Unit, is_lossless};
use fastrand::Rng;
use serde_json::{Value, json};

use self::server::{Server, wait_for};
use crate::Result;
use crate::corpus::{self, Group};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/// Start kube-apiserver and etcd on loopback, compare their verdicts with the types', and run the kube example
#[derive(clap::Args)]
pub struct Arguments {
    /// Corpora in the official suite's format, whose schemas are CRDs of one version each
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many manifests are sampled for each CRD, besides those of its corpus
    #[arg(long, value_name = "COUNT", default_value_t = 600)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// A manifest, and the server's answer to a dry run: what it would store, or its causes, one on each line.
struct Judged {
    manifest: Value,
    answer: std::result::Result<Value, String>,
    /// What its corpus says of it, unless it was sampled.
    label: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Accepted,
    Refused,
    RefusedByCel,
    StrayNull,
    NumberQuirk,
    Differs,
}

impl Finding {
    fn words(self) -> &'static str {
        match self {
            Self::Accepted => "accepted by both, and written back equal",
            Self::Refused => "refused by both",
            Self::RefusedByCel => "refused by both, for the same CEL rule",
            Self::StrayNull => "refused by the types for a null that the server drops: a stated limit",
            Self::NumberQuirk => "judged otherwise for `443.0` or a fractional `multipleOf`: stated limits",
            Self::Differs => "differ",
        }
    }
}

pub fn run(Arguments { paths, count, seed }: Arguments) -> crate::Outcome {
    let folder = crate::target().join("api-server");
    let (server, mut rng) = (Server::start(&folder)?, Rng::with_seed(seed));
    let mut findings: BTreeMap<Finding, usize> = BTreeMap::new();
    let (mut units, mut trials) = (Vec::new(), Vec::new());
    for path in &paths {
        for group in corpus::read(path, None)? {
            let crd: Value = serde_json::from_str(&group.input.as_ref().ok_or("a corpus has no CRD")?.text)?;
            eprintln!("asking the server about {}", group.name);
            let judged = ask(&server, &crd, &group, count, &mut rng)?;
            let stored = judged.iter().filter_map(|it| it.answer.as_ref().ok());
            let texts = judged.iter().map(|it| &it.manifest).chain(stored).map(Value::to_string).collect();
            let subject = Subject::new(&group.config)?;
            units.push(Unit { generated: subject.generate()?, probes: vec![(subject.root().path, texts)] });
            trials.push((group.name, crd, judged));
        }
    }
    let outcomes = Scratch::new(&crate::target().join("scratch"))?.run(&units, &Build::default())?;
    for ((name, _, judged), outcomes) in trials.iter().zip(outcomes) {
        let outcomes = outcomes.concat();
        let mut of_stored = outcomes[judged.len()..].iter();
        for (it, outcome) in judged.iter().zip(&outcomes) {
            let finding = compare(it, outcome, it.answer.as_ref().ok().and_then(|_| of_stored.next()));
            if finding == Finding::Differs {
                let answer = it.answer.as_ref().map_or_else(String::clone, |_| "accepted".to_owned());
                println!(
                    "differs: {name}\n  {:.600}\n  server: {answer:.400}\n  label: {:?}",
                    it.manifest.to_string(),
                    it.label
                );
                println!("  types: {:.400}", format!("{outcome:?}"));
            }
            *findings.entry(finding).or_default() += 1;
        }
    }
    let sampled = trials.iter().flat_map(|(.., judged)| judged).filter(|it| it.label.is_none()).count();
    println!("{} manifests, of which {sampled} were sampled:", findings.values().sum::<usize>());
    findings.iter().for_each(|(finding, count)| println!("{count:>7} {}", finding.words()));

    let groups = trials.iter().map(|(name, crd, judged)| {
        let tests = judged.iter().map(|it| json!({ "data": it.manifest, "valid": it.answer.is_ok() }));
        json!({ "description": name, "schema": crd, "tests": tests.collect::<Value>() })
    });
    std::fs::write(folder.join("manifests.json"), groups.collect::<Value>().to_string())?;
    Ok(run_example(&server)? && !findings.contains_key(&Finding::Differs))
}

/// Installs `crd`, and has the server judge the group's manifests and `count` more.
fn ask(server: &Server, crd: &Value, group: &Group, count: usize, rng: &mut Rng) -> Result<Vec<Judged>> {
    let mut crd = crd.clone();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let [api, plural] = [&crd["spec"]["group"], &crd["spec"]["names"]["plural"]].map(text);
    let approval = json!({ "api-approved.kubernetes.io": "unapproved" });
    crd["metadata"] = json!({ "name": format!("{plural}.{api}"), "annotations": approval });
    // With the subresource, the server would drop a new object's `status` unread.
    crd["spec"]["versions"][0]["subresources"].take();
    let (status, answer) = server.send("POST", CRDS, &crd)?;
    if status != 201 {
        return Err(format!("the server refuses {}: {}", group.name, answer["message"]).into());
    }
    let scope = if crd["spec"]["scope"] == "Cluster" { "" } else { "/namespaces/default" };
    let path = format!("/apis/{api}/{}{scope}/{plural}", text(&crd["spec"]["versions"][0]["name"]));
    wait_for(&path, || server.send("GET", &path, &Value::Null).ok().filter(|&(status, _)| status == 200))?;
    // It holds back each request for a CRD that is less than five seconds old.
    std::thread::sleep(std::time::Duration::from_secs(5));

    let mut known = group.cases.iter().map(|case| case.text.parse()).collect::<serde_json::Result<Vec<Value>>>()?;
    for metadata in known.iter_mut().filter_map(|it| it.get_mut("metadata")?.as_object_mut()) {
        // A stored object has more, with which it could not be created.
        metadata.retain(|name, _| name == "name" || name == "generateName");
    }
    let sampled = manifests::sampled(group, &known, count, rng)?.into_iter().map(|manifest| (manifest, None));
    let all = known.into_iter().zip(group.cases.iter().map(|case| Some(case.valid))).chain(sampled);
    let judged = all.map(|(manifest, label)| {
        let answer = match server.send("POST", &format!("{path}?dryRun=All&fieldValidation=Ignore"), &manifest)? {
            (201, stored) => Ok(stored),
            (400 | 422, refusal) => Err(match refusal["details"]["causes"].as_array() {
                Some(causes) => causes.iter().map(|it| text(&it["message"])).collect::<Vec<_>>().join("\n"),
                None => text(&refusal["message"]),
            }),
            (status, other) => return Err(format!("the server answers {status} to {manifest}: {other}").into()),
        };
        Ok(Judged { manifest, answer, label })
    });
    let judged = judged.collect::<Result<_>>()?;
    // Another group may have a CRD of the same name.
    let own = format!("{CRDS}/{plural}.{api}");
    server.send("DELETE", &own, &Value::Null)?;
    wait_for("the CRD's removal", || server.send("GET", &own, &Value::Null).ok().filter(|&(status, _)| status == 404))?;
    Ok(judged)
}

/// `of_stored` is what the types made of the object that the server would store.
fn compare(judged: &Judged, outcome: &Outcome, of_stored: Option<&Outcome>) -> Finding {
    let reads_stored = matches!(of_stored, Some(Outcome::Written(_)));
    match (&judged.answer, outcome) {
        (answer, _) if judged.label.is_some_and(|valid| valid != answer.is_ok()) => Finding::Differs,
        (Ok(_), Outcome::Written(text)) if reads_stored && is_lossless(&judged.manifest.to_string(), text) => {
            Finding::Accepted
        }
        (Err(refusal), Outcome::Rejected { pointer, rule, message }) => {
            let words = message.strip_prefix(pointer).unwrap_or(message).trim_start_matches(": ");
            let words = words.rsplit_once(" (line ").map_or(words, |(words, _)| words);
            if rule == "x-kubernetes-validations" && refusal.contains(words) {
                Finding::RefusedByCel
            } else {
                Finding::Refused
            }
        }
        (Ok(_), Outcome::Rejected { pointer, .. }) if judged.manifest.pointer(pointer) == Some(&Value::Null) => {
            Finding::StrayNull
        }
        (Ok(_), Outcome::Rejected { pointer, rule, .. })
            if rule == "multipleOf" && judged.manifest.pointer(pointer).is_some_and(Value::is_f64) =>
        {
            Finding::NumberQuirk
        }
        (Err(refusal), Outcome::Written(_)) if refusal.lines().all(is_about_spelling) => Finding::NumberQuirk,
        _ => Finding::Differs,
    }
}

/// A rule fails on `443.0` for an integer, and a `multipleOf` of 0.1 on `1`.
fn is_about_spelling(cause: &str) -> bool {
    cause.contains("expected int, got float64") || cause.contains("factor MultipleOf declared")
}

fn run_example(server: &Server) -> Result<bool> {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["run", "--quiet", "--locked", "--manifest-path"]).arg(crate::root().join("examples/kube/Cargo.toml"));
    Ok(cargo.arg("--target-dir").arg(crate::target()).arg("--").arg(&server.kubeconfig).status()?.success())
}
