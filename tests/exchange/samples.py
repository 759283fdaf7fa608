"""Other people's files, which are not part of the project. Their tests are skipped where they are missing."""

from pathlib import Path

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
