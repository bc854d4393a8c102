"""Reads, checks and hashes the scoring policy."""

from scorehouse.policy.load import load_policy
from scorehouse.policy.model import Policy

__all__ = ["Policy", "load_policy"]
