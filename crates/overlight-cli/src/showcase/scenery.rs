//! Builds what stands still in the village.

use overlight::{level::Object, prelude::*};

use super::{
    art::{buildings, ground, nature, paint, props},
    plan::{self, BOUNDS, BRIDGE, BRIDGE_HEIGHT, CELLS},
};
use crate::random;

struct Builder<'a> {
    scene: &'a mut Scene,
    level: Level,
    /// What stops walkers.
    solids: Vec<Rect>,
    /// Where nothing grows.
    clearings: Vec<Rect>,
}

pub fn build(scene: &mut Scene) -> overlight::Result<()> {
    let mut builder =
        Builder { scene, level: Level::new(Grid::orthogonal(16, 16)), solids: Vec::new(), clearings: Vec::new() };
    builder.land();
    builder.bridge();
    builder.buildings()?;
    builder.props()?;
    builder.growth()?;
    let Builder { mut level, solids, .. } = builder;
    level.add_layer(Layer::of_objects("collision", solids.into_iter().map(Object::rectangle).collect()));
    scene.set_level(level);
    Ok(())
}

fn around(middle: Vec2, size: Vec2) -> Rect {
    Rect::at(middle - size / 2.0, size)
}

impl Builder<'_> {
    fn land(&mut self) {
        let [mut river, mut pond, mut land] = <[TileMap; 3]>::default();
        for cell in (0..CELLS.element_product()).map(|i| ivec2(i % CELLS.x, i / CELLS.x)) {
            let painted = |paint: &dyn Fn(IVec2) -> Color| {
                Image::from_fn(16, 16, |x, y| paint(cell * 16 + uvec2(x, y).as_ivec2()))
            };
            let image = painted(&|texel| ground::land(texel, plan::distances(texel.as_vec2())));
            if image.texels().iter().any(|texel| texel.a < 255) {
                let bed = self.level.add_tile(self.scene.add(painted(&ground::bed)));
                if plan::to_pond(cell.as_vec2() * 16.0 + 8.0) < 16.0 { &mut pond } else { &mut river }.set(cell, bed);
            }
            land.set(cell, self.level.add_tile(self.scene.add(image)));
        }
        let still = Water { waves: 0.6, reflection: 0.55, ..Water::default().color(Color::hex(0x1f5f74)) };
        for (name, tiles, water) in [("river", river, Water::default().flow(0.0, 0.9)), ("pond", pond, still)] {
            self.level.add_layer(Layer::of_tiles(name, tiles).water(self.scene.add(water)));
        }
        self.level.add_layer(Layer::of_tiles("land", land).stance(StanceKind::Ground));
        self.clearings
            .extend([around(plan::CIRCLE, vec2(64.0, 44.0)), around(plan::POND + vec2(0.0, 40.0), vec2(230.0, 130.0))]);
    }

    fn bridge(&mut self) {
        let (middle, size) = (BRIDGE.center(), BRIDGE.size());
        let deck = self.scene.add(buildings::deck(size.as_ivec2(), 3.0));
        self.scene.add(Sprite::ground(deck).at(middle.x, middle.y).raised(BRIDGE_HEIGHT));
        for (step, side) in (1..=plan::STEPS).flat_map(|step| [(f32::from(step), -1.0), (f32::from(step), 1.0)]) {
            let at = middle + vec2(side * (size.x / 2.0 + (step - 0.5) * plan::STEP_WIDTH), 0.0);
            let tread = self.scene.add(buildings::deck(vec2(plan::STEP_WIDTH, size.y).as_ivec2(), 3.0 - 0.3 * step));
            self.scene.add(Sprite::ground(tread).at(at.x, at.y).raised(plan::height_at(at)));
        }
        let railing = self.scene.add(buildings::railing(size.x as i32, BRIDGE_HEIGHT as i32));
        for y in [BRIDGE.min.y, BRIDGE.max.y] {
            self.scene.add(Sprite::upright(railing).at(middle.x, y).reveals(false));
            self.solids
                .push(around(vec2(middle.x, y), vec2(size.x + 2.0 * f32::from(plan::STEPS) * plan::STEP_WIDTH, 3.0)));
        }
        self.clearings.push(BRIDGE.grown(28.0));
    }

    /// `front` is the middle of the box's front edge. Returns its footprint.
    fn block(&mut self, image: ImageId, front: Vec2, size: Vec3) -> Rect {
        let middle = front - vec2(0.0, size.y / 2.0);
        let footprint = around(middle, size.truncate());
        self.scene.add(Sprite::block(image, size).at(middle.x, middle.y));
        self.solids.push(footprint);
        self.clearings.push(footprint.grown(10.0));
        footprint
    }

    fn buildings(&mut self) -> overlight::Result<()> {
        for (seed, (front, width)) in (0..).zip(plan::HOUSES) {
            let (art, size) = (buildings::house(width, seed), ivec2(width, buildings::HOUSE_DEPTH).as_vec2());
            let windows = paint::flames(&art, art.size().y - buildings::WALL_HEIGHT as u32 + 4);
            let house = self.scene.add(art);
            self.scene.set_map(house, Map::Emissive, windows)?;
            let footprint = self.block(house, front, size.extend(f32::INFINITY));
            self.scene.add(Blocker::rect(footprint).height(44.0));
        }
        let (front, width) = plan::RUIN;
        let (ruin, size) = (self.scene.add(buildings::ruin(width)), ivec2(width, buildings::RUIN_DEPTH).as_vec2());
        self.scene.add_bumps(ruin, Bumps::Brightness(2.0))?;
        let footprint = self.block(ruin, front, size.extend(buildings::RUIN_HEIGHT as f32));
        // With no height it leaves the sun to the art, whose arches let light through.
        self.scene.add(Blocker::rect(footprint));
        Ok(())
    }

    /// Stands up art that has a painted shadow under its foot.
    fn plant(&mut self, image: ImageId, at: Vec2, solid: Vec2) -> SpriteId {
        let (height, at) = (self.scene.size_of(image.into()).y, at.round());
        self.solids.extend((solid != Vec2::ZERO).then(|| around(at - vec2(0.0, solid.y / 2.0), solid)));
        self.scene.add(Sprite::upright(image).anchor(0.5, 1.0 - nature::FOOT / height).at(at.x, at.y))
    }

    fn props(&mut self) -> overlight::Result<()> {
        let [well, lamp, barrel, fence] =
            [props::well(), props::lamp(), props::barrel(), props::fence()].map(|image| self.scene.add(image));
        self.scene.set_map(lamp, Map::Emissive, paint::flames(&props::lamp(), 0))?;
        let hearth = self.scene.add(props::hearth());
        self.scene.add(Sprite::ground(hearth).at(plan::CAMP.x, plan::CAMP.y));
        self.solids.push(around(plan::CAMP, vec2(8.0, 4.0)));
        self.plant(well, plan::SQUARE + vec2(-26.0, 6.0), vec2(22.0, 10.0));
        self.scene.add(Blocker::rect(around(plan::SQUARE + vec2(-26.0, 2.0), vec2(24.0, 10.0))).height(9.0));
        for (image, places, solid) in
            [(lamp, &plan::LAMPS[..], Vec2::splat(2.0)), (barrel, &plan::BARRELS[..], vec2(10.0, 5.0))]
        {
            for &at in places {
                self.plant(image, at, solid);
                self.clearings.push(around(at, Vec2::splat(24.0)));
            }
        }
        let (picket, mut fences) = (
            self.level.add_tile(TileKind::new(fence).offset(0.0, -8.0).stance(StanceKind::Upright)),
            TileMap::default(),
        );
        for (first, length) in plan::FENCES {
            fences.fill(first, (length, 1), picket);
            let line = Rect::at(first.as_vec2() * 16.0 + vec2(0.0, 6.0), vec2(16.0 * length as f32, 3.0));
            self.solids.push(line);
            self.clearings.push(line.grown(8.0));
        }
        self.level.add_layer(Layer::of_tiles("fences", fences));
        Ok(())
    }

    fn growth(&mut self) -> overlight::Result<()> {
        let mut variants = |paint: fn(u32) -> Image| -> [ImageId; 4] {
            std::array::from_fn(|seed| self.scene.add(paint(seed as u32)))
        };
        let [oaks, pines, bushes, rocks] = [nature::oak, nature::pine, nature::bush, nature::rock].map(&mut variants);
        for (i, at) in plan::OAKS.into_iter().enumerate() {
            self.plant(oaks[(i + 1) % 4], at, vec2(6.0, 3.0));
        }
        for i in 0..CELLS.element_product() as u32 / 4 {
            let cell = uvec2(i % (CELLS.x as u32 / 2), i / (CELLS.x as u32 / 2)).as_vec2();
            let at = random::point(i, 0, Rect::at(cell * 32.0 + 4.0, Vec2::splat(24.0)));
            let wildness =
                ((at - vec2(480.0, 340.0)) / vec2(400.0, 240.0)).length() + 0.35 * random::smooth(at / 90.0, 8);
            let (roll, variant) = (random::unit(i, 2), (random::unit(i, 3) * 4.0) as usize);
            let (image, solid) = match () {
                () if !self.is_open_grass(at, 14.0) => continue,
                () if wildness > 1.0 && roll < 0.85 => {
                    (if random::smooth(at / 120.0, 9) > 0.45 { pines } else { oaks }, vec2(6.0, 3.0))
                }
                () if roll < 0.16 => (bushes, vec2(12.0, 4.0)),
                () if roll < 0.22 => (rocks, vec2(12.0, 4.0)),
                () => continue,
            };
            let plant = self.plant(image[variant], at, solid);
            self.scene[plant].sway = if image == bushes { 0.3 } else { 0.0 };
        }

        let [tufts, reeds] = [nature::tuft, nature::reeds]
            .map(|paint| (0..10).map(|seed| self.scene.add(paint(seed))).collect::<Vec<_>>());
        let [tufts, reeds] = [(tufts, 18.0), (reeds, 25.0)].map(|(images, height)| {
            images
                .into_iter()
                .map(|image| Sprite::foliage(image).anchor(0.5, 1.0 - nature::FOOT / height))
                .collect::<Vec<_>>()
        });
        for (i, at) in (0..2400).map(|i| (i as usize, random::point(i, 4, BOUNDS).round())) {
            if self.is_open_grass(at, 5.0) && random::smooth(at / 40.0, 10) > 0.55 {
                let kind = (random::smooth(at / 60.0, 11) * 5.0) as usize * (i % 2) + 5 * (i / 2 % 2);
                self.scene.add(tufts[kind].clone().at(at.x, at.y));
            }
        }
        self.scene.scatter(around(plan::POND, 4.0 * plan::POND_RADII + 40.0), 5.0, |at, roll| {
            let (at, distances) = (at.truncate().round(), plan::distances(at.truncate()));
            let width = 4.0
                + 44.0 * ((at.y - plan::POND.y + 24.0) / 50.0).clamp(0.0, 1.0) * (0.4 + random::smooth(at / 30.0, 12));
            let grows = distances.water > 7.0 && distances.path > 4.0 && plan::to_pond(at) < width;
            grows.then(|| reeds[roll as usize % reeds.len()].clone().at(at.x, at.y))
        })?;
        Ok(())
    }

    fn is_open_grass(&self, at: Vec2, room: f32) -> bool {
        let distances = plan::distances(at);
        distances.path.min(distances.water - 4.0).min(distances.square - 5.0) > room
            && !self.clearings.iter().any(|clearing| clearing.contains(at))
    }
}
