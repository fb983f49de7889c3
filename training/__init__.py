"""Rebuild the learned model. See README.md in this folder."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before anything imports onnxruntime
