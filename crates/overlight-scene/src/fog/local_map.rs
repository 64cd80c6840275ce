//! A picture of the whole level under the fog.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::InFog;
use crate::{
    Bounds, Camera, Carrier, Color, Framing, ImageId, LiveImage, Orbit, Rect, Scene, SceneError,
    canvas::{Paint, Path, Pen},
};

/// Makes a [`LiveImage`] a map of the scenery, unlit and with no actors, under the live fog of the scene's camera.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LocalMap {
    /// What it shows: picture space, or under a 3D camera the ground from straight above. By default all the level
    /// and all models that are scenery, or with neither all such sprites. The scenery is drawn anew when it changes.
    pub area: Option<Rect>,
    /// Scenery that keeps changing is drawn again only this often. Default 0.5.
    pub refresh_seconds: f32,
}

impl Default for LocalMap {
    fn default() -> Self {
        Self { area: None, refresh_seconds: 0.5 }
    }
}

impl LiveImage {
    /// A [`LocalMap`] of everything, to draw with the canvas at any size. [`Scene::on_map`] puts markers on it.
    pub fn local_map(width: u32, height: u32) -> Self {
        Self { map: Some(LocalMap::default()), ..Self::new(width, height) }
    }
}

/// Draws on a local map until the next [`Scene::advance`].
pub struct MapPen<'a> {
    scene: &'a mut Scene,
    image: ImageId,
    /// The way between the world and the map's texels, also for finding where a click on it leads.
    pub framing: Framing,
}

impl Scene {
    /// A pen for markers on a local map.
    pub fn on_map(&mut self, image: ImageId) -> Result<MapPen<'_>, SceneError> {
        let framing = self.camera_of_map(image)?.framing(self, self.size_of(image.into()).as_uvec2(), 1.0);
        Ok(MapPen { scene: self, image, framing })
    }

    /// Whether a sprite or a model shows, and is or rides on plain scenery. A local map holds only those, or its scale
    /// would give actors away.
    pub fn is_scenery(&self, thing: impl Into<Carrier>) -> bool {
        self.root_of(thing).is_some_and(|root| self.in_fog_of(root) == InFog::Auto)
    }

    /// The camera that a local map is seen through.
    pub fn camera_of_map(&self, image: ImageId) -> Result<Camera, SceneError> {
        let map = self.images.live.get(image).and_then(|image| image.map).ok_or(SceneError::NotAMap)?;
        let Camera { projection, orbit, team, .. } = self.camera;
        let flatten = |point: Vec3| if orbit.is_some() { point.truncate() } else { projection.project(point) };
        let models = Some(self.bounds_of_scenery()).filter(|it| !it.is_empty());
        let area = map.area.unwrap_or_else(|| {
            let corners_of = |area: Rect| {
                let corners = Some(area).filter(|area| !area.is_empty()).into_iter().flat_map(Rect::corners);
                corners.map(|corner| projection.unproject(corner))
            };
            let points = corners_of(self.level_frame()).chain(models.into_iter().flat_map(Bounds::corners));
            Some(Rect::around(points.map(flatten)))
                .filter(|area| !area.is_empty())
                .unwrap_or_else(|| Rect::around(corners_of(self.area_of_scenery(projection)).map(flatten)))
        });
        let area = if area.is_empty() { Rect::new(0.0, 0.0, 1.0, 1.0) } else { area };
        Ok(Camera {
            position: orbit.map_or(projection.unproject(area.center()), |_| {
                area.center().extend(models.map_or(0.0, |it| it.center().z))
            }),
            zoom: (self.size_of(image.into()) / area.size()).min_element(),
            orbit: orbit.map(|_| Orbit::orthographic(0.0, FRAC_PI_2)),
            projection,
            team,
            parallax: false,
            ..Camera::default()
        })
    }
}

impl MapPen<'_> {
    /// A pen whose origin is where a world point shows on the map, in the map's texels. What it draws always shows.
    pub fn at(&mut self, point: Vec3) -> Pen<'_> {
        let origin = self.framing.to_screen(point);
        self.pen().into_moved(origin)
    }

    /// A dot where a sprite or a model is, unless the fog hides that.
    pub fn marker(&mut self, thing: impl Into<Carrier>, radius: f32, color: Color) {
        self.pen().on(thing).circle(Vec2::ZERO, radius, Paint::from(color).border(1.0, Color::BLACK));
    }

    /// The outline of the ground that a view shows.
    pub fn frame(&mut self, view: &Framing, color: Color) {
        let (size, height) = (view.size.as_vec2(), if view.viewpoint.orbits { view.viewpoint.focus.z } else { 0.0 });
        // A corner that is above the horizon slides down the view until it is not.
        let on_ground = |corner: Vec2| {
            (0..=16_u8).find_map(|step| view.to_height(corner + Vec2::Y * size.y * f32::from(step) / 16.0, height))
        };
        let corners = Rect::at(Vec2::ZERO, size).corners().into_iter().filter_map(on_ground);
        let path = Path::through(corners.map(|corner| self.framing.to_screen(corner))).close();
        self.pen().stroke(&path, 1.0, color);
    }

    fn pen(&mut self) -> Pen<'_> {
        let Scene { images, typesetter, keeping, .. } = self.scene;
        Pen::new(&mut images.live[self.image].canvas, typesetter, crate::canvas::Surface::Screen, *keeping)
    }
}
