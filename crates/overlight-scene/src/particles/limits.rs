//! Checks an effect's numbers while it is read, so that an error has its place in the file.

use serde::{Deserialize, Deserializer, de::Error};

use super::Effect;

pub trait Numbers {
    fn all(&self, holds: fn(f32) -> bool) -> bool;
}

impl Numbers for f32 {
    fn all(&self, holds: fn(f32) -> bool) -> bool {
        holds(*self)
    }
}

impl<const N: usize> Numbers for [f32; N] {
    fn all(&self, holds: fn(f32) -> bool) -> bool {
        self.iter().copied().all(holds)
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn all(&self, holds: fn(f32) -> bool) -> bool {
        self.as_ref().is_none_or(|numbers| numbers.all(holds))
    }
}

fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    holds: impl Fn(&T) -> bool,
    wanted: &str,
) -> Result<T, D::Error> {
    Some(T::deserialize(from)?).filter(holds).ok_or_else(|| D::Error::custom(wanted))
}

pub fn finite<'de, D: Deserializer<'de>, T: Deserialize<'de> + Numbers>(from: D) -> Result<T, D::Error> {
    checked(from, |numbers: &T| numbers.all(f32::is_finite), "it must be finite")
}

pub fn not_negative<'de, D: Deserializer<'de>, T: Deserialize<'de> + Numbers>(from: D) -> Result<T, D::Error> {
    checked(
        from,
        |numbers: &T| numbers.all(|number| number >= 0.0 && number.is_finite()),
        "it must be finite, and not negative",
    )
}

pub fn positive<'de, D: Deserializer<'de>, T: Deserialize<'de> + Numbers>(from: D) -> Result<T, D::Error> {
    checked(
        from,
        |numbers: &T| numbers.all(|number| number > 0.0 && number.is_finite()),
        "it must be finite, and above 0",
    )
}

pub fn share<'de, D: Deserializer<'de>, T: Deserialize<'de> + Numbers>(from: D) -> Result<T, D::Error> {
    checked(from, |numbers: &T| numbers.all(|number| (0.0..=1.0).contains(&number)), "it must be from 0 to 1")
}

pub fn curve<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<(f32, T)>, D::Error> {
    let is_sound = |keys: &Vec<(f32, T)>| {
        !keys.is_empty() && keys.is_sorted_by(|a, b| a.0 <= b.0) && keys.iter().all(|key| (0.0..=1.0).contains(&key.0))
    };
    checked(from, is_sound, "it needs at least one key, and their times must rise from 0 to 1")
}

pub fn version<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let wanted = format!("this overlight knows versions up to {}; update it", Effect::VERSION);
    checked(from, |version| *version <= Effect::VERSION, &wanted)
}
