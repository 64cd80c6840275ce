use std::collections::HashSet;

use overlight_render::{RenderError, Stats};
use overlight_scene::{
    Framing, Pick, Rect, Scene,
    canvas::Touch,
    glam::{UVec2, Vec2, Vec3, vec2},
};
use winit::{
    event::{MouseScrollDelta, WindowEvent},
    keyboard::PhysicalKey,
};

use super::{Button, Key, Window};

/// A key, by its place on the keyboard, or a button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// A key.
    Key(Key),
    /// A button.
    Button(Button),
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

/// What a game's update is told, and what it can ask of the window.
#[derive(Debug)]
pub struct Frame {
    /// Seconds since the last frame, at most a quarter.
    pub dt: f32,
    /// The window's settings. Changes take effect after this update.
    pub window: Window,
    /// What the camera showed when this update began, to convert between pixels and the world.
    pub framing: Framing,
    /// The display's pixels a logical pixel.
    pub scale_factor: f32,
    /// Where the pointer is, in the display's pixels, while it is over the window.
    pub pointer: Option<Vec2>,
    /// What the picture shows under the pointer, as of a frame or two ago. It needs [`Window::picks`].
    pub hovered: Option<Pick>,
    /// How far the wheel turned, in lines; up is positive.
    pub scroll: f32,
    /// What drawing the last frame did.
    pub stats: Stats,
    /// What went wrong in drawing the last frame.
    pub error: Option<RenderError>,
    /// Whether the window closes after this update, as when the player has asked for that. Clearing it keeps it open.
    pub is_closing: bool,
    pub(super) to_warm_up: Vec<Scene>,
    down: HashSet<Control>,
    pressed: HashSet<Control>,
    released: HashSet<Control>,
}

impl Frame {
    pub(super) fn new(window: Window, framing: Framing) -> Self {
        Self {
            dt: 0.0,
            window,
            framing,
            scale_factor: 1.0,
            pointer: None,
            hovered: None,
            scroll: 0.0,
            stats: Stats::default(),
            to_warm_up: Vec::new(),
            down: HashSet::new(),
            pressed: HashSet::new(),
            released: HashSet::new(),
            error: None,
            is_closing: false,
        }
    }

    /// One for running a game's update with no window, as in a test or a replay. `size` is in the display's pixels.
    pub fn without_window(size: UVec2, scale_factor: f32) -> Self {
        let scene = Scene::new();
        Self { scale_factor, ..Self::new(Window::default(), scene.camera.framing(&scene, size, scale_factor)) }
    }

    /// Does what a window does before each update, with just these keys or buttons held.
    pub fn step(&mut self, scene: &mut Scene, seconds: f64, held: impl IntoIterator<Item = impl Into<Control>>) {
        self.end();
        self.to_warm_up.clear();
        let held: HashSet<_> = held.into_iter().map(Into::into).collect();
        (&self.down | &held).into_iter().for_each(|control| self.set(control, held.contains(&control)));
        self.begin(scene, seconds, self.size());
    }

    pub(super) fn begin(&mut self, scene: &mut Scene, seconds: f64, size: UVec2) {
        (self.dt, self.framing) = (seconds as f32, scene.camera.framing(scene, size, self.scale_factor));
        scene.advance(seconds);
    }

    /// Has [`Renderer::warm_up`](crate::Renderer::warm_up) called before this frame is drawn, as when another level has
    /// loaded. The window does that itself for the scene that it starts with.
    pub fn warm_up(&mut self, scene: &Scene) {
        self.to_warm_up.push(scene.clone());
    }

    /// Whether a [`Key`] or [`Button`] is down. A tap that is shorter than a frame counts for one frame.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.down.contains(&control) || self.pressed.contains(&control)
    }

    /// Whether a [`Key`] or [`Button`] went down since the last frame.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        self.pressed.contains(&control.into())
    }

    /// Whether a [`Key`] or [`Button`] went up since the last frame.
    pub fn released(&self, control: impl Into<Control>) -> bool {
        self.released.contains(&control.into())
    }

    /// The direction in the world that the arrow keys or WASD ask for, of length 1 or 0. Up is up on screen under any
    /// projection, and on an isometric map the diagonals run along the grid.
    pub fn arrows(&self) -> Vec3 {
        let pushed = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| self.held(key)));
        let right = pushed([Key::ArrowRight, Key::KeyD]) - pushed([Key::ArrowLeft, Key::KeyA]);
        let down = pushed([Key::ArrowDown, Key::KeyS]) - pushed([Key::ArrowUp, Key::KeyW]);
        let in_world = |direction| self.framing.viewpoint.along_ground(direction).normalize_or_zero();
        (in_world(Vec2::X) * right + in_world(Vec2::Y) * down).normalize_or_zero()
    }

    /// The point of the ground under the pointer.
    pub fn pointer_on_ground(&self) -> Option<Vec3> {
        self.framing.to_height(self.pointer?, 0.0)
    }

    /// The pointer and its left button, for the controls on the screen.
    pub fn touch(&self) -> Touch {
        Touch { at: self.pointer.map(|pixel| pixel / self.scale_factor), is_down: self.held(Button::Left) }
    }

    /// All of the window, in the logical pixels of [`Scene::on_screen`](crate::Scene::on_screen).
    pub fn screen(&self) -> Rect {
        Rect::at(Vec2::ZERO, self.size().as_vec2() / self.scale_factor)
    }

    /// The window's size in the display's pixels.
    pub fn size(&self) -> UVec2 {
        self.framing.size
    }

    /// Closes the window after this update.
    pub fn quit(&mut self) {
        self.is_closing = true;
    }

    pub(super) fn take(&mut self, event: &WindowEvent) {
        const PIXELS_IN_LINE: f32 = 40.0;
        match *event {
            WindowEvent::KeyboardInput { ref event, .. } => {
                if let PhysicalKey::Code(key) = event.physical_key {
                    self.set(key.into(), event.state.is_pressed());
                }
            }
            WindowEvent::MouseInput { button, state, .. } => self.set(button.into(), state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(vec2(position.x as f32, position.y as f32))
            }
            WindowEvent::CursorLeft { .. } => self.pointer = None,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => self.scroll += lines,
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.scroll += pixels.y as f32 / PIXELS_IN_LINE
            }
            // The release will go to another window.
            WindowEvent::Focused(false) => self.released.extend(self.down.drain()),
            _ => {}
        }
    }

    pub(super) fn end(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.scroll = 0.0;
    }

    fn set(&mut self, control: Control, is_down: bool) {
        if is_down && self.down.insert(control) {
            self.pressed.insert(control);
        } else if !is_down && self.down.remove(&control) {
            self.released.insert(control);
        }
    }
}
