//! Runs the `overlight` program. Tests of real files need the corpus, and show as ignored without it.

mod commands;
mod corpus;
mod corpus_models;
mod corpus_sheets;
mod viewer;

use std::{
    path::Path,
    process::{Command, ExitCode, Output},
};

use libtest_mimic::{Arguments, Trial};
use overlight::Image;

fn main() -> ExitCode {
    libtest_mimic::run(
        &Arguments::from_args(),
        commands::trials()
            .into_iter()
            .chain(corpus::trials())
            .chain(corpus_models::trials())
            .chain(corpus_sheets::trials())
            .chain(viewer::trials())
            .collect(),
    )
    .exit_code()
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// The program, with no display.
fn program(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_overlight"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// What it prints.
#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn read_image(path: &Path) -> Image {
    overlight::decode_image(path, &std::fs::read(path).unwrap()).unwrap()
}

#[track_caller]
fn render(file: &Path, options: &[&str]) -> Image {
    let folder = tempfile::tempdir().unwrap();
    succeeds(program(folder.path()).arg("render").arg(file).args(["-o", "out.png"]).args(options));
    read_image(&folder.path().join("out.png"))
}
