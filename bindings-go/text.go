package outcap

// #include <outcap.h>
import "C"

import "outcap/opt"

// Clean gives the text that a person would have seen: no colours, and redraws in their last state.
func Clean[T ~string | ~[]byte](text T, options ...opt.Option) (string, error) {
	var buffer *C.outcap_buffer
	var failure *C.outcap_error
	C.outcap_clean(lend(text), encode(options), &buffer, &failure)
	return takeText(buffer, failure)
}
