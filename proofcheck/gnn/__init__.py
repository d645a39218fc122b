"""The stability theorem of graph neural networks, confirmed on generated instances or on a network of your own."""

from proofcheck.gnn.analysis import Analysis, analyse
from proofcheck.gnn.files.instance_files import load_instance, save_instance
from proofcheck.gnn.instance import Instance
from proofcheck.gnn.trained.analysis import NetworkAnalysis
from proofcheck.gnn.trained.network import Network

__all__ = ["Analysis", "Instance", "Network", "NetworkAnalysis", "analyse", "load_instance", "save_instance"]
