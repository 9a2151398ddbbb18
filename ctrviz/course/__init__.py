"""What only the lessons need. The rest of ctrviz never imports it.

Importing it makes device="auto" mean the CPU, so that a lesson reads alike whatever the
machine's GPU. A fit can still name another device.
"""

import os

from ctrviz.training.device import ignore_gpu_warnings

os.environ.setdefault("CTRVIZ_DEVICE", "cpu")  # worker processes inherit it
ignore_gpu_warnings()
