gcc --help=warnings
