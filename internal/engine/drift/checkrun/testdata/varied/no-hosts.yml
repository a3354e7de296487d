- hosts: nothing
  tasks:
    - ansible.builtin.ping:
