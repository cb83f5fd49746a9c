"""The driver's end of the protocol, for drivers in Python."""

import json
import sys


def serve(answer):
    for line in sys.stdin:
        name, options, *args = (bytes.fromhex(field) for field in line.split(",")[:-1])
        fields = answer(name.decode(), json.loads(options), args)
        encoded = (field.encode() if isinstance(field, str) else field for field in fields)
        print("".join(f"{field.hex()}," for field in encoded), flush=True)
