//! The passes that come before the picture: the maps and the pictures that its surfaces read.

use super::{Contents, Frame, Picture, bodies, mixed_as, run_of};
use crate::{
    art::Mix,
    gpu::Pass,
    ground::GroundCache,
    light::{BOUNCE_FORMAT, LampMaps, LightCache, LightPasses},
    pipelines::{
        Geometry::{Level, Sprites, Water},
        Step,
    },
    water::{self, WaterInView},
};

impl Frame<'_> {
    /// The maps that decals, foliage, water and mist are read from.
    pub fn ground(&mut self, ground: &mut GroundCache, passes: &LightPasses, contents: Contents<'_>) {
        if let Some((water, group)) = contents.water.zip(passes.water_mask.as_ref())
            && let Some((_, mask)) = &water.mask
        {
            let picture = self.picture.clone();
            (self.picture, self.groups.view) =
                (Picture { view: mask.clone(), format: water::MASK_FORMAT, samples: 1 }, group.clone());
            let mut pass = Pass::onto(self.context, self.encoder, "water mask", mask, false);
            if !contents.level.waters.is_empty() {
                self.draw(&mut pass, Step::WaterMask, Level, &mixed_as(Mix::Cutout, &bodies(&contents.level.paint)));
            }
            self.draw(&mut pass, Step::WaterMask, Water, &run_of(water, self.filter));
            pass.end(&mut self.context.stats);
            (self.picture, self.groups.view) = (picture, passes.group.clone());
        }
        let atlas = self.groups.atlas.clone();
        ground.draw(&mut self.recorder(), &atlas);
    }

    /// The pictures of the water's bed, and of what it mirrors.
    pub(super) fn for_water(&mut self, water: &WaterInView, contents: Contents<'_>) {
        let Contents { level, on_texels, sprites, models, .. } = contents;
        let ([bed, mirrored, depth], whole) = (&water.pictures, (self.picture.clone(), self.groups.view.clone()));
        if let Some(on_texels) = on_texels.filter(|_| water.is_on_texels) {
            self.groups.view = on_texels.group.clone();
        }
        for (step, view) in
            [(Step::Bed, bed), (Step::Reflection, mirrored)].into_iter().take(1 + usize::from(water.mirrors))
        {
            self.picture = Picture { view: view.clone(), format: water::PICTURE_FORMAT, samples: 1 };
            let mut pass = Pass::onto_both(self.context, self.encoder, step.name(Level), view, depth);
            pass.scissor(Some(water.pixels));
            self.draw(&mut pass, step, Level, if step == Step::Bed { &level.paint } else { &level.cover });
            self.draw(&mut pass, step, Sprites, &sprites.actors);
            self.draw(&mut pass, step, Sprites, &sprites.solids);
            self.draw_models(&mut pass, step, if step == Step::Bed { &models.bed } else { &models.mirrored });
            match step {
                // The bed's alpha tells depth, so what stands in it cannot blend.
                Step::Bed => self.draw(&mut pass, step, Sprites, &mixed_as(Mix::Core, &bodies(&sprites.blended))),
                _ => self.draw(&mut pass, step, Level, &level.veil),
            }
            self.draw(&mut pass, step, Sprites, &sprites.blended);
            pass.end(&mut self.context.stats);
        }
        (self.picture, self.groups.view) = whole;
    }

    /// The maps that light is read from.
    pub fn light(&mut self, light: &mut LightCache, passes: &LightPasses, contents: Contents<'_>) {
        let Contents { level, sprites, models, .. } = contents;
        let (picture, all_sprites) =
            (self.picture.clone(), || [&sprites.actors, &sprites.solids, &sprites.blended].into_iter().flatten());
        self.picture = Picture { format: BOUNCE_FORMAT, samples: 1, ..picture.clone() };
        if let Some((map, sun)) = passes.sun.as_ref().zip(light.sun.as_mut()) {
            let mut pass = Pass::onto_depth(self.context, self.encoder, "sun", &map.texture, false);
            self.groups.view = map.group.clone();
            self.draw(&mut pass, Step::SunCasters, Level, &mixed_as(Mix::Over, &level.cover));
            self.draw(&mut pass, Step::SunCasters, Sprites, &bodies(all_sprites()));
            self.draw_models(&mut pass, Step::SunCasters, &models.sun);
            sun.draw_blockers(self.context, self.pipelines, &mut pass);
            pass.end(&mut self.context.stats);
        }
        if let Some((map, maps)) = passes.lamps.as_ref().zip(light.lamps.as_ref()).filter(|_| !models.lamps.is_empty())
        {
            let keeps = models.lamps.len() < maps.lamps.len() || maps.holds_others();
            let mut pass = Pass::onto_depth(self.context, self.encoder, "lamps", &map.texture, keeps);
            self.groups.view = map.group.clone();
            for (lamp, faces) in &models.lamps {
                if keeps {
                    pass.viewport(maps.area(*lamp, None));
                    LampMaps::clear(self.context, self.pipelines, &mut pass);
                }
                for (face, draws) in faces.iter().enumerate().filter(|(_, draws)| !draws.is_empty()) {
                    pass.viewport(maps.area(*lamp, Some(face)));
                    self.draw_models(&mut pass, Step::LampCasters, draws);
                }
            }
            pass.end(&mut self.context.stats);
        }
        if let Some(((source, cells), bounce)) = passes.bounce_source.as_ref().zip(light.bounce.as_mut()) {
            let mut pass = Pass::onto(self.context, self.encoder, "bounce source", &source.texture, false);
            self.groups.view = source.group.clone();
            self.draw(&mut pass, Step::BounceSource, Level, &bodies(&level.paint));
            self.draw_models(&mut pass, Step::BounceSource, &models.bounce);
            self.draw(&mut pass, Step::BounceSource, Sprites, &bodies(all_sprites()));
            pass.end(&mut self.context.stats);
            bounce.gather(&mut self.recorder(), *cells);
        }
        (self.picture, self.groups.view) = (picture, passes.group.clone());
    }
}
