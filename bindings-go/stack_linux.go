package outcap

/*
#define _GNU_SOURCE
#include <pthread.h>

// A cgo call runs on its thread's own stack, which has the C library's default size. musl's 128 KiB is
// too little for a value that nests 128 deep. This runs before Go has started any thread.
__attribute__((constructor)) static void make_room_on_stacks(void) {
	const size_t needed = 1 << 20;
	pthread_attr_t defaults;
	size_t size;
	if (pthread_attr_init(&defaults) != 0) return;
	if (pthread_attr_getstacksize(&defaults, &size) == 0 && size < needed &&
	    pthread_attr_setstacksize(&defaults, needed) == 0)
		pthread_setattr_default_np(&defaults);
	pthread_attr_destroy(&defaults);
}
*/
import "C"
