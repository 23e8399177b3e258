"""The network, its training and its checkpoints. The only folder that imports torch."""
