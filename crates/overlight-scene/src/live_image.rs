use crate::{
    Camera, Color, Image, ImageId, Region, Scene, SceneError,
    canvas::{Canvas, Pen, Surface},
    fog::LocalMap,
};

/// An image that is drawn anew before each frame: a mirror, a monitor, one half of a split screen.
///
/// Adding one gives an [`ImageId`] that works wherever any does, though it has no regions and no mipmaps. Where it
/// sees itself, it sees its last frame.
#[derive(Clone, Debug)]
pub struct LiveImage {
    pub(crate) size: glam::UVec2,
    /// What it shows of the scene, if anything.
    pub camera: Option<Camera>,
    /// Makes it a map of the level, in place of what a camera shows.
    pub map: Option<LocalMap>,
    /// Default clear.
    pub background: Color,
    /// Whether it is drawn. While it is not, it costs nothing and keeps what it shows, unless the renderer is new or
    /// has to pack its atlas again. Default true.
    pub active: bool,
    pub(crate) canvas: Canvas,
}

impl LiveImage {
    /// One that shows only what [`Scene::on_image`] draws.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: glam::uvec2(width, height),
            camera: None,
            map: None,
            background: Color::CLEAR,
            active: true,
            canvas: Canvas::default(),
        }
    }

    /// Sets [`Self::camera`].
    #[must_use]
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
    }

    /// What was drawn on it.
    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }
}

impl Scene {
    pub(crate) fn add_live_image(&mut self, image: LiveImage) -> ImageId {
        let id = self.images.regions.insert(Region::untrimmed(Image::filled(image.size.x, image.size.y, Color::CLEAR)));
        self.images.live.insert(id, image);
        id
    }

    /// Whether an image is a live one.
    pub fn is_live(&self, id: ImageId) -> bool {
        self.images.live.contains_key(id)
    }

    /// All live images.
    pub fn live_images(&self) -> impl Iterator<Item = (ImageId, &LiveImage)> {
        self.images.live.iter()
    }

    /// A live image, to change.
    pub fn live_image_mut(&mut self, id: ImageId) -> Result<&mut LiveImage, SceneError> {
        self.images.live.get_mut(id).ok_or(SceneError::NotLive)
    }

    /// A pen that draws on a live image, in its texels, over what its camera shows.
    pub fn on_image(&mut self, id: ImageId) -> Result<Pen<'_>, SceneError> {
        let image = self.images.live.get_mut(id).ok_or(SceneError::NotLive)?;
        Ok(Pen::new(&mut image.canvas, &mut self.typesetter, Surface::Screen, self.keeping))
    }

    pub(crate) fn advance_live_images(&mut self, seconds: f32) {
        let mut live = std::mem::take(&mut self.images.live);
        live.values_mut().flat_map(|image| &mut image.camera).for_each(|camera| camera.advance(self, seconds));
        self.images.live = live;
    }
}
