"""The build step: the same as `foreword build`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "py"))

from predictor.cli import main

main(["build", *sys.argv[1:]])
