//! `--memory-limit`, which every command has.

use super::failure::Failure;
use crate::audit::memory::Memory;

#[derive(clap::Args)]
pub(super) struct Limit {
    /// The most memory for the record being read and for what is kept of earlier ones, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Memory::DEFAULT_LIMIT >> 20)]
    memory_limit: usize,
}

impl Limit {
    pub const fn bytes(&self) -> usize {
        self.memory_limit.saturating_mul(1 << 20)
    }

    pub const fn memory(&self) -> Memory {
        Memory::new(self.bytes())
    }
}

pub(super) fn reached() -> Failure {
    Failure::Because("the input was not done in full; raise --memory-limit".to_owned())
}
