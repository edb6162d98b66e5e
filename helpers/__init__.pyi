from . import plots
from .chance_correlations import correlation_limit
from .cluster_choice import how_many_clusters
from .clustering import Partition, Tree, hierarchical, kmeans
from .collinearity import condition_indices, vif
from .datasets import data_file, load
from .descriptions import describe_groups
from .distance_tables import distances
from .downloads import DownloadError, download
from .exercises.checking import Feedback, check
from .exercises.record import Progress, progress
from .exercises.solutions import Solution, solution
from .factor_choice import FactorChoice, how_many_factors
from .factors.choosing import fit_by_factors
from .factors.fit import Fit
from .factors.model import FactorModel, HeywoodWarning, efa
from .factors.scales import Reliability, reliability
from .mixtures import fit_mixture
from .ordination.chance import ca_chance, chance_line
from .ordination.constrained import cca, rda
from .ordination.constrained_result import (
    CanonicalCorrespondence,
    Constrained,
    Redundancy,
    Scores,
)
from .ordination.coupled import RLQ, Coinertia, DoubleTest, coinertia, rlq
from .ordination.fitted_variables import fit_variables
from .ordination.from_distances import (
    DistanceBased,
    PrincipalCoordinates,
    dbrda,
    pcoa,
    permanova,
)
from .ordination.one_table import (
    MixedComponents,
    MultipleCorrespondence,
    ca,
    famd,
    mca,
    pca,
)
from .ordination.pairs import fourth_corner
from .ordination.prepared import Prepared
from .ordination.ranks import RankMap, nmds
from .ordination.results import (
    ActivePoints,
    Axes,
    Categories,
    Correspondence,
    Map,
    Ordination,
    Points,
    PrincipalComponents,
)
from .ordination.selection import forward_selection, partition_variation
from .ordination.shuffles import PermutationTest
from .ordination.spreads import Dispersion, dispersion
from .ordination.svd import Decomposition, weighted_svd
from .outliers.bandwidths import bandwidth_matrix
from .outliers.density import log_density
from .outliers.distances import outlier_distances
from .outliers.removal import Removal, try_removal
from .outliers.scores import outlier_scores
from .outliers.simulation import Simulated, add_faults, simulate_parcels
from .outliers.study.results import Study
from .outliers.study.sparse_regression import SparseFit, smle
from .outliers.study.storage import read_study
from .outliers.study.sweep import outlier_study
from .reading import read_table
from .sampling import rarefy, spatial_eigenvectors
from .separation import gap_test
from .tables.scaling import hellinger, standardise

__all__ = [
    "RLQ",
    "ActivePoints",
    "Axes",
    "CanonicalCorrespondence",
    "Categories",
    "Coinertia",
    "Constrained",
    "Correspondence",
    "Decomposition",
    "Dispersion",
    "DistanceBased",
    "DoubleTest",
    "DownloadError",
    "FactorChoice",
    "FactorModel",
    "Feedback",
    "Fit",
    "HeywoodWarning",
    "Map",
    "MixedComponents",
    "MultipleCorrespondence",
    "Ordination",
    "Partition",
    "PermutationTest",
    "Points",
    "Prepared",
    "PrincipalComponents",
    "PrincipalCoordinates",
    "Progress",
    "RankMap",
    "Redundancy",
    "Reliability",
    "Removal",
    "Scores",
    "Simulated",
    "Solution",
    "SparseFit",
    "Study",
    "Tree",
    "add_faults",
    "bandwidth_matrix",
    "ca",
    "ca_chance",
    "cca",
    "chance_line",
    "check",
    "coinertia",
    "condition_indices",
    "correlation_limit",
    "data_file",
    "dbrda",
    "describe_groups",
    "dispersion",
    "distances",
    "download",
    "efa",
    "famd",
    "fit_by_factors",
    "fit_mixture",
    "fit_variables",
    "forward_selection",
    "fourth_corner",
    "gap_test",
    "hellinger",
    "hierarchical",
    "how_many_clusters",
    "how_many_factors",
    "kmeans",
    "load",
    "log_density",
    "mca",
    "nmds",
    "outlier_distances",
    "outlier_scores",
    "outlier_study",
    "partition_variation",
    "pca",
    "pcoa",
    "permanova",
    "plots",
    "progress",
    "rarefy",
    "rda",
    "read_study",
    "read_table",
    "reliability",
    "rlq",
    "simulate_parcels",
    "smle",
    "solution",
    "spatial_eigenvectors",
    "standardise",
    "try_removal",
    "vif",
    "weighted_svd",
]
