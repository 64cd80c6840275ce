//! What a scene file says of each thing. docs/scene-files.md is the manual.

use glam::{Mat2, Quat, Vec2, Vec3, Vec4};
use overlight_scene::{
    Blend, Blocker, Camera, Color, CutStyle, Decal, Dye, DyeId, EffectId, Emitter, Eye, Facing, Filter, Fog, ImageId,
    InFog, Light, Material, Medium, MeshId, Mirror, Model, Orbit, Part, Plume, Projection, Rect, Silhouette, Sprite,
    SpriteId, Stance, Team, Water, particles::Shape,
};

use super::Primitive;

/// An entry's `rotation`, which may be written to few digits, and then its `turned`.
pub(super) fn rotation_of(rotation: Quat, turned: f32) -> Quat {
    Quat::from_rotation_z(turned) * rotation.normalize()
}

/// Defines a struct whose fields all have defaults, and which is written without those that are at theirs. The fields
/// under `like` are those of a thing of the scene, and start as they are in the one given.
macro_rules! entry {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$own_doc:meta])* $own:ident: $own_type:ty $(= $default:expr)?,)* }
        $(like $thing:ident = $plain:expr => { $($field:ident: $type:ty),* $(,)? })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$own_doc])* pub $own: $own_type,)*
            $($(
                #[doc = concat!("As in [`", stringify!($thing), "`], and with the same default.")]
                pub $field: $type,
            )*)?
        }

        impl Default for $name {
            fn default() -> Self {
                $(let plain: $thing = $plain;)?
                Self { $($own: None$(.or(Some($default)))?.unwrap_or_default(),)* $($($field: Clone::clone(&plain.$field),)*)? }
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let (plain, mut fields) = (Self::default(), to.serialize_struct(stringify!($name), 1)?);
                $(if self.$own != plain.$own || stringify!($own) == "version" {
                    fields.serialize_field(stringify!($own), &self.$own)?;
                })*
                $($(if self.$field != plain.$field {
                    fields.serialize_field(stringify!($field), &self.$field)?;
                })*)?
                fields.end()
            }
        }

        $(impl $name {
            /// Without what it refers to by name.
            pub(crate) fn bare(&self) -> $thing {
                let mut thing: $thing = $plain;
                $(thing.$field.clone_from(&self.$field);)*
                thing
            }
        })?
    };
}
pub(super) use entry;

entry! {
    /// A picture in the world.
    SpriteEntry {
        /// For `on`, and for [`Scene::named`](overlight_scene::Scene::named).
        name: Option<String>,
        /// A file or the name of a made or live image, perhaps with `#slice`, `#number` or `#x,y,width,height`.
        image: String,
        /// A clip to play: one of the scene file's, which needs no image, or else one of the image's file.
        clip: Option<String>,
        /// Which way it faces in that clip.
        facing: Facing,
        /// The name of one of the file's materials, or a `.ron` file that holds one.
        material: Option<String>,
        /// More pictures that move with it.
        parts: Vec<PartEntry>,
    }
    like Sprite = Sprite::upright(ImageId::default()) => {
        position: Vec3, stance: Stance, anchor: Option<Vec2>, scale: Vec2, rotation: f32, flip_x: bool, flip_y: bool,
        tint: Color, visible: bool, actor: bool, silhouette: Option<Silhouette>, reveals: bool, cuttable: bool,
        in_fog: InFog, casts_shadow: bool, sway: f32, stirs: bool, params: Vec4,
    }
}

entry! {
    /// A further picture of a sprite.
    PartEntry {
        /// As for a sprite.
        image: String,
        /// As for a sprite, and in step with the sprite's.
        clip: Option<String>,
    }
    like Part = Part::new(ImageId::default()) => {
        offset: Vec2, anchor: Option<Vec2>, rotation: f32, tint: Color, behind: bool, visible: bool,
    }
}

entry! {
    /// A mesh or voxels in the world.
    ModelEntry {
        /// For `on`, and for [`Scene::named`](overlight_scene::Scene::named).
        name: Option<String>,
        /// A glTF or MagicaVoxel file. `file.vox#door` is one of its named objects.
        file: Option<String>,
        /// In place of a file.
        shape: Option<Primitive>,
        /// An image for that shape.
        image: Option<String>,
        /// The name of one of the file's meshes, in place of either.
        mesh: Option<String>,
        /// The name of some of the file's voxels, in place of any of those.
        voxels: Option<String>,
        /// Radians about the vertical, after `rotation`.
        turned: f32,
        /// One of its animations to play.
        animation: Option<String>,
        /// Default 1.
        animation_speed: f32 = 1.0,
        /// Whether that holds its last pose.
        animation_once: bool,
        /// How many seconds into it the model starts.
        animation_from: f32,
        /// The names of the bones that are left out.
        hidden_bones: Vec<String>,
        /// As for a sprite.
        material: Option<String>,
        /// The name of what carries it, or `model/bone`.
        on: Option<String>,
    }
    like Model = Model::new(MeshId::default()) => {
        position: Vec3, rotation: Quat, scale: Vec3, tint: Color, visible: bool, actor: bool,
        silhouette: Option<Silhouette>, reveals: bool, cuttable: bool, in_fog: InFog, blocks_sight: bool,
        casts_shadow: bool, sway: f32, stirs: bool, params: Vec4,
    }
}

entry! {
    /// A point or spot light.
    LightEntry {
        /// An image that it shines through.
        cookie: Option<String>,
        /// The name of what carries it.
        on: Option<String>,
    }
    like Light = Light::point(128.0) => {
        position: Vec3, radius: f32, color: Color, intensity: f32, flicker: f32, shadows: bool, model_shadows: bool,
        softness: f32, cone: Option<f32>, direction: f32, needs_sight: bool,
    }
}

entry! {
    /// Walls that stop light and sight.
    BlockerEntry {
        /// Its outline, from its position.
        points: Vec<Vec2>,
        /// More outlines, such as holes, which run the other way round.
        more_outlines: Vec<Vec<Vec2>>,
        /// The name of what carries it.
        on: Option<String>,
    }
    like Blocker = Blocker::polygon([]) => {
        closed: bool, position: Vec3, rotation: f32, height: f32, light: bool, sight: bool,
    }
}

entry! {
    /// An eye, which turns the fog of war on.
    EyeEntry {
        /// The name of what carries it.
        on: Option<String>,
    }
    like Eye = Eye::new(256.0).height(24.0) => {
        position: Vec3, radius: f32, cone: Option<f32>, direction: f32, team: Team, sees_through: bool,
    }
}

entry! {
    /// An image on the surfaces in a box.
    DecalEntry {
        /// As for a sprite.
        image: String,
        /// As for a sprite. With one it is not baked.
        clip: Option<String>,
        /// World units a texel. Default 1.
        scale: Vec2 = Vec2::ONE,
        /// Radians, clockwise.
        rotation: f32,
        /// Comes before those two, as for a shear.
        basis: Mat2,
        /// Default true. One with a lifetime, or that lands on actors, is not.
        baked: bool = true,
    }
    like Decal = Decal::new(ImageId::default()).scenery() => {
        position: Vec3, normal: Vec3, reach: Option<f32>, tint: Color, glow: f32, filter: Option<Filter>, lifetime: f32,
        fade_seconds: f32, on_actors: bool, is_scenery: bool,
    }
}

entry! {
    /// A body of water.
    WaterEntry {
        /// Its outline, from its position.
        points: Vec<Vec2>,
        /// More of its area.
        triangles: Vec<[Vec2; 3]>,
        /// The names of the layers whose tiles are its bed.
        layers: Vec<String>,
        /// The letters of the tiles that are its bed.
        tiles: String,
    }
    like Water = Water::default() => {
        position: Vec3, color: Color, clarity: f32, depth: f32, flow: Vec2, waves: f32, reflection: f32, foam: f32,
    }
}

entry! {
    /// Something that the fluid carries. By default it is a mist 16 units high.
    DyeEntry {
        /// Where it comes from.
        plumes: Vec<PlumeEntry>,
        /// Where it is spilt once, at the start: a middle, a radius and a density.
        spills: Vec<(Vec3, f32, f32)>,
    }
    like Dye = Dye::mist(16.0) => { color: Color, medium: Medium, half_life: f32, base: f32 }
}

entry! {
    /// A round area that is kept supplied with a dye.
    PlumeEntry {
        /// The name of what carries it.
        on: Option<String>,
    }
    like Plume = Plume::new(DyeId::default(), 64.0) => { position: Vec3, radius: f32, density: f32 }
}

entry! {
    /// An effect in its place.
    EmitterEntry {
        /// The name of one of the file's effects or of a preset, or an effect's file. Default `fire`.
        effect: String = "fire".into(),
        /// Radians about the vertical, after `rotation`.
        turned: f32,
        /// An image that particles are born in or stick to.
        mask: Option<String>,
        /// The name of what carries it.
        on: Option<String>,
        /// The name of a point of that sprite's image.
        point: Option<String>,
        /// Whether it starts as if it had been running for long. Default true.
        warm: bool = true,
    }
    like Emitter = Emitter::new(EffectId::default()).scenery() => {
        position: Vec3, rotation: Quat, scale: f32, tint: Color, shape: Option<Shape>, params: Vec4, is_on_screen: bool,
        is_scenery: bool, seed: Option<u32>,
    }
}

entry! {
    /// A mirror image.
    MirrorEntry {
        /// The name of whom it shows.
        of: String,
    }
    like Mirror = Mirror::of(SpriteId::default(), 0.0, 0.0) => { offset: Vec3, shimmer: f32, tint: Color }
}

entry! {
    /// Tufts of foliage that are strewn over an area.
    MeadowEntry {
        /// The images to choose from.
        images: Vec<String>,
        /// Or the models, whose `name` counts for nothing.
        models: Vec<ModelEntry>,
        /// Its outline in the world.
        points: Vec<Vec2>,
        /// About how far apart they stand. Default 8.
        spacing: f32 = 8.0,
        /// World units a texel. Default 1.
        scale: f32 = 1.0,
        /// How far they bend. Default 1.
        sway: f32 = 1.0,
    }
}

entry! {
    /// A look for sprites, models and layers.
    MaterialEntry {
        /// How it joins what is behind it.
        blend: Blend,
        /// Whether light falls on it. By default it does, unless its blend is additive or multiplies.
        lit: Option<bool>,
        /// A WGSL file, or `dissolve`, `hit_flash`, `outline`, `palette_swap`, `heat_haze` or `shock_wave`.
        shader: Option<String>,
        /// Up to four images for the shader.
        images: Vec<String>,
        /// Up to four sets of numbers for the shader.
        params: Vec<Vec4>,
    }
    like Material = Material::default() => {
        color: Color, filter: Option<Filter>, specular: Option<f32>, shininess: u8, margin: f32,
    }
}

entry! {
    /// Blockers that are made from one of the level's layers.
    BlockerLayer {
        /// The layer's name.
        layer: String,
        /// Only the tiles with these gids, or the cells with these IntGrid values.
        gids: Option<Vec<u32>>,
        /// In place of the height that the layer or its tiles have.
        height: Option<f32>,
    }
}

entry! {
    /// The fog of war.
    FogEntry {
        /// By default it is on if there is an eye.
        enabled: Option<bool>,
        /// An image that drifts over what is unexplored, its scale and its velocity.
        drift: Option<(String, f32, Vec2)>,
        /// The areas that each team has explored at the start.
        explored: Vec<(Team, Rect)>,
        /// And the round ones: a middle and a radius.
        explored_around: Vec<(Team, Vec3, f32)>,
        /// And a file of [`Scene::save_explored`](overlight_scene::Scene::save_explored).
        explored_file: Option<String>,
    }
    like Fog = Fog::default() => {
        unexplored: Color, dimming: Color, drain: f32, softness: f32, fade_seconds: f32, wall_depth: Option<f32>,
        grain: Option<f32>,
    }
}

entry! {
    /// A camera.
    CameraEntry {
        /// By default the middle of the level.
        position: Option<Vec3>,
        /// By default the level's.
        projection: Option<Projection>,
        /// The name of whom it follows.
        follows: Option<String>,
        /// From that one to the middle of the view.
        follow_offset: Vec3,
        /// The seconds in which it closes half of its distance.
        lag_seconds: f32,
        /// The names of those whom it opens the scenery for.
        cutaways: Vec<String>,
        /// More of those, with settings of their own.
        tuned_cutaways: Vec<CutawayEntry>,
    }
    like Camera = Camera::default() => {
        zoom: f32, orbit: Option<Orbit>, pixel_perfect: bool, parallax: bool, bounds: Option<Rect>, team: Option<Team>,
        cut_style: CutStyle,
    }
}

entry! {
    /// An opening in the scenery.
    CutawayEntry {
        /// The name of whom it shows.
        of: String,
        /// As in [`Cutaway`](overlight_scene::Cutaway).
        radii: Option<[f32; 2]>,
        /// As there too.
        lag_seconds: Option<f32>,
    }
}
