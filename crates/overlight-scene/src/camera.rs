use glam::{DVec2, UVec2, Vec2, Vec3, vec2};

use crate::{
    Bounds, Carrier, CutStyle, Cutaway, Framing, Orbit, Perspective, Projection, Rect, Scene, Team, Viewpoint,
};

/// What part of the world is shown, and how large.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The world point in the middle of the view, while the camera follows nobody.
    pub position: Vec3,
    /// Logical pixels a world unit. Default 1.
    pub zoom: f32,
    /// Default top-down; a level sets its own. Under a 3D camera it only says how flat art was painted.
    pub projection: Projection,
    /// Makes it a 3D camera, which has no `pixel_perfect`, `parallax` or `bounds`. Default none.
    pub orbit: Option<Orbit>,
    /// Rounds the zoom to a whole number of the display's pixels and snaps all art to those pixels. Every texel is
    /// then the same size, while scrolling still moves by single display pixels. Default false.
    pub pixel_perfect: bool,
    /// Whether layers scroll by their parallax factors. Default true.
    pub parallax: bool,
    /// The part of picture space that the view stays inside, such as [`Level::frame`](crate::Level::frame).
    pub bounds: Option<Rect>,
    /// Whom it follows.
    pub following: Option<Follow>,
    /// Whose fog of war it shows. Default team 0; none shows all, as to a spectator.
    pub team: Option<Team>,
    /// Whom it opens the scenery for. [`Self::cut_away`] adds one.
    pub cutaways: Vec<Cutaway>,
    /// How those openings look.
    pub cut_style: CutStyle,
}

/// How a [`Camera`] follows a sprite or a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Follow {
    /// Whom.
    pub subject: Carrier,
    /// From the subject to the middle of the view, in world units. Default 0.
    pub offset: Vec3,
    /// The seconds in which the camera closes half of its distance to the subject. Default 0: locked on.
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
            orbit: None,
            team: Some(Team(0)),
            cutaways: Vec::new(),
            cut_style: CutStyle::default(),
        }
    }
}

impl Camera {
    /// Keeps a sprite or a model in the middle of the view. It can be called once or on every frame.
    pub fn follow(&mut self, subject: impl Into<Carrier>) -> &mut Follow {
        let subject = subject.into();
        let follow = self.following.get_or_insert(Follow { subject, offset: Vec3::ZERO, lag_seconds: 0.0 });
        follow.subject = subject;
        follow
    }

    /// Makes it a 3D camera that shows all of a box in a view of `size` logical pixels, and stops following.
    pub fn show_all(&mut self, bounds: Bounds, orbit: Orbit, size: UVec2) {
        let Viewpoint { right, up, back, .. } = Viewpoint::new(Vec3::ZERO, self.projection, Some(orbit));
        let corners = bounds.corners().map(|corner| (corner - bounds.center()) * 1.05);
        let needed =
            |corner: &Vec3| (vec2(corner.dot(right), corner.dot(up)).abs() * 2.0 / size.as_vec2()).max_element();
        let perspective = orbit.perspective.map(|lens| {
            let focal_px = size.y as f32 / 2.0 / (lens.field_of_view / 2.0).tan();
            let distance =
                corners.iter().map(|corner| needed(corner) * focal_px + corner.dot(back)).fold(1e-6, f32::max);
            Perspective { distance, ..lens }
        });
        self.zoom = if perspective.is_some() { 1.0 } else { corners.iter().map(needed).fold(1e-9, f32::max).recip() };
        (self.position, self.following, self.orbit) = (bounds.center(), None, Some(Orbit { perspective, ..orbit }));
    }

    /// Where it looks from.
    pub fn viewpoint(&self, scene: &Scene) -> Viewpoint {
        let (subject, offset) = self.aim(scene);
        Viewpoint::new(subject + offset, self.projection, self.orbit)
    }

    /// What is in the middle of the view, and an offset from there.
    fn aim(&self, scene: &Scene) -> (Vec3, Vec3) {
        let locked = self.following.filter(|follow| follow.lag_seconds <= 0.0).and_then(|follow| {
            Some((scene.locate(follow.subject)?, follow.offset)).filter(|(position, _)| position.is_finite())
        });
        locked.unwrap_or((self.position, Vec3::ZERO))
    }

    /// Stops following, and puts a point of picture space in the top left corner of a view of `size` pixels at a
    /// display scale of 1.
    pub fn show_from(&mut self, corner: Vec2, size: UVec2) {
        self.following = None;
        self.position = self.projection.unproject(corner + (size / 2).as_vec2() / self.zoom);
    }

    /// Works out what the camera shows in `size` pixels, of which `scale_factor` make one logical pixel.
    pub fn framing(&self, scene: &Scene, size: UVec2, scale_factor: f32) -> Framing {
        let (projection, viewpoint) = (self.projection, self.viewpoint(scene));
        if let Some(orbit) = self.orbit {
            let lens =
                orbit.perspective.map(|lens| size.y as f32 / 2.0 / (lens.field_of_view / 2.0).tan() / lens.distance);
            let (zoom, corner_px) = (self.zoom * lens.unwrap_or(scale_factor), size.as_dvec2() / -2.0);
            return Framing {
                size,
                zoom,
                corner_px,
                projection,
                viewpoint,
                snaps: false,
                parallax: false,
                team: self.team,
            };
        }
        let zoom =
            if self.pixel_perfect { (self.zoom * scale_factor).round().max(1.0) } else { self.zoom * scale_factor };
        let (subject, offset) = self.aim(scene);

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
            projection,
            viewpoint,
            snaps: self.pixel_perfect,
            parallax: self.parallax,
            team: self.team,
        }
    }

    /// Moves towards whom it follows, and eases its cutaways. [`Scene::advance`] does so for the scene's own camera.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        if let Some(follow) = self.following
            && let Some(subject) = scene.locate(follow.subject).filter(|position| position.is_finite())
        {
            let left = if follow.lag_seconds > 0.0 { (-seconds / follow.lag_seconds).exp2() } else { 0.0 };
            self.position = (subject + follow.offset).lerp(self.position, left);
        }
        self.ease_cutaways(scene, seconds);
    }
}
