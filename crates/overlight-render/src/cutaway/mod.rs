//! The camera's openings, as shaders and culling need them.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use overlight_scene::{Bounds, Camera, Carrier, Opening, Rect, Scene};

use crate::{
    RenderError,
    art::Encoder,
    gpu::{Binding, Context, GpuArray},
    rehearsal::Take,
    view::View,
};

const MOST_OPENINGS: usize = 32;
/// The tangent of the pitch from which what is above a subject counts as in front of it.
const STEEP: f32 = 2.1;

/// `Opening` in `cutaway.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct OpeningRecord {
    pub center_px: Vec2,
    pub radius_px: f32,
    pub overhang: f32,
    pub feet: Vec3,
    pub height: f32,
    pub rise: Vec3,
    pub padding: u32,
    pub front: Vec2,
    pub girth: Vec2,
    pub clear_px: Vec4,
}

/// `Cuts` in `cutaway.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct CutsRecord {
    pub outline: Vec4,
    pub cap: Vec4,
    pub count: u32,
    pub dither: f32,
    pub padding: [u32; 2],
    pub openings: [OpeningRecord; MOST_OPENINGS],
}

impl OpeningRecord {
    fn of(scene: &Scene, view: &View, Opening { subject, build, radius }: Opening) -> Self {
        let viewpoint = &view.framing.viewpoint;
        let middle = build.point(viewpoint, Vec2::ZERO, 0.5);
        let way = viewpoint.way_from(middle).0;
        let rise = build.point(viewpoint, Vec2::ZERO, 1.0) - build.feet;
        let pitch = way.z / way.truncate().length().max(1e-4);
        let front = viewpoint.eye.and_then(|_| way.truncate().try_normalize()).unwrap_or(viewpoint.front);
        // A subject with a silhouette leaves a mark, which keeps lines off exactly its own pixels.
        let is_marked = match subject {
            Carrier::Sprite(id) => scene[id].silhouette.is_some(),
            Carrier::Model(id) | Carrier::Bone(id, _) => scene.placing_of(id).is_some_and(|it| it.silhouette.is_some()),
        };
        let corners = Bounds { min: Vec3::new(-1.0, -1.0, 0.0), max: Vec3::ONE }.corners();
        let body = corners.map(|corner| view.pixel_of(build.point(viewpoint, corner.truncate(), corner.z)));
        let clear = if is_marked { Rect::default() } else { Rect::around(body).grown(2.0) };
        Self {
            center_px: view.pixel_of(middle),
            radius_px: radius * view.framing.zoom * viewpoint.magnification(middle),
            height: build.height,
            feet: build.feet - view.record.origin.extend(0.0),
            rise,
            padding: 0,
            overhang: if viewpoint.orbits {
                ((pitch - STEEP) / 4.0).max(-rise.truncate().dot(front) / rise.z).max(0.0)
            } else {
                0.0
            },
            front,
            girth: vec2(viewpoint.right.length(), f32::from(!build.is_card)) * build.girth,
            clear_px: Vec4::from((clear.min, clear.max)),
        }
    }

    fn pixels(&self) -> Rect {
        Rect::at(self.center_px, Vec2::ZERO).grown(self.radius_px)
    }
}

#[derive(Default)]
pub struct Cuts {
    /// Only while the camera has cutaways.
    record: Option<GpuArray<CutsRecord>>,
    open: Vec<OpeningRecord>,
}

impl Cuts {
    pub fn sync(&mut self, art: &mut Encoder<'_>, camera: &Camera, view: &View) {
        let &mut Encoder { ref mut context, scene, secrets, take, .. } = art;
        let all = camera
            .openings(scene)
            .filter(|opening| take == Take::Real && !secrets.hide(scene, opening.subject))
            .map(|opening| OpeningRecord::of(scene, view, opening));
        self.open =
            all.filter(|opening| opening.pixels().overlaps(Rect::at(Vec2::ZERO, view.size.as_vec2()))).collect();
        if take == Take::Busy && !camera.cutaways.is_empty() {
            self.open.push(OpeningRecord { radius_px: 1e6, ..Zeroable::zeroed() });
        }
        if self.open.len() > MOST_OPENINGS {
            context.report(RenderError::TooMany { what: "open cutaways", limit: MOST_OPENINGS });
            self.open.truncate(MOST_OPENINGS);
        }
        if camera.cutaways.is_empty() {
            self.record = None;
            return;
        }
        let style = camera.cut_style;
        let mut record = CutsRecord {
            outline: style.outline.map_or(Vec4::ZERO, |color| color.to_shares().with_w(1.0)),
            cap: style.cap.to_shares().with_w(1.0),
            count: self.open.len() as u32,
            dither: if style.dither > 0.0 { style.dither.min(1.0) } else { 0.0 },
            ..Zeroable::zeroed()
        };
        record.openings[..self.open.len()].copy_from_slice(&self.open);
        self.record
            .get_or_insert_with(|| GpuArray::new(context, "cutaways", wgpu::BufferUsages::UNIFORM))
            .assign(&[record]);
    }

    pub fn upload(&mut self, context: &mut Context, encoder: &mut wgpu::CommandEncoder) -> Option<Binding> {
        let record = self.record.as_mut()?;
        record.upload(context, encoder);
        Some(record.buffer().into())
    }

    /// The corner and size of the pixels that hold all openings, if there are any.
    pub fn pixels(&self, view: &View) -> Option<[UVec2; 2]> {
        view.whole_pixels(self.open.iter().map(OpeningRecord::pixels).fold(Rect::NOTHING, Rect::union))
    }

    /// Whether an opening may cut something in a box, or show its inside.
    pub fn may_open(&self, view: &View, bounds: Bounds) -> bool {
        if self.open.is_empty() {
            return false;
        }
        let corners = bounds.corners().map(|corner| view.pixel_of(corner));
        let (pixels, is_around_eye) = (Rect::around(corners), corners.iter().any(|corner| corner.is_nan()));
        let is_in = |opening: &OpeningRecord| {
            opening.center_px.max(pixels.min).min(pixels.max).distance(opening.center_px) < opening.radius_px
        };
        is_around_eye || self.open.iter().any(is_in)
    }
}
