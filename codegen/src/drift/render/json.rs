//! Reports for programs.

use serde_json::{Value, json};

use super::Run;
use crate::drift::Report;
use crate::drift::documents::Direction;
use crate::drift::report::{Converts, Succession};

pub(super) fn run(run: &Run<'_>) -> Value {
    if let ([only], false) = (run.reports, run.is_project) {
        return report(only);
    }
    let schemas = run.reports.iter().map(|schema| {
        let Report { name, about, file, id, accepted, .. } = schema;
        let fails = schema.fails(run.fail_on);
        let mut entry =
            json!({ "module": name, "about": about, "file": file, "id": id, "accepted": accepted, "fails": fails });
        report(schema).as_object().into_iter().flatten().for_each(|(key, value)| entry[key] = value.clone());
        entry
    });
    json!({ "schemas": schemas.collect::<Vec<_>>() })
}

pub(crate) fn report(report: &Report) -> Value {
    let mut object = json!({ "verdict": report.verdict });
    for (key, direction) in [("only_old", &report.only_old), ("only_new", &report.only_new)] {
        match direction {
            Direction::Safe => {}
            Direction::Differs(witness, _) => object[key] = witness.clone(),
            Direction::Unknown(undecided) => object["undecided"][key] = json!(undecided),
        }
    }
    (object["changes"], object["rust_api"]) = (json!(report.changes), json!(report.api));
    if let Some(Succession { follows, differences, conversion }) = &report.succession {
        object["follows"] = json!({ "module": follows, "rust_api": differences });
        match conversion {
            Some(Converts::Always) => object["conversion"] = json!({ "trait": "From" }),
            Some(Converts::NotAlways(witness, why)) => {
                object["conversion"] = json!({ "trait": "TryFrom", "witness": witness, "reason": why });
            }
            Some(Converts::Unproved(reason)) => object["conversion"] = json!({ "trait": "TryFrom", "reason": reason }),
            None => {}
        }
    }
    object
}
