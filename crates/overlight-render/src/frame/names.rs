//! The passes that tell what is where: for picking, and for outlines.

use glam::UVec2;
use overlight_scene::Color;

use super::{Contents, Frame, Picture, bodies, mixed_as};
use crate::{
    art::Mix,
    call::Call,
    gpu::{Pass, premultiplied},
    pick::{Legend, MASK_FORMAT, NAMES_FORMAT, Outlines, Picker, Request, Subset},
    pipelines::{
        Geometry::{Level, Sprites},
        Naming, Step,
    },
};

impl Frame<'_> {
    /// Follows [`Self::world`], but all that shows hides what is behind it.
    pub fn pick(&mut self, picker: &mut Picker, asked: (Request, Legend), contents: Contents<'_>, near: &Subset<'_>) {
        let (Request { corner, size, .. }, level, picture) = (asked.0, contents.level, self.picture.clone());
        let has_actors = !near.actors.is_empty() || near.models.has_marks();
        let (layers, depth) = picker.views(self.context, size, 1 + usize::from(has_actors));
        for (index, view) in layers.iter().enumerate() {
            self.picture = Picture { view: view.clone(), format: NAMES_FORMAT, samples: 1 };
            let mut pass = Pass::onto_both(self.context, self.encoder, "pick", view, &depth);
            let (corner, whole) = (-corner.as_vec2(), self.size.as_vec2());
            pass.raw().set_viewport(corner.x, corner.y, whole.x, whole.y, 0.0, 1.0);
            if index == 0 {
                let standing = Step::Names(if self.features.orbits { Naming::Surfaces } else { Naming::Cover });
                let surfaces = Step::Names(Naming::Surfaces);
                self.draw(&mut pass, Step::Names(Naming::Paint), Level, &bodies(&level.paint));
                self.draw(&mut pass, standing, Level, &mixed_as(Mix::Over, &level.cover));
                self.draw(&mut pass, standing, Level, &bodies(&level.veil));
                self.draw(&mut pass, surfaces, Sprites, &near.sprites);
                self.draw_models(&mut pass, surfaces, &near.models.bodies());
                self.draw_models(&mut pass, Step::Names(Naming::Caps), &near.models.caps);
                let sheets = contents.particles.in_world.iter().filter(|(_, draw)| draw.form.is_mirror_image);
                let sheets: Vec<_> = sheets.map(|(_, draw)| Call::Particles(draw.clone(), self.filter)).collect();
                self.call(&mut pass, surfaces, &sheets);
            } else {
                let (step, models) = (Step::Names(Naming::Actors), near.models);
                self.draw(&mut pass, step, Sprites, &near.actors);
                self.draw_models(&mut pass, step, &[&models.actors[..], &models.soft_actors].concat());
            }
            pass.end(&mut self.context.stats);
        }
        picker.read_back(self.context, self.encoder, &layers, asked);
        self.picture = picture;
    }

    /// `pixels` hold all the lines.
    pub fn outline(
        &mut self,
        cache: &mut Outlines,
        onto: &Picture,
        groups: &[(Color, Subset<'_>)],
        pixels: [UVec2; 2],
    ) {
        let (mask, step) = (cache.mask(self.context, self.size), Step::Names(Naming::Mask));
        let mut pass = Pass::onto(self.context, self.encoder, "outlined", &mask, false);
        let picture = std::mem::replace(&mut self.picture, Picture { view: mask, format: MASK_FORMAT, samples: 1 });
        for (color, subset) in groups {
            let [r, g, b, a] = premultiplied(*color).into();
            pass.raw().set_blend_constant(wgpu::Color { r, g, b, a });
            self.draw(&mut pass, step, Sprites, &subset.sprites);
            self.draw_models(&mut pass, step, &subset.models.bodies());
        }
        pass.end(&mut self.context.stats);
        let (group, orbits, size) = (self.groups.view.clone(), self.features.orbits, self.size);
        cache.draw(&mut self.recorder(), (&group, orbits), (onto, size), pixels);
        self.picture = picture;
    }
}
