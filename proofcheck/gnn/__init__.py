"""The stability theorem of graph neural networks, confirmed on generated instances or on a network of your own."""

from proofcheck.gnn.analysis import Analysis, analyse
from proofcheck.gnn.instance import Instance
from proofcheck.gnn.instance_files import load_instance, save_instance

__all__ = ["Analysis", "Instance", "analyse", "load_instance", "save_instance"]
