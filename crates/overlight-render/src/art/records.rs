//! Encodes art for `place.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use overlight_scene::{Art, Face, Filter, Form, Rect, Role, Scene, Silhouette, rounding};

use super::{Kind, Mix, Program};
use crate::{
    atlas::Atlas,
    fog::Secrets,
    gpu::{Context, flag, word_of},
    material::{Finish, Materials},
};

/// `Place` in `place.wgsl`: all that changes when something moves.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PlaceRecord {
    pub position: Vec3,
    pub style_and_rank: u32,
}

impl PlaceRecord {
    const STYLE_BITS: u32 = 22;
    pub const MOST_STYLES: usize = 1 << Self::STYLE_BITS;
    pub const HIGHEST_RANK: u32 = u32::MAX >> Self::STYLE_BITS;

    /// `rank` is added to the depth, in steps, to settle a tie.
    pub fn new(position: Vec3, style: u32, rank: u32) -> Self {
        Self { position, style_and_rank: style | rank << Self::STYLE_BITS }
    }
}

/// `Style` in `place.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct StyleRecord {
    pub basis: [f32; 4],
    pub offset: Vec2,
    pub tint: u32,
    pub picture: u32,
    pub flags: u32,
    pub face_nearness: f32,
    pub mark: [u32; 2],
    pub apex_x: f32,
    pub inset: f32,
    pub slopes: Vec2,
    pub parallax_lag: Vec2,
    pub height: f32,
    pub material: u32,
    pub params: [f32; 4],
}

/// The bits of `Style::flags`. The lowest eight and the highest three are free for those of the atlas page.
mod flags {
    pub const REVEALS_SHIFT: u32 = 8;
    pub const ZONE_SHIFT: u32 = 14;
    pub const BLEACHED: u32 = 1 << 16;
    pub const HAS_TOP: u32 = 1 << 17;
    pub const HAS_TOES: u32 = 1 << 18;
    pub const OVERSHOOTS: u32 = 1 << 19;
    pub const ADDITIVE: u32 = 1 << 20;
    pub const UNLIT: u32 = 1 << 21;
    pub const HAS_CORE: u32 = 1 << 22;
    pub const BODY_SHIFT: u32 = 23;
    pub const CASTS_NO_SHADOW: u32 = 1 << 25;
    pub const CUTTABLE: u32 = 1 << 26;
    pub const NEVER_DIMMED: u32 = 1 << 27;
    pub const IS_ACTOR: u32 = 1 << 28;
}

/// The highest byte of `Style::picture` is for its [`Role`].
const ROLE_SHIFT: u32 = 24;

/// Heights that decide about silhouettes travel halved, in six bits.
fn stature_code(height: f32) -> u32 {
    ((height / 2.0) as u32).min(63)
}

pub const PATTERN_SHIFT: u32 = 29;

/// Without its depth; see `silhouette.wgsl`.
pub fn mark_of(silhouette: Silhouette, stature: f32) -> [u32; 2] {
    [word_of(silhouette.color), stature_code(stature).max(1) << 23 | (silhouette.pattern as u32) << PATTERN_SHIFT]
}

impl StyleRecord {
    pub fn set_parallax(&mut self, parallax: Vec2) {
        self.parallax_lag = 1.0 - parallax;
    }

    pub fn set_bleached(&mut self) {
        self.flags |= flags::BLEACHED;
    }

    /// Makes it the bed of the water with this number, from 1.
    pub fn set_water(&mut self, number: u8) {
        self.picture |= u32::from(number) << ROLE_SHIFT;
    }

    /// Its opaque texels are drawn with the solids, so blending leaves them out.
    pub fn set_has_core(&mut self) {
        self.flags |= flags::HAS_CORE;
    }
}

/// How depth is worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zone {
    /// Flat, on the ground or under it.
    #[default]
    Floor,
    /// Flat and raised.
    Sheet,
    Standing,
    Overhead,
}

/// What the CPU keeps of encoded art.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub zone: Zone,
    /// A bit for each quad that it is cut into so that depth is linear in each; see `place.wgsl`.
    pub pieces: u8,
    /// Whether its depth is not one number, but for its toes.
    pub is_slanted: bool,
    /// How far in front of its ground point it counts as standing.
    pub face_nearness: f32,
    /// In picture space, relative to where its position shows.
    pub bounds: Rect,
}

impl Shape {
    /// The one quad that is the image's own.
    pub const WHOLE: u8 = 1;
    const SHEET: u8 = 1 << 7;

    /// The height of its highest texel, given its anchor's.
    pub fn top(&self, z: f32) -> f32 {
        if self.zone == Zone::Standing { z + self.face_nearness - self.bounds.min.y } else { z }
    }
}

pub struct Encoded {
    pub record: StyleRecord,
    pub shape: Shape,
    pub kind: Kind,
    pub program: Program,
}

impl Encoded {
    /// Whether each texel of the world shows just one of its own, wherever the camera is.
    pub fn lies_on_texels(&self, anchor: Vec3) -> bool {
        let StyleRecord { basis: [xx, xy, yx, yy], offset, picture, parallax_lag, .. } = self.record;
        let corner = anchor.truncate() - Vec2::Y * anchor.z + offset;
        let sways = self.shape.zone == Zone::Standing && picture >> ROLE_SHIFT != 0;
        self.program == Program { shader: None, filter: Filter::Nearest }
            && self.kind.mix() <= Mix::Over
            && [xx, xy, yx, yy, corner.x, corner.y].iter().all(|&number| rounding::floor(number) as f32 == number)
            && ((xy, yx) == (0.0, 0.0) || (xx, yy) == (0.0, 0.0))
            && parallax_lag == Vec2::ZERO
            && !sways
    }

    pub fn is_cuttable(&self) -> bool {
        self.record.flags & flags::CUTTABLE != 0
    }
}

pub struct Encoder<'a> {
    pub context: &'a mut Context,
    pub scene: &'a Scene,
    pub atlas: &'a mut Atlas,
    pub materials: &'a Materials,
    pub secrets: &'a Secrets,
    pub samples: u32,
    /// See [`View::is_deep`](crate::view::View::is_deep).
    pub is_deep: bool,
    pub take: crate::rehearsal::Take,
}

/// The generations of the atlas and of the materials that some records were made in.
pub type Generations = [u64; 2];

impl Encoder<'_> {
    /// Moves `seen` on. If a picture or a material has changed since, returns what tells the records that show it.
    pub fn outdated(&self, seen: &mut Generations) -> Option<impl Fn(&StyleRecord) -> bool + use<'_>> {
        let [pictures, materials] = [&self.atlas.changes, &self.materials.changes];
        let since = std::mem::replace(seen, [pictures.generation, materials.generation]);
        (since != *seen).then_some(move |record: &StyleRecord| {
            pictures.is_outdated(record.picture % (1 << ROLE_SHIFT), since[0])
                || materials.is_outdated(record.material & Finish::INDEX_BITS, since[1])
        })
    }

    #[inline]
    pub fn encode(&mut self, art: &Art, finish: &Finish, is_raised: bool) -> Encoded {
        let picture = self.atlas.picture(self.context, self.scene, art.look);
        let transform = art.picture_from_texel;
        let texels =
            if finish.margin > 0.0 { Rect::at(Vec2::ZERO, picture.size).grown(finish.margin) } else { picture.bounds };
        let bounds = texels.transformed(transform);
        let tint = art.tint.tinted(finish.color);

        let (zone, face, height) = match art.form {
            Form::Flat => (if is_raised { Zone::Sheet } else { Zone::Floor }, Face::default(), 0.0),
            Form::Standing { face, height } => (Zone::Standing, face, height.min(1e9)),
            Form::Overhead => (Zone::Overhead, Face::default(), 0.0),
        };
        let face_nearness = face.apex.y - face.inset;
        let recession = face.slopes * Vec2::new(face.apex.x - bounds.min.x, bounds.max.x - face.apex.x).max(Vec2::ZERO);
        let is_standing = zone == Zone::Standing;
        let has_top = is_standing && bounds.min.y < face_nearness - recession.min_element().min(0.0) - height;
        // On the ground the floor's own zone keeps toes clear of it.
        let has_toes = is_standing && is_raised && bounds.max.y > face_nearness - recession.max_element().max(0.0);
        let rows = 0b10 | u8::from(has_top) << 3 | u8::from(has_toes) << 5;
        let pieces = match zone {
            _ if bounds.is_empty() || !transform.is_finite() || transform.matrix2.determinant() == 0.0 => 0,
            Zone::Sheet => Shape::SHEET,
            Zone::Standing if !face.is_level() => rows | rows << 1,
            Zone::Standing if has_top || has_toes => rows,
            _ => Shape::WHOLE,
        };
        let [xx, xy, yx, yy] = transform.matrix2.to_cols_array();
        let is_turned = (xy, yx) != (0.0, 0.0) && (xx, yy) != (0.0, 0.0);
        let overshoots =
            finish.margin > 0.0 || pieces > Shape::WHOLE && (is_turned || !face.is_level() && (has_top || has_toes));

        let mut kind = Kind::of(finish, picture.opacity, tint.a < 255, self.samples);
        if overshoots {
            kind = kind.max(Kind::Masked);
        }
        let (role, sway) = match art.role {
            Role::Scenery(sway) if is_standing => ((sway * 255.0).ceil() as u8, sway),
            Role::Actor(wading) if is_standing => ((wading / self.scene.sound_metre() * 128.0) as u8, 0.0),
            _ => (0, 0.0),
        };
        let bent = Vec2::new(0.8, 0.1) * sway * bounds.size().y;
        let bounds = Rect { min: bounds.min - bent, max: bounds.max + bent };
        let record = StyleRecord {
            basis: [xx, xy, yx, yy],
            offset: transform.translation,
            tint: word_of(tint),
            picture: picture.index | u32::from(role) << ROLE_SHIFT,
            flags: stature_code(art.reveals_up_to) << flags::REVEALS_SHIFT
                | (zone as u32) << flags::ZONE_SHIFT
                | flag(has_top, flags::HAS_TOP)
                | flag(has_toes, flags::HAS_TOES)
                | flag(overshoots, flags::OVERSHOOTS)
                | flag(kind == Kind::Additive, flags::ADDITIVE)
                | flag(!finish.technique.lit, flags::UNLIT)
                | flag(art.is_cuttable && zone != Zone::Floor, flags::CUTTABLE)
                | flag(matches!(art.role, Role::Actor(_)), flags::IS_ACTOR)
                | flag(art.is_never_dimmed, flags::NEVER_DIMMED)
                | (art.body as u32) << flags::BODY_SHIFT
                | flag(!art.casts_shadow || kind > Kind::Alpha, flags::CASTS_NO_SHADOW),
            face_nearness,
            apex_x: face.apex.x,
            inset: face.inset,
            slopes: face.slopes,
            height,
            material: finish.index_and_gloss(picture.has_highlights),
            ..Zeroable::zeroed()
        };
        let is_slanted = zone == Zone::Sheet || has_top || !face.is_level();
        let program = Program { shader: finish.technique.shader, filter: finish.filter };
        Encoded { record, shape: Shape { zone, pieces, is_slanted, face_nearness, bounds }, kind, program }
    }
}
