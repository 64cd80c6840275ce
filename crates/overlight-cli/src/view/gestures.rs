//! Placing, selecting and dragging things in the scene itself.

use std::path::Path;

use overlight::{FileKind, FileSystem, Framing, SceneFile, blocker::Edge, egui, prelude::*};

use super::{
    Session,
    document::Document,
    items::{self, Item, Kind},
};

/// How near the pointer must be to a grip or an edge, in logical pixels.
const REACH: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Snap {
    Off,
    /// A sixteenth of a metre, which in pixel art is a texel.
    #[default]
    Fine,
    HalfCell,
    Cell,
}

/// What a drag moves.
#[derive(Clone, Copy)]
struct Held {
    /// One point of a blocker, or else the whole thing.
    point: Option<usize>,
    /// From the pointer's place to the grip's, and the height at which the pointer moves.
    offset: Vec3,
    pressed_at: Option<Vec2>,
}

#[derive(Default)]
pub struct Gestures {
    /// What a click adds. With none it selects.
    pub tool: Option<Kind>,
    pub snap: Snap,
    pub selected: Option<Item>,
    /// Of a selected blocker.
    pub point: Option<usize>,
    /// Whether clicks add points to the selected blocker.
    pub is_drawing: bool,
    pub decal_image: String,
    /// Where a click would put something.
    pub aim: Option<Vec3>,
    held: Option<Held>,
}

/// The pointer, in the display's pixels.
struct Pointer<'a> {
    pixel: Vec2,
    reach: f32,
    framing: &'a Framing,
}

impl Pointer<'_> {
    fn distance(&self, point: Vec3) -> f32 {
        self.framing.to_screen(point).distance(self.pixel)
    }

    /// The nearest grip within reach, but for one.
    fn grip(&self, file: &SceneFile, except: impl Fn(Item, usize) -> bool) -> Option<(Item, usize, Vec3)> {
        let grips = Item::all(file)
            .flat_map(|item| item.grips(file).into_iter().enumerate().map(move |(index, at)| (item, index, at)));
        let near = grips.filter(|&(item, index, at)| self.distance(at) <= self.reach && !except(item, index));
        near.min_by(|a, b| self.distance(a.2).total_cmp(&self.distance(b.2)))
    }

    fn edge(&self, file: &SceneFile) -> Option<(Item, usize)> {
        let is_near = |ends: &[Vec3; 2]| {
            let [from, to] = ends.map(|end| self.framing.to_screen(end));
            Edge { from, to }.distance(self.pixel) <= self.reach
        };
        Item::all(file).find_map(|item| Some((item, item.edges(file).iter().position(is_near)?)))
    }
}

impl Gestures {
    pub fn take_tool(&mut self, tool: Option<Kind>, file: &mut SceneFile) {
        self.finish_drawing(file);
        self.tool = tool;
    }

    pub fn takes_image(&mut self, path: &Path, document: &Document) -> bool {
        let takes = self.tool == Some(Kind::Decal) && FileKind::of(&FileSystem, path) == Ok(FileKind::Sheet);
        if takes {
            self.decal_image = document.reference_to(path);
        }
        takes
    }

    /// A blocker of one point is dropped.
    pub fn finish_drawing(&mut self, file: &mut SceneFile) {
        if std::mem::take(&mut self.is_drawing)
            && let Some(item) = self.selected.take_if(|item| item.grips(file).len() == 1)
        {
            item.remove(file);
        }
    }

    /// The selected point, or the whole thing if it has none to spare.
    pub fn delete(&mut self, file: &mut SceneFile) {
        let Some(item) = self.selected else { return };
        match self.point.take().filter(|_| item.grips(file).len() > 2) {
            Some(point) => {
                let blocker = &mut file.blockers[item.index];
                blocker.points.remove(point);
                blocker.closed &= blocker.points.len() > 2;
            }
            None => {
                item.remove(file);
                (self.selected, self.is_drawing) = (None, false);
            }
        }
    }

    fn snapped(&self, scene: &Scene, at: Vec3) -> Vec3 {
        let grid = scene.level().grid;
        let cell = match grid.projection() {
            _ if crate::solids::is_level_of_models(scene) => Vec2::splat(scene.sound_metre()),
            Projection::Isometric { .. } => Vec2::splat(grid.cell_size.y as f32),
            _ => grid.cell_size.as_vec2(),
        };
        let step = match self.snap {
            Snap::Off => return at,
            Snap::Fine => Vec2::splat((scene.sound_metre() / 16.0).min(1.0)),
            Snap::HalfCell => cell / 2.0,
            Snap::Cell => cell,
        };
        ((at.truncate() / step).round() * step).extend(at.z)
    }

    pub fn apply(&mut self, ui: &egui::Ui, scene: &Scene, framing: &Framing, session: &mut Session) {
        let file = &mut session.document.file;
        // An undo or a reload may have taken them away.
        self.selected = self.selected.filter(|item| item.position(file).is_some());
        self.point = self.point.filter(|&point| {
            self.selected.is_some_and(|item| item.kind == Kind::Blocker && point < item.grips(file).len())
        });
        self.is_drawing &= self.selected.is_some_and(|item| item.kind == Kind::Blocker);

        let input = ui.input(|input| input.pointer.clone());
        let is_free = |at: &egui::Pos2| {
            let is_covered = ui.layer_id_at(*at).is_some_and(|layer| layer.order != egui::Order::Background);
            ui.available_rect_before_wrap().shrink(4.0).contains(*at) && !is_covered
        };
        self.aim = None;
        let Some(at) = input.latest_pos().filter(|at| self.held.is_some() || is_free(at)) else { return };
        let pointer =
            Pointer { pixel: vec2(at.x, at.y) * ui.pixels_per_point(), reach: REACH * ui.pixels_per_point(), framing };
        if self.held.is_some() {
            self.drag(scene, &pointer, file);
            self.held = self.held.filter(|_| input.primary_down());
            if !input.button_double_clicked(egui::PointerButton::Primary) {
                return;
            }
        }
        let met = scene
            .ray_cast(framing.ray(pointer.pixel), f32::INFINITY)
            .map(|hit| hit.point)
            .filter(|_| self.tool.is_some());
        let Some(ground) = met.or(framing.to_height(pointer.pixel, 0.0)) else { return };
        let joint = pointer
            .grip(file, |item, _| item.kind != Kind::Blocker)
            .filter(|_| self.tool == Some(Kind::Blocker) && self.snap != Snap::Off);
        let aim = *self.aim.insert(joint.map_or(self.snapped(scene, ground), |(.., at)| at));
        match self.tool {
            None if input.button_double_clicked(egui::PointerButton::Primary) => self.split(scene, &pointer, file),
            _ if !input.primary_pressed() => {}
            None => self.take_hold(&pointer, file),
            Some(Kind::Blocker) => self.draw(&pointer, aim, file),
            Some(Kind::Decal) if self.decal_image.is_empty() => {
                session.message = Err("Name an image for the decal, or drop one on the window.".into())
            }
            Some(kind) => {
                (self.selected, self.point) = (Some(kind.add(file, aim, scene.sound_metre(), &self.decal_image)), None)
            }
        }
    }

    /// A click on the first point closes the outline, and one on the last ends it.
    fn draw(&mut self, pointer: &Pointer<'_>, aim: Vec3, file: &mut SceneFile) {
        let item = self.selected.filter(|_| self.is_drawing).unwrap_or_else(|| Kind::Blocker.add(file, aim, 0.0, ""));
        (self.selected, self.point, self.is_drawing) = (Some(item), None, true);
        let points = item.grips(file);
        let is_on =
            |point: Option<&Vec3>| point.is_some_and(|&point| pointer.distance(point) <= pointer.reach || point == aim);
        let blocker = &mut file.blockers[item.index];
        blocker.closed = points.len() > 2 && is_on(points.first());
        if blocker.closed || is_on(points.last()) {
            return self.finish_drawing(file);
        }
        blocker.points.push(items::own_point(blocker, aim));
    }

    fn take_hold(&mut self, pointer: &Pointer<'_>, file: &SceneFile) {
        let grip = pointer
            .grip(file, |_, _| false)
            .map(|(item, index, at)| (item, (item.kind == Kind::Blocker).then_some(index), at));
        let taken = grip.or_else(|| pointer.edge(file).map(|(item, _)| (item, None, item.grips(file)[0])));
        (self.selected, self.point) = (taken.map(|it| it.0), taken.and_then(|it| it.1));
        self.held = taken.and_then(|(_, point, at)| {
            let offset = (at - pointer.framing.to_height(pointer.pixel, at.z)?).with_z(at.z);
            Some(Held { point, offset, pressed_at: Some(pointer.pixel) })
        });
    }

    fn drag(&mut self, scene: &Scene, pointer: &Pointer<'_>, file: &mut SceneFile) {
        let Some((item, held)) = self.selected.zip(self.held.as_mut()) else { return };
        // A click that only selects must not snap what it selects.
        held.pressed_at.take_if(|pressed| pressed.distance(pointer.pixel) > pointer.reach / 3.0);
        let Held { point, offset, pressed_at: None } = *held else { return };
        let Some(under) = pointer.framing.to_height(pointer.pixel, offset.z) else { return };
        let to = self.snapped(scene, under + offset.with_z(0.0));
        if let Some(point) = point.and(self.point) {
            let joint = pointer
                .grip(file, |other, _| other == item || other.kind != Kind::Blocker)
                .filter(|_| self.snap != Snap::Off);
            let blocker = &mut file.blockers[item.index];
            blocker.points[point] = items::own_point(blocker, joint.map_or(to, |(.., at)| at));
        } else if let Some(&from) = item.grips(file).first() {
            item.position_mut(file).into_iter().for_each(|position| *position += to - from);
        }
    }

    fn split(&mut self, scene: &Scene, pointer: &Pointer<'_>, file: &mut SceneFile) {
        let Some((item, edge)) = pointer.edge(file).filter(|_| pointer.grip(file, |_, _| false).is_none()) else {
            return;
        };
        let blocker = &mut file.blockers[item.index];
        if let Some(at) = pointer.framing.to_height(pointer.pixel, blocker.position.z) {
            blocker.points.insert(edge + 1, items::own_point(blocker, self.snapped(scene, at)));
            (self.selected, self.point) = (Some(item), Some(edge + 1));
        }
    }
}
