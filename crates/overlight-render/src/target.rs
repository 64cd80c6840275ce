use glam::{UVec2, Vec2};
use overlight_scene::{Camera, Rect};

use crate::{
    RenderError,
    pick::{Picker, Request},
};

/// Where a frame goes, and how.
///
/// An `Rgba8Unorm` or `Bgra8Unorm` view is drawn into directly. Any other format, a viewport or [`Self::over`] costs
/// one more pass.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Target<'a> {
    pub(crate) view: &'a wgpu::TextureView,
    pub(crate) format: wgpu::TextureFormat,
    pub(crate) viewport: Option<[UVec2; 2]>,
    pub(crate) camera: Option<&'a Camera>,
    pub(crate) scale_factor: f32,
    pub(crate) samples: Option<u32>,
    pub(crate) over: bool,
    pub(crate) id: u64,
    pub(crate) showing: Showing,
    picked: Option<Rect>,
}

/// What a [`Target`] shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Showing {
    /// The world, and over it what was drawn on the screen.
    #[default]
    All,
    /// The world alone, as one half of a split screen would.
    World,
    /// Only what was drawn on the screen, on a clear background.
    Screen,
}

impl<'a> Target<'a> {
    /// All of a view of a texture's first mip level, seen by the scene's camera. `format` is the view's.
    pub fn new(view: &'a wgpu::TextureView, format: wgpu::TextureFormat) -> Self {
        Self {
            view,
            format,
            viewport: None,
            camera: None,
            scale_factor: 1.0,
            samples: None,
            over: false,
            id: 0,
            showing: Showing::All,
            picked: None,
        }
    }

    /// Draws into a rectangle of pixels, and leaves the rest as it is.
    pub fn viewport(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { viewport: Some([UVec2::new(x, y), UVec2::new(width, height)]), ..self }
    }

    /// Uses another camera than the scene's.
    pub fn camera(self, camera: &'a Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// How many of the target's pixels make one logical pixel. Default 1.
    pub fn scale_factor(self, scale_factor: f32) -> Self {
        Self { scale_factor, ..self }
    }

    /// Multisampling: 1 or 4. By default, or with `None`, it is 1 under a 2D camera, and 4 under a 3D one if
    /// the scene's quality allows.
    pub fn samples(self, samples: impl Into<Option<u32>>) -> Self {
        Self { samples: samples.into(), ..self }
    }

    /// Blends the frame over what the target holds, rather than replacing it.
    pub fn over(self) -> Self {
        Self { over: true, ..self }
    }

    /// Shows only the world, or only what was drawn on the screen.
    pub fn showing(self, showing: Showing) -> Self {
        Self { showing, ..self }
    }

    /// Tells apart targets that one renderer draws in turn, such as two windows, so that each keeps its own caches.
    /// Viewports at different corners are told apart without it. It changes no picture.
    pub fn id(self, id: u64) -> Self {
        Self { id, ..self }
    }

    /// Asks what the frame shows at one of the texture's pixels. [`Renderer::picks`](crate::Renderer::picks) answers.
    pub fn pick(self, pixel: impl Into<Option<Vec2>>) -> Self {
        Self { picked: pixel.into().map(|pixel| Rect::at(pixel.floor(), Vec2::ONE)), ..self }
    }

    /// Asks the same of every pixel in an area, of at most 2,048 along each side.
    pub fn pick_area(self, pixels: Rect) -> Self {
        Self { picked: Some(pixels), ..self }
    }

    pub(crate) fn picks(&self) -> bool {
        self.picked.is_some()
    }

    /// One that needs the same pipelines, in another texture.
    pub(crate) fn stand_in(&self, view: &'a wgpu::TextureView) -> Self {
        let size = Self::new(view, self.format).area()[1];
        let (viewport, picked) = (self.viewport.map(|_| [UVec2::ZERO, size]), Rect::at(Vec2::ZERO, size.as_vec2()));
        Self {
            view,
            viewport,
            picked: self.picked.map(|_| picked),
            camera: None,
            id: u64::MAX,
            scale_factor: 1.0,
            ..*self
        }
    }

    /// `tile` is where in the whole picture the texture starts.
    pub(crate) fn request(&self, tile: UVec2) -> Option<Request> {
        let [corner, size] = self.area();
        let pixels = self.picked.filter(|area| !area.is_empty())?;
        let pixels = pixels.intersection(Rect::at((corner + tile).as_vec2(), size.as_vec2()));
        let (min, max) = (pixels.min.as_uvec2(), pixels.max.ceil().as_uvec2());
        let size = max.saturating_sub(min).min(UVec2::splat(Picker::MOST_PX));
        (!pixels.is_empty()).then(|| Request {
            corner: min - corner - tile,
            size,
            callers_corner: min,
            scale: 1.0,
            callers_size: size,
        })
    }

    pub(crate) fn check(&self, device: &wgpu::Device) -> Result<(), RenderError> {
        let format = self.format.guaranteed_format_features(device.features());
        let is_drawable = format.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT);
        match self.samples.unwrap_or(1) {
            1 | 4 if is_drawable && format.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE) => Ok(()),
            1 | 4 => Err(RenderError::BadFormat(self.format)),
            samples => Err(RenderError::BadSampleCount(samples)),
        }
    }

    /// The corner and size of the pixels to draw.
    pub(crate) fn area(&self) -> [UVec2; 2] {
        let whole = UVec2::new(self.view.texture().width(), self.view.texture().height());
        let [corner, size] = self.viewport.unwrap_or([UVec2::ZERO, whole]);
        [corner, size.min(whole.saturating_sub(corner))]
    }
}
