"""Real Kubernetes control planes on loopback, and checks of schedsim against what they did."""
