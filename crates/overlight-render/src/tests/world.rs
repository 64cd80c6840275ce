//! A small level, and a way to add each effect to it.

use glam::{Vec2, Vec3, ivec2, vec2, vec3};
use overlight_scene::{
    canvas::{Glass, TextStyle},
    level::{Grid, Layer, Level, StanceKind, TileKind, TileMap},
    particles::{Speck, Trail},
    *,
};

use crate::Headless;

pub const SIZE: u32 = 96;

#[derive(Clone)]
pub struct World {
    pub scene: Scene,
    /// The middle of the level.
    pub at: Vec2,
    /// He stands behind a wall.
    pub hero: SpriteId,
    pub floor: ImageId,
    pub solid: ImageId,
    pub soft: ImageId,
}

impl World {
    /// `at` is a multiple of 16.
    pub fn new(at: Vec2, seconds: f64) -> Self {
        let mut scene = Scene::new();
        scene.advance(seconds);
        let floor = scene.add(Image::from_fn(16, 16, |x, y| Color::rgb(90 + 6 * x as u8, 120 + 5 * y as u8, 100)));
        let solid = scene.add(Image::from_fn(10, 20, |x, y| Color::rgb(220, 20 * x as u8, 10 * y as u8)));
        let soft = scene.add(Image::from_fn(16, 32, |x, _| Color::rgba(60, 90, 200, if x < 12 { 255 } else { 120 })));
        let (mut level, middle) = (Level::new(Grid::orthogonal(16, 16)), (at / 16.0).as_ivec2());
        let [mut ground, mut walls] = [(); 2].map(|()| TileMap::default());
        ground.fill(middle - 4, (8, 8), level.add_tile(floor));
        walls.fill(middle - ivec2(1, 0), (2, 1), level.add_tile(TileKind::new(soft).stance(StanceKind::Block)));
        level.add_layer(Layer::of_tiles("floor", ground));
        level.add_layer(Layer::of_tiles("walls", walls));
        scene.set_level(level);
        let hero = scene.add(Sprite::upright(solid).at(at.x, at.y - 4.0).actor());
        (scene.background, scene.camera.position, scene.fog.fade_seconds) = (Color::BLACK, at.extend(0.0), 0.0);
        Self { scene, at, hero, floor, solid, soft }
    }

    pub fn with<'a>(mut self, effects: impl IntoIterator<Item = &'a Effect>) -> Self {
        effects.into_iter().for_each(|effect| (effect.1)(&mut self));
        self
    }

    pub fn shoot(&self, renderer: &mut Headless) -> Image {
        renderer.picture(&self.scene, SIZE, SIZE).unwrap()
    }

    fn point(&self, x: f32, y: f32) -> Vec3 {
        (self.at + vec2(x, y)).extend(0.0)
    }

    fn place(&mut self, mut sprite: Sprite, x: f32, y: f32) -> SpriteId {
        sprite.position = self.point(x, y);
        self.scene.add(sprite)
    }

    fn lamp(&mut self, light: Light) {
        self.scene.add(light.at(self.at.x - 30.0, self.at.y + 30.0));
    }

    fn emit(&mut self, swarm: Swarm) {
        let effect = self.scene.add(Swarm { spread: [2.0; 3], size: vec![(0.0, 0.12)], ..swarm });
        self.scene.add(Emitter::new(effect).at(self.at.x + 24.0, self.at.y + 30.0).warm());
    }
}

pub type Effect = (&'static str, fn(&mut World));

/// Those whose picture depends on neither the time nor where in the world they are.
pub const STILL: [Effect; 20] = [
    ("silhouette", |it| it.scene[it.hero].silhouette = Some(Color::SKY.into())),
    ("actors that cover", |it| {
        it.place(Sprite::upright(it.solid).silhouette(Silhouette::outline(Color::GOLD)), 30.0, -20.0);
        it.place(Sprite::upright(it.soft).actor(), 32.0, -16.0);
        it.scene.actors_cover_actors = true;
    }),
    ("shadowed light", |it| {
        it.lamp(Light::point(90.0).softness(3.0).model_shadows(true));
        it.scene.add(Blocker::circle(4.0).at(it.at.x - 16.0, it.at.y + 24.0).height(10.0));
    }),
    ("spot light", |it| it.lamp(Light { cookie: Some(it.floor), ..Light::spot(90.0, 1.0, 0.0) })),
    ("sun", |it| it.scene.lighting.set_hour(16.0)),
    ("bounce", |it| {
        it.lamp(Light::point(40.0));
        it.scene.lighting.bounce = Some(Bounce::default());
    }),
    ("bloom", |it| {
        it.lamp(Light::point(30.0).intensity(9.0));
        (it.scene.lighting.bloom, it.scene.lighting.tone_map) = (Some(Bloom::default()), true);
    }),
    ("surface maps", |it| {
        it.lamp(Light::point(60.0));
        for map in [Map::Height(2), Map::Specular, Map::Emissive] {
            let image = Image::from_fn(16, 16, |x, y| Color::rgb((x * y) as u8 / 4, 0, 0));
            it.scene.set_map(it.floor, map, image).unwrap();
        }
    }),
    ("cutaway", |it| _ = it.scene.camera.cut_away(it.hero)),
    ("fog", |it| _ = it.scene.add(Eye::new(52.0).on(it.hero))),
    ("live decal", |it| _ = it.scene.add(Decal::new(it.soft).on_surface(it.point(-30.0, 0.0), Vec3::Z))),
    ("baked decal", |it| it.scene.bake(Decal::new(it.solid).on_surface(it.point(30.0, 4.0), Vec3::Z).scenery())),
    ("material", |it| {
        let outline = Material::outline(&mut it.scene, Color::WHITE);
        let outline = it.scene.add(outline);
        it.place(Sprite::upright(it.solid).material(outline).params([1.0; 4]), -34.0, -16.0);
    }),
    ("meshes", |it| {
        let [cube, ball] = [Mesh::cuboid(Vec3::splat(12.0)), Mesh::sphere(6.0)].map(|mesh| it.scene.add(mesh));
        it.scene.add(Model { position: it.point(6.0, 8.0), ..Model::new(cube) });
        it.scene.add(Model { position: it.point(-20.0, 30.0), ..Model::new(ball).tint(Color::GOLD.faded(0.5)) });
    }),
    ("voxels", |it| {
        let mut voxels = Voxels::new();
        for (x, color) in [(0, Color::RED), (2, Color::SKY.faded(0.5))] {
            let kind = voxels.add_kind(color).unwrap();
            voxels.fill((x, 0, 0), (x + 2, 2, 7), kind);
        }
        let voxels = it.scene.add(voxels);
        it.scene.add(Model { position: it.point(-14.0, 14.0), ..Model::new(voxels).scale(4.0) });
    }),
    ("canvas", |it| {
        let (at, over) = (it.at, it.point(0.0, -30.0));
        it.scene.on_ground().circle(at + vec2(20.0, 20.0), 8.0, Color::GOLD);
        it.scene.overhead_at(over).text("Hi", Vec2::ZERO, TextStyle::new(12.0), Color::WHITE);
    }),
    ("glass", |it| it.scene.on_screen().glass(Rect::new(50.0, 70.0, 40.0, 20.0), 8.0, Glass::CLEAR)),
    ("outline", |it| it.scene.outline(it.hero, Color::WHITE)),
    ("local map", |it| {
        let map = it.scene.add(LiveImage::local_map(24, 24));
        it.scene.on_screen().rect(Rect::new(0.0, 0.0, 24.0, 24.0), map);
    }),
    ("render scale", |it| it.scene.quality.render_scale = 0.5),
];

pub const MOVING: [Effect; 8] = [
    ("foliage", |it| {
        it.place(Sprite::foliage(it.solid).sway(3.0).scale(2.0), -24.0, 44.0);
    }),
    ("water", |it| _ = it.scene.add(Water::circle(26.0).at(it.at.x + 10.0, it.at.y + 30.0).flow(1.0, 0.0))),
    ("mist", |it| {
        let mist = it.scene.add(Dye::mist(12.0));
        it.scene.add(Plume::new(mist, 40.0).at(it.at.x, it.at.y));
    }),
    ("particles", |it| {
        it.emit(Swarm { rate: 60.0, speck: Speck::Puff(0.5), blend: Blend::Alpha, lit: true, ..Swarm::default() })
    }),
    ("sparks", |it| {
        it.emit(Swarm { rate: 20_000.0, speck: Speck::Square, blend: Blend::Additive, ..Swarm::default() })
    }),
    ("trails", |it| {
        it.emit(Swarm {
            rate: 200.0,
            trail: Some(Trail::default()),
            noise: Some(Default::default()),
            ..Swarm::default()
        })
    }),
    ("mirror image", |it| _ = it.scene.add(Mirror::of(it.hero, 28.0, 0.0))),
    ("heat haze", |it| {
        let haze = Material::heat_haze(&mut it.scene, 3.0);
        let haze = it.scene.add(haze);
        it.place(Sprite::upright(it.soft).material(haze), 12.0, 40.0);
    }),
];

pub const ORBIT: Effect = ("3D camera", |it| {
    it.scene.camera.orbit = Some(Orbit::perspective(0.3, 0.7, 150.0));
    it.scene.camera.position += vec3(0.0, 0.0, 4.0);
});

pub fn all_effects() -> impl Iterator<Item = &'static Effect> + Clone {
    STILL.iter().chain(&MOVING).chain([&ORBIT])
}
