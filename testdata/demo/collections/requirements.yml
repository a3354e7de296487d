collections:
  - name: kubernetes.core
    version: 3.2.0
