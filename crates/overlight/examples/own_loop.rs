//! overlight in a program that has its own winit window, wgpu device and loop. It needs none of the crate's features.

use std::{error::Error, sync::Arc, time::Instant};

use overlight::{Renderer, Target, prelude::*, wgpu};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowId},
};

mod pillars;

struct Graphics {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
}

impl Graphics {
    async fn open(event_loop: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let window = Arc::new(event_loop.create_window(Window::default_attributes().with_title("Own loop"))?);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone())?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await?;
        let (device, queue) = adapter.request_device(&Default::default()).await?;
        let (width, height) = window.inner_size().into();
        let config = surface.get_default_config(&adapter, width, height).ok_or("the adapter cannot show the window")?;
        surface.configure(&device, &config);
        Ok(Self { renderer: Renderer::new(&device), window, surface, config, device, queue })
    }

    fn draw(&mut self, scene: &Scene) {
        let wgpu::CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else {
            return self.surface.configure(&self.device, &self.config);
        };
        let view = frame.texture.create_view(&Default::default());
        let target = Target::new(&view, self.config.format).scale_factor(self.window.scale_factor() as f32);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        if let Err(error) = self.renderer.draw(scene, &mut encoder, &target) {
            eprintln!("{error}");
        }
        // The program's own passes can go here, into the same encoder.
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}

struct App {
    scene: Scene,
    hero: SpriteId,
    graphics: Option<Graphics>,
    last_frame: Instant,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match pollster::block_on(Graphics::open(event_loop)) {
            Ok(graphics) => self.graphics = Some(graphics),
            Err(error) => {
                eprintln!("{error}");
                event_loop.exit();
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.graphics = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(graphics), scene) = (&mut self.graphics, &mut self.scene) else { return };
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Resized(size) => {
                (graphics.config.width, graphics.config.height) = (size.width.max(1), size.height.max(1));
                graphics.surface.configure(&graphics.device, &graphics.config);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let size = uvec2(graphics.config.width, graphics.config.height);
                let framing = scene.camera.framing(scene, size, graphics.window.scale_factor() as f32);
                scene[self.hero].position = framing.to_ground(vec2(position.x as f32, position.y as f32));
            }
            WindowEvent::RedrawRequested => {
                scene.advance(std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64());
                graphics.draw(scene);
                graphics.window.request_redraw();
            }
            _ => {}
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (scene, hero, _) = pillars::scene();
    Ok(EventLoop::new()?.run_app(&mut App { scene, hero, graphics: None, last_frame: Instant::now() })?)
}
