//! `completions` and `man`: write a shell's completions and the manual pages.

use std::io;
use std::path::Path;

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;
use tourmeet_runner::WholeFile;

use crate::args::Cli;
use crate::output::unwritable;
use crate::{Failure, terminal};

pub(crate) fn completions(shell: Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tourmeet", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end());
    Ok(())
}

pub(crate) fn man(folder: &Path) -> Result<(), Failure> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    std::fs::create_dir_all(folder)
        .and_then(|()| write_pages(&command, folder))
        .map_err(|error| unwritable(folder, error))
}

/// Writes a page for `command`, and one for each of its subcommands.
fn write_pages(command: &Command, folder: &Path) -> io::Result<()> {
    for subcommand in command.get_subcommands().filter(|one| !one.is_hide_set()) {
        write_pages(subcommand, folder)?;
    }
    let page = Man::new(command.clone());
    let mut file = WholeFile::replacing(&folder.join(page.get_filename()))?;
    page.render(&mut file)?;
    file.finish()
}
