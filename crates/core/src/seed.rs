//! Seeds, random draws and hashes that are the same on every platform and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// The SHA-256 of `text`, in hexadecimal.
pub fn digest(text: &str) -> String {
    let halves = Sha256::digest(text).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    halves.filter_map(|half| char::from_digit(half.into(), 16)).collect()
}

/// A source of independent seeds. Deriving one for each use keeps random state out of a meeting,
/// so a resumed meeting draws what an uninterrupted one would have.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for one `purpose` and `number`. The same inputs always give the same
    /// one.
    pub fn derive(self, purpose: &str, number: impl Into<u64>) -> Self {
        let hash = Sha256::new()
            .chain_update(self.0.to_le_bytes())
            .chain_update(number.into().to_le_bytes())
            .chain_update(purpose)
            .finalize();
        Self(hash.iter().take(8).fold(0, |seed, byte| seed << 8 | u64::from(*byte)))
    }

    /// The seed as a number below 2³¹, which every provider accepts.
    pub fn for_provider(self) -> u32 {
        (self.0 >> 33) as u32
    }

    /// A generator of random draws that starts from this seed.
    pub fn dice(self) -> Dice {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.0.to_le_bytes());
        Dice(ChaCha8Rng::from_seed(key))
    }
}

/// Random draws from a seed.
#[derive(Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// A number in `0..count`, or 0 if that is empty.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    /// A number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// One of `items`, each equally likely, or none if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// `items` in a random order.
    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}
