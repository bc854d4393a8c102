"""The UDFs that the models call, on either engine."""

from scorehouse.build.udfs.ballots import BALLOT_UDFS
from scorehouse.build.udfs.boards import BOARD_UDFS
from scorehouse.build.udfs.graders import GRADER_UDFS
from scorehouse.build.udfs.repeats import REPEAT_UDFS
from scorehouse.build.udfs.scoring import SAFETY_UDF
from scorehouse.build.udfs.statistics import STATISTICS_UDFS
from scorehouse.build.udfs.tags import TAGS_UDF

BUILD_UDFS = (
    SAFETY_UDF,
    TAGS_UDF,
    *BALLOT_UDFS,
    *BOARD_UDFS,
    *GRADER_UDFS,
    *REPEAT_UDFS,
    *STATISTICS_UDFS,
)
