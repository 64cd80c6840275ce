//! Times each pass on the GPU.

use super::{Context, Held, ReadBack};
use crate::PassTime;

const MOST_PASSES: u32 = 512;
const BYTES: u64 = 2 * MOST_PASSES as u64 * wgpu::QUERY_SIZE as u64;

pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: Held<wgpu::Buffer>,
    nanoseconds_a_tick: f32,
    /// Those of the frame in hand.
    labels: Vec<String>,
    answers: ReadBack<Vec<String>>,
    latest: Vec<PassTime>,
}

impl Stopwatch {
    pub fn new(context: &mut Context, nanoseconds_a_tick: f32) -> Self {
        let descriptor =
            wgpu::QuerySetDescriptor { label: Some("passes"), ty: wgpu::QueryType::Timestamp, count: 2 * MOST_PASSES };
        let (queries, usage) = (
            context.device.create_query_set(&descriptor),
            wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
        );
        let (labels, answers, latest) = Default::default();
        Self {
            queries,
            resolved: context.buffer("timestamps", BYTES, usage),
            nanoseconds_a_tick,
            labels,
            answers,
            latest,
        }
    }

    /// The queries for a pass, and the first of its two.
    pub fn next(&mut self, label: &str) -> Option<(&wgpu::QuerySet, u32)> {
        let index = Some(self.labels.len() as u32).filter(|&index| index < MOST_PASSES)?;
        self.labels.push(label.into());
        Some((&self.queries, 2 * index))
    }

    /// Asks for this frame's times, and returns the latest that have come. Passes of one name count together.
    pub fn finish(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> Vec<PassTime> {
        let arrived = self.answers.collect(|bytes, labels| {
            let mut times = Vec::<PassTime>::new();
            for (name, ticks) in labels.into_iter().zip(bytes.as_chunks().0.as_chunks::<2>().0) {
                let [start, end] = ticks.map(u64::from_le_bytes);
                let milliseconds = end.saturating_sub(start) as f32 * self.nanoseconds_a_tick / 1e6;
                match times.iter_mut().find(|known| known.name == name) {
                    Some(known) => known.milliseconds += milliseconds,
                    None => times.push(PassTime { name, milliseconds }),
                }
            }
            times
        });
        self.latest = arrived.unwrap_or(std::mem::take(&mut self.latest));
        let labels = std::mem::take(&mut self.labels);
        if self.answers.is_ready() && !labels.is_empty() {
            encoder.resolve_query_set(&self.queries, 0..2 * labels.len() as u32, &self.resolved, 0);
            let copy = |encoder: &mut wgpu::CommandEncoder, to: &wgpu::Buffer| {
                encoder.copy_buffer_to_buffer(&self.resolved, 0, to, 0, BYTES)
            };
            self.answers.ask((context, encoder), (BYTES, labels), copy);
        }
        self.latest.clone()
    }
}
