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

fn main() -> Result<(), Error> {
    assert_eq!((Port::new(80)?.get(), Port::new(0).unwrap_err().rule()), (80, Rule::Minimum));
    assert_eq!((Share::new(1)?, Share::new(1.5).unwrap_err().rule()), (Share::new(1.0)?, Rule::Maximum));
    digits()?;
    read_back()
}
