//! `tempter solve`.

mod answered;
mod arguments;
mod here;
mod print;
mod remote;

use super::exit::Stop;
pub(super) use arguments::SolveArguments;

pub(super) fn run(arguments: &SolveArguments) -> Result<(), Stop> {
    let counts = match arguments.remote.client(arguments.jobs)? {
        None => here::solve(arguments),
        Some(client) => remote::solve(&client, arguments),
    }?;
    if counts.undecided > 0 {
        return Err(Stop::Undecided(format!(
            "undecided: {} of {} cases; --explain or --json says which limit each met",
            counts.undecided, counts.cases
        )));
    }
    Ok(())
}
