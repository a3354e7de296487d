- hosts: web1
  gather_facts: false
  tasks:
    - name: Tolerate
      ansible.builtin.fail: {msg: tolerated}
      ignore_errors: true
    - block:
        - name: Try
          ansible.builtin.fail: {msg: tried}
      rescue:
        - name: Recover
          ansible.builtin.debug: {msg: recovered}
    - name: Not for this host
      ansible.builtin.command: "true"
      when: inventory_hostname == "web2"
