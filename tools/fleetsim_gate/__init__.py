"""The pull-request gate; see docs/gate.md."""
