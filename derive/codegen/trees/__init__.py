"""What every pass shares: the nodes that stand for calls, and ways to take a tree apart."""
