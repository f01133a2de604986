//! Manifests for one CRD. Samples of its schema seldom get as far as a CEL rule, so real ones are also crossed.

use std::collections::{HashMap, HashSet};

use exactify::harness::Subject;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::Result;
use crate::corpus::Group;
use crate::reports::pointers;

/// `count` different ones, none of them among the `known`.
pub fn sampled(group: &Group, known: &[Value], count: usize, rng: &mut Rng) -> Result<Vec<Value>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut subject = Subject::new(&group.config.clone().cel(false))?;
    let samples = subject.sample(&subject.root(), rng.u64(..), 8)?.into_iter();
    let mut samples: Vec<Value> = samples.filter_map(|case| serde_json::from_str(&case.text).ok()).collect();
    // The server judges `metadata` by rules that are not the CRD's, and its address stands for a missing `kind`.
    let is_alike = |sample: &Value| {
        ["apiVersion", "kind"].iter().all(|&it| known.first().is_some_and(|real| sample[it] == real[it]))
    };
    samples.retain(is_alike);
    samples.iter_mut().for_each(|sample| sample["metadata"] = json!({ "name": "sample" }));
    rng.shuffle(&mut samples);

    let mut parts: HashMap<String, Vec<&Value>> = HashMap::new();
    for manifest in known {
        for pointer in pointers(manifest) {
            parts.entry(place(&pointer)).or_default().extend(manifest.pointer(&pointer));
        }
    }
    let crossed = std::iter::repeat_with(|| crossed(known, &parts, rng)).take(50 * count).flatten();
    let mut seen: HashSet<String> = known.iter().map(Value::to_string).collect();
    let all = samples.iter().take(count / 3).cloned().chain(crossed).chain(samples.iter().cloned());
    Ok(all.filter(|manifest| seen.insert(manifest.to_string())).take(count).collect())
}

/// `pointer` with `*` for each index.
fn place(pointer: &str) -> String {
    let segments = pointer.split('/').map(|segment| if segment.parse::<usize>().is_ok() { "*" } else { segment });
    segments.collect::<Vec<_>>().join("/")
}

/// One of the `known`, with a few parts of its `spec` taken out, or taken from the same place in others.
fn crossed(known: &[Value], parts: &HashMap<String, Vec<&Value>>, rng: &mut Rng) -> Option<Value> {
    let mut manifest = rng.choice(known)?.clone();
    for _ in 0..rng.usize(1..=3) {
        let pointer =
            rng.choice(Vec::from_iter(pointers(&manifest).into_iter().filter(|it| it.starts_with("/spec"))))?;
        let other = *rng.choice(parts.get(&place(&pointer))?)?;
        match (manifest.pointer_mut(&pointer)?, other) {
            (Value::Object(members), _) if rng.u8(..3) == 0 => {
                let name = rng.choice(Vec::from_iter(members.keys().cloned()))?;
                members.shift_remove(&name);
            }
            (Value::Object(members), Value::Object(others)) => {
                members.extend(rng.choice(Vec::from_iter(others.clone())));
            }
            (Value::Array(items), Value::Array(others)) => items.extend(rng.choice(others).cloned()),
            (part, other) => *part = other.clone(),
        }
    }
    Some(manifest)
}
