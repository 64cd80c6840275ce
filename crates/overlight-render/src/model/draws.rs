//! Turns the models that one pass wants into draws.

use std::ops::Range;

use glam::{Vec3, Vec4};
use overlight_scene::{Blend, Bounds, Filter, MeshId, Side, Solid, VoxelsId};
use rustc_hash::FxHashMap;

use super::{
    Stock,
    pages::PAGE,
    records::{Entry, Rows, rows_of},
    residents::{Class, Resident, Residents},
    stock::Way,
};
use crate::{
    art::{Encoder, Mix, Program, Zone},
    cutaway::Cuts,
    sprites::depth_key,
    view::View,
};

/// What a model's pipeline is made from, besides its program and its mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Make {
    pub is_voxels: bool,
    pub is_skinned: bool,
    pub is_textured: bool,
    pub is_double_sided: bool,
    pub is_mirrored: bool,
    pub is_cut: bool,
}

#[derive(Clone)]
pub struct Draw {
    pub make: Make,
    pub program: Program,
    pub mix: Mix,
    /// Of a mesh, or of the quads of the pages.
    pub indices: Range<u32>,
    pub base_vertex: i32,
    /// Those of the entries. Pages are one instance, whose index is that of the first.
    pub instances: Range<u32>,
}

impl Draw {
    const INDICES_IN_PAGE: u32 = 6 * PAGE as u32;

    /// Takes in the draw that follows it, if one call serves both.
    pub fn absorb(&mut self, next: &Self) -> bool {
        let is_alike = (self.make, self.program, self.mix) == (next.make, next.program, next.mix);
        match self.make.is_voxels {
            true if is_alike
                && self.instances.start + self.indices.end / Self::INDICES_IN_PAGE == next.instances.start =>
            {
                self.indices.end += next.indices.end
            }
            false if is_alike && (&self.indices, self.instances.end) == (&next.indices, next.instances.start) => {
                self.instances.end = next.instances.end
            }
            _ => return false,
        }
        true
    }

    fn append_to(self, draws: &mut Vec<Self>) {
        if !self.indices.is_empty() && !draws.last_mut().is_some_and(|last| last.absorb(&self)) {
            draws.push(self);
        }
    }
}

/// What one pass draws. All but `solids` are for the picture alone.
#[derive(Default)]
pub struct Draws {
    /// Solid and masked models with a silhouette.
    pub actors: Vec<Draw>,
    pub solids: Vec<Draw>,
    /// Each with the key by which it sorts among the others and the sprites.
    pub blended: Vec<(u32, Draw)>,
    pub soft_actors: Vec<Draw>,
    /// What a cutaway may open: the insides of closed solids, and the outsides and creases of meshes.
    pub caps: Vec<Draw>,
    pub backings: Vec<Draw>,
    pub creases: Vec<Draw>,
    pub has_patterns: bool,
}

/// The lists that all passes' draws point into.
#[derive(Default)]
pub struct Lists {
    pub entries: Vec<Entry>,
    pub joints: Vec<Rows>,
    /// For each slot, whether its joints are in this frame's.
    pub is_posed: Vec<bool>,
    pub most_quads: usize,
}

/// Whoever a pass draws for: the camera, or a light.
pub struct Looker<'a> {
    /// A point with a w of 1, or the way to it with a w of 0.
    pub eye: Vec4,
    pub sees: &'a dyn Fn(Bounds) -> bool,
    /// For the picture.
    pub camera: Option<(&'a View, &'a Cuts)>,
    /// See [`Entry::lamp`].
    pub lamp: u32,
}

pub struct Lister<'a, 'e> {
    pub encoder: &'a mut Encoder<'e>,
    pub stock: &'a mut Stock,
    pub residents: &'a mut Residents,
    pub lists: &'a mut Lists,
}

/// Adds the pages of each side of a chunk on which some face can look towards the eye, or with a `sign` of -1 away.
fn add_facing(sides: &[Vec<u32>; 6], (chunk, eye): (Bounds, Vec4), sign: f32, into: &mut Vec<u32>) {
    for (side, pages) in Side::ALL.into_iter().zip(sides).filter(|(_, pages)| !pages.is_empty()) {
        let normal = side.normal().as_vec3() * sign;
        if normal.dot(eye.truncate()) > normal.dot(chunk.min).min(normal.dot(chunk.max)) * eye.w {
            into.extend(pages);
        }
    }
}

impl Lister<'_, '_> {
    /// Those that the looker sees and `wants` accepts.
    pub fn list(&mut self, looker: &Looker<'_>, wants: impl Fn(&Resident) -> bool) -> Draws {
        self.list_among(&self.residents.clusters.find(looker.sees), looker, wants)
    }

    /// Those of some that `wants` accepts, which the looker must see.
    pub fn list_among(&mut self, slots: &[u32], looker: &Looker<'_>, wants: impl Fn(&Resident) -> bool) -> Draws {
        let resident = |&slot: &u32| Some((slot, self.residents.slots[slot as usize].as_ref()?));
        let seen = slots.iter().filter_map(resident).filter(|(_, resident)| wants(resident));
        let is_cut = |resident: &Resident| {
            resident.is_cuttable && looker.camera.is_some_and(|(view, cuts)| cuts.may_open(view, resident.bounds))
        };
        let (mut groups, mut draws) = (FxHashMap::<Class, [Vec<u32>; 2]>::default(), Draws::default());
        for alike in seen.collect::<Vec<_>>().chunk_by(|a, b| a.1.class == b.1.class) {
            let by_cut = groups.entry(alike[0].1.class).or_default();
            for &(slot, resident) in alike {
                by_cut[usize::from(is_cut(resident))].push(slot);
                draws.has_patterns |= resident.class.is_marked && self.residents.instances[slot as usize].has_pattern();
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|group| group.0);
        for (class, by_cut) in groups {
            for (is_cut, slots) in [false, true].into_iter().zip(by_cut).filter(|(_, slots)| !slots.is_empty()) {
                match class.solid {
                    Solid::Mesh(mesh) => self.meshes(&mut draws, looker, (class, mesh), slots, is_cut),
                    Solid::Voxels(id) => self.voxels(&mut draws, looker, (class, id), &slots, is_cut),
                }
            }
        }
        draws.solids.sort_by_key(|draw| (draw.program, draw.mix, draw.make));
        draws
    }

    /// A draw of nothing yet.
    fn draw_for(class: Class, way: Way, make: Make) -> Draw {
        let mix = match if class.blend == Blend::Auto { way.blend } else { class.blend } {
            // A shader's alpha cannot be foreseen, and a model that wrote no depth would show its own far side.
            Blend::Solid if class.blend == Blend::Auto && class.shader.is_some() => Mix::Cutout,
            Blend::Auto | Blend::Solid => Mix::Replace,
            Blend::Masked => Mix::Cutout,
            Blend::Alpha | Blend::Additive => Mix::Over,
            Blend::Multiply => Mix::Multiply,
            Blend::Screen => Mix::Screen,
        };
        let make = Make { is_textured: way.filter.is_some(), is_double_sided: way.is_double_sided, ..make };
        let program = Program { shader: class.shader, filter: way.filter.unwrap_or(Filter::Nearest) };
        Draw { make, program, mix, indices: 0..0, base_vertex: 0, instances: 0..0 }
    }

    fn enter(&mut self, looker: &Looker<'_>, entries: impl Iterator<Item = (u32, u32)>) -> Range<u32> {
        let start = self.lists.entries.len() as u32;
        self.lists.entries.extend(entries.map(|(instance, item)| Entry { instance, item, lamp: looker.lamp }));
        start..self.lists.entries.len() as u32
    }

    fn meshes(
        &mut self,
        draws: &mut Draws,
        looker: &Looker<'_>,
        (class, id): (Class, MeshId),
        mut slots: Vec<u32>,
        is_cut: bool,
    ) {
        let mesh = &self.encoder.scene[id];
        let make = Make { is_skinned: mesh.rig().is_some(), is_mirrored: class.is_mirrored, is_cut, ..Make::default() };
        let key_of = |residents: &Residents, view, slot: u32| {
            depth_key(
                view,
                Zone::Standing,
                residents.slots[slot as usize].map_or(Vec3::ZERO, |it| it.bounds.center()),
                0.0,
            )
        };
        // In the order of drawing, blended instances share a draw until something else comes between them.
        let is_blended = |way: &Way| Self::draw_for(class, *way, make).mix.is_blended();
        if let Some((view, _)) =
            looker.camera.filter(|_| self.stock.coats(self.encoder, class.solid).ways.iter().any(is_blended))
        {
            slots.sort_by_cached_key(|&slot| key_of(self.residents, view, slot));
        }
        if make.is_skinned {
            slots.iter().for_each(|&slot| self.pose(slot, id));
        }
        for part in 0..self.stock.parts(self.encoder.context, id, mesh).len() {
            let way = self.stock.coats(self.encoder, class.solid).ways[part];
            let instances = self.enter(looker, slots.iter().map(|&slot| (slot, part as u32)));
            let place = &self.stock.parts(self.encoder.context, id, mesh)[part];
            let (indices, base_vertex) = (place.indices.clone(), place.base_vertex);
            let draw = Draw { indices, base_vertex, instances, ..Self::draw_for(class, way, make) };
            if is_cut && !draw.mix.is_blended() {
                let plain = Draw { mix: Mix::Replace, ..draw.clone() };
                Draw { indices: self.stock.creases(id, mesh, part), ..plain.clone() }.append_to(&mut draws.creases);
                if draw.mix == Mix::Replace {
                    draws.caps.extend((mesh.edges()[part].is_closed && !way.is_double_sided).then(|| plain.clone()));
                    draws.backings.push(plain);
                }
            }
            match looker.camera {
                Some((view, _)) if draw.mix.is_blended() => {
                    for (instance, &slot) in draw.instances.clone().zip(&slots) {
                        let one = Draw { instances: instance..instance + 1, ..draw.clone() };
                        draws.add_blended(class, key_of(self.residents, view, slot), one);
                    }
                }
                // Only what hides something casts a shadow.
                None if draw.mix > Mix::Over || [class.blend, way.blend].contains(&Blend::Additive) => {}
                _ => draws.add_solid(class, looker, draw),
            }
        }
    }

    fn pose(&mut self, slot: u32, mesh: MeshId) {
        let (scene, slot) = (self.encoder.scene, slot as usize);
        let Some((resident, rig)) = self.residents.slots[slot].as_ref().zip(scene[mesh].rig()) else { return };
        if std::mem::replace(&mut self.lists.is_posed[slot], true) {
            return;
        }
        let first_joint = self.lists.joints.len();
        self.lists.joints.extend(rig.joints_in(scene.pose_of(resident.id)).map(|joint| rows_of(&joint)));
        let hidden = &scene[resident.id].hidden_bones;
        for (rows, joint) in self.lists.joints[first_joint..].iter_mut().zip(&rig.joints).filter(|_| !hidden.is_empty())
        {
            if std::iter::successors(Some(joint.bone), |&bone| rig.bones[bone].parent)
                .any(|bone| hidden.contains(&bone))
            {
                *rows = rows.map(|row| Vec3::ZERO.extend(row.w));
            }
        }
        if self.residents.instances[slot].first_joint != first_joint as u32 {
            self.residents.instances.edit(slot).first_joint = first_joint as u32;
        }
    }

    fn voxels(
        &mut self,
        draws: &mut Draws,
        looker: &Looker<'_>,
        (class, id): (Class, VoxelsId),
        slots: &[u32],
        is_cut: bool,
    ) {
        let voxels = &self.encoder.scene[id];
        let ways = self.stock.coats(self.encoder, class.solid).ways.clone();
        let is_all_blended = Self::draw_for(class, ways[0], Make::default()).mix.is_blended();
        // Props come in thousands, so they share these lists.
        let (all_chunks, mut chunks): (Vec<_>, _) = (voxels.chunks().collect(), Vec::new());
        let [mut whole, mut cut, mut insides] = [const { Vec::new() }; 3];
        for &slot in slots {
            let Some(Resident { transform, .. }) = self.residents.slots[slot as usize] else { continue };
            let eye = glam::Mat4::from(transform.inverse()) * looker.eye;
            let placed = all_chunks.iter().map(|&(at, own)| (at, own, own.transformed(&transform)));
            chunks.extend(placed.filter(|&(.., bounds)| all_chunks.len() == 1 || (looker.sees)(bounds)));
            // The nearest come first, so that less is shaded in vain.
            let nearness = |own: Bounds| {
                if eye.w == 0.0 { own.center().dot(eye.truncate()) } else { -own.center().distance(eye.truncate()) }
            };
            chunks.sort_by(|a, b| nearness(b.1).total_cmp(&nearness(a.1)).then(a.0.to_array().cmp(&b.0.to_array())));

            [&mut whole, &mut cut, &mut insides].into_iter().for_each(Vec::clear);
            let mut clear = Vec::new();
            for (at, own, bounds) in chunks.drain(..) {
                let is_cut = is_cut && looker.camera.is_some_and(|(view, cuts)| cuts.may_open(view, bounds));
                let (pages, mut blended) = (self.stock.pages.of(self.encoder.context, id, voxels, at), Vec::new());
                let opaque = if is_cut { &mut cut } else { &mut whole };
                add_facing(&pages.opaque, (own, eye), 1.0, if is_all_blended { &mut blended } else { opaque });
                if is_cut && !is_all_blended {
                    add_facing(&pages.opaque, (own, eye), -1.0, &mut insides);
                }
                add_facing(&pages.glass, (own, eye), 1.0, &mut blended);
                if let Some((view, _)) = looker.camera.filter(|_| !blended.is_empty()) {
                    clear.push((depth_key(view, Zone::Standing, bounds.center(), 0.0), blended, is_cut));
                }
            }
            clear.reverse();
            clear.sort_by_key(|&(key, ..)| key);
            for (key, pages, is_cut) in clear {
                let class = Class { blend: if is_all_blended { class.blend } else { Blend::Auto }, ..class };
                draws.add_blended(class, key, self.draw_of_pages(looker, (class, ways[1]), slot, &pages, is_cut));
            }
            for (pages, is_cut) in [(&cut, true), (&whole, false)].into_iter().filter(|it| !it.0.is_empty()) {
                draws.add_solid(class, looker, self.draw_of_pages(looker, (class, ways[0]), slot, pages, is_cut));
            }
            if !insides.is_empty() {
                self.draw_of_pages(looker, (class, ways[0]), slot, &insides, true).append_to(&mut draws.caps);
            }
        }
    }

    fn draw_of_pages(
        &mut self,
        looker: &Looker<'_>,
        (class, way): (Class, Way),
        slot: u32,
        pages: &[u32],
        is_cut: bool,
    ) -> Draw {
        let first = self.enter(looker, pages.iter().map(|&page| (slot, page))).start;
        let draw = Self::draw_for(class, way, Make { is_voxels: true, is_cut, ..Make::default() });
        Draw { indices: 0..pages.len() as u32 * Draw::INDICES_IN_PAGE, instances: first..first + 1, ..draw }
    }
}

impl Draws {
    fn add_solid(&mut self, class: Class, looker: &Looker<'_>, draw: Draw) {
        draw.append_to(if class.is_marked && looker.camera.is_some() { &mut self.actors } else { &mut self.solids });
    }

    fn add_blended(&mut self, class: Class, key: u32, draw: Draw) {
        if class.is_marked {
            self.soft_actors.push(Draw { mix: Mix::Over, ..draw.clone() });
        }
        self.blended.push((key, draw));
    }

    /// Those that hide what is behind them.
    pub fn bodies(&self) -> Vec<Draw> {
        let blended = self.blended.iter().map(|(_, draw)| draw).filter(|draw| draw.mix == Mix::Over);
        self.actors.iter().chain(&self.solids).chain(blended).cloned().collect()
    }

    pub fn has_marks(&self) -> bool {
        !self.actors.is_empty() || !self.soft_actors.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.actors.is_empty() && self.solids.is_empty() && self.blended.is_empty()
    }
}
