"""Record a function's tensor operations, for scripts/player.js to play in a page."""

from ctrviz.widgets.recording.functions import named_tensors, record

__all__ = ["named_tensors", "record"]
