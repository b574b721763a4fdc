//! The `tempter` command.

fn main() -> std::process::ExitCode {
    tempter::run_command_line()
}
