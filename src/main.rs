//! The `millstat` command.

fn main() -> std::process::ExitCode {
    millstat::cli::main()
}
