//! typify 0.8 with no help, as the peer for generated code and for the generator.

/// The source that typify gives for `schema`, with its builders.
pub fn generate(schema: &str) -> String {
    let mut space = typify::TypeSpace::new(typify::TypeSpaceSettings::default().with_struct_builder(true));
    space.add_root_schema(serde_json::from_str::<schemars::schema::RootSchema>(schema).unwrap()).unwrap();
    prettyplease::unparse(&syn::parse2(space.to_stream()).unwrap())
}
