//! What no picture shows of the solver.

use bytemuck::Zeroable;
use glam::{IVec2, Mat2, UVec2, Vec2, Vec4, vec2};
use overlight_scene::noise;

use super::{FORMAT, FluidRecord, Inputs, Solver};
use crate::{
    Gpu,
    gpu::{Attachment, Context, GpuArray},
    ground::{StampKind, StampRecord, Stamps},
    light::GroundMap,
    pipelines::{Pipelines, Recorder},
};

const MAP: GroundMap = GroundMap { corner: Vec2::ZERO, texels_per_unit: 1.0, size: UVec2::splat(48) };

/// Takes steps in a tank with a slanted wall, and returns the divergence of each cell before the last projection and
/// after it. The stirring changes after every `steps_each`.
fn divergences(stirrings: u32, steps_each: u32, speed: f32) -> [Vec<f32>; 2] {
    let gpu = Gpu::new().unwrap();
    let (context, pipelines) = (&mut Context::new(&gpu.device), &mut Pipelines::new(&gpu.device));
    let (mut solver, mut stamps, mut maps) =
        (Solver::new(context, MAP.size), Stamps::new(context), <[Attachment; 2]>::default());
    let mut record = GpuArray::new(context, "fluid", wgpu::BufferUsages::UNIFORM);
    record.assign(&[FluidRecord::zeroed()]);
    let (walls, forces) = (
        &maps[0].view(context, "", MAP.size, wgpu::TextureFormat::R8Unorm, 1),
        &maps[1].view(context, "", MAP.size, FORMAT, 1),
    );
    let (blank, bodies, record) = (&context.blank_texture(), &context.blank_buffer(), record.buffer());
    let inputs = Inputs { record, walls, forces, supply: forces, water_map: blank, bodies };
    let stamp = |ends, radius, values| StampRecord::on(&MAP, Mat2::IDENTITY, ends, radius, values);
    let mut record_and_submit = |record: &mut dyn FnMut(&mut Recorder<'_>)| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        record(&mut Recorder { context, pipelines, encoder: &mut encoder });
        context.uploader.finish(&encoder);
        gpu.queue.submit([encoder.finish()]);
    };
    for stirring in 0..stirrings {
        record_and_submit(&mut |recorder| {
            let roll = |i: i32, k: u32| noise::hash(IVec2::new(i, stirring as i32), k) as f32 / u32::MAX as f32;
            let stirrers = (0..6).filter_map(|i| {
                let force = Vec2::from_angle(7.0 * roll(i, 0)) * speed;
                stamp([vec2(roll(i, 1), roll(i, 2)) * 32.0 + 8.0; 2], 5.0, Vec4::new(force.x, force.y, 0.0, 1.0))
            });
            stamps.clear();
            let lines = stamps.extend(recorder.context, stamp([vec2(10.0, 12.0), vec2(30.0, 24.0)], 1.5, Vec4::ONE));
            let stirrers = stamps.extend(recorder.context, stirrers);
            stamps.draw(recorder, (StampKind::Walls, lines), walls, blank);
            stamps.draw(recorder, (StampKind::Forces, stirrers), forces, blank);
            (0..steps_each).for_each(|_| solver.step(recorder, &inputs));
        });
    }
    // The rest of each row stays zero.
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(512), ..Default::default() };
    let buffer = &gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(512 * MAP.size.y / 2),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::COPY_SRC,
        mapped_at_creation: false,
    });
    [false, true].map(|is_after| {
        let (sender, receiver) = std::sync::mpsc::channel();
        record_and_submit(&mut |recorder| {
            if is_after {
                solver.measure(recorder, &inputs);
            }
            let (cells, copy) = (solver.cells.texture(), wgpu::TexelCopyBufferInfo { buffer, layout });
            recorder.encoder.copy_texture_to_buffer(cells.as_image_copy(), copy, cells.size());
        });
        wgpu::util::DownloadBuffer::read_buffer(&gpu.device, &gpu.queue, &buffer.slice(..), move |bytes| {
            sender.send(bytemuck::pod_collect_to_vec::<u8, f32>(&bytes.unwrap())).unwrap();
        });
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        receiver.recv().unwrap()
    })
}

fn norm(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

#[test]
fn projection_cuts_the_divergence_tenfold() {
    for (stirrings, steps_each) in [(1, 1), (7, 1), (3, 20)] {
        let [before, after] = divergences(stirrings, steps_each, 1.0).map(|cells| norm(&cells));

        assert!(before > 0.5 && after < before / 10.0, "{before} became {after}");
    }
}

#[test]
fn ten_thousand_violent_steps_give_no_nan() {
    let [before, after] = divergences(200, 50, 5_000.0).map(|cells| norm(&cells));
    assert!(before > 1.0 && after < before, "{before} became {after}");
}
