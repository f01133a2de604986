mod types;

use exactify_runtime::{Error, Rule, serde_json};
use types::*;

fn digits() -> Result<(), Error> {
    let text = r#"{"net":12345678901234567.89,"rate":12345678901234567.89}"#;
    let charge = Charge::from_json(text)?;
    assert_eq!(charge.net.as_ref().map(|net| net.mantissa()), Some(1234567890123456789));
    assert_eq!(charge.to_json()?, text);

    let rule = |text: &str| Charge::from_json(text).err().map(|error| error.rule());
    assert_eq!(rule(r#"{"rate":12345678901234567.891}"#), Some(Rule::MultipleOf));
    assert_eq!(rule(r#"{"rate":0.10000000000000001}"#), Some(Rule::ExclusiveMinimum));
    assert_eq!(rule(r#"{"other":18446744073709551617}"#), Some(Rule::NumberRange));

    // `a` does not fit its field, so the first reading fails, and the second must not round.
    let text = r#"{"amount":12345678901234567.89,"a":1}"#;
    assert_eq!(Parts::from_json(text)?.to_json()?, text);
    Ok(())
}

fn read_back() -> Result<(), Error> {
    let overlap = Overlap::from_json(r#"{"id":"ab"}"#)?;
    overlap.validate()?;
    assert_eq!([overlap.to_json()?, serde_json::to_string(&overlap).unwrap()], [r#"{"id":"ab"}"#; 2]);

    assert_eq!(Log::Other("stderr".into()).to_json().unwrap_err().rule(), Rule::Misplaced);
    assert_eq!((Log::from("stderr"), Log::Other("file".into()).to_json()?), (Log::Stderr, r#""file""#.into()));
    Ok(())
}

fn secrets() -> Result<(), Error> {
    let mut account = Account::from_json(r#"{"secret":"hunter2hunter2","spare":["hunter2@a.example"],"pin":"hunter2"}"#)?;
    assert_eq!(account.secret.as_deref(), Some("hunter2hunter2"));
    assert_eq!(account.to_json()?.matches("hunter2").count(), 4);
    let mut shown = vec![format!("{account:?}")];

    let invalid = [
        r#"{"secret":"hunter2"}"#,
        r#"{"secret":["hunter2"]}"#,
        r#"{"secret":"hunter2hunter2","secret":"hunter2hunter2"}"#,
        r#"{"secrte":"hunter2"}"#,
        r#"{"spare":["hunter2"]}"#,
        r#"{"spare":"hunter2"}"#,
        r#"{"spare":["hunter2@a.example","hunter2@a.example"]}"#,
        r#"{"id":1,"pin":"hunter2"}"#,
    ];
    for text in invalid {
        shown.extend(Account::errors(text).iter().map(|error| format!("{error:?} {:?}", error.value())));
        shown.push(serde_json::from_str::<Account>(text).unwrap_err().to_string());
    }
    let both = serde_json::json!({ "pin": "hunter2" });
    shown.push(Login::from_value(&both).unwrap_err().to_string());
    shown.push(serde_json::from_value::<Login>(both).unwrap_err().to_string());
    shown.push(Account::builder().secret("hunter2").build().unwrap_err().to_string());
    account.id = Some(1.into());
    shown.push(account.to_json().unwrap_err().to_string());
    for text in shown {
        assert!(!text.contains("hunter2"), "{text}");
    }

    let message = |text| Account::from_json(text).unwrap_err().message().to_owned();
    assert_eq!(message(r#"{"secret":"short"}"#), "<hidden> is shorter than the minLength 12");
    assert_eq!(message(r#"{"id":"one"}"#), r#""one" is not of type integer"#);
    Ok(())
}

/// A timestamp has no `Borrow<str>`. With one, the call below would be ambiguous.
fn timestamps() {
    trait Searched<How> {
        fn somehow() {}
    }
    impl<T> Searched<()> for T {}
    impl<T: std::borrow::Borrow<str>> Searched<u8> for T {}
    <Stamp as Searched<_>>::somehow();
    assert!(!std::collections::BTreeSet::<Token>::new().contains("a@b.example"));
}

fn main() -> Result<(), Error> {
    assert_eq!((Port::new(80)?.get(), Port::new(0).unwrap_err().rule()), (80, Rule::Minimum));
    assert_eq!((Share::new(1)?, Share::new(1.5).unwrap_err().rule()), (Share::new(1.0)?, Rule::Maximum));
    digits()?;
    secrets()?;
    timestamps();
    read_back()
}
