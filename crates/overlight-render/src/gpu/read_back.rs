use std::{
    collections::VecDeque,
    sync::mpsc::{self, Receiver, TryRecvError},
};

use super::{Context, Held};

/// With this many unanswered, a frame asks nothing.
const MOST_PENDING: usize = 8;

/// Brings bytes back from the GPU without waiting for them. `T` says what they mean.
pub struct ReadBack<T> {
    pending: VecDeque<(Held<wgpu::Buffer>, Receiver<bool>, T)>,
    spare: Vec<Held<wgpu::Buffer>>,
}

impl<T> Default for ReadBack<T> {
    fn default() -> Self {
        Self { pending: VecDeque::new(), spare: Vec::new() }
    }
}

impl<T> ReadBack<T> {
    pub fn is_waiting(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn is_ready(&self) -> bool {
        self.pending.len() < MOST_PENDING
    }

    /// `fill` records the copies into a buffer of that many bytes.
    pub fn ask(
        &mut self,
        (context, encoder): (&mut Context, &mut wgpu::CommandEncoder),
        (bytes, meaning): (u64, T),
        fill: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) {
        self.spare.retain(|buffer| buffer.size() == bytes);
        let buffer =
            self.spare.pop().unwrap_or_else(|| context.buffer("read back", bytes, wgpu::BufferUsages::MAP_READ));
        fill(encoder, &buffer);
        let (sender, is_mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result.is_ok()));
        self.pending.push_back((buffer, is_mapped, meaning));
    }

    /// Reads the answers that have arrived, and returns the last.
    pub fn collect<A>(&mut self, mut read: impl FnMut(&[u8], T) -> A) -> Option<A> {
        let mut last = None;
        while let Some(answer) = self.pending.front().map(|(_, is_mapped, _)| is_mapped.try_recv())
            && answer != Err(TryRecvError::Empty)
            && let Some((buffer, _, meaning)) = self.pending.pop_front()
        {
            let Some(bytes) = (answer == Ok(true)).then(|| buffer.get_mapped_range(..).ok()).flatten() else {
                continue;
            };
            last = Some(read(&bytes, meaning));
            drop(bytes);
            buffer.unmap();
            self.spare.push(buffer);
        }
        last
    }
}
