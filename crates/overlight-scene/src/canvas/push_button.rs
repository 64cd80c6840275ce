use glam::Vec2;

use super::{Glass, Pen, TextStyle};
use crate::{Color, Rect};

/// What a mouse or a finger does in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Touch {
    /// Where it is, in logical pixels, unless it is away.
    pub at: Option<Vec2>,
    /// Whether it presses.
    pub is_down: bool,
}

/// The state of a button on the screen: it finds clicks, and eases a [`Glass`] between its looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PushButton {
    /// In logical pixels. It may change at any time.
    pub area: Rect,
    /// The corners' radius.
    pub radius: f32,
    hover: f32,
    press: f32,
    ripple: Option<(Vec2, f32)>,
    /// Whether the touch is down, and if so whether it went down on the button.
    held: Option<bool>,
}

impl PushButton {
    /// A button at rest.
    pub fn new(area: Rect, radius: f32) -> Self {
        Self { area, radius, ..Self::default() }
    }

    /// Whether a point is on it. Its round corners count.
    pub fn contains(&self, point: Vec2) -> bool {
        let radius = self.radius.max(0.0).min(self.area.size().min_element() / 2.0);
        let core = self.area.grown(-radius);
        self.area.contains(point) && point.distance(point.max(core.min).min(core.max)) <= radius
    }

    /// Takes one frame's touch, and says whether it completes a click: a press and a release, both on the button.
    pub fn update(&mut self, touch: Touch, seconds: f32) -> bool {
        const HALF_LIFE_SECONDS: f32 = 0.04;
        let on = touch.at.filter(|&at| self.contains(at));
        let was_held = self.held;
        self.held = touch.is_down.then(|| was_held.unwrap_or(on.is_some()));
        self.ripple = match on.filter(|_| touch.is_down && was_held.is_none()) {
            Some(at) => Some((at, 0.0)),
            None => self.ripple.map(|(at, age)| (at, age + seconds)).filter(|ripple| ripple.1 < Glass::RIPPLE_SECONDS),
        };
        let left = (-seconds.max(0.0) / HALF_LIFE_SECONDS).exp2();
        let ease = |value: f32, is_on: bool| f32::from(is_on) + (value - f32::from(is_on)) * left;
        self.hover = ease(self.hover, on.is_some() && self.held != Some(false));
        self.press = ease(self.press, on.is_some() && self.held == Some(true));
        on.is_some() && was_held == Some(true) && !touch.is_down
    }

    /// A glass, as hovered, pressed and rippling as the button is.
    pub fn dress(&self, glass: Glass) -> Glass {
        Glass { hover: self.hover, press: self.press, ripple: self.ripple, ..glass }
    }
}

impl Pen<'_> {
    /// A button of glass, with a white label in its middle.
    pub fn button(&mut self, button: &PushButton, label: &str, glass: Glass) {
        self.glass(button.area, button.radius, button.dress(glass));
        let style = TextStyle::new((0.42 * button.area.size().y).round()).anchor(0.5, 0.5);
        let middle = button.area.center() + Vec2::Y * button.press;
        self.text(label, middle + Vec2::Y, style, Color::BLACK.faded(0.5 * glass.opacity));
        self.text(label, middle, style, Color::WHITE.faded(glass.opacity));
    }
}
