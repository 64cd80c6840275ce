use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use overlight_scene::{Rect, Scene, glam::Vec2};
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    error::EventLoopError,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Fullscreen, WindowId},
};

use super::{
    Frame, Key, Window, WindowError,
    surface::{Surface, failed},
};
use crate::Result;

/// After a stall the game jumps ahead by no more than this.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// The pace of a window that shows nothing, and so has no vsync to wait for.
const HIDDEN_STEP: Duration = Duration::from_millis(50);

struct Game<U> {
    scene: Scene,
    update: U,
    frame: Frame,
    /// The settings that the window has.
    applied: Window,
    surface: Option<Surface>,
    last_frame: Option<Instant>,
    next_frame: Instant,
    outcome: Result<()>,
}

pub fn run(settings: Window, scene: Scene, update: impl FnMut(&mut Scene, &mut Frame)) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| match error {
        // The message starts with a place in winit's source.
        EventLoopError::Os(error) => WindowError::NoDisplay(
            error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into(),
        ),
        error => failed(error),
    })?;
    let frame = Frame::new(settings.clone(), scene.camera.framing(&scene, settings.size, 1.0));
    let mut game = Game {
        scene,
        update,
        frame,
        applied: settings,
        surface: None,
        last_frame: None,
        next_frame: Instant::now(),
        outcome: Ok(()),
    };
    event_loop.run_app(&mut game).map_err(failed)?;
    game.outcome
}

fn logical_size(settings: &Window) -> LogicalSize<u32> {
    LogicalSize::new(settings.size.x.max(1), settings.size.y.max(1))
}

fn fullscreen(settings: &Window) -> Option<Fullscreen> {
    settings.fullscreen.then_some(Fullscreen::Borderless(None))
}

impl<U: FnMut(&mut Scene, &mut Frame)> Game<U> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(&self.applied.title)
            .with_inner_size(logical_size(&self.applied))
            .with_fullscreen(fullscreen(&self.applied));
        self.surface = Some(Surface::open(Arc::new(event_loop.create_window(attributes).map_err(failed)?))?);
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let (Some(surface), frame) = (&mut self.surface, &mut self.frame) else { return Ok(()) };
        let now = Instant::now();
        let step = self.last_frame.replace(now).map_or(Duration::ZERO, |last| (now - last).min(LONGEST_STEP));
        frame.dt = step.as_secs_f32();
        frame.scale_factor = surface.window.scale_factor() as f32;
        frame.framing = self.scene.camera.framing(&self.scene, surface.size(), frame.scale_factor);
        frame.window.fullscreen ^= frame.pressed(Key::F11) || frame.pressed(Key::Enter) && frame.held(Key::AltLeft);
        self.scene.advance(step.as_secs_f64());
        (self.update)(&mut self.scene, frame);
        frame.end();

        let (wanted, applied) = (&frame.window, &mut self.applied);
        if wanted.title != applied.title {
            surface.window.set_title(&wanted.title);
        }
        if wanted.fullscreen != applied.fullscreen {
            surface.window.set_fullscreen(fullscreen(wanted));
        }
        if wanted.size != applied.size {
            // The size is read from the window on every frame, whenever the change comes.
            let _ = surface.window.request_inner_size(logical_size(wanted));
        }
        applied.clone_from(wanted);

        let inside = Rect::at(Vec2::ZERO, frame.framing.size.as_vec2());
        let picked = frame.pointer.filter(|&pixel| wanted.picks && inside.contains(pixel));
        let was_shown = surface.draw(&self.scene, wanted, picked)?;
        frame.hovered = picked.and_then(|_| surface.renderer.picks()?.nearest());
        frame.stats.clone_from(surface.renderer.stats());
        let capped = wanted.frame_cap.and_then(|cap| Duration::try_from_secs_f32(cap.recip()).ok()).unwrap_or_default();
        // Counted from when the frame was due, so that late wake-ups do not add up.
        self.next_frame = if was_shown {
            (self.next_frame + capped.min(Duration::from_secs(60))).max(now)
        } else {
            now + HIDDEN_STEP
        };
        Ok(())
    }

    fn end_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl<U: FnMut(&mut Scene, &mut Frame)> ApplicationHandler for Game<U> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() {
            let opened = self.open(event_loop);
            self.end_on_error(event_loop, opened);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.surface = None;
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.surface = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => {
                let stepped = self.step();
                self.end_on_error(event_loop, stepped);
                if self.frame.quits {
                    event_loop.exit();
                }
            }
            event => self.frame.take(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(surface) = &self.surface else { return };
        if Instant::now() < self.next_frame {
            event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
        } else {
            event_loop.set_control_flow(ControlFlow::Wait);
            surface.window.request_redraw();
        }
    }
}
