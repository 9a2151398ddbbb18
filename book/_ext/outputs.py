"""Show the lessons' outputs on a page that has no kernel and no network."""

import os
import re
from typing import Any

from jupyter_client import KernelManager
from sphinx.application import Sphinx

# The pages' kernels inherit these. A warning fails the build, and even on a CPU PyTorch
# warns of an old GPU or driver.
KERNEL_SETTINGS = {
    "TQDM_DISABLE": "1",
    "CTRVIZ_DEVICE": "cpu",
    "PYTHONWARNINGS": "ignore:CUDA initialization,ignore:::torch.cuda",
}
MATHS_AND_MARK = re.compile(r'<span class="math [^>]*>[^<]*</span>[.,;:?)]+')


def choose_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    def is_needed(script: Any) -> bool:
        # Thebe is unused and declares a constant twice. Widget state has no reader.
        words = f"{script.filename} {script.attributes}".lower()
        return "thebe" not in words and "jupyter.widget-state" not in words

    context["script_files"][:] = filter(is_needed, context["script_files"])


def keep_punctuation(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    """Stop a line from breaking between inline maths and the mark after it."""
    if body := context.get("body"):
        context["body"] = MATHS_AND_MARK.sub(
            r'<span class="text-nowrap">\g<0></span>', body
        )


def setup(app: Sphinx) -> dict[str, bool]:
    os.environ.update(KERNEL_SETTINGS)
    KernelManager.transport_encryption.default_value = "auto"  # else each kernel warns
    app.connect("html-page-context", choose_scripts, priority=900)
    app.connect("html-page-context", keep_punctuation)
    return {"parallel_read_safe": True}
