"""One build: compile the policy, plan what is stale, run dbt, check, publish."""
