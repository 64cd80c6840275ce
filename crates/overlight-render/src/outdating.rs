/// Tells when each entry of a table last stopped meaning what it had, so that just its users are encoded again.
#[derive(Default)]
pub struct Outdating {
    /// Rises with each such change.
    pub generation: u64,
    outdated_in: Vec<u64>,
}

impl Outdating {
    pub fn outdate(&mut self, index: u32) {
        self.generation += 1;
        self.outdated_in.resize(self.outdated_in.len().max(index as usize + 1), 0);
        self.outdated_in[index as usize] = self.generation;
    }

    #[inline]
    pub fn is_outdated(&self, index: u32, since: u64) -> bool {
        self.outdated_in.get(index as usize).is_some_and(|&generation| generation > since)
    }
}
