//! The Node addon. It converts values and schedules work; lib/ gives it its public shape.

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
