//! Shows what can be taken hold of. They are egui's shapes, so no screenshot has them.

use std::f32::consts::TAU;

use overlight::{
    Framing, SceneFile,
    egui::{self, Color32, Pos2, Stroke},
    prelude::*,
};

use super::{
    gestures::Gestures,
    items::{Item, Kind},
};

fn color32(Color { r, g, b, a }: Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub fn draw(ui: &egui::Ui, scene: &Scene, framing: &Framing, file: &SceneFile, gestures: &Gestures) {
    let painter = ui.painter_at(ui.available_rect_before_wrap());
    let place = |point: Vec3| Pos2::from((framing.to_screen(point) / ui.pixels_per_point()).to_array());
    let line = |ends: [Vec3; 2], width: f32, color: Color| {
        if ends.map(place).iter().all(|end| end.is_finite()) {
            painter.line_segment(ends.map(place), Stroke::new(width, color32(color)));
        }
    };
    // The level's own blockers cannot be edited here, but new ones are drawn to meet them.
    for (_, blocker) in
        scene.blockers().filter(|(_, blocker)| gestures.tool == Some(Kind::Blocker) && blocker.rides.is_none())
    {
        let in_world = |point: Vec2| blocker.position + Vec2::from_angle(blocker.rotation).rotate(point).extend(0.0);
        for outline in &blocker.outlines {
            let ends = outline.iter().skip(1).chain(outline.first().filter(|_| blocker.closed));
            outline
                .iter()
                .zip(ends)
                .for_each(|(&from, &to)| line([from, to].map(in_world), 1.0, Color::WHITE.faded(0.5)));
        }
    }
    for item in Item::all(file) {
        let (color, is_selected) = (item.kind.color(), gestures.selected == Some(item));
        let rise = (is_selected && item.kind == Kind::Blocker).then(|| Vec3::Z * file.blockers[item.index].height);
        for ends in item.edges(file) {
            line(ends, if is_selected { 2.5 } else { 1.5 }, color);
            for rise in rise.into_iter().filter(|rise| rise.is_finite()) {
                line(ends.map(|end| end + rise), 1.0, color.faded(0.6));
                ends.into_iter().for_each(|end| line([end, end + rise], 1.0, color.faded(0.6)));
            }
        }
        for (index, grip) in item.grips(file).into_iter().enumerate().filter(|(_, grip)| place(*grip).is_finite()) {
            let radius = match item.kind {
                Kind::Light => Some(file.lights[item.index].radius),
                Kind::Eye => Some(file.eyes[item.index].radius),
                _ => None,
            };
            if let Some(radius) = radius {
                let foot =
                    grip.with_z((grip.z - 1.5 * scene.sound_metre()).max(0.0) * f32::from(framing.viewpoint.orbits));
                let rim = |step: u8| foot + (Vec2::from_angle(f32::from(step) / 64.0 * TAU) * radius).extend(0.0);
                line([foot, grip], 1.0, color.faded(0.6));
                (0..64)
                    .filter(|_| is_selected)
                    .for_each(|step| line([rim(step), rim(step + 1)], 1.0, color.faded(0.6)));
            }
            let is_in_hand = is_selected && gestures.point.is_none_or(|point| point == index);
            let (size, fill) =
                (if item.kind == Kind::Blocker { 4.0 } else { 6.0 }, if is_in_hand { Color::WHITE } else { color });
            painter.circle(place(grip), size, color32(fill), Stroke::new(1.5, Color32::BLACK));
        }
    }
    if let Some((kind, aim)) = gestures.tool.zip(gestures.aim) {
        let last = gestures.selected.filter(|_| gestures.is_drawing).and_then(|item| item.grips(file).pop());
        last.into_iter().for_each(|last| line([last, aim], 1.5, kind.color().faded(0.7)));
        painter.circle_stroke(place(aim), 5.0, Stroke::new(1.5, color32(kind.color())));
    }
}
