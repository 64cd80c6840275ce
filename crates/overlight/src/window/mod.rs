//! A window and a game loop, for games that have none of their own.

mod event_loop;
mod game;
mod input;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod platform;
mod surface;
#[cfg(feature = "egui")]
mod ui;

use overlight_scene::{
    Scene,
    glam::{UVec2, uvec2},
};
pub use winit::{event::MouseButton as Button, keyboard::KeyCode as Key};

pub use self::{
    input::{Control, Frame},
    platform::Lasting,
};
use crate::Result;

/// Why there is no window.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WindowError {
    /// There is no display to open one on.
    #[error("there is no display to open a window on ({0}); run it on a desktop, or under `xvfb-run`")]
    NoDisplay(String),
    /// There is a display, but something else went wrong.
    #[error("the window failed: {0}")]
    Failed(String),
}

/// A window's settings. The game can change them while it runs, through [`Frame::window`].
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// Default "overlight".
    pub title: String,
    /// In logical pixels. Default 1280x720. The player can resize it; [`Frame::size`] has the size that it is.
    pub size: UVec2,
    /// Fills the screen, with no border. Default false; F11 and Alt+Enter toggle it.
    pub fullscreen: bool,
    /// Waits for the display before each frame. Default true.
    pub vsync: bool,
    /// The most frames a second. Default none.
    pub frame_cap: Option<f32>,
    /// Multisampling: 1 or 4. By default it is 1 under a 2D camera and 4 under a 3D one.
    pub samples: Option<u32>,
    /// Keeps [`Frame::hovered`] up to date. Default false.
    pub picks: bool,
    /// Fills in the times of the passes in [`Frame::stats`], if the adapter can. Default false.
    pub times_passes: bool,
}

impl Default for Window {
    fn default() -> Self {
        Self {
            title: "overlight".into(),
            size: uvec2(1280, 720),
            fullscreen: false,
            vsync: true,
            frame_cap: None,
            samples: None,
            picks: false,
            times_passes: false,
        }
    }
}

impl Window {
    /// Opens the window, and until it is closed: advances the scene's clock, calls `update` and draws.
    ///
    /// Errors in drawing, such as a shader that does not compile, are logged with `tracing`, or printed if nothing
    /// listens, and the game goes on. So it does on a new device if the old one is lost. A program can run a window only
    /// once. In a browser it adds a canvas to the page and returns at once, and an error takes the page's place.
    pub fn run(self, scene: Scene, update: impl FnMut(&mut Scene, &mut Frame) + Lasting) -> Result<()> {
        event_loop::run(self, scene, Box::new(game::Plain(update)))
    }

    /// Like [`Self::run`], with egui over the scene. The [`Frame`] gets only the input that egui leaves.
    #[cfg(feature = "egui")]
    pub fn run_with_ui(
        self,
        scene: Scene,
        update: impl FnMut(&mut Scene, &mut Frame, &mut egui::Ui) + Lasting,
    ) -> Result<()> {
        event_loop::run(self, scene, Box::new(ui::WithUi::new(update)))
    }
}

/// Runs a game in a default [`Window`].
pub fn run(scene: Scene, update: impl FnMut(&mut Scene, &mut Frame) + Lasting) -> Result<()> {
    Window::default().run(scene, update)
}
