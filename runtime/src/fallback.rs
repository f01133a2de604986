//! What is left to the `jsonschema` crate: the formats that need IDNA tables.

use std::sync::LazyLock;

use jsonschema::Validator;
use serde_json::{Value, json};

fn validator(format: &str) -> Option<Validator> {
    jsonschema::draft202012::options().should_validate_formats(true).build(&json!({ "format": format })).ok()
}

macro_rules! validated_as {
    ($format:literal) => {
        |text| {
            static VALIDATOR: LazyLock<Option<Validator>> = LazyLock::new(|| validator($format));
            VALIDATOR.as_ref().is_some_and(|validator| validator.is_valid(&Value::from(text)))
        }
    };
}

crate::format::formats! {
    Hostname = "hostname", "an RFC 1123 host name whose `xn--` labels are valid", validated_as!("hostname");
    IdnHostname = "idn-hostname", "an RFC 5890 host name", validated_as!("idn-hostname");
    IdnEmail = "idn-email", "an RFC 6531 mailbox", validated_as!("idn-email");
}
