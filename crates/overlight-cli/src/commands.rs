//! Runs the command that was asked for.

use std::{io::Write, path::Path, process::ExitCode};

use clap::Parser;
use overlight::{Headless, WindowError};
use tracing_subscriber::{filter::Targets, prelude::*};

use overlight_cli::{
    bench, check,
    options::{Command, Options},
    output, render,
    showcase::{self, Showcase},
    tour, view,
};

/// Mesa looks for a Wayland display even when nothing is shown, and prints an error if this variable is unset.
fn hush_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "no other thread exists yet")]
        unsafe {
            std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent");
        }
    }
}

/// Runs the showcase, or with no display draws its village.
fn show() -> anyhow::Result<()> {
    let (scene, mut showcase) = Showcase::build()?;
    let outcome = Showcase::window().run(scene, move |scene, frame| showcase.update(scene, frame));
    let Err(overlight::Error::Window(WindowError::NoDisplay(_))) = outcome else { return Ok(outcome?) };
    let (scene, _) = showcase::village::Village::build()?;
    output::write_png(Path::new("showcase.png"), &Headless::new()?.picture(&scene, 1920, 1080)?)?;
    Ok(writeln!(std::io::stdout(), "There is no display, so the showcase was drawn into showcase.png.")?)
}

pub fn run() -> ExitCode {
    hush_mesa();
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).without_time().with_target(false);
    tracing_subscriber::registry().with(log).with(Targets::new().with_target("overlight", tracing::Level::WARN)).init();

    let outcome = match Options::parse().command {
        None => show(),
        Some(Command::View(options)) => view::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Check { file, level }) => check::run(&file, level.as_deref()),
        Some(Command::Bench(options)) => bench::run(&options),
        Some(Command::Tour { output }) => tour::run(&output),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has had enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            writeln!(std::io::stderr(), "error: {error:#}").ok();
            ExitCode::FAILURE
        }
    }
}
