//! `run`.

use std::collections::HashMap;

use napi::bindgen_prelude::{FromNapiValue, Object, ToNapiValue};
use napi::{Env, Unknown};
use napi_derive::napi;
use outcap::error::codes;
use outcap::process::{self, Cancel, Input};
use outcap::run::{Run, RunOptions};

use crate::boundary::{enter, options, pack, with_bytes};

/// One command. It is cancelled if this handle goes, as when its Worker is terminated.
#[napi]
pub struct Runner(Option<Cancel>);

#[napi]
impl Runner {
    /// `is_signal` tells whether the caller's `signal` option is absent or an `AbortSignal`.
    #[napi(constructor)]
    pub fn new(is_signal: bool) -> napi::Result<Self> {
        enter(|| match is_signal {
            true => Cancel::new().map(Some).map(Self),
            false => Err(codes::invalid_option("signal", "an AbortSignal")),
        })
    }

    /// Starts to end the command.
    #[napi]
    pub fn cancel(&self) {
        self.0.iter().for_each(Cancel::cancel);
    }

    /// Gives up the handle's descriptors without waiting for the garbage collector.
    #[napi]
    pub fn close(&mut self) {
        self.0 = None;
    }

    /// Starts the command here, where no script can be changing the environment, and gives a
    /// promise of its packed reply.
    #[napi]
    pub fn start<'env>(
        &self,
        env: &'env Env,
        argv: Unknown<'_>,
        input: Option<Unknown<'_>>,
        json: Option<String>,
        variables: Vec<(String, String)>,
    ) -> napi::Result<Object<'env>> {
        let run = enter(|| {
            let argv = Vec::<String>::from_unknown(argv)
                .map_err(|_| codes::invalid_argument("argv", "an array of strings"))?;
            let mut options: RunOptions = options(json)?;
            if let Some(input) = input {
                options.input = with_bytes("input", input, |bytes| Ok(Input::Bytes(bytes.into())))?;
            }
            inherit(variables, &mut options.env);
            Run::start(argv, options, self.0.clone())
        })?;
        on_own_thread(env, move || pack(&run.finish()?))
    }
}

/// Adds to `changes` how `process.env` differs from the real environment. In a Worker, and under
/// Jest, it is a copy.
fn inherit(variables: Vec<(String, String)>, changes: &mut process::Env) {
    let mut variables = HashMap::<_, _>::from_iter(variables);
    for (name, real) in std::env::vars_os() {
        let Some(name) = name.to_str().filter(|name| !name.contains('=')) else { continue };
        let value = variables.remove(name);
        if value.as_deref() != Some(&real.to_string_lossy()) {
            changes.entry(name.into()).or_insert(value.map(Into::into));
        }
    }
    for (name, value) in variables {
        changes.entry(name.into()).or_insert(Some(value.into()));
    }
}

impl Runner {
    /// What cancels the work.
    pub fn handle(&self) -> Option<Cancel> {
        self.0.clone()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// A promise of what `work` gives. Work that waits must not take one of the four threads of Node's
/// pool. If the Worker has gone by the end, the result is dropped.
pub fn on_own_thread<T: ToNapiValue + Send + 'static>(
    env: &Env,
    work: impl FnOnce() -> outcap::Result<T> + Send + 'static,
) -> napi::Result<Object<'_>> {
    let (deferred, promise) = env.create_deferred()?;
    let settle = move || {
        let result = enter(work);
        deferred.resolve(move |_| result);
    };
    let thread = std::thread::Builder::new().name("outcap-run".into());
    enter(|| thread.spawn(settle).map_err(|error| codes::run_failed(error.to_string())))?;
    Ok(promise)
}
