python -m pydoc argparse
