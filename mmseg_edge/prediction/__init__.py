"""A photo in, an edge map out, whether PyTorch or onnxruntime runs the network."""

from .maps import Prediction, View
from .network import Network, Traits
from .predictor import Predictor
from .sizes import MULTI_SCALE, Size, Sizing

__all__ = ["MULTI_SCALE", "Network", "Prediction", "Predictor", "Size", "Sizing", "Traits", "View"]
