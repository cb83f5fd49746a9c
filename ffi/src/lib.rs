//! outcap's C ABI. manual.h says what every function promises, and what it asks of its caller.
#![allow(non_camel_case_types)]

mod boundary;
mod capture;
mod errors;
mod event;
mod fit;
mod fitter;
mod format;
mod help;
mod prints;
mod results;
mod run;
mod store;
mod text;
mod tools;
mod version;
mod writer;
