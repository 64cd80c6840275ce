use overlight_render::{Gpu, wgpu};
use overlight_scene::{Scene, glam::UVec2};
use winit::event::WindowEvent;

use super::Frame;

/// A game's update, with whatever it draws over the scene.
pub trait Game {
    fn update(&mut self, scene: &mut Scene, frame: &mut Frame, window: &winit::window::Window);

    /// Says whether it takes an event for itself.
    fn takes(&mut self, _: &winit::window::Window, _: &WindowEvent) -> bool {
        false
    }

    /// Whether the pointer is on something of its own.
    fn has_pointer(&self) -> bool {
        false
    }

    fn draw(&mut self, _: &Gpu, _: &mut wgpu::CommandEncoder, _: (&wgpu::TextureView, UVec2)) {}
}

pub struct Plain<U>(pub U);

impl<U: FnMut(&mut Scene, &mut Frame)> Game for Plain<U> {
    fn update(&mut self, scene: &mut Scene, frame: &mut Frame, _: &winit::window::Window) {
        self.0(scene, frame);
    }
}
