//! When particles are born. That follows from the time alone, so it is the same at any frame rate and in any view.

use overlight_scene::{Effect, Emitter, Swarm};

/// So many at a time, so often, between two of the scene's times.
#[derive(Clone, Copy)]
pub struct Births {
    pub batch: u32,
    pub period: f64,
    start: f64,
    end: f64,
}

impl Births {
    /// A swarm's steady births, and then each of its bursts.
    pub fn of(emitter: &Emitter, effect: &Effect, swarm: &Swarm) -> impl Iterator<Item = Self> {
        const NEVER_AGAIN: f64 = 1e12;
        let [start, end] = emitter.span();
        let end = end.min(start + effect.duration.map_or(f64::INFINITY, f64::from));
        let steady = Self { batch: (swarm.rate > 0.0).into(), period: f64::from(swarm.rate).recip(), start, end };
        let bursts = swarm.bursts.iter().map(move |burst| Self {
            batch: burst.count,
            period: burst.every.map_or(NEVER_AGAIN, f64::from),
            start: start + f64::from(burst.at),
            end,
        });
        [steady].into_iter().chain(bursts)
    }

    pub fn is_sound(&self) -> bool {
        self.batch > 0 && self.period > 1e-12 && self.period.is_finite() && self.start.is_finite()
    }

    /// How many batches have been born by a time.
    pub fn batches_by(&self, time: f64) -> u64 {
        // Sums of time steps fall a hair short of a birth as often as not.
        let since = time.min(self.end) - self.start + 1e-9;
        if since < 0.0 { 0 } else { ((since / self.period) as u64).saturating_add(1) }
    }

    /// How long ago the latest batch was born, unless none was.
    pub fn youngest_age(&self, now: f64) -> Option<f32> {
        Some((now - self.start - self.batches_by(now).checked_sub(1)? as f64 * self.period).max(0.0) as f32)
    }

    /// How many can be alive at once.
    pub fn capacity(&self, lifetime: f32) -> u64 {
        ((f64::from(lifetime) / self.period) as u64).saturating_add(1).saturating_mul(self.batch.into())
    }
}
