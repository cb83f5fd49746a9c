//go:build outcap_static

// This is a file of its own because Go's cache sees which files are built, and not what pkg-config says.

package outcap

// #cgo pkg-config: outcap-static
import "C"
