//! Reading, writing and rejecting documents of each format, as time relative to plain serde structs.
//!
//! The documents are the test fixtures, without the members that
//! plain structs would drop unread, so that every contender does the same job.

use std::hint::black_box;
use std::time::Duration;

use bench::{plain, race, typified};
use jsonschema::json::JsonText;
use serde::Serialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

const TIME: Duration = Duration::from_secs(2);

/// Each row's label, and for each format its ratio if the contender can run.
type Table = Vec<(&'static str, Vec<Option<f64>>)>;

fn documents<Plain: Serialize + DeserializeOwned>(format: &str) -> Vec<String> {
    fn without_dropped(original: &mut Value, kept: &Value) {
        match original {
            Value::Object(members) => {
                members.retain(|name, member| {
                    !name.starts_with('$') && (kept.get(name).is_some() || member.is_null() && name != "channel")
                });
                members.iter_mut().for_each(|(name, member)| without_dropped(member, &kept[name]));
            }
            Value::Array(items) => {
                items.iter_mut().enumerate().for_each(|(index, item)| without_dropped(item, &kept[index]))
            }
            _ => {}
        }
    }
    let files = std::fs::read_dir(format!("../tests/fixtures/{format}")).unwrap().map(|entry| entry.unwrap().path());
    let texts = files
        .filter(|file| file.extension().is_some_and(|extension| extension == "json"))
        .map(|file| std::fs::read_to_string(file).unwrap());
    let documents = texts.map(|text| {
        let mut original: Value = serde_json::from_str(&text).unwrap();
        without_dropped(&mut original, &serde_json::to_value(serde_json::from_str::<Plain>(&text).unwrap()).unwrap());
        original.to_string()
    });
    documents.collect()
}

fn read_all<T: DeserializeOwned>(texts: &[String]) -> impl FnMut() {
    move || texts.iter().for_each(|text| drop(black_box(serde_json::from_str::<T>(black_box(text)))))
}

fn write_all<T: Serialize + DeserializeOwned>(texts: &[String]) -> impl FnMut() {
    let values: Vec<T> = texts.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
    move || values.iter().for_each(|value| drop(black_box(serde_json::to_string(black_box(value)).unwrap())))
}

fn measure<Ours, Plain, Typify>(
    format: &str,
    schema: &str,
    from_json: fn(&str) -> Result<Ours, agent_evidence::Error>,
    to_json: fn(&Ours) -> Result<String, agent_evidence::Error>,
    has_typify: bool,
    table: &mut Table,
) where
    Ours: Serialize + DeserializeOwned,
    Plain: Serialize + DeserializeOwned,
    Typify: Serialize + DeserializeOwned,
{
    let (valid, schema) = (documents::<Plain>(format), serde_json::from_str(schema).unwrap());
    // The last date in each document gets a thirteenth month, so that most of it is read before it is refused.
    let invalid: Vec<String> = (valid.iter())
        .map(|text| {
            let at = text.rfind("\"202").unwrap();
            format!("{}13{}", &text[..at + 6], &text[at + 8..])
        })
        .collect();
    let on_values = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
    let on_text = jsonschema::options_for::<JsonText>().should_validate_formats(true).build(&schema).unwrap();
    let text_is_valid =
        |text: &str| JsonText::parse(text.as_bytes()).is_ok_and(|document| on_text.is_valid(document.root()));
    assert!(valid.iter().all(|text| from_json(text).is_ok() && text_is_valid(text)));
    assert!(invalid.iter().all(|text| from_json(text).is_err() && !text_is_valid(text)));

    let validate_text = |texts: &[String]| {
        texts.iter().for_each(|text| drop(black_box(text_is_valid(text).then(|| serde_json::from_str::<Plain>(text)))))
    };
    let validate_value = |texts: &[String]| {
        let values = texts.iter().map(|text| serde_json::from_str::<Value>(text).unwrap());
        values.for_each(|value| {
            drop(black_box(on_values.is_valid(&value).then(|| serde_json::from_value::<Plain>(value))))
        });
    };
    let located = |texts: &[String]| texts.iter().for_each(|text| drop(black_box(from_json(black_box(text)))));
    let [plain, skip, ours, pointers, typify, by_text, by_value, refuse, refuse_located, refuse_text, refuse_value] =
        race(
            &mut [
                &mut read_all::<Plain>(&valid),
                &mut read_all::<IgnoredAny>(&valid),
                &mut read_all::<Ours>(&valid),
                &mut || located(&valid),
                &mut read_all::<Typify>(&valid),
                &mut || validate_text(&valid),
                &mut || validate_value(&valid),
                &mut read_all::<Ours>(&invalid),
                &mut || located(&invalid),
                &mut || validate_text(&invalid),
                &mut || validate_value(&invalid),
            ],
            TIME * 2,
        )[..]
    else {
        unreachable!()
    };
    let values: Vec<Ours> = valid.iter().map(|text| from_json(text).unwrap()).collect();
    let writes = race(
        &mut [
            &mut write_all::<Plain>(&valid),
            &mut write_all::<Ours>(&valid),
            &mut write_all::<Typify>(&valid),
            &mut || values.iter().for_each(|value| drop(black_box(to_json(black_box(value))))),
        ],
        TIME,
    );

    let rows = [
        ("read: skipping the text", Some(skip / plain)),
        ("read: exactify, `from_str`", Some(ours / plain)),
        ("read: exactify, `from_json`", Some(pointers / plain)),
        ("read: typify 0.8", has_typify.then_some(typify / plain)),
        ("read: `jsonschema`, then plain structs", Some(by_text.min(by_value) / plain)),
        ("write: exactify, `to_string`", Some(writes[1] / writes[0])),
        ("write: exactify, `to_json`", Some(writes[3] / writes[0])),
        ("write: typify 0.8", has_typify.then_some(writes[2] / writes[0])),
        ("reject: exactify, `from_str`", Some(refuse / plain)),
        ("reject: exactify, `from_json`", Some(refuse_located / plain)),
        ("reject: `jsonschema`", Some(refuse_text.min(refuse_value) / plain)),
    ];
    table.resize(rows.len(), ("", Vec::new()));
    for (row, (label, ratio)) in table.iter_mut().zip(rows) {
        row.0 = label;
        row.1.push(ratio);
    }
}

fn main() {
    let mut table = Table::new();
    macro_rules! formats {
        ($($folder:literal $format:ident::$version:ident::$root:ident $typify:ty, $has_typify:literal;)*) => {$(
            measure::<_, plain::$format::Root, $typify>(
                $folder,
                agent_evidence::$format::$version::SCHEMA,
                |text| agent_evidence::$format::$version::$root::from_json(text),
                agent_evidence::$format::$version::$root::to_json,
                $has_typify,
                &mut table,
            );
        )*};
    }
    formats! {
        "govp" govp::v0_1::AgentClaims typified::govp::Root, true;
        "openreceipt" openreceipt::v1::Receipt typified::openreceipt::Root, true;
        "haltere" haltere::v0_1::Receipt typified::haltere::Root, true;
        "trust-graduation" trust_graduation::v0_1::EvidenceRow typified::trust_graduation::Root, true;
        "sap" sap::v2026_10_21::Envelope plain::sap::Root, false;
    }
    println!(
        "| Time, plain structs = 1 | GOVP | OpenReceipt | Haltere | Trust | SAP | Geometric mean |\n|{}",
        " --- |".repeat(7)
    );
    for (label, ratios) in table {
        let mean = (ratios.iter().flatten().map(|ratio| ratio.ln()).sum::<f64>()
            / ratios.iter().flatten().count() as f64)
            .exp();
        let cells: String =
            ratios.iter().map(|ratio| ratio.map_or(" - |".to_owned(), |ratio| format!(" {ratio:.2} |"))).collect();
        println!("| {label} |{cells} {mean:.2} |");
    }
}
