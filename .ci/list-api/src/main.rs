//! Prints a line for each public item in the rustdoc JSON files that it is given.

fn main() -> Result<(), public_api::Error> {
    for file in std::env::args_os().skip(1) {
        let builder = public_api::Builder::from_rustdoc_json(file);
        let api = builder.omit_blanket_impls(true).include_function_parameter_names(false).build()?;
        api.items().for_each(|item| println!("{item}"));
    }
    Ok(())
}
