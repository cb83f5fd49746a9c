// Package outcap captures a program's output once, shows it to a person, and hands it to an agent in
// a size that the agent can afford.
//
// [Run] and [Fit] give a [Reply]: the data itself if it is small, else a digest and the id of a
// stored file, which [Read], [Grep] and [Query] take. A [Capture] keeps what a program says.
//
// Calls take options from package [outcap/opt], and fail with an [*Error]. Everything is safe for
// concurrent use. A handle that is closed gives [ErrClosed].
//
// The package links the C library that pkg-config calls outcap, or with the build tag outcap_static,
// its archive.
package outcap
