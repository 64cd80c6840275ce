use std::ops::Range;

use glam::UVec2;

use super::Context;
use crate::{Batch, BatchEnd, Stats};

/// A render pass that sets state only when it changes, and counts.
pub struct Pass {
    raw: wgpu::RenderPass<'static>,
    pipeline: Option<wgpu::RenderPipeline>,
    groups: [Option<wgpu::BindGroup>; 4],
    indices: Option<wgpu::Buffer>,
    vertices: Option<wgpu::Buffer>,
    /// The corner and size of the scissor rectangle.
    scissor: [UVec2; 2],
    size: UVec2,
    state_changes: u32,
    batches: Vec<Batch>,
}

fn replaces<T: Clone + PartialEq>(current: &mut Option<T>, wanted: &T, changes: &mut u32) -> bool {
    let differs = current.as_ref() != Some(wanted);
    if differs {
        *current = Some(wanted.clone());
        *changes += 1;
    }
    differs
}

impl Pass {
    pub fn begin(
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        size: UVec2,
        descriptor: &wgpu::RenderPassDescriptor<'_>,
    ) -> Self {
        let queries = context.stopwatch.as_mut().and_then(|watch| watch.next(descriptor.label?));
        let timestamp_writes = queries.map(|(query_set, first)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        });
        Self {
            raw: encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { timestamp_writes, ..descriptor.clone() })
                .forget_lifetime(),
            pipeline: None,
            groups: Default::default(),
            indices: None,
            vertices: None,
            scissor: [UVec2::ZERO, size],
            size,
            state_changes: 0,
            batches: Vec::new(),
        }
    }

    /// A pass with one attachment, which is cleared unless it `keeps` what it holds.
    pub fn onto(
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        view: &wgpu::TextureView,
        keeps: bool,
    ) -> Self {
        Self::with(context, encoder, label, [Some(view), None], keeps)
    }

    /// The same with depth alone.
    pub fn onto_depth(
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        view: &wgpu::TextureView,
        keeps: bool,
    ) -> Self {
        Self::with(context, encoder, label, [None, Some(view)], keeps)
    }

    /// A pass with colour and depth, which are cleared.
    pub fn onto_both(
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        color: &wgpu::TextureView,
        depth: &wgpu::TextureView,
    ) -> Self {
        Self::with(context, encoder, label, [Some(color), Some(depth)], false)
    }

    fn with(
        context: &mut Context,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        [color, depth]: [Option<&wgpu::TextureView>; 2],
        keeps: bool,
    ) -> Self {
        fn operations<V: Default>(keeps: bool) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: if keeps { wgpu::LoadOp::Load } else { Default::default() },
                store: wgpu::StoreOp::Store,
            }
        }
        let size =
            color.or(depth).map_or(UVec2::ZERO, |view| UVec2::new(view.texture().width(), view.texture().height()));
        let color = color.map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: operations(keeps),
            })
        });
        let depth_stencil_attachment = depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(operations(keeps)),
            stencil_ops: None,
        });
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: color.as_slice(),
            depth_stencil_attachment,
            ..Default::default()
        };
        Self::begin(context, encoder, size, &descriptor)
    }

    /// For state that is set once.
    pub fn raw(&mut self) -> &mut wgpu::RenderPass<'static> {
        self.state_changes += 1;
        &mut self.raw
    }

    pub fn pipeline(&mut self, pipeline: &wgpu::RenderPipeline) {
        if replaces(&mut self.pipeline, pipeline, &mut self.state_changes) {
            self.raw.set_pipeline(pipeline);
        }
    }

    pub fn group(&mut self, index: usize, group: &wgpu::BindGroup) {
        if replaces(&mut self.groups[index], group, &mut self.state_changes) {
            self.raw.set_bind_group(index as u32, group, &[]);
        }
    }

    /// `None` is the whole target.
    pub fn scissor(&mut self, area: Option<[UVec2; 2]>) {
        let area @ [corner, size] = area.unwrap_or([UVec2::ZERO, self.size]);
        if std::mem::replace(&mut self.scissor, area) != area {
            self.raw().set_scissor_rect(corner.x, corner.y, size.x, size.y);
        }
    }

    pub fn viewport(&mut self, [corner, size]: [UVec2; 2]) {
        self.raw().set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
    }

    pub fn indices(&mut self, buffer: &wgpu::Buffer) {
        if replaces(&mut self.indices, buffer, &mut self.state_changes) {
            self.raw.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
        }
    }

    pub fn vertices(&mut self, buffer: &wgpu::Buffer) {
        if replaces(&mut self.vertices, buffer, &mut self.state_changes) {
            self.raw.set_vertex_buffer(0, buffer.slice(..));
        }
    }

    pub fn draw_indexed(
        &mut self,
        step: &'static str,
        indices: Range<u32>,
        base_vertex: i32,
        instances: Range<u32>,
        ended_by: BatchEnd,
    ) {
        let vertices = (indices.len() as u32).saturating_mul(instances.len() as u32);
        self.batches.push(Batch { step, vertices, ended_by });
        self.raw.draw_indexed(indices, base_vertex, instances);
    }

    pub fn draw_counted(&mut self, step: &'static str, counts: &wgpu::Buffer, offset: u64, ended_by: BatchEnd) {
        self.batches.push(Batch { step, vertices: 0, ended_by });
        self.raw.draw_indexed_indirect(counts, offset);
    }

    /// Draws vertices that need no buffer.
    pub fn draw(&mut self, step: &'static str, vertices: u32) {
        self.draw_range(step, 0..vertices);
    }

    pub fn draw_range(&mut self, step: &'static str, vertices: Range<u32>) {
        if !vertices.is_empty() {
            self.batches.push(Batch { step, vertices: vertices.len() as u32, ended_by: BatchEnd::EndOfStep });
            self.raw.draw(vertices, 0..1);
        }
    }

    pub fn end(self, stats: &mut Stats) {
        stats.passes += 1;
        stats.draws += self.batches.len() as u32;
        stats.state_changes += self.state_changes;
        stats.batches.extend(self.batches);
    }
}
