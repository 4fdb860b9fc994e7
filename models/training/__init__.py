"""Makes the shipped weights."""

import os

from platformdirs import user_cache_path

# Read by ultralytics as it is imported: no analytics, look-ups, installs or shared settings.
os.environ.update(
    YOLO_OFFLINE="1",
    YOLO_AUTOINSTALL="false",
    ULTRALYTICS_SAFE_LOAD="1",
    YOLO_CONFIG_DIR=str(user_cache_path("cardsight", ensure_exists=True)),
    ORT_DISABLE_TELEMETRY="1",
)
