//! The window's surface, and the renderer that draws into it.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use overlight_render::{Gpu, Renderer, Target, wgpu};
use overlight_scene::{
    Rect, Scene,
    glam::{UVec2, Vec2},
};

use super::{Frame, WindowError, game::Game, platform};
use crate::Result;

pub struct Surface {
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
    pub window: Arc<winit::window::Window>,
    format: wgpu::TextureFormat,
    /// The size and vsync that the surface was last configured with.
    configured: Option<(UVec2, bool)>,
    is_lost: Arc<AtomicBool>,
    is_warm: bool,
}

pub fn failed(cause: impl ToString) -> WindowError {
    WindowError::Failed(cause.to_string())
}

impl Surface {
    pub async fn open(window: Arc<winit::window::Window>) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let surface = instance.create_surface(window.clone());
        // With no driver the surface fails too, but the missing adapter is the message that helps.
        let gpu = Gpu::open(&instance, surface.as_ref().ok()).await?;
        let surface = surface.map_err(failed)?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let is_plain = |format: &&wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Rgba8Unorm | wgpu::TextureFormat::Bgra8Unorm)
        };
        let format = *formats
            .iter()
            .find(is_plain)
            .or(formats.first())
            .ok_or_else(|| failed("the adapter cannot show this window"))?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let flag = is_lost.clone();
        gpu.device.set_device_lost_callback(move |_, _| flag.store(true, Ordering::Relaxed));
        let flag = is_lost.clone();
        // What is made between the loss and the next device is invalid, which is no fault of the game's.
        gpu.device.on_uncaptured_error(Arc::new(move |error| assert!(flag.load(Ordering::Relaxed), "{error}")));
        Ok(Self {
            is_lost,
            renderer: Renderer::new(&gpu.device),
            instance,
            surface,
            gpu,
            window,
            format,
            configured: None,
            is_warm: false,
        })
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Ordering::Relaxed)
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from_array(self.window.inner_size().into())
    }

    /// Says whether a frame was shown, which it is not while the window is minimised or hidden.
    pub fn draw(&mut self, scene: &Scene, frame: &mut Frame, game: &mut (impl Game + ?Sized)) -> Result<bool> {
        let settings = &frame.window;
        let size = self.size().min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        if size.min_element() == 0 {
            return Ok(false);
        }
        if self.configured.replace((size, settings.vsync)) != Some((size, settings.vsync)) {
            let default = self
                .surface
                .get_default_config(&self.gpu.adapter, size.x, size.y)
                .ok_or_else(|| failed("the adapter cannot show this window"))?;
            let present_mode =
                if settings.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
            self.surface.configure(
                &self.gpu.device,
                &wgpu::SurfaceConfiguration { format: self.format, present_mode, ..default },
            );
        }

        use wgpu::CurrentSurfaceTexture::*;
        let current = self.surface.get_current_texture();
        if matches!(current, Suboptimal(_) | Outdated | Lost) {
            self.configured = None;
        }
        let texture = match current {
            Success(texture) | Suboptimal(texture) => texture,
            Timeout | Occluded | Outdated => return Ok(false),
            Lost => {
                self.surface = self.instance.create_surface(self.window.clone()).map_err(failed)?;
                return Ok(false);
            }
            Validation if self.is_lost() => return Ok(false),
            Validation => return Err(failed("its surface gives no texture").into()),
        };
        let view = texture.texture.create_view(&Default::default());
        let inside = Rect::at(Vec2::ZERO, size.as_vec2());
        let picked = frame.pointer.filter(|&pixel| settings.picks && inside.contains(pixel) && !game.has_pointer());
        self.renderer.time_passes(settings.times_passes.then_some(&self.gpu.queue));
        let target = Target::new(&view, self.format)
            .scale_factor(self.window.scale_factor() as f32)
            .samples(settings.samples)
            .pick(picked);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (own, mut drawn) = ((!std::mem::replace(&mut self.is_warm, true)).then_some(scene), Ok(()));
        for scene in own.into_iter().chain(&std::mem::take(&mut frame.to_warm_up)) {
            let target = target.pick(settings.picks.then_some(Vec2::ZERO));
            drawn = drawn.and(self.renderer.warm_up(scene, &mut encoder, &target));
        }
        let drawn = drawn.and(self.renderer.draw(scene, &mut encoder, &target));
        game.draw(&self.gpu, &mut encoder, (&view, size));
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue.present(texture);
        frame.hovered = picked.and_then(|_| self.renderer.picks()?.nearest());
        frame.stats.clone_from(self.renderer.stats());
        frame.error = drawn.clone().err();
        match drawn {
            Err(error) if self.renderer.stats().passes == 0 => return Err(error.into()),
            Err(error) if tracing::dispatcher::has_been_set() => tracing::error!("{error}"),
            Err(error) => platform::warn(&error.to_string()),
            Ok(()) => {}
        }
        Ok(true)
    }
}
