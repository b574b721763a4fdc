//! `tempter lengths`.

mod arguments;
mod here;
mod print;
mod remote;
mod words;

use super::exit::Stop;
pub(super) use arguments::LengthsArguments;

pub(super) fn run(arguments: &LengthsArguments) -> Result<(), Stop> {
    let counts = match arguments.remote.client(arguments.jobs)? {
        None => here::work_out(arguments),
        Some(client) => remote::work_out(&client, arguments),
    }?;
    if counts.undecided > 0 {
        return Err(Stop::Undecided(format!(
            "some lengths are left unknown in {} of {} mazes",
            counts.undecided, counts.cases
        )));
    }
    Ok(())
}
