use glam::{DVec2, UVec2, Vec2, Vec3};

use crate::{Projection, Rect, Scene, SpriteId};

/// What part of the world is shown, and how large.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The world point in the middle of the view, while the camera follows nobody.
    pub position: Vec3,
    /// Logical pixels a world unit. Default 1.
    pub zoom: f32,
    /// Default top-down; a level sets its own.
    pub projection: Projection,
    /// Rounds the zoom to a whole number of the display's pixels and snaps all art to those pixels. Every texel is
    /// then the same size, while scrolling still moves by single display pixels. Default false.
    pub pixel_perfect: bool,
    /// Whether layers scroll by their parallax factors. Default true.
    pub parallax: bool,
    /// The part of picture space that the view stays inside, such as [`Level::frame`](crate::Level::frame).
    pub bounds: Option<Rect>,
    /// Whom it follows.
    pub following: Option<Follow>,
}

/// How a [`Camera`] follows a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follow {
    /// The sprite.
    pub sprite: SpriteId,
    /// From the sprite to the middle of the view, in world units. Default 0.
    pub offset: Vec3,
    /// The seconds in which the camera closes half of its distance to the sprite. Default 0: locked on.
    pub lag_seconds: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            zoom: 1.0,
            projection: Projection::TopDown,
            pixel_perfect: false,
            parallax: true,
            bounds: None,
            following: None,
        }
    }
}

impl Camera {
    /// Keeps a sprite in the middle of the view. It can be called once or on every frame.
    pub fn follow(&mut self, sprite: SpriteId) -> &mut Follow {
        let follow = self.following.get_or_insert(Follow { sprite, offset: Vec3::ZERO, lag_seconds: 0.0 });
        follow.sprite = sprite;
        follow
    }

    /// Stops following, and puts a point of picture space in the top left corner of a view of `size` pixels at a
    /// display scale of 1.
    pub fn show_from(&mut self, corner: Vec2, size: UVec2) {
        self.following = None;
        self.position = self.projection.unproject(corner + (size / 2).as_vec2() / self.zoom);
    }

    /// Works out what the camera shows in `size` pixels, of which `scale_factor` make one logical pixel.
    pub fn framing(&self, scene: &Scene, size: UVec2, scale_factor: f32) -> Framing {
        let zoom =
            if self.pixel_perfect { (self.zoom * scale_factor).round().max(1.0) } else { self.zoom * scale_factor };
        let locked = self.following.filter(|follow| follow.lag_seconds <= 0.0).and_then(|follow| {
            Some((scene.get(follow.sprite)?.position, follow.offset)).filter(|(position, _)| position.is_finite())
        });
        let (subject, offset) = locked.unwrap_or((self.position, Vec3::ZERO));

        // Whole pixels on the way, or in the end, as the shader has it: the subject then never shakes.
        let to_pixels = |world: Vec3| {
            let ground = self.projection.picture_from_ground().as_dmat2() * world.truncate().as_dvec2();
            let pixels = (ground - DVec2::Y * f64::from(world.z)) * f64::from(zoom);
            if self.pixel_perfect { (pixels + 0.5).floor() } else { pixels }
        };
        let mut corner_px = to_pixels(subject) + to_pixels(offset) - (size / 2).as_dvec2();
        if let Some(bounds) = self.bounds {
            let first = bounds.min.as_dvec2() * f64::from(zoom);
            let last = bounds.max.as_dvec2() * f64::from(zoom) - size.as_dvec2();
            let centered = ((first + last) / 2.0).floor();
            corner_px = DVec2::select(first.cmple(last), corner_px.max(first.ceil()).min(last.floor()), centered);
        }
        Framing {
            size,
            zoom,
            corner_px,
            projection: self.projection,
            snaps: self.pixel_perfect,
            parallax: self.parallax,
        }
    }

    /// Moves towards whom it follows. [`Scene::advance`] does so for the scene's own camera.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        let Some(follow) = self.following else { return };
        let Some(sprite) = scene.get(follow.sprite).filter(|sprite| sprite.position.is_finite()) else { return };
        let left = if follow.lag_seconds > 0.0 { (-seconds / follow.lag_seconds).exp2() } else { 0.0 };
        self.position = (sprite.position + follow.offset).lerp(self.position, left);
    }
}

/// A camera's view in a target of a given size: the way between world, picture space and pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// The target's size in pixels.
    pub size: UVec2,
    /// The target's pixels a world unit.
    pub zoom: f32,
    /// The view's top left corner in picture space, times the zoom.
    pub corner_px: DVec2,
    /// The camera's projection.
    pub projection: Projection,
    /// Whether art snaps to whole pixels.
    pub snaps: bool,
    /// Whether layers scroll by their parallax factors.
    pub parallax: bool,
}

impl Framing {
    /// The part of picture space in view.
    pub fn visible(&self) -> Rect {
        Rect::at((self.corner_px / f64::from(self.zoom)).as_vec2(), self.size.as_vec2() / self.zoom)
    }

    /// The pixel at which a world point shows.
    pub fn to_screen(&self, world: Vec3) -> Vec2 {
        (self.projection.project(world).as_dvec2() * f64::from(self.zoom) - self.corner_px).as_vec2()
    }

    /// The point of the ground that shows at a pixel.
    pub fn to_ground(&self, pixel: Vec2) -> Vec3 {
        self.projection.unproject(((self.corner_px + pixel.as_dvec2()) / f64::from(self.zoom)).as_vec2())
    }
}
