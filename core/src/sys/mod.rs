//! Calls to the operating system, and all of the core's `unsafe` code.

pub mod child;
pub mod folder;
pub mod fork;
pub mod interrupt;
pub mod library;
pub mod limits;
pub mod memory;
pub mod mirror;
pub mod pipe;
pub mod redirect;
pub mod stream;
pub mod vector;
