//! The `overlight` program.

mod bench;
mod check;
mod hero;
mod minimap;
mod options;
mod output;
mod random;
mod render;
mod showcase;
mod solids;
mod stage;
mod view;

use std::{io::Write, process::ExitCode};

use clap::Parser;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::options::{Command, Options};

/// Mesa looks for a Wayland display even when nothing is shown, and prints an error if this variable is unset.
fn hush_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        #[expect(unsafe_code, reason = "no other thread exists yet")]
        unsafe {
            std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent");
        }
    }
}

fn main() -> ExitCode {
    hush_mesa();
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).without_time().with_target(false);
    tracing_subscriber::registry().with(log).with(Targets::new().with_target("overlight", tracing::Level::WARN)).init();

    let outcome = match Options::parse().command {
        None => showcase::run(),
        Some(Command::View(options)) => view::run(&options),
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Check { file }) => check::run(&file),
        Some(Command::Bench(options)) => bench::run(&options),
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
