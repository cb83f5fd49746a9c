//! The Node addon. It converts values and schedules work; lib/ gives it its public shape.
// napi registers no exports in a test build, where they would all look unused.
#![cfg_attr(test, allow(dead_code))]

mod boundary;
mod capture;
mod command;
mod errors;
mod fit;
mod format;
mod help;
mod prints;
mod query;
mod run;
mod store;
mod strings;
mod text;
mod tools;
mod values;
