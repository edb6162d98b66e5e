"""Print the table of speeds in docs/measurements.md: python -m benchmarks"""

import os
import shutil

from benchmarks import against_r, checks, figures, methods, outliers

os.environ["MULTIVARIATE_BOOK_QUIET"] = "1"
print("| Work | Peer | Ours, s | Peer's, s | Ratio |\n|---|---|---|---|---|")
methods.run()
outliers.run()
checks.run()
figures.run()
if shutil.which("Rscript"):
    against_r.run()
else:
    print("Rscript is not on the PATH, so vegan and ade4 were not timed.")
