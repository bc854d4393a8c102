"""The UDFs that the models call, on either engine."""

from scorehouse.udfs.scoring import SAFETY_UDF
from scorehouse.udfs.statistics import STATISTICS_UDFS

BUILD_UDFS = (SAFETY_UDF, *STATISTICS_UDFS)
