//! `cargo xtask outputs`.

use std::fs;
use std::path::{Component, PathBuf};

use crate::corpus;
use crate::generator::{Generation, Generator, for_each};

/// Write each schema's code and messages into a folder, so that two commits can be compared with `diff -r`
#[derive(clap::Args)]
pub struct Arguments {
    /// Where to write. It must be empty or absent
    folder: PathBuf,
    /// Corpora [default: every schema in ../shared]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    generator: Generator,
}

pub fn run(Arguments { folder, paths, generator }: Arguments) -> crate::Outcome {
    if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(format!("{} is not empty", folder.display()).into());
    }
    let generated = for_each(&corpus::schemas(&paths)?, |project| {
        let Generation { code, messages } = generator.generate(project)?;
        let names = project.input.place.components().filter(|part| matches!(part, Component::Normal(_)));
        let stem = folder.join(names.collect::<PathBuf>());
        fs::create_dir_all(stem.parent().unwrap_or(&folder))?;
        let write = |extension: &str, text: &str| fs::write(format!("{}.{extension}", stem.display()), text);
        write("txt", &messages)?;
        code.as_deref().map(|code| write("rs", code)).transpose()?;
        Ok(code.is_some())
    })?;
    let refused = generated.iter().filter(|&&generated| !generated).count();
    println!("{}: {} schemas, of which {refused} were refused", folder.display(), generated.len());
    Ok(true)
}
