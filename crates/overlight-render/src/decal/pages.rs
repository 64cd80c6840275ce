//! Sorts baked decals into square pages. A page faces one of ten ways, and holds the decals that face about that way
//! at about one distance, so it belongs to no geometry and has no seams.

use std::{collections::BTreeMap, f32::consts::FRAC_PI_4};

use glam::{Affine3A, IVec2, Mat2, Mat3, Vec2, Vec3};
use overlight_scene::{Bounds, Decal, Rect, Scene};

use super::{flags, flags_of};

/// In texels.
pub const PAGE_SIDE: f32 = 128.0;

/// A decal that spans more pages than this along a side makes all pages coarser.
const WIDEST_IN_PAGES: f32 = 64.0;

/// The ways from 0 on are eighths of a turn along the ground.
const UP: i8 = -2;
const DOWN: i8 = -1;

/// In the order of drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PageKey {
    way: i8,
    /// Those of `flags` that its decals must share.
    pub flags: u32,
    slab: i32,
    pub tile: [i32; 2],
}

impl PageKey {
    pub fn faces_up(self) -> bool {
        self.way == UP
    }
}

#[derive(Default)]
pub struct Page {
    /// Indices of the scene's baked decals.
    pub members: Vec<u32>,
    /// The least and the greatest distance that they reach along its normal.
    pub span: [f32; 2],
    pub footprint: Rect,
    /// Its place in the texture, and how many of its members are drawn there.
    pub slot: Option<(u32, usize)>,
}

/// What all pages have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Paging {
    /// Pages on the ground lie along the picture's axes, so that a level's art keeps its texels.
    pub picture_from_ground: Mat2,
    pub texels_per_unit: f32,
    /// Decals within about this distance of each other along a page's normal share it.
    pub slab: f32,
}

/// What some decals ask of their [`Paging`].
#[derive(Clone, Copy)]
pub struct Needs {
    pub finest: f32,
    pub longest: f32,
    pub shallowest: f32,
    pub has_planes: bool,
    pub glows: bool,
}

impl Needs {
    pub const NONE: Self =
        Self { finest: 0.0, longest: 0.0, shallowest: f32::INFINITY, has_planes: false, glows: false };

    pub fn with(self, decal: &Decal, scene: &Scene, picture_from_ground: Mat2) -> Self {
        let image = scene.image_or_checkerboard(scene.image_of(decal.look, 0.0));
        let Some(sides) = decal.world_from_box(image.size().as_vec2()).map(|it| it.matrix3) else { return self };
        let basis = if way_of(decal.normal) <= DOWN { picture_from_ground * decal.basis } else { decal.basis };
        Self {
            finest: self.finest.max(basis.x_axis.length().min(basis.y_axis.length()).recip()),
            longest: self.longest.max(sides.x_axis.length() + sides.y_axis.length()),
            shallowest: self.shallowest.min(sides.z_axis.length()),
            has_planes: self.has_planes || decal.glow > 0.0 || image.relief().is_some() || image.glow().is_some(),
            glows: self.glows || decal.glow > 0.0,
        }
    }

    /// No finer than the art or the screen, in steps that make zooming seldom bake again.
    pub fn paging(self, picture_from_ground: Mat2, zoom: f32) -> Paging {
        let fineness = self.finest.min(zoom).min(WIDEST_IN_PAGES * PAGE_SIDE / self.longest);
        Paging {
            picture_from_ground,
            texels_per_unit: (fineness.log2() - 0.01).ceil().exp2(),
            slab: (2.0 * self.shallowest).log2().ceil().exp2(),
        }
    }
}

fn way_of(normal: Vec3) -> i8 {
    match normal.normalize_or_zero().z {
        0.7.. => UP,
        ..-0.7 => DOWN,
        _ => (normal.truncate().to_angle() / FRAC_PI_4).round().rem_euclid(8.0) as i8,
    }
}

impl Paging {
    /// From the world to the texels of the pages that face one way, and to the distance along their normal.
    fn texels_from_world(&self, way: i8) -> Affine3A {
        let rows = match way {
            UP | DOWN => {
                let [x, y] = [0, 1].map(|row| self.picture_from_ground.row(row).extend(0.0));
                [x, y, if way == UP { Vec3::Z } else { Vec3::NEG_Z }]
            }
            _ => {
                let normal = Vec2::from_angle(f32::from(way) * FRAC_PI_4).extend(0.0);
                [normal.cross(Vec3::Z), Vec3::NEG_Z, normal]
            }
        };
        Affine3A::from_mat3(
            Mat3::from_cols(rows[0] * self.texels_per_unit, rows[1] * self.texels_per_unit, rows[2]).transpose(),
        )
    }

    /// From a decal's box to a page's texels.
    pub fn page_from_box(&self, key: PageKey, world_from_box: Affine3A) -> Affine3A {
        Affine3A::from_translation((IVec2::from(key.tile).as_vec2() * -PAGE_SIDE).extend(0.0))
            * self.texels_from_world(key.way)
            * world_from_box
    }

    /// A page as a decal.
    pub fn world_from_box(&self, key: PageKey, [near, far]: [f32; 2]) -> Affine3A {
        let corner = (IVec2::from(key.tile).as_vec2() * PAGE_SIDE).extend((near + far) / 2.0);
        let sides = Mat3::from_diagonal(Vec2::splat(PAGE_SIDE).extend((far - near) / 2.0));
        self.texels_from_world(key.way).inverse() * Affine3A::from_mat3_translation(sides, corner)
    }

    pub fn file(&self, pages: &mut BTreeMap<PageKey, Page>, index: u32, decal: &Decal, scene: &Scene) {
        let Some(world_from_box) = decal.world_from_box(scene.size_of(decal.look)) else { return };
        let (way, flags) = (way_of(decal.normal), flags_of(decal, scene) & (flags::ON_ACTORS | flags::ONLY_IN_SIGHT));
        let texels_from_box = self.texels_from_world(way) * world_from_box;
        let (reach, image) =
            (Decal::BOX.transformed(&texels_from_box), Bounds { min: Vec3::ZERO, max: Vec3::ONE.with_z(0.0) });
        // A page has a border of one texel, for filtering.
        let area = image.transformed(&texels_from_box).footprint().grown(1.0);
        let [min, max] = [area.min, area.max].map(|corner| (corner / PAGE_SIDE).floor().as_ivec2());
        let slab = (reach.center().z / self.slab).round() as i32;
        for tile in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| [x, y])) {
            let key = PageKey { flags, way, slab, tile };
            let page = pages.entry(key).or_insert_with(|| Page { span: [f32::MAX, f32::MIN], ..Page::default() });
            let span = [page.span[0].min(reach.min.z), page.span[1].max(reach.max.z)];
            if std::mem::replace(&mut page.span, span) != span {
                page.footprint = Decal::BOX.transformed(&self.world_from_box(key, span)).footprint();
            }
            page.members.push(index);
        }
    }
}
