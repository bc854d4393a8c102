import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["support.skips"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A developer's own settings must not reach the warehouses that tests build.
for name in [name for name in os.environ if name.startswith(("LLM_COUNCIL_", "SCOREHOUSE_HOME"))]:
    del os.environ[name]
# Tests run side by side, and idle threads of numpy spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
