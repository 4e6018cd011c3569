//! `omino completions` and `omino man`, both made from the flags' own definitions.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::output::print;

/// The characters in a line of the manual page.
const PAGE_WIDTH: usize = 72;

#[derive(Args)]
#[command(after_help = "Example:\n  omino completions bash > ~/.local/share/bash-completion/completions/omino")]
pub struct Completions {
    /// The shell to write a script for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut omino: Command) -> Result<()> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut omino, "omino", &mut script);
        print(|out| out.write_all(&script))
    }
}

/// One page: the overview, then a section for each command.
pub fn print_man_page(omino: Command) -> Result<()> {
    let mut omino = omino.disable_help_subcommand(true);
    omino.build();
    print(|out| {
        let overview = Man::new(omino.clone());
        overview.render_title(out)?;
        overview.render_name_section(out)?;
        overview.render_synopsis_section(out)?;
        overview.render_extra_section(out)?;
        for command in omino.get_subcommands() {
            let help = command.clone().term_width(PAGE_WIDTH).render_long_help().to_string();
            let title = format!("OMINO {}", command.get_name().to_uppercase());
            Roff::new()
                .control("SH", [&*title])
                .control("nf", [])
                .text([roman(help)])
                .control("fi", [])
                .to_writer(out)?;
        }
        Ok(())
    })
}
