//! Places on sprites and models that particles snap to.

use glam::{Vec2, Vec3, Vec4};

use crate::{Art, Carrier, ImageId, Scene, SceneError, Solid, SpriteId, noise};

impl Scene {
    /// Names a point of an image, in its texels. Give each frame of a clip the same name, such as `hand`.
    pub fn set_point(&mut self, image: ImageId, name: &str, texel: impl Into<Vec2>) -> Result<(), SceneError> {
        self.image(image).ok_or(SceneError::Stale("image"))?;
        let points = self.particles.points.entry(image).ok_or(SceneError::Stale("image"))?.or_default();
        points.retain(|(known, _)| **known != *name);
        points.push((name.into(), texel.into()));
        Ok(())
    }

    /// Where in the world a sprite shows a named point now, if its image or a part's has one.
    pub fn point_of(&self, sprite: SpriteId, name: &str) -> Option<Vec3> {
        self.get(sprite)?.art(self, self.camera.projection).find_map(|art| {
            let (_, texel) =
                self.particles.points.get(self.image_of(art.look, 0.0))?.iter().find(|(known, _)| **known == *name)?;
            Some(self.on_card(sprite, &art, *texel))
        })
    }

    /// Just in front of it.
    fn on_card(&self, sprite: SpriteId, art: &Art, texel: Vec2) -> Vec3 {
        let (viewpoint, offset) = (self.camera.viewpoint(self), art.picture_from_texel.transform_point2(texel));
        self[sprite].position + viewpoint.right * offset.x - viewpoint.card_up() * offset.y
            + viewpoint.back * 0.02 * self.sound_metre()
    }

    /// Up to `count` points of the world that are spread over a sprite or a model. On a mesh, each stays on the same
    /// spot of its skin from one call to the next.
    pub fn body_points(&self, thing: Carrier, count: u32) -> Vec<Vec3> {
        let rolls = || (0..).map(|index| noise::hash(glam::IVec2::new(index, 0), 3));
        let shares = |roll: u32| 0.5 + 0.5 * noise::pair_of(roll);
        let Some((id, transform)) = thing.model().and_then(|id| Some((id, self.transform_of(id)?))) else {
            let Carrier::Sprite(sprite) = thing else { return Vec::new() };
            let arts: Vec<_> =
                self.get(sprite).into_iter().flat_map(|it| it.art(self, self.camera.projection)).collect();
            let on_art = |(roll, art): (u32, &Art)| {
                let image = self.image_or_checkerboard(self.image_of(art.look, 0.0));
                let texel = shares(roll) * image.size().as_vec2();
                (image.rows().nth(texel.y as usize)?.get(texel.x as usize)?.a >= 128)
                    .then(|| self.on_card(sprite, art, texel))
            };
            return rolls()
                .zip(arts.iter().cycle())
                .take(8 * count as usize)
                .filter_map(on_art)
                .take(count as usize)
                .collect();
        };
        let own: Vec<_> = match self[id].solid {
            Solid::Voxels(voxels) => {
                let bounds = self[voxels].bounds();
                let points = rolls().map(|roll| {
                    bounds.min + bounds.size() * shares(roll).extend(shares(roll.wrapping_mul(0x2c1b_3c6d)).y)
                });
                points
                    .take(8 * count as usize)
                    .filter(|point| self[voxels].get(point.floor().as_ivec3()) != crate::Voxel::AIR)
                    .take(count as usize)
                    .collect()
            }
            Solid::Mesh(mesh) => {
                let (mesh, pose) = (&self[mesh], self.pose_of(id));
                let joints: Vec<_> = mesh.rig().into_iter().flat_map(|rig| rig.joints_in(pose)).collect();
                let (mut triangles, mut total) = (Vec::new(), 0.0);
                for part in mesh.parts() {
                    for corners in part.indices.as_chunks::<3>().0 {
                        let corners = corners.map(|index| &part.vertices[index as usize]);
                        let [a, b, c] = corners.map(|corner| corner.position);
                        total += (b - a).cross(c - a).length();
                        triangles.push((total, corners));
                    }
                }
                let posed = |vertex: &crate::MeshVertex| {
                    let moved = vertex.joints.iter().zip(vertex.weights).filter_map(|(&joint, weight)| {
                        Some(joints.get(usize::from(joint))?.transform_point3(vertex.position).extend(1.0) * weight)
                    });
                    Some(moved.sum::<Vec4>())
                        .filter(|sum| sum.w > 0.0)
                        .map_or(vertex.position, |sum| sum.truncate() / sum.w)
                };
                let on_skin = |(index, roll): (u32, u32)| {
                    let area = total * (index as f32 + 0.5) / count as f32;
                    let [a, b, c] = triangles.get(triangles.partition_point(|it| it.0 < area))?.1.map(posed);
                    Some(a.lerp(b.lerp(c, shares(roll).x), shares(roll).y.sqrt()))
                };
                (0..count).zip(rolls()).filter_map(on_skin).collect()
            }
        };
        own.into_iter().map(|point| transform.transform_point3(point)).collect()
    }
}
