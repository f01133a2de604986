//! Lints that are switched off for a whole crate or module.

use quote::ToTokens;

use crate::source::Source;

pub fn blanket(sources: &[Source]) -> Vec<String> {
    let mut faults = Vec::new();
    for source in sources {
        let mut attributes: Vec<&syn::Attribute> = source.syntax.attrs.iter().collect();
        add_module_attributes(&source.syntax.items, &mut attributes);
        let texts = attributes.iter().filter(|attribute| !attribute.path().is_ident("doc"));
        let texts = texts.map(|attribute| attribute.meta.to_token_stream().to_string().replace(' ', ""));
        let allows = texts.filter(|text| text.contains("allow(") || text.contains("expect("));
        faults.extend(allows.map(|text| format!("{}: {text}", source.path)));
    }
    faults
}

fn add_module_attributes<'a>(items: &'a [syn::Item], attributes: &mut Vec<&'a syn::Attribute>) {
    for item in items {
        let syn::Item::Mod(module) = item else { continue };
        let items = module.content.as_ref().map_or(&[][..], |(_, items)| items);
        // A module that only includes another tool's output has none of the project's code.
        let is_included = items.iter().all(|item| matches!(item, syn::Item::Macro(_)))
            && module.to_token_stream().to_string().contains("OUT_DIR");
        if !is_included {
            attributes.extend(&module.attrs);
            add_module_attributes(items, attributes);
        }
    }
}

#[test]
fn an_allow_on_a_crate_or_a_module_is_found() {
    let text = r#"
        //! allow(this)
        #![cfg_attr(test, allow(a))]
        #[allow(b)] mod file;
        mod outer { mod inner { #![expect(c)] } }
        #[allow(d)] fn narrow() {}
        #[allow(e)] mod generated { include!(concat!(env!("OUT_DIR"), "/code.rs")); }
    "#;
    assert_eq!(
        blanket(&[Source::new("lib.rs", text)]),
        ["lib.rs: cfg_attr(test,allow(a))", "lib.rs: allow(b)", "lib.rs: expect(c)"]
    );
}
