//! Shares jobs between the calling thread and a few others, which start when they are first needed.

use std::sync::{LazyLock, Mutex, PoisonError};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

const MOST_HELPERS: usize = 3;
/// This many jobs of some microseconds, such as tracing an eye or a light, make up for waking a thread.
pub const SHORT_JOBS: usize = 8;

/// Not rayon's global pool, where a frame would wait behind the game's own long jobs.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    // A helper that has to wait for a core holds the frame up, so half of them are left to the game and the driver.
    let spare = || Some(((std::thread::available_parallelism().ok()?.get() - 1) / 2).min(MOST_HELPERS));
    let count = std::env::var("OVERLIGHT_HELPER_THREADS").ok().and_then(|count| count.parse().ok()).or_else(spare)?;
    let builder = ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("overlight {index}"));
    (count > 0).then(|| builder.build().ok())?
});

/// Whether jobs would be shared at all.
pub fn has_helpers() -> bool {
    helpers().is_some()
}

fn helpers() -> Option<&'static ThreadPool> {
    // A thread of the game's own pool would take other jobs while it waits, which may ask for a lock that it holds.
    rayon_core::current_thread_index().is_none().then(|| HELPERS.as_ref())?
}

/// The outcomes of some jobs, in their order. Each thread has a scratch of its own, and is woken only if there are
/// `fewest_each` jobs for it.
pub fn map<Job: Send, Scratch: Default, Outcome: Send>(
    jobs: Vec<Job>,
    fewest_each: usize,
    work: impl Fn(&mut Scratch, Job) -> Outcome + Sync,
) -> Vec<Outcome> {
    let wanted = (jobs.len() / fewest_each).saturating_sub(1);
    let mut outcomes: Vec<_> = jobs.iter().map(|_| None).collect();
    let queue = Mutex::new(jobs.into_iter().zip(&mut outcomes));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let run = || {
        // A thread that gets no job makes no scratch, which may be costly.
        let mut scratch = None;
        for (job, outcome) in std::iter::from_fn(next) {
            *outcome = Some(work(scratch.get_or_insert_default(), job));
        }
    };
    match (wanted > 0).then(helpers).flatten() {
        Some(helpers) => helpers.in_place_scope(|scope| {
            (0..wanted.min(helpers.current_num_threads())).for_each(|_| scope.spawn(|_| run()));
            run();
        }),
        None => run(),
    }
    outcomes.into_iter().flatten().collect()
}
