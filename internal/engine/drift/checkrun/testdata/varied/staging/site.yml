- hosts: web1
  gather_facts: false
  roles: [app]
