"""Figures with controls, which need no kernel. With one, `auc` and `shapes` retrain."""

from ctrviz.widgets.architecture import diagram
from ctrviz.widgets.controls import Menu, Slider, Switch
from ctrviz.widgets.distances import neighbours
from ctrviz.widgets.explorer import Explorer
from ctrviz.widgets.family_map import family
from ctrviz.widgets.forward_pass import inside
from ctrviz.widgets.markup import Picture
from ctrviz.widgets.sandbox.scene import playground
from ctrviz.widgets.scores import auc
from ctrviz.widgets.tensor_shapes import shapes

__all__ = [
    "Explorer",
    "Menu",
    "Picture",
    "Slider",
    "Switch",
    "auc",
    "diagram",
    "family",
    "inside",
    "neighbours",
    "playground",
    "shapes",
]
