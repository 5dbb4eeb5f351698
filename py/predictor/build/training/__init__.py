"""Training of the context model. Only this package needs PyTorch."""
