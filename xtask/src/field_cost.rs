//! `cargo xtask field-cost`.

use std::path::PathBuf;

use crate::generator::{Generator, for_each};
use crate::{Result, corpus};

/// Print how many lines and bytes of code a field costs, without comments, blank lines and indentation
#[derive(clap::Args)]
pub struct Arguments {
    /// Corpora [default: ../shared/schemastore and ../shared/cases/wild.json]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    generator: Generator,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
struct Cost {
    fields: usize,
    lines: usize,
    /// With one byte for each line's end.
    bytes: usize,
}

pub fn run(Arguments { mut paths, generator }: Arguments) -> crate::Outcome {
    if paths.is_empty() {
        paths.extend(["schemastore", "cases/wild.json"].map(|place| crate::root().join(corpus::SHARED).join(place)));
    }
    let (mut total, mut all_generated) = (Cost::default(), true);
    for path in &paths {
        let costs = for_each(&corpus::schemas(std::slice::from_ref(path))?, |project| {
            let generation = generator.generate(project)?;
            if generation.code.is_none() {
                println!("not generated: {}\n{}", project.input.place.display(), generation.messages);
            }
            generation.code.as_deref().map(Cost::of).transpose()
        })?;
        all_generated &= costs.iter().all(Option::is_some);
        let cost = costs.iter().flatten().copied().fold(Cost::default(), Cost::plus);
        println!("{}, {} schemas: {cost}", path.display(), costs.len());
        total = total.plus(cost);
    }
    println!("in all: {total}");
    Ok(all_generated)
}

impl Cost {
    fn of(code: &str) -> Result<Self> {
        let lines = || code.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
        let bytes = lines().map(|line| line.len() + 1).sum();
        Ok(Self { fields: public_fields(&syn::parse_file(code)?.items), lines: lines().count(), bytes })
    }

    fn plus(self, other: Self) -> Self {
        Self { fields: self.fields + other.fields, lines: self.lines + other.lines, bytes: self.bytes + other.bytes }
    }
}

/// A builder's fields are private, and so are not counted.
fn public_fields(items: &[syn::Item]) -> usize {
    let each = items.iter().map(|item| match item {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => public_fields(items),
        syn::Item::Struct(item) => {
            item.fields.iter().filter(|field| matches!(field.vis, syn::Visibility::Public(_))).count()
        }
        _ => 0,
    });
    each.sum()
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { fields, lines, bytes } = *self;
        let [each_lines, each_bytes] = [lines, bytes].map(|count| count as f64 / fields as f64);
        write!(
            f,
            "{each_lines:.1} lines and {each_bytes:.0} bytes a field ({fields} fields, {lines} lines, {bytes} bytes)"
        )
    }
}

#[test]
fn only_code_and_public_fields_are_counted() {
    let code = "// Top.\nmod m {\n\n    /// Doc.\n    pub struct A {\n        pub a: u8,\n        b: u8,\n    }\n}\n";
    let bytes = "mod m {\npub struct A {\npub a: u8,\nb: u8,\n}\n}\n".len();
    assert_eq!(Cost::of(code).unwrap(), Cost { fields: 1, lines: 6, bytes });
}
