//! How phrases lie inside one another.

use super::PhraseTable;

/// The longer frequent phrases that contain one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nesting {
    pub containers: u32,
    /// The sum of their frequencies, and the greatest.
    pub container_uses: u64,
    pub commonest_container: u32,
}

impl Nesting {
    pub(super) fn of_all(table: &PhraseTable) -> Vec<Nesting> {
        let mut all = vec![Nesting::default(); table.phrases.len()];
        for (container, parts) in table.phrases.iter().zip(table.map(|id| table.parts(id))) {
            let uses = container.frequency() - container.evidence.known_queries;
            for part in parts.into_iter().filter(|_| uses > 0) {
                let nesting = &mut all[part];
                nesting.containers += 1;
                nesting.container_uses += u64::from(uses);
                nesting.commonest_container = nesting.commonest_container.max(uses);
            }
        }
        all
    }

    /// The C-value, with log2(1 + words) as in He et al.'s program: their equation gives every single word 0.
    pub fn c_value(&self, words: usize, frequency: u32) -> f32 {
        let nested = self.container_uses as f64 / f64::from(self.containers.max(1));
        ((1.0 + words as f64).log2() * (f64::from(frequency) - nested)) as f32
    }
}
