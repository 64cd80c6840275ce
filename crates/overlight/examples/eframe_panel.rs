//! overlight in one panel of an eframe program, on eframe's device.

use eframe::{egui, egui_wgpu::RenderState};
use overlight::{Renderer, Target, prelude::*, wgpu};

mod pillars;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

struct Editor {
    scene: Scene,
    hero: SpriteId,
    torch: LightId,
    gpu: RenderState,
    renderer: Renderer,
    picture: Option<(wgpu::TextureView, egui::TextureId)>,
}

impl Editor {
    /// Draws the scene into a texture that egui knows.
    fn draw(&mut self, size: UVec2, scale_factor: f32) -> egui::TextureId {
        let (RenderState { device, queue, .. }, mut egui) = (&self.gpu, self.gpu.renderer.write());
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        if let Some((_, outgrown)) = self.picture.take_if(|(view, _)| view.texture().size() != extent) {
            egui.free_texture(&outgrown);
        }
        let (view, id) = self.picture.get_or_insert_with(|| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("scene"),
                size: extent,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: FORMAT,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            });
            let view = texture.create_view(&Default::default());
            (view.clone(), egui.register_native_texture(device, &view, wgpu::FilterMode::Nearest))
        });
        let (mut encoder, target) = (device.create_command_encoder(&Default::default()), Target::new(view, FORMAT));
        if let Err(error) = self.renderer.draw(&self.scene, &mut encoder, &target.scale_factor(scale_factor)) {
            eprintln!("{error}");
        }
        queue.submit([encoder.finish()]);
        *id
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.scene.advance(ui.input(|input| input.stable_dt));
        egui::Panel::left("settings").show(ui, |ui| {
            let torch = &mut self.scene[self.torch];
            ui.add(egui::Slider::new(&mut torch.radius, 20.0..=300.0).text("Radius"));
            ui.add(egui::Slider::new(&mut torch.softness, 0.0..=12.0).text("Softness"));
            ui.label(format!("{} draws", self.renderer.stats().draws));
        });
        egui::CentralPanel::default().show(ui, |ui| {
            let (area, scale_factor) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
            let in_pixels = |points: egui::Vec2| vec2(points.x, points.y) * scale_factor;
            let size = in_pixels(area.size()).as_uvec2().max(UVec2::ONE);
            if let Some(pointer) = ui.pointer_hover_pos().filter(|&pointer| area.contains(pointer)) {
                let framing = self.scene.camera.framing(&self.scene, size, scale_factor);
                self.scene[self.hero].position = framing.to_ground(in_pixels(pointer - area.min));
            }
            ui.image((self.draw(size, scale_factor), area.size()));
        });
        ui.request_repaint();
    }
}

fn main() -> eframe::Result {
    let create: eframe::AppCreator<'_> = Box::new(|context| {
        let gpu = context.wgpu_render_state.clone().ok_or("eframe does not draw with wgpu")?;
        let (scene, hero, torch) = pillars::scene();
        Ok(Box::new(Editor { scene, hero, torch, renderer: Renderer::new(&gpu.device), gpu, picture: None }))
    });
    eframe::run_native("A panel", eframe::NativeOptions::default(), create)
}
