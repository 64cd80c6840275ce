//! egui over the window.

use overlight_render::{Gpu, wgpu};
use overlight_scene::{Scene, glam::UVec2};
use winit::event::WindowEvent;

use super::{Frame, game::Game};

pub struct WithUi<U> {
    update: U,
    context: egui::Context,
    input: Option<egui_winit::State>,
    /// With the device that it is for.
    painter: Option<(egui_wgpu::Renderer, wgpu::Device)>,
    shapes: Vec<egui::ClippedPrimitive>,
    textures: egui::TexturesDelta,
}

impl<U> WithUi<U> {
    pub fn new(update: U) -> Self {
        let (context, shapes, textures) = Default::default();
        Self { update, context, input: None, painter: None, shapes, textures }
    }

    fn input(&mut self, window: &winit::window::Window) -> &mut egui_winit::State {
        let scale = Some(window.scale_factor() as f32);
        self.input.get_or_insert_with(|| {
            egui_winit::State::new(self.context.clone(), egui::ViewportId::ROOT, window, scale, None, None)
        })
    }
}

impl<U> Drop for WithUi<U> {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

impl<U: FnMut(&mut Scene, &mut Frame, &mut egui::Ui)> Game for WithUi<U> {
    fn update(&mut self, scene: &mut Scene, frame: &mut Frame, window: &winit::window::Window) {
        let input = self.input(window).take_egui_input(window);
        // A second pass would run the game twice.
        self.context.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
        let output = self.context.run_ui(input, |ui| (self.update)(scene, frame, ui));
        self.input(window).handle_platform_output(window, output.platform_output);
        self.shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
        self.textures.append(output.textures_delta);
    }

    fn takes(&mut self, window: &winit::window::Window, event: &WindowEvent) -> bool {
        // A release must reach the game, which may have had the press.
        let is_release = match event {
            WindowEvent::KeyboardInput { event, .. } => !event.state.is_pressed(),
            WindowEvent::MouseInput { state, .. } => !state.is_pressed(),
            _ => false,
        };
        self.input(window).on_window_event(window, event).consumed && !is_release
    }

    fn has_pointer(&self) -> bool {
        self.context.is_pointer_over_egui()
    }

    fn draw(
        &mut self,
        Gpu { device, queue, .. }: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        (view, size): (&wgpu::TextureView, UVec2),
    ) {
        if self.painter.take_if(|(_, own)| own != device).is_some() {
            // Its textures went with the old device, and only a new context sends them again.
            (self.context, self.input, self.shapes) = Default::default();
            return self.textures.clear();
        }
        let format = view.texture().format();
        let (painter, _) = self
            .painter
            .get_or_insert_with(|| (egui_wgpu::Renderer::new(device, format, Default::default()), device.clone()));
        for (id, deltas) in self.textures.set.drain() {
            deltas.iter().for_each(|delta| painter.update_texture(device, queue, id, delta));
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size.into(),
            pixels_per_point: self.context.pixels_per_point(),
        };
        queue.submit(painter.update_buffers(device, queue, encoder, &self.shapes, &screen));
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("egui"),
            color_attachments,
            ..Default::default()
        });
        painter.render(&mut pass.forget_lifetime(), &self.shapes, &screen);
        self.textures.free.drain().for_each(|id| painter.free_texture(&id));
    }
}
