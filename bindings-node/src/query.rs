//! `query`, and the way to the child that runs filters.

use napi::bindgen_prelude::Object;
use napi::{Env, Unknown};
use napi_derive::napi;
use outcap::process::Command;
use outcap::query::Query;
use outcap::sys::child::is_executable;

use crate::boundary::{enter, options, pack, string};
use crate::run::{Runner, on_own_thread};

/// Says that `program` runs filters. If it has lost its permission to execute, as it does in some
/// archives, `script` starts the whole `outcap` command in Node.
#[napi]
pub fn set_command(program: String, script: Vec<String>) {
    // The host's own flags, such as --inspect, are not for the child; and Electron must act as Node.
    let env = [("NODE_OPTIONS", None), ("ELECTRON_RUN_AS_NODE", Some("1"))];
    let env = env.map(|(name, value)| (name.into(), value.map(Into::into))).into();
    let argv = if is_executable(program.as_ref()) { vec![program] } else { script };
    outcap::filter::set_command(Command { env, ..Command::new(argv) });
}

/// Starts a query that `runner` can cancel, and gives a promise of its packed reply.
#[napi]
pub fn query<'env>(
    env: &'env Env,
    runner: &Runner,
    id: Unknown<'_>,
    filter: Unknown<'_>,
    json: Option<String>,
) -> napi::Result<Object<'env>> {
    let query = enter(|| {
        Query::start(
            &string("id", id)?,
            &string("filter", filter)?,
            &options(json)?,
            runner.handle(),
        )
    })?;
    on_own_thread(env, move || pack(&query.finish()?))
}
