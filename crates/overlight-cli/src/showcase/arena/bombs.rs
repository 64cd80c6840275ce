//! Bombs that fly, tick, and blast craters.

use overlight::prelude::*;

use crate::random;

const FUSE_SECONDS: f32 = 1.6;
const BLAST_RADIUS: f32 = 7.5;
const GRAVITY: f32 = 90.0;

/// A bomb, or a piece of debris.
struct Flier {
    model: ModelId,
    velocity: Vec3,
    seconds_left: f32,
    /// A bomb's fuse.
    spark: Option<LightId>,
}

pub struct Bombs {
    land: VoxelsId,
    bomb: MeshId,
    debris: MeshId,
    explosion: EffectId,
    soot: ImageId,
    fliers: Vec<Flier>,
    pieces_thrown: u32,
}

impl Bombs {
    pub fn add(scene: &mut Scene, land: VoxelsId) -> overlight::Result<Self> {
        let iron = Coat { specular: 0.6, ..Color::hex(0x30323c).into() };
        let fuse = Mesh::cylinder(0.3, 0.9).moved(0.0, 0.0, 2.7).coat(Coat { glow: Color::GOLD, ..Color::RED.into() });
        Ok(Self {
            land,
            bomb: scene.add(Mesh::join([Mesh::sphere(1.4).coat(iron), fuse])),
            debris: scene.add(Mesh::cuboid(Vec3::splat(0.9))),
            explosion: scene.load_effect("explosion")?,
            soot: scene.add(Image::from_fn(48, 48, |x, y| {
                let offset = (uvec2(x, y).as_vec2() - 23.5) / 24.0;
                let streaks = overlight::noise::perlin(offset.normalize() * 4.0, 1).z;
                Color::hex(0x17120f).faded(((1.0 - offset.length()) * (2.2 + 1.5 * streaks)).clamp(0.0, 0.8))
            })),
            fliers: Vec::new(),
            pieces_thrown: 0,
        })
    }

    /// Lobs one that would land about at `target`.
    pub fn throw(&mut self, scene: &mut Scene, position: Vec3, target: Vec3) {
        const FLIGHT_SECONDS: f32 = 0.7;
        let model = scene.add(Model { position, ..Model::new(self.bomb).silhouette(Color::RED) });
        let spark = Some(scene.add(Light::point(12.0).height(5.0).color(Color::GOLD).on(model)));
        let velocity =
            (target - position).clamp_length_max(60.0) / FLIGHT_SECONDS + Vec3::Z * GRAVITY * FLIGHT_SECONDS / 2.0;
        self.fliers.push(Flier { model, velocity, seconds_left: FUSE_SECONDS, spark });
    }

    pub fn update(&mut self, scene: &mut Scene, seconds: f32) {
        for Flier { model, velocity, seconds_left, .. } in &mut self.fliers {
            *seconds_left -= seconds;
            velocity.z -= GRAVITY * seconds;
            let ray = Ray::new(scene[*model].position, *velocity);
            match scene[self.land].ray_cast(ray, velocity.length() * seconds + 0.05) {
                Some(hit) => *velocity = velocity.reflect(hit.normal.as_vec3()) * 0.3,
                None => scene[*model].position += *velocity * seconds,
            }
        }
        for Flier { model, spark, .. } in
            self.fliers.extract_if(.., |flier| flier.seconds_left <= 0.0).collect::<Vec<_>>()
        {
            if spark.is_some_and(|spark| scene.remove(spark)) {
                self.explode(scene, scene[model].position);
            }
            scene.remove(model);
        }
    }

    fn explode(&mut self, scene: &mut Scene, center: Vec3) {
        for _ in 0..120 {
            self.pieces_thrown += 1;
            let [x, y, z, life] = [0, 1, 2, 3].map(|k| random::unit(self.pieces_thrown, k));
            let way = vec3(x, y, z) * 2.0 - 1.0;
            let (position, land) = (center + way.clamp_length_max(1.0) * BLAST_RADIUS, &scene[self.land]);
            let voxel = land.get(position.floor().as_ivec3());
            if voxel != Voxel::AIR {
                let color = land.kind(voxel).colors[Side::Top as usize];
                let model =
                    scene.add(Model { position, ..Model::new(self.debris).tint(color).turned(9.0 * life).actor() });
                self.fliers.push(Flier {
                    model,
                    velocity: way.with_z(1.2 + life) * 24.0,
                    seconds_left: 0.8 + life,
                    spark: None,
                });
            }
        }
        // The lowest layer is bedrock.
        scene[self.land].blast(center.with_z(center.z.max(BLAST_RADIUS + 1.0)), BLAST_RADIUS);
        scene.blast(center, 4.0 * BLAST_RADIUS, 1.2);
        scene.bake(
            Decal::new(self.soot).on_surface(center, Vec3::Z).scale(BLAST_RADIUS / 12.0).reach(1.2 * BLAST_RADIUS),
        );
        scene.add(Emitter::new(self.explosion).at(center.x, center.y).raised(center.z));
    }
}
