mod tolerant;
mod types;

use exactify_runtime::prelude::*;
use exactify_runtime::serde_json::{Value, json};
use exactify_runtime::{Error, Rule};
use types::pool::Spec;
use types::pool::spec::Disk;
use types::Pool;

/// A resource whose `spec` has these members too.
fn document(members: Value) -> Value {
    let mut spec = json!({ "max": 5, "zone": "a" });
    spec.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    json!({ "apiVersion": "example.com/v1", "kind": "Pool", "spec": spec })
}

fn pool(members: Value) -> Result<Pool, Error> {
    Pool::from_value(document(members))
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, text: &str) {
    assert_eq!(outcome.unwrap_err().to_string(), text);
}

fn messages() -> Result<(), Error> {
    assert_refused(pool(json!({ "max": 0 })), "/spec/min: min is 1, which is above max");
    assert_refused(pool(json!({ "labels": { "a/b": "" } })), "/spec/labels/a~1b: this label is reserved");
    assert_refused(pool(json!({ "token": "0" })), "/spec/token: failed rule: int(self) > 0");
    assert_refused(Spec::builder().zone("a").min(2).max(1).build(), "/min: min is 2, which is above max");
    let mut edited = pool(json!({}))?;
    edited.spec.min = Some(9);
    assert_refused(edited.to_json(), "/spec/min: min is 9, which is above max");
    assert!(exactify_runtime::serde_json::to_string(&edited).is_err());

    let secret = pool(json!({ "token": "hunter2" })).unwrap_err();
    assert!(secret.rule() == Rule::Cel && !format!("{secret} {:?}", secret.value()).contains("hunter2"), "{secret}");

    assert!(pool(json!({ "free": { "x-y": 0, "x__dash__y": 1 } })).is_err());
    assert!(pool(json!({ "weights": vec![1; 900] })).is_ok());
    let endless = pool(json!({ "weights": vec![1; 100_000] })).unwrap_err();
    assert!(endless.message().contains("budget of 1000000"), "{endless}");
    Ok(())
}

fn surveys() -> Result<(), Error> {
    let places = |errors: Vec<Error>| errors.iter().map(|it| it.pointer().to_owned()).collect::<std::collections::BTreeSet<_>>();
    let faulty = document(json!({ "max": 0, "labels": { "a/b": "" }, "disks": [] }));
    let expected = ["/spec/min", "/spec/labels/a~1b", "/spec/disks"].map(String::from).into();
    assert_eq!(places(Pool::errors(faulty.to_string())), expected);
    let read = tolerant::Pool::from_value(&faulty)?;
    assert_eq!((places(read.departures()), read.to_value()?), (expected, faulty));
    // A rule is not blamed for a value of the wrong type.
    assert_eq!(Pool::errors(document(json!({ "max": "5" })).to_string()).len(), 1);
    Ok(())
}

fn updates() -> Result<(), Error> {
    let disks = |disks: Value| pool(json!({ "disks": disks }));
    let (boot, data) = (json!({ "name": "boot", "class": "" }), json!({ "name": "data", "class": "", "size": 3 }));
    let old = disks(json!([boot, data]))?;
    disks(json!([data, boot, { "name": "new", "class": "", "size": 1 }]))?.validate_update(&old)?;
    let shrunk = disks(json!([data, { "name": "boot", "class": "", "size": 9 }]))?;
    assert_refused(shrunk.validate_update(&old), "/spec/disks/1/size: a disk cannot shrink");
    assert_refused(pool(json!({ "zone": "b" }))?.validate_update(&old), "/spec/zone: the zone is immutable");

    let hosts: Vec<String> = (0..30_000).map(|number| number.to_string()).collect();
    pool(json!({ "hosts": Vec::from_iter(hosts.iter().rev()) }))?.validate_update(&pool(json!({ "hosts": hosts }))?)?;

    let (new, ready) = (pool(json!({ "phase": "New" }))?, pool(json!({ "phase": "Ready" }))?);
    new.validate_create()?;
    ready.validate_update(&new)?;
    assert!(ready.validate_create().is_err() && ready.validate_update(&old).is_err());
    Ok(())
}

fn partial_builders() -> Result<(), Error> {
    let partial = |spec| Pool::builder().spec(spec).build_partial();
    let whole = |spec: Value| json!({ "apiVersion": "example.com/v1", "kind": "Pool", "spec": spec });
    assert_eq!(partial(Spec::builder().min(7).extra("x", json!(1)))?, whole(json!({ "min": 7, "x": 1 })));
    assert_eq!(partial(Spec::builder().zone("a").max(0))?, whole(json!({ "max": 0, "zone": "a" })));
    let disks = [Disk::builder().name("a").class("b"), Disk::builder().name("c"), Disk::builder().size(1)];
    let expected = json!({ "disks": [{ "name": "a", "class": "b" }, { "name": "c" }, { "size": 1 }] });
    assert_eq!(partial(Spec::builder().disks(disks))?, whole(expected));
    assert!(partial(Spec::builder().disks([Disk::builder().name("data").class("b")])).is_ok());

    let reopened = pool(json!({ "min": 2 }))?.spec.into_builder().disks([Disk::builder().size(1)]);
    assert_eq!(partial(reopened)?, whole(json!({ "min": 2, "max": 5, "zone": "a", "disks": [{ "size": 1 }] })));

    // What is set is still checked, even behind a member that is missing.
    let disks = [Disk::builder().name("c"), Disk::builder().name("")];
    assert_eq!(partial(Spec::builder().disks(disks)).unwrap_err().pointer(), "/spec/disks/1/name");
    let many = (0..4).map(|number| Disk::builder().name(number.to_string()));
    assert_eq!(partial(Spec::builder().disks(many)).unwrap_err().rule(), Rule::MaxItems);
    let departing = tolerant::pool::spec::Disk::from_value(json!({ "name": "", "class": "a" }))?;
    assert_eq!(tolerant::pool::Spec::builder().disks([departing]).build_partial().unwrap_err().pointer(), "/disks/0/name");
    assert_eq!(tolerant::pool::Spec::builder().min(7).build_partial()?, json!({ "min": 7 }));
    assert_refused(Pool::builder().spec(Spec::builder().min(7)).build(), "/spec/max: this required member is missing");
    Ok(())
}

fn merge_patches() -> Result<(), Error> {
    let old = pool(json!({ "min": 2, "labels": { "a": "1", "b": "2" } }))?;
    let patch = json!({ "spec": { "labels": { "a": null, "c": "3" }, "min": null } });
    assert_eq!(old.merge_patch_to(&old.merge_patched(&patch)?)?, patch);
    assert_eq!(old.merge_patch_to(&old)?, json!({}));
    assert_refused(old.merge_patched(&json!({ "spec": { "max": 1 } })), "/spec/min: min is 2, which is above max");
    assert_eq!(old.merge_patch_to(&pool(json!({ "note": null }))?).unwrap_err().pointer(), "/spec/note");

    let mut rng = fastrand::Rng::with_seed(1);
    let mut applied = 0;
    for _ in 0..2_000 {
        let (old, new) = (random(&mut rng, 3), random(&mut rng, 3));
        if let Ok(patch) = old.merge_patch_to(&new) {
            assert_eq!(old.merge_patched(&patch)?, new, "{old} by {patch}");
            applied += 1;
        } else {
            assert!(new.to_string().contains(":null"), "{old} to {new}");
        }
    }
    assert!(applied > 1_000);
    Ok(())
}

fn random(rng: &mut fastrand::Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 3 } else { 9 }) {
        0 => Value::Null,
        1 | 2 => rng.u8(..2).into(),
        3 => json!([random(rng, depth - 1)]),
        _ => (0..rng.u8(..4)).map(|_| (rng.char('a'..='c'), random(rng, depth - 1))).collect(),
    }
}

fn main() -> Result<(), Error> {
    messages()?;
    surveys()?;
    updates()?;
    partial_builders()?;
    merge_patches()
}
