//! What shells and `man` need to know of the commands.

use clap_complete::Shell;

use super::terminal::{CommandResult, print};

/// Print the script that completes millstat's commands in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  millstat completions bash > ~/.local/share/bash-completion/completions/millstat"
)]
pub struct Completions {
    /// The shell
    #[arg(value_enum)]
    shell: Shell,
}

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat man > ~/.local/share/man/man1/millstat.1")]
pub struct Man {}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> CommandResult {
        // The generator panics on a closed pipe, so it writes to memory first.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "millstat", &mut script);
        print(|to| to.write_all(&script))
    }
}

impl Man {
    /// One page, with a section for each command.
    pub fn run(self, command: clap::Command) -> CommandResult {
        let mut command = command.disable_help_subcommand(true);
        command.build();
        print(|to| {
            let page = clap_mangen::Man::new(command.clone());
            page.render_title(to)?;
            page.render_name_section(to)?;
            page.render_synopsis_section(to)?;
            for subcommand in command.get_subcommands() {
                let help = subcommand.clone().term_width(76).render_long_help().to_string();
                writeln!(to, ".SH \"MILLSTAT {}\"\n.nf", subcommand.get_name().to_uppercase())?;
                for line in help.lines() {
                    writeln!(to, "\\&{}", line.replace('\\', "\\e").replace('-', "\\-"))?;
                }
                writeln!(to, ".fi")?;
            }
            writeln!(to, ".SH \"EXIT STATUS\"")?;
            writeln!(to, "0 done, 1 failed, 2 bad usage or input, 130 interrupted.")?;
            page.render_version_section(to)
        })
    }
}
