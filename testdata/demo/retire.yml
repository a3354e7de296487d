- name: Retire the old search service
  hosts: localhost
  tasks:
    - name: Delete its namespace
      kubernetes.core.k8s:
        kind: Namespace
        name: search
        state: absent
        delete_options:
          propagationPolicy: Foreground
