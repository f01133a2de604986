//! The generator as a build script has it, with no default features.
#![cfg(not(feature = "fallback"))]

use exactify::{Config, Formats};

#[test]
fn a_format_that_cannot_be_judged_names_the_feature() {
    for format in ["hostname", "idn-hostname", "idn-email"] {
        let config = Config::new().schema_text("a.json", format!(r#"{{"format": "{format}"}}"#));
        let message = config.generate().unwrap_err().to_string();
        assert!(message.contains("a.json:1:12") && message.contains("--features fallback"), "{message}");
        assert!(config.formats(Formats::Annotate).generate().is_ok());
    }
}
