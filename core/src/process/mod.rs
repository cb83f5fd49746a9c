//! Supervises a child, and hands over its bytes.

mod cancel;
mod command;
mod echo;
mod shown;
mod supervise;

pub use crate::sys::child::{Exit, signal_name};
pub use cancel::Cancel;
pub use command::{Command, Env, Input};
pub(crate) use echo::Echo;
pub(crate) use shown::Shown;
pub(crate) use supervise::COLUMNS;
pub use supervise::{Ending, Event, Process, Stop};

#[cold]
fn failed(error: std::io::Error) -> crate::Error {
    crate::error::codes::run_failed(crate::sys::folder::reason(&error))
}
