"""From embeddings to named shares. Each module takes frames, settings and a seed."""
