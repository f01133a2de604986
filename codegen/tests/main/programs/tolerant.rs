mod types;

use exactify_runtime::serde_json::{self, Value, json};
use exactify_runtime::{Error, Rule};
use types::{Job, Run, Step};

fn main() -> Result<(), Error> {
    let sent = json!({
        "id": "job-7", "version": 2, "tries": 12, "token": "hunter2", "limits": { "a": true, "b": 1 }, "new": [1],
        "steps": [{ "type": "wait", "command": "ls" }, { "type": "sleep" }, 5, { "type": "run", "command": "ls" }],
    });
    let mut job = Job::from_json(sent.to_string())?;
    assert_eq!(job.to_value()?, sent);
    assert_eq!(serde_json::from_value::<Job>(sent.clone()).unwrap(), job);
    assert!(!format!("{job:?} {:?}", job.departures()).contains("hunter2"));

    // A scalar that breaks a rule is still there.
    assert_eq!((job.id.get()?.as_str(), job.id.get()?.exact().unwrap_err().rule()), ("job-7", Rule::Format));
    assert_eq!(job.tries.as_ref().and_then(|tries| tries.as_i64()), Some(12));

    // One bad part costs only itself, and a union goes by its tag.
    let limits = job.limits.as_ref().unwrap();
    assert_eq!((limits["a"].ok(), limits["b"].unfit_value()), (Some(&true), Some(json!(1))));
    let steps = job.steps.get()?;
    let Step::Wait(wait) = steps[0].get()? else { panic!("{steps:?}") };
    assert_eq!(wait.seconds.get().unwrap_err().pointer(), "/seconds");
    assert!(matches!(steps[1].get()?, Step::Unknown(_)) && matches!(steps[3].get()?, Step::Run(_)));
    assert!(!matches!(steps[2].ok(), Some(Step::Run(_) | Step::Wait(_))));
    assert_eq!(job.unfit.names().collect::<Vec<_>>(), ["new", "version"]);

    let places = |errors: Vec<Error>| Vec::from_iter(errors.iter().map(|it| (it.pointer().to_owned(), it.rule())));
    let (mut departures, mut errors) = (places(job.departures()), places(Job::errors(sent.to_string())));
    departures.sort();
    errors.sort();
    assert!(departures == errors && departures.len() > 8, "{departures:?}");

    // What one makes oneself is held to the schema.
    assert!(job.validate().is_err() && job.clone().into_builder().build().is_err());
    let builder = || Job::builder().steps([Run::builder().command("ls")]);
    assert_eq!(builder().id("job-7").build().unwrap_err().pointer(), "/id");
    assert_eq!(builder().build().unwrap_err().rule(), Rule::Required);
    let built = builder().id("123e4567-e89b-12d3-a456-426614174000").build()?;
    assert!(built.departures().is_empty());

    // A field that is set takes the place of what was kept for it.
    job = Job::from_json(r#"{"limits": 1}"#)?;
    assert_eq!((job.limits.is_none(), job.to_value()?), (true, json!({ "limits": 1 })));
    job.limits = Some(Default::default());
    assert_eq!(job.to_value()?, json!({ "limits": {} }));

    assert_eq!(Job::from_json("[]").unwrap_err().rule(), Rule::Type);
    assert_eq!(Job::from_json("{").unwrap_err().rule(), Rule::Syntax);

    // Each level departs, and is still read once.
    let deep = (0..60).fold(Value::Null, |then, _| json!({ "type": "wait", "then": then }));
    assert_eq!(Step::from_value(&deep)?.to_value()?, deep);
    Ok(())
}
