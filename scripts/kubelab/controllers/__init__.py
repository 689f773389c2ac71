"""What kube-controller-manager does with workloads and budgets."""
