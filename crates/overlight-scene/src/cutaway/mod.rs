//! Round openings in whatever hides a subject from a camera.

mod obstacles;

use glam::{Vec2, Vec3, vec2};

use crate::{Camera, Carrier, Color, ModelId, Projection, Rect, Scene, Solid, Viewpoint};

/// Opens the scenery between a camera and one subject, while any is in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cutaway {
    /// Whom it shows.
    pub subject: Carrier,
    /// The radius in world units for an obstacle that touches the subject, and for one 4 times its size away or more.
    /// By default 1.1 and 2.2 times the subject's size.
    pub radii: Option<[f32; 2]>,
    /// The seconds in which the radius gets half of the way to where it should be. Default 0.05.
    pub lag_seconds: f32,
    /// None until it has been eased once, and it is as if settled.
    radius: Option<f32>,
}

/// How a camera's cutaways look.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct CutStyle {
    /// The colour of the rim, and of the lines that stay of what was cut. Default pale grey; none for no lines.
    pub outline: Option<Color>,
    /// The colour of a solid's inside. Default dark slate.
    pub cap: Color,
    /// The share of the radius, from the rim inwards, over which the scenery dissolves. Default 0: a clean edge.
    pub dither: f32,
}

impl Default for CutStyle {
    fn default() -> Self {
        Self { outline: Some(Color::hex(0xe4e0d8)), cap: Color::hex(0x2c2a36), dither: 0.0 }
    }
}

/// The upright cylinder that a subject fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Build {
    /// The middle of its underside.
    pub feet: Vec3,
    /// Its radius.
    pub girth: f32,
    /// Its height. A card's counts as it looks.
    pub height: f32,
    /// Whether it is a sprite, which has width but no depth.
    pub is_card: bool,
}

impl Build {
    pub(crate) fn of(scene: &Scene, subject: Carrier, projection: Projection) -> Option<Self> {
        scene.root_of(subject)?;
        let build = match subject {
            Carrier::Sprite(id) => {
                let bodies = scene[id].art(scene, projection).map(|art| {
                    let image = scene.image_or_checkerboard(scene.image_of(art.look, 0.0));
                    image.outline().bounds().transformed(art.picture_from_texel)
                });
                let body = bodies.fold(Rect::NOTHING, Rect::union);
                let girth = body.max.x.max(-body.min.x);
                Self { feet: scene[id].position, girth, height: (-body.min.y).max(body.max.y), is_card: true }
            }
            Carrier::Model(id) | Carrier::Bone(id, _) => {
                let (own, transform) = (scene.bounds_of(scene[id].solid), scene.placing_of(id)?.transform);
                let bounds = own.transformed(&transform);
                let (middle, girth) = match tips_of(scene, id) {
                    Some(tips) => {
                        let reaches = tips.iter().map(|tip| tip.truncate().distance(bounds.center().truncate()));
                        (bounds.center(), reaches.fold(0.0, f32::max))
                    }
                    // The narrower side leaves out arms that are spread at rest.
                    None => {
                        let widths = vec2(transform.x_axis.length(), transform.y_axis.length()) * own.size().truncate();
                        (transform.translation.into(), widths.min_element() / 2.0)
                    }
                };
                Self { feet: middle.with_z(bounds.min.z), girth, height: bounds.size().z, is_card: false }
            }
        };
        (build.feet.is_finite() && build.size().is_finite() && build.size() > 0.0).then_some(build)
    }

    /// The greater of its height and its width.
    pub fn size(&self) -> f32 {
        self.height.max(2.0 * self.girth)
    }

    /// A point of it. `across` is to the right and to the front from -1 to 1, and `up` from 0 to 1.
    pub fn point(&self, viewpoint: &Viewpoint, across: Vec2, up: f32) -> Vec3 {
        if !self.is_card {
            let aside = viewpoint.right.normalize() * across.x + viewpoint.front.extend(0.0) * across.y;
            return self.feet + aside * self.girth + Vec3::Z * up * self.height;
        }
        let shown = self.feet + viewpoint.right * across.x * self.girth + viewpoint.up * up * self.height;
        let way = viewpoint.way_from(shown).0;
        shown + way * (viewpoint.card_lean() * up * self.height / way.dot(viewpoint.back))
    }
}

/// The outermost points of a model in the world, unless bones may move them.
fn tips_of(scene: &Scene, model: ModelId) -> Option<Vec<Vec3>> {
    let tips = match scene[model].solid {
        Solid::Mesh(mesh) => scene[mesh].rig().is_none().then(|| scene[mesh].tips().to_vec())?,
        Solid::Voxels(voxels) => scene[voxels].bounds().lattice().collect(),
    };
    let transform = scene.transform_of(model)?;
    Some(tips.into_iter().map(|tip| transform.transform_point3(tip)).collect())
}

/// A cutaway that is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Opening {
    /// Whom it shows.
    pub subject: Carrier,
    /// The room that the subject takes.
    pub build: Build,
    /// In world units, at the subject.
    pub radius: f32,
}

impl Cutaway {
    /// With the default radii and easing.
    pub fn on(subject: impl Into<Carrier>) -> Self {
        Self { subject: subject.into(), radii: None, lag_seconds: 0.05, radius: None }
    }

    /// The radius that it would settle at.
    fn wanted_radius(&self, scene: &Scene, camera: &Camera, build: &Build) -> f32 {
        let [least, most] = self.radii.unwrap_or([1.1 * build.size(), 2.2 * build.size()]);
        obstacles::distance(scene, self.subject, build, camera)
            .map_or(0.0, |distance| (least + (most - least) * (distance / (4.0 * build.size())).min(1.0)).max(0.0))
    }
}

impl Camera {
    /// Opens what hides a sprite or a model from this camera. It can be called once or on every frame.
    pub fn cut_away(&mut self, subject: impl Into<Carrier>) -> &mut Cutaway {
        let subject = subject.into();
        let index = self.cutaways.iter().position(|cutaway| cutaway.subject == subject).unwrap_or_else(|| {
            self.cutaways.push(Cutaway::on(subject));
            self.cutaways.len() - 1
        });
        &mut self.cutaways[index]
    }

    /// The cutaways that are open now.
    pub fn openings(&self, scene: &Scene) -> impl Iterator<Item = Opening> {
        self.cutaways.iter().filter_map(|cutaway| {
            let build = Build::of(scene, cutaway.subject, self.projection)?;
            let radius = cutaway.radius.unwrap_or_else(|| cutaway.wanted_radius(scene, self, &build));
            (radius > 0.0 && radius.is_finite()).then_some(Opening { subject: cutaway.subject, build, radius })
        })
    }

    pub(crate) fn ease_cutaways(&mut self, scene: &Scene, seconds: f32) {
        self.cutaways.retain(|cutaway| scene.locate(cutaway.subject).is_some());
        for index in 0..self.cutaways.len() {
            let cutaway = self.cutaways[index];
            let build = Build::of(scene, cutaway.subject, self.projection);
            let wanted = build.map_or(0.0, |build| cutaway.wanted_radius(scene, self, &build));
            let left = if cutaway.lag_seconds > 0.0 { (-seconds / cutaway.lag_seconds).exp2() } else { 0.0 };
            let gap = cutaway.radius.map_or(0.0, |radius| (radius - wanted) * left);
            let is_moving = build.is_some_and(|build| gap.abs() > 0.01 * build.size());
            self.cutaways[index].radius = Some(if is_moving { wanted + gap } else { wanted });
        }
    }
}
