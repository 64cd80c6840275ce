use std::{cell::RefCell, rc::Rc, sync::Arc, time::Duration};

use overlight_scene::Scene;
use web_time::Instant;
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
    game::Game,
    platform,
    surface::{Surface, failed},
};
use crate::Result;

/// After a stall the game jumps ahead by no more than this.
const LONGEST_STEP: Duration = Duration::from_millis(250);
/// The pace of a window that shows nothing, and so has no vsync to wait for.
const HIDDEN_STEP: Duration = Duration::from_millis(50);

struct App<G: ?Sized> {
    scene: Scene,
    game: Box<G>,
    frame: Frame,
    /// The settings that the window has.
    applied: Window,
    surface: Option<Surface>,
    last_frame: Option<Instant>,
    next_frame: Instant,
    /// Where a surface arrives once it is open.
    opened: Rc<RefCell<Option<Result<Surface>>>>,
    is_opening: bool,
    outcome: Rc<RefCell<Result<()>>>,
}

/// It is not generic, so that a game does not compile winit's loop again on every build.
pub fn run(settings: Window, scene: Scene, game: platform::AnyGame<'_>) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| match error {
        // The message starts with a place in winit's source.
        EventLoopError::Os(error) => WindowError::NoDisplay(
            error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').into(),
        ),
        error => failed(error),
    })?;
    let frame = Frame::new(settings.clone(), scene.camera.framing(&scene, settings.size, 1.0));
    let (outcome, next_frame) = (Rc::new(RefCell::new(Ok(()))), Instant::now());
    let (surface, last_frame, opened, is_opening) = Default::default();
    let app = App {
        scene,
        game,
        frame,
        applied: settings,
        surface,
        last_frame,
        next_frame,
        opened,
        is_opening,
        outcome: outcome.clone(),
    };
    platform::start(event_loop, app)?;
    outcome.replace(Ok(()))
}

fn logical_size(settings: &Window) -> LogicalSize<u32> {
    LogicalSize::new(settings.size.x.max(1), settings.size.y.max(1))
}

fn fullscreen(settings: &Window) -> Option<Fullscreen> {
    settings.fullscreen.then_some(Fullscreen::Borderless(None))
}

impl<G: Game + ?Sized> App<G> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(&self.applied.title)
            .with_inner_size(logical_size(&self.applied))
            .with_fullscreen(fullscreen(&self.applied));
        self.open_surface(Arc::new(event_loop.create_window(platform::placed(attributes)).map_err(failed)?));
        Ok(())
    }

    fn open_surface(&mut self, window: Arc<winit::window::Window>) {
        (self.surface, self.is_opening) = (None, true);
        let opened = self.opened.clone();
        platform::spawn(async move { _ = opened.replace(Some(Surface::open(window).await)) });
    }

    fn step(&mut self) -> Result<()> {
        let (Some(surface), frame) = (&mut self.surface, &mut self.frame) else { return Ok(()) };
        let now = Instant::now();
        let step = self.last_frame.replace(now).map_or(Duration::ZERO, |last| (now - last).min(LONGEST_STEP));
        frame.scale_factor = surface.window.scale_factor() as f32;
        frame.window.fullscreen ^= frame.pressed(Key::F11) || frame.pressed(Key::Enter) && frame.held(Key::AltLeft);
        frame.begin(&mut self.scene, step.as_secs_f64(), surface.size());
        self.game.update(&mut self.scene, frame, &surface.window);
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

        let was_shown = surface.draw(&self.scene, frame, &mut *self.game)?;
        let capped =
            frame.window.frame_cap.and_then(|cap| Duration::try_from_secs_f32(cap.recip()).ok()).unwrap_or_default();
        // Counted from when the frame was due, so that late wake-ups do not add up.
        self.next_frame = if was_shown {
            (self.next_frame + capped.min(Duration::from_secs(60))).max(now)
        } else {
            now + HIDDEN_STEP
        };
        Ok(())
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop) {
        let stepped = self.step();
        self.end_on_error(event_loop, stepped);
        if self.frame.is_closing {
            event_loop.exit();
        }
    }

    fn end_on_error(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        if let Err(error) = &outcome {
            platform::end_with(error);
            *self.outcome.borrow_mut() = outcome;
            event_loop.exit();
        }
    }
}

impl<G: Game + ?Sized> ApplicationHandler for App<G> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.surface.is_none() && !self.is_opening {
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
        let is_taken = self.surface.as_ref().is_some_and(|surface| self.game.takes(&surface.window, &event));
        match event {
            WindowEvent::CloseRequested => {
                self.frame.is_closing = true;
                // A window that is hidden may never be asked to draw.
                self.redraw(event_loop);
            }
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested if !event_loop.exiting() => self.redraw(event_loop),
            _ if is_taken => {}
            event => self.frame.take(&event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(lost) = self.surface.take_if(|surface| surface.is_lost()) {
            let window = lost.window.clone();
            drop(lost);
            self.open_surface(window);
        }
        if let Some(opened) = self.opened.take() {
            let outcome = opened.map(|surface| (self.surface, self.is_opening) = (Some(surface), false));
            self.end_on_error(event_loop, outcome);
        }
        let Some(surface) = &self.surface else {
            return event_loop.set_control_flow(if self.is_opening {
                ControlFlow::wait_duration(HIDDEN_STEP)
            } else {
                ControlFlow::Wait
            });
        };
        if Instant::now() < self.next_frame {
            event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
        } else {
            event_loop.set_control_flow(ControlFlow::Wait);
            surface.window.request_redraw();
        }
    }
}
