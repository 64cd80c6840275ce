//! Pictures with no window.

use glam::{UVec2, Vec2, uvec2};
use overlight_scene::{Color, Framing, Image, Pick, Rect, Scene};

use crate::{Gpu, Picks, RenderError, Renderer, Stats, Target, post};

const TILE: u32 = 2048;
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws scenes into images, of any size.
pub struct Headless {
    gpu: Gpu,
    renderer: Renderer,
    /// Multisampling: 1 or 4. By default it is 1 under a 2D camera and 4 under a 3D one.
    pub samples: Option<u32>,
    /// How many of a picture's pixels make one logical pixel. Default 1.
    pub scale_factor: f32,
}

impl Headless {
    /// On a device of its own.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn new() -> Result<Self, RenderError> {
        Ok(Self::on(&Gpu::new()?))
    }

    /// On a device that is open already.
    pub fn on(gpu: &Gpu) -> Self {
        Self { renderer: Renderer::new(&gpu.device), gpu: gpu.clone(), samples: None, scale_factor: 1.0 }
    }

    /// What the scene's camera sees in a view of this size. A large one is drawn in tiles.
    pub fn picture(&mut self, scene: &Scene, width: u32, height: u32) -> Result<Image, RenderError> {
        const MOST_PIXELS: u64 = 1 << 30;

        let size = uvec2(width, height);
        if size.as_u64vec2().element_product() > MOST_PIXELS {
            return Err(RenderError::PictureTooLarge { size });
        }
        let mut picture = Image::filled(width, height, Color::CLEAR);
        if size.min_element() == 0 {
            return Ok(picture);
        }
        let framing = scene.camera.framing(scene, size, self.scale_factor);
        // Bloom, glass and outlines need what lies beyond a tile's edge.
        let reaches = [
            (scene.lighting.bloom.is_some(), post::BLOOM_REACH_PX),
            (scene.canvas().has_glass() || !scene.outlines().is_empty(), post::Blur::REACH_PX),
        ];
        let margin: u32 =
            reaches.iter().filter(|reach| reach.0 && size.max_element() > TILE).map(|reach| reach.1).sum();
        let (step, texture) = (TILE - 2 * margin, self.gpu.texture(size.min(UVec2::splat(TILE)), FORMAT));
        let view = texture.create_view(&Default::default());
        let target = self.target(&view);
        for corner in
            (0..height).step_by(step as usize).flat_map(|y| (0..width).step_by(step as usize).map(move |x| uvec2(x, y)))
        {
            let drawn_from = corner.saturating_sub(UVec2::splat(margin));
            self.submit(scene, &target, framing, drawn_from)?;
            let (tile, skipped) = (self.gpu.read(&texture)?, corner - drawn_from);
            picture.paste(
                &if skipped == UVec2::ZERO { tile } else { tile.cropped(skipped.x, skipped.y, step, step) },
                corner.x,
                corner.y,
            );
        }
        Ok(picture)
    }

    /// What an area of that picture shows. It waits for the answer.
    pub fn picks(&mut self, scene: &Scene, (width, height): (u32, u32), pixels: Rect) -> Result<Picks, RenderError> {
        let size = uvec2(width, height);
        let pixels =
            if pixels.is_empty() { Rect::NOTHING } else { pixels.intersection(Rect::at(Vec2::ZERO, size.as_vec2())) };
        if pixels.is_empty() {
            return Ok(Picks::default());
        }
        // As `picture` draws it, so that the two share what they remember.
        let corner = if size.max_element() > TILE { pixels.min.as_uvec2() } else { UVec2::ZERO };
        let view = self.gpu.texture(size.min(UVec2::splat(TILE)), FORMAT).create_view(&Default::default());
        let target = self.target(&view).pick_area(pixels);
        self.submit(scene, &target, scene.camera.framing(scene, size, self.scale_factor), corner)?;
        let waited = self.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        waited.map_err(|error| RenderError::DeviceLost(error.to_string()))?;
        // Another thread that polls the device may be the one to deliver it. A browser cannot wait.
        while cfg!(not(target_arch = "wasm32")) && self.renderer.awaits_picks() {
            std::thread::yield_now();
        }
        Ok(self.renderer.picks().cloned().unwrap_or_default())
    }

    /// What one pixel of that picture shows.
    pub fn pick(&mut self, scene: &Scene, size: (u32, u32), pixel: Vec2) -> Result<Option<Pick>, RenderError> {
        Ok(self.picks(scene, size, Rect::at(pixel.floor(), Vec2::ONE))?.nearest())
    }

    fn target<'a>(&self, view: &'a wgpu::TextureView) -> Target<'a> {
        Target::new(view, FORMAT).samples(self.samples).scale_factor(self.scale_factor)
    }

    fn submit(
        &mut self,
        scene: &Scene,
        target: &Target<'_>,
        framing: Framing,
        corner: UVec2,
    ) -> Result<(), RenderError> {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let drawn = self.renderer.draw_part(scene, &mut encoder, target, framing, corner);
        self.gpu.queue.submit([encoder.finish()]);
        drawn
    }

    /// What drawing the last picture, or its last tile, did.
    pub fn stats(&self) -> &Stats {
        self.renderer.stats()
    }
}
